//! IntGrid layers as grids.
#![cfg(feature = "ldtk")]

mod common;

use common::{grid_fault, grids};
use path_import::Format::Ldtk;
use path_import::read_grid_file;

fn level(name: &str, x: i32, cells: &str) -> String {
    format!(
        r#"{{"identifier": "{name}", "worldX": {x}, "worldY": 16, "layerInstances": [
            {{"__identifier": "Decor", "__type": "Tiles", "__cWid": 3, "__cHei": 2, "__gridSize": 8, "intGridCsv": []}},
            {{"__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 2, "__gridSize": 8,
              "__pxTotalOffsetX": 2, "__pxTotalOffsetY": 0, {cells}}}]}}"#
    )
}

fn project(levels: &[String]) -> String {
    format!(
        r#"{{"worldLayout": "Free", "levels": [{}]}}"#,
        levels.join(",")
    )
}

const CELLS: &str = r#""intGridCsv": [0, 1, 0, 2, 0, 0]"#;

#[test]
fn each_level_has_its_grid_in_the_world_in_either_form() {
    let sparse = r#""intGrid": [{"coordId": 1, "v": 0}, {"coordId": 3, "v": 1}]"#;
    let world = grids(
        project(&[level("Hall", 0, CELLS), level("Cave", 24, sparse)]),
        Ldtk,
    );
    assert_eq!(world.select("Walls").count(), 2);
    for (name, x) in [("Hall/Walls", 2.0), ("Cave/Walls", 26.0)] {
        let grid = world.select(name).next().unwrap();
        assert_eq!(
            (grid.origin().to_array(), grid.cell_side()),
            ([x, 16.0], 8.0)
        );
        assert_eq!(grid.values(), [0, 1, 0, 2, 0, 0]);
    }
}

#[test]
fn a_level_in_a_file_of_its_own_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let stub = r#"{"identifier": "Cave", "worldX": 24, "worldY": 16, "layerInstances": null, "externalRelPath": "cave.ldtkl"}"#;
    std::fs::write(folder.path().join("world.ldtk"), project(&[stub.into()])).unwrap();
    std::fs::write(folder.path().join("cave.ldtkl"), level("Cave", 24, CELLS)).unwrap();
    let inline = grids(project(&[level("Cave", 24, CELLS)]), Ldtk);
    assert_eq!(
        read_grid_file(folder.path().join("world.ldtk"))
            .unwrap()
            .grids(),
        inline.grids()
    );
}

#[test]
fn faults_are_named() {
    for (cells, cause) in [
        (r#""intGridCsv": [0, 1]"#, "ends after 2 of its 6 cells"),
        (r#""intGrid": [{"coordId": 6, "v": 0}]"#, "it has no cell 6"),
    ] {
        let fault = grid_fault(&project(&[level("Cave", 0, cells)]), Ldtk);
        assert!(fault.contains("Walls") && fault.contains(cause), "{fault}");
    }
}

#[test]
fn many_empty_grids_stop_at_the_limit_for_a_file() {
    let huge = level("Cave", 0, r#""intGrid": []"#)
        .replace(": 3,", ": 4096,")
        .replace(r#"Hei": 2"#, r#"Hei": 4096"#);
    let fault = grid_fault(&project(&vec![huge; 9]), Ldtk);
    assert!(fault.contains("cells"), "{fault}");
}
