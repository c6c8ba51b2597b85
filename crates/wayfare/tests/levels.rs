//! Asking a level for more than its usual paths.

mod common;

use common::Folder;

const DRAWING: &str = "<svg><path id='a' class='road' d='M0 0H9'/><rect id='b' class='road' width='3' height='2'/></svg>";

fn lengths(folder: &Folder, args: &str) -> Vec<f64> {
    let listed = folder.json(&format!("paths {args}"));
    let paths = listed["paths"].as_array().unwrap().iter();
    paths.map(|path| path["length"].as_f64().unwrap()).collect()
}

#[test]
fn other_shapes_are_read_by_the_option_or_by_a_select_that_matches_no_usual_path() {
    let folder = Folder::new()
        .with("a.svg", DRAWING)
        .with("b.svg", "<svg><circle id='lap' r='9'/></svg>");
    assert_eq!(lengths(&folder, "a.svg"), [9.0]);
    assert_eq!(lengths(&folder, "a.svg --select road"), [9.0]);
    assert_eq!(lengths(&folder, "a.svg --select b"), [10.0]);
    assert_eq!(
        lengths(&folder, "a.svg --all-shapes --select road"),
        [9.0, 10.0]
    );
    folder.refuses(
        "run b.svg",
        1,
        &["1 circle", "all-shapes", "select \"lap\""],
    );
    folder.refuses("run b.svg --select c", 1, &["the level has \"lap\""]);
    assert_eq!(folder.json("run b.svg --select lap --count 3")["alive"], 3);
    folder.refuses("run city --all-shapes", 2, &["`all_shapes`"]);
}

#[test]
fn a_map_with_a_grid_still_says_what_it_passed_over() {
    let map = "<map tilewidth='1' tileheight='1'><layer width='1' height='1'><data encoding='csv'>1</data></layer>
        <objectgroup name='Way'><object x='1'><point/></object></objectgroup></map>";
    let output = Folder::new().with("a.tmx", map).output("paths a.tmx");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("1 point"));
}

#[test]
fn nodes_with_links_and_linked_points_are_networks() {
    let map = "<map><objectgroup name='Way'>
        <object id='1' name='A'><properties><property name='next' type='object' value='2'/>
            <property name='next2' type='object' value='3'/></properties><point/></object>
        <object id='2' name='B' x='30'><point/></object><object id='3' name='C' y='40'><point/></object>
        </objectgroup></map>";
    for network in [
        "file = 'nodes.csv', links = 'links.csv'",
        "file = 'a.tmx', select = 'Way'",
        "file = 'a.tmx', all_shapes = true",
    ] {
        let folder = Folder::scene(&format!(
            "seconds = 1\nnetwork = {{ {network} }}\n[[spawners]]\nname = 'a'\ncount = 1\n\
             drive = {{ route = ['A to C'], speed = 10, radius = 1 }}"
        ))
        .with("nodes.csv", "name,x,y\nA,0,0\nB,30,0\nC,0,40\n")
        .with("links.csv", "start,end\nA,B\nA,C\n")
        .with("a.tmx", map);
        // It starts at the hold line, 2 past the fork.
        folder
            .run("scene.toml")
            .assert(60, "a", &[[0.0, 12.0, 90.0]]);
        assert_eq!(
            lengths(&folder, "nodes.csv --links links.csv"),
            [30.0, 40.0]
        );
    }
}
