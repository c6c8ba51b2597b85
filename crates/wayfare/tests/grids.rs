//! The keys `[grid]`, `[fields]`, `across`, `navigate` and `walls`, and grids in `wayfare paths`.

mod common;

use common::{Folder, Run};
use serde_json::json;

/// A yard of 3 x 2 tiles of 10, with tiles on (1, 0) and (2, 0).
const YARD: &str = "<map tilewidth='10' tileheight='10'>\
    <layer id='1' name='Walls' width='3' height='2'><data encoding='csv'>0,4,4,0,0,0</data></layer>\
    <layer id='2' name='Road' width='3' height='2'><data encoding='csv'>1,1,0,0,1,1</data></layer></map>";

/// One creep that walks a unit a second, from (0.5, y) to the field `keep`.
fn creep(grid: &str, keep: &str, y: f32) -> String {
    format!(
        "tick_rate = 4\nseconds = 12\n[grid]\n{grid}\n[fields.keep]\n{keep}\n\
         [[spawners]]\nname = 'creep'\ncount = 1\nat = [0.5, {y}]\n\
         move = {{ max_speed = 1, acceleration = 'instant' }}\nnavigate = {{ field = 'keep', finish = true }}\n"
    )
}

/// Each event's tick and name.
fn events(scene: &str) -> Vec<(u64, String)> {
    let folder = Folder::scene(scene);
    folder.text("run scene.toml --events events.csv");
    let event = |row: &str| {
        let cells: Vec<_> = row.split(',').collect();
        (cells[0].parse().unwrap(), cells[4].to_owned())
    };
    let all: Vec<_> = folder
        .read("events.csv")
        .lines()
        .skip(1)
        .map(event)
        .collect();
    all.into_iter()
        .filter(|event| !["spawned", "cleared"].contains(&&*event.1))
        .collect()
}

/// The length of the path `way`.
fn length(folder: &Folder) -> f32 {
    let run = folder.run("scene.toml");
    let walk = run
        .rows
        .windows(2)
        .map(|pair| (pair[1].3 - pair[0].3).hypot(pair[1].4 - pair[0].4));
    walk.sum()
}

fn across(grid: &str, way: &str) -> Folder {
    Folder::scene(&format!(
        "tick_rate = 100\nseconds = 60\n[grid]\n{grid}\n[paths.way]\nacross = {{ {way} }}\n\
         [[spawners]]\nname = 'walker'\ncount = 1\nfollow = {{ path = 'way', speed = 1 }}"
    ))
}

#[test]
fn a_creep_with_no_way_waits_for_the_wall_to_go() {
    let grid = "rows = ['....#..']\nchanges = [{ time = 2, cell = [4, 0], solid = false }]";
    let scene = creep(grid, "goals = [[6.5, 0.5]]", 0.5);
    // It sets out with the ninth step, and the step after its 22nd finds it in the goal's cell.
    assert_eq!(
        events(&scene),
        [(1, "no-way".into()), (31, "arrived".into())]
    );
    let run = Run::of(&scene);
    run.assert(8, "creep", &[[0.5, 0.5, 0.0]]);
    assert_eq!(run.counts(), [1, 1, 0, 0]);
}

#[test]
fn a_change_that_would_block_is_skipped_on_request() {
    let changes = "changes = [{ time = 0, cell = [1, 1], solid = true }, { time = 0, cell = [1, 0], solid = true }, { time = 0, cell = [1, 2], solid = true }]";
    let names = |grid: String| {
        let all = events(&creep(
            &format!("rows = ['...', '...', '...']\n{grid}"),
            "goals = [[2.5, 1.5]]",
            1.5,
        ));
        Vec::from_iter(all.into_iter().map(|event| event.1))
    };
    assert_eq!(names(changes.into()), ["no-way"]);
    assert_eq!(
        names(format!("unless_blocking = true\n{changes}")),
        ["arrived"]
    );
    assert_eq!(
        names(changes.replace(" }]", ", unless_blocking = true }]")),
        ["arrived"]
    );
}

#[test]
fn a_creep_on_whom_a_wall_is_built_goes_on() {
    let grid = "rows = ['.....']\nunless_blocking = true\nchanges = [{ time = 2, cell = [2, 0], solid = true }]";
    let run = Run::of(&creep(grid, "goals = [[4.5, 0.5]]", 0.5));
    run.assert(8, "creep", &[[2.5, 0.5, 0.0]]);
    assert!(run.poses(9, "creep")[0][0] >= 3.0);
    assert_eq!(run.counts(), [1, 1, 0, 0]);
}

#[test]
fn a_field_follows_a_goal_while_that_lives() {
    let hare = |lifetime: u32| {
        let scene = creep("rows = ['........']", "spawner = 'hare'", 0.5);
        let more = "[[spawners]]\nname = 'hare'\ncount = 1\nat = [7.5, 0.5]\n\
                    move = { max_speed = 0.5, acceleration = 'instant', direction.axis = [-1, 0] }";
        let all = events(&format!("{scene}{more}\nlifetime = {lifetime}"));
        all.into_iter().find(|event| event.1 != "expired").unwrap()
    };
    // They close in at 1.5 a second from 7 apart, and so share the cell from 5 to 6 after 4.5 s.
    assert_eq!(hare(9), (19, "arrived".into()));
    assert_eq!(hare(1), (5, "no-way".into()));
}

