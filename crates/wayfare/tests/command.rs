//! Level files, flags, output and the built-in scenes.

mod common;

use std::process::Stdio;

use common::{Folder, Run};
use serde_json::json;

const ROAD: &str = "x,y\n0,0\n120,0\n120,80\n";
const DRAWING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg">
<polyline id="short" points="0,0 100,0"/><polyline id="long" points="0,50 300,50"/></svg>"#;

#[test]
fn paths_lists_what_was_read() {
    let folder = Folder::new()
        .with("road.csv", ROAD)
        .with("two.svg", DRAWING);
    let path = &folder.json("paths road.csv")["paths"][0];
    assert_eq!(path["waypoints"], 3);
    assert_eq!(path["closed"], false);
    assert_eq!(path["length"], 200.0);
    assert_eq!(path["bounds"], json!([0.0, 0.0, 120.0, 80.0]));
    let table = folder.text("paths two.svg --select long");
    assert!(
        table.contains("300.00") && !table.contains("short"),
        "{table}"
    );
    folder.refuses(
        "paths two.svg --select lung",
        1,
        &["two.svg", "lung", "long"],
    );
}

#[test]
fn followers_are_spread_over_a_level_and_lap_it_in_twenty_seconds() {
    let folder = Folder::new()
        .with("road.csv", ROAD)
        .with("two.svg", DRAWING);
    let run = folder.run("road.csv --count 2 --seconds 3");
    assert_eq!(run.summary["ticks"], 180);
    run.assert(0, "followers", &[[0., 0., 0.], [100., 0., 0.]]);
    run.assert(180, "followers", &[[30., 0., 0.], [120., 10., 90.]]);

    let run = folder.run("two.svg --count 4 --seconds 0");
    let places = [
        [0., 0., 0.],
        [0., 50., 0.],
        [100., 50., 0.],
        [200., 50., 0.],
    ];
    run.assert(0, "followers", &places);
    let run = folder.run("two.svg --count 2 --seconds 0 --select short");
    run.assert(0, "followers", &[[0., 0., 0.], [50., 0., 0.]]);
}

#[test]
fn the_shipped_track_runs() {
    let folder = Folder::new().with("track.csv", include_str!("../scenes/track.csv"));
    let summary = folder.text("run track.csv --seconds 0.5");
    assert!(
        summary.contains("30 ticks") && summary.contains("alive 1000"),
        "{summary}"
    );
    assert!(summary.contains("per tick"), "{summary}");
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    let folder = Folder::new()
        .with("road.csv", ROAD)
        .with("bad.csv", "x,y\n0,0\n1,oops\n");
    folder.refuses("run bad.csv", 1, &["bad.csv", "line 3", "oops"]);
    folder.refuses("run gone.csv", 1, &["gone.csv"]);
    folder.refuses("run gone.toml", 1, &["gone.toml", "cannot read"]);
    folder.refuses("run sworm", 1, &["sworm", "swarm"]);
    folder.refuses("run road.csv --count 99999999999", 1, &["limit"]);
    folder.refuses("run road.csv --seconds 1e12", 1, &["limit"]);
    folder.refuses("run road.csv --seconds -1", 2, &["--seconds"]);
    folder.refuses("run road.csv --seconds nan", 2, &["--seconds"]);
    folder.refuses("run swarm --count 5", 2, &["--count"]);
}

#[test]
fn a_built_in_scene_prints_as_a_file_that_runs_the_same() {
    let folder = Folder::new();
    let list = folder.text("scenes");
    assert_eq!(list.lines().count(), 10);
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        let copy = Folder::new().with("copy.toml", folder.text(&format!("scenes {name}")));
        assert_eq!(
            copy.json("run copy.toml --seconds 1")["hash"],
            folder.json(&format!("run {name} --seconds 1"))["hash"]
        );
    }
}

#[test]
fn a_file_wins_over_a_built_in_scene_and_a_folder_does_not() {
    let folder = Folder::new()
        .with("swarm", "version = 1")
        .with("city/notes", "");
    assert_eq!(folder.json("run swarm")["spawned"], 0);
    assert_ne!(folder.json("run city --seconds 0")["spawned"], 0);
}

#[test]
fn the_seed_decides_the_run() {
    let scene = "seed = 5\nspawners = [{ name = 'a', count = 3, place = { disc = 9 } }]";
    let folder = Folder::scene(scene);
    let run = |flags| folder.run(&format!("scene.toml --seconds 0{flags}"));
    assert_eq!(run("").summary["hash"], run(" --seed 5").summary["hash"]);
    assert_ne!(run("").summary["hash"], run(" --seed 6").summary["hash"]);
    assert_ne!(run("").rows, run(" --seed 6").rows);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let text = include_str!("../scenes/merge.toml");
    let hash = |bytes: Vec<u8>| {
        Folder::new()
            .with("a.toml", bytes)
            .json("run a.toml --seconds 2")["hash"]
            .clone()
    };
    let marked = format!(
        "\u{feff}{}",
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    );
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(hash(wide), hash(text.into()));
    assert_eq!(hash(marked.into()), hash(text.into()));
}

#[test]
fn a_trace_keeps_names_as_text_and_numbers_exact() {
    let run = Run::of(
        r#"seconds = 0
        spawners = [{ name = "=1+1", count = 1 }, { name = "007", count = 1 }, { name = 'a,"b"', count = 1, at = [0.1, 1234.5677] }]"#,
    );
    assert_eq!(
        ["'=1+1", "'007"].map(|name| run.poses(0, name).len()),
        [1, 1]
    );
    assert_eq!(run.poses(0, "a,\"b\""), [[0.1, 1234.5677, 0.0]]);
}

#[test]
fn a_run_that_fails_midway_leaves_the_old_trace_and_nothing_else() {
    let folder = Folder::scene(
        "network.edges = [{ name = 'a', points = [[0, 0], [1e7, 0]] }]
        spawners = [{ name = 'a', count = 1, start = 1, drive = { route = ['a'], speed = 1e6, radius = 0.01 } }]",
    );
    let folder = folder.with("old.csv", "kept");
    folder.refuses(
        "run scene.toml --trace old.csv",
        1,
        &["scene.toml", "tick 61"],
    );
    assert_eq!(folder.read("old.csv"), "kept");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
    folder.refuses("run swarm --trace no/where.csv", 1, &["where.csv"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let mut command = folder.command("scenes city");
    let output = command.stdout(Stdio::from(writer)).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[cfg(feature = "parallel")]
#[test]
fn threads_do_not_change_the_hash() {
    let folder = Folder::new().with("road.csv", ROAD);
    let hash = |threads| {
        folder.json(&format!(
            "run road.csv --count 70000 --seconds 0.5 --threads {threads}"
        ))["hash"]
            .clone()
    };
    assert_eq!(hash(1), hash(3));
    folder.refuses("run road.csv --threads 0", 2, &["--threads"]);
}
