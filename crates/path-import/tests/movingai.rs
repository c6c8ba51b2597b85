//! Maps of the Moving AI benchmarks.
#![cfg(feature = "movingai")]

mod common;

use common::{fixture, grid_fault, grids, utf16};
use path_import::Format::MovingAi;
use path_import::{read_file, read_grid_file};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

#[test]
fn a_map_is_one_grid_that_is_named_for_its_file() {
    let grid = grids(MAP, MovingAi).grids()[0].clone();
    assert_eq!(
        (grid.size().to_array(), grid.values()),
        ([4, 2], &[0, 0, 0, 1, 1, 1, 1, 0][..])
    );
    assert_eq!(
        read_grid_file(fixture("cellar.map")).unwrap().grids()[0].name(),
        "cellar"
    );
    assert!(
        read_file(fixture("cellar.map"))
            .unwrap_err()
            .to_string()
            .contains("grid")
    );
}

#[test]
fn how_it_is_saved_or_typed_changes_nothing() {
    let variants = [
        MAP.replace('\n', "\r\n"),
        MAP.replace('\n', "\r"),
        MAP.replace('\n', " \n\n"),
        MAP.replace(' ', "\t"),
        MAP.replace(' ', ": "),
        MAP.replace("height 2\nwidth 4", "width 4\nheight 2"),
        MAP.to_uppercase(),
        MAP.to_lowercase(),
        MAP.trim_end().into(),
        format!("\u{feff}{MAP}"),
        format!("Map of the cellar\n\n{MAP}"),
    ];
    for bytes in variants
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(MAP)])
    {
        assert_eq!(grids(bytes, MovingAi), grids(MAP, MovingAi));
    }
}

#[test]
fn faults_are_named() {
    for (old, new, cause) in [
        ("OTW.", "OTW", "this row has 3 cells, where the width is 4"),
        ("OTW.", "OT?.", "'?' is none of"),
        ("OTW.\n", "", "ends after 1 of its 2 rows"),
        ("OTW.", "OTW.\n....", "more than its 2 rows"),
        ("width 4", "width four", "not a whole number"),
        ("width 4", "width 99999", "99999 x 2"),
        ("width 4", "", "not a Moving AI map"),
        ("octile", "hex", "hexagonal"),
    ] {
        let fault = grid_fault(&MAP.replace(old, new), MovingAi);
        assert!(fault.contains(cause), "{fault}");
    }
}