#[test]
fn a_body_slides_finishes_or_passes() {
    for (walls, end) in [
        ("slide", vec![[1.5, 0.5, 0.0]]),
        ("finish", vec![]),
        ("Ignore", vec![[4.5, 0.5, 0.0]]),
    ] {
        let run = Run::of(&format!(
            "tick_rate = 1\nseconds = 1\ngrid.rows = ['..#..']\n[[spawners]]\nname = 'ball'\ncount = 1\nat = [0.5, 0.5]\n\
             move = {{ max_speed = 4, acceleration = 'instant' }}\nbody = {{ radius = 0.5, walls = '{walls}' }}"
        ));
        run.assert(1, "ball", &end);
    }
}

#[test]
fn a_way_cuts_no_corner_and_is_straightened_unless_told_otherwise() {
    let way = "from = [0.5, 0.5], to = [1.5, 1.5], straighten = false";
    assert!((length(&across("rows = ['.#', '..']", way)) - 2.0).abs() < 0.02);
    across("rows = ['.#', '#.']", way).refuses(
        "run scene.toml",
        1,
        &["paths.way.across", "no way"],
    );
    for (more, expected) in [
        ("", 5.0),
        (", straighten = false", 1.0 + 3.0 * 2.0_f32.sqrt()),
    ] {
        let folder = across(
            "rows = ['.....', '.....', '.....', '.....']",
            &format!("from = [0.5, 0.5], to = [4.5, 3.5]{more}"),
        );
        assert!((length(&folder) - expected).abs() < 0.02);
    }
}

#[test]
fn rows_may_be_one_text_and_a_layer_may_mark_the_road() {
    let way = "from = [5, 5], to = [25, 15], straighten = false";
    let expected = across("cell = 10\nrows = ['..#', '#..']", way)
        .run("scene.toml")
        .rows;
    for grid in [
        "cell = 10\nrows = \'\'\'\r\n  ..#\r\n\r\n  #..\r\n\'\'\'",
        "file = 'yard.tmx'\nselect = 'Road'\nmarks = 'free'",
        "file = 'yard.map'\ncell = 10",
    ] {
        let folder = across(grid, way)
            .with("yard.tmx", YARD)
            .with("yard.map", "height 2\nwidth 3\nmap\n..@\nT..");
        assert!(folder.run("scene.toml").rows == expected, "{grid}");
    }
}

#[test]
fn faults_are_named() {
    let goals = "goals = [[0.5, 0.5]]";
    for (grid, keep, parts) in [
        ("rows = ['..', '.']", goals, ["grid.rows", "row 1"]),
        ("rows = ['.x']", goals, ["grid.rows", "'x'"]),
        ("rows = []", goals, ["grid.rows", "0 x 0"]),
        ("file = 'yard.tmx'", goals, ["Walls", "Road"]),
        (
            "file = 'yard.tmx'\nselect = 'Moat'",
            goals,
            ["grid.select", "Walls"],
        ),
        (
            "rows = ['.']\nchanges = [{ time = 0, cell = [1, 0], solid = true }]",
            goals,
            ["cell", "no such cell"],
        ),
        (
            "rows = ['.']\nchanges = [{ time = 0, cell = [0, 0] }]",
            goals,
            ["solid", "missing"],
        ),
        (
            "rows = ['.']",
            "goals = [[9, 0]]",
            ["fields.keep.goals", "outside the grid"],
        ),
        (
            "rows = ['.']",
            "goals = [0.5, 0.5]",
            ["fields.keep.goals", "[[x, y]]"],
        ),
    ] {
        Folder::scene(&creep(grid, keep, 0.5))
            .with("yard.tmx", YARD)
            .refuses("run scene.toml", 1, &parts);
    }
    Folder::scene(&creep("", goals, 0.5).replace("[grid]", "")).refuses(
        "run scene.toml",
        1,
        &["needs a `[grid]`"],
    );
}

#[test]
fn paths_lists_a_level_s_grids() {
    let folder = Folder::new().with("yard.tmx", YARD).with(
        "hex.tmx",
        YARD.replace("<map", "<map orientation='hexagonal'"),
    );
    let walls = json!({ "name": "Walls", "id": "1", "group": null, "class": null, "columns": 3, "rows": 2, "cell": 10.0, "marked": 2, "origin": [0.0, 0.0] });
    assert_eq!(
        folder.json("paths yard.tmx --select Walls"),
        json!({ "paths": [], "grids": [walls] })
    );
    assert_eq!(
        folder
            .text("paths yard.tmx")
            .lines()
            .nth(2)
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()[..9],
        ["Road", "2", "-", "-", "3", "x", "2", "10", "4"]
    );
    folder.refuses("paths hex.tmx", 1, &["hexagonal"]);
}
