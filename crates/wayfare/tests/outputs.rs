//! Where `--trace` and `--events` go: files, standard output, or one of each.

mod common;

use common::Folder;
use serde_json::Value;

/// Enough rows to fill any buffer on the way.
const CROWD: &str = "seconds = 0.05\nspawners = [{ name = 'a', count = 2000 }]";
const FLAGS: [[&str; 2]; 2] = [["trace", "events"], ["events", "trace"]];

#[test]
fn a_dash_sends_the_rows_to_standard_output_and_the_summary_to_standard_error() {
    let folder = Folder::scene(CROWD);
    let hash = &folder.json("run scene.toml")["hash"];
    folder.text("run scene.toml --trace trace.csv --events events.csv");
    assert_eq!(folder.read("trace.csv").lines().count(), 1 + 4 * 2000);
    assert_eq!(folder.read("events.csv").lines().count(), 1 + 2000);
    for [piped, filed] in FLAGS {
        // `./-` is a file like any other.
        let output = folder.output(&format!("run scene.toml --json --{piped} - --{filed} ./-"));
        assert_eq!(
            output.stdout,
            folder.read(&format!("{piped}.csv")).as_bytes()
        );
        assert_eq!(folder.read("-"), folder.read(&format!("{filed}.csv")));
        let summary: Value = serde_json::from_slice(&output.stderr).unwrap();
        assert_eq!(&summary["hash"], hash);
    }
}

#[test]
fn two_outputs_in_one_place_are_wrong_usage() {
    let folder = Folder::scene(CROWD).with("sub/old.csv", "kept");
    for (trace, events, place) in [
        ("-", "-", "standard output"),
        ("new.csv", "new.csv", "new.csv"),
        ("new.csv", "./sub/../new.csv", "new.csv"),
        ("sub/old.csv", "sub/../sub/old.csv", "old.csv"),
    ] {
        let args = format!("run scene.toml --trace {trace} --events {events}");
        folder.refuses(&args, 2, &["--trace and --events", place]);
    }
    assert_eq!(folder.read("sub/old.csv"), "kept");
}

#[test]
fn a_closed_pipe_is_no_error_and_the_other_file_is_whole() {
    for (scene, rows) in [(CROWD, [2000, 4 * 2000]), ("seconds = 0", [0, 0])] {
        let folder = Folder::scene(scene);
        for ([piped, filed], rows) in FLAGS.into_iter().zip(rows) {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let mut command =
                folder.command(&format!("run scene.toml --{piped} - --{filed} a.csv"));
            let output = command.stdout(writer).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            assert!(output.stderr.starts_with(b"scene.toml: "), "{output:?}");
            assert_eq!(folder.read("a.csv").lines().count(), 1 + rows);
        }
    }
}

#[test]
fn a_failed_run_leaves_both_old_files_and_nothing_else() {
    let too_fast = "network.edges = [{ name = 'a', points = [[0, 0], [1e7, 0]] }]
        spawners = [{ name = 'a', count = 1, start = 1, drive = { route = ['a'], speed = 1e6, radius = 0.01 } }]";
    let folder = Folder::scene(too_fast)
        .with("a.csv", "kept")
        .with("b.csv", "kept");
    folder.refuses(
        "run scene.toml --trace a.csv --events b.csv",
        1,
        &["tick 61"],
    );
    folder.refuses(
        "run swarm --trace a.csv --events no/where.csv",
        1,
        &["where.csv"],
    );
    assert_eq!([folder.read("a.csv"), folder.read("b.csv")], ["kept"; 2]);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);
}
