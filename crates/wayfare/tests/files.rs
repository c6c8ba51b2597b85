//! What the command does to the files that it reads and writes.
#![cfg(unix)]

mod common;

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use common::Folder;

const TABLE: &str = "x,y\n0,0\n9,0\n";

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = Folder::scene("[paths.a]\nfile = 'in.csv'\n[paths.b]\nfile = 'map.tmx'")
        .with("in.csv", TABLE)
        .with(
            "map.tmx",
            "<map><objectgroup><object template='a.tx'/></objectgroup></map>",
        )
        .with(
            "a.tx",
            "<template><object><polyline points='0,0 1,1'/></object></template>",
        );
    let at = |name| folder.0.path().join(name);
    symlink("in.csv", at("soft.png")).unwrap();
    symlink(".", at("here")).unwrap();
    fs::hard_link(at("in.csv"), at("hard.csv")).unwrap();
    for args in [
        "run in.csv --trace in.csv",
        "run in.csv --events here/./in.csv",
        "run in.csv --save hard.csv",
        "render in.csv -o soft.png",
        "run scene.toml --trace scene.toml",
        "run scene.toml --trace in.csv",
        "run scene.toml --events a.tx",
    ] {
        folder.refuses(args, 2, &["would replace the input"]);
    }
    assert_eq!(folder.read("in.csv"), TABLE);
}

#[test]
fn an_output_is_written_through_a_link_and_keeps_its_mode() {
    let folder = Folder::new().with("in.csv", TABLE).with("deep/old.csv", "");
    let at = |name| folder.0.path().join(name);
    let mode = |name| at(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(at("deep/old.csv"), Permissions::from_mode(0o600)).unwrap();
    symlink("deep/old.csv", at("a.csv")).unwrap();
    symlink("deep/new.csv", at("b.csv")).unwrap();
    folder.text("run in.csv --count 1 --trace a.csv --events b.csv");
    assert!(at("a.csv").is_symlink() && at("b.csv").is_symlink());
    assert!(folder.read("deep/old.csv").starts_with("tick,spawner"));
    assert_eq!(
        [mode("deep/old.csv"), mode("deep/new.csv")],
        [0o600, mode("in.csv")]
    );

    folder.refuses(
        "run in.csv --trace a.csv --events deep/old.csv",
        2,
        &["cannot both"],
    );
    symlink("loop", at("loop")).unwrap();
    folder.refuses("run in.csv --trace loop", 1, &["circle"]);
}

#[test]
fn nothing_stays_of_an_interrupted_run() {
    // The table's warning shows that the run is under way.
    for args in [
        "run in.csv --trace out.csv --events -",
        "render in.csv -o out.html",
    ] {
        for signal in ["INT", "TERM", "KILL"] {
            let folder = Folder::new().with("in.csv", "0,1\n9,9\n");
            let mut command = folder.command(&format!("{args} --seconds 100000"));
            let mut child = command
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(100));
            // A background job ignores Ctrl-C, so the last word is always SIGKILL's.
            let script = format!("kill -s {signal} {}; sleep 0.1", child.id());
            assert!(
                Command::new("sh")
                    .args(["-c", &script])
                    .status()
                    .unwrap()
                    .success()
            );
            child.kill().unwrap();
            assert_eq!(child.wait().unwrap().code(), None);
            assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
        }
    }
}

#[test]
fn the_file_that_takes_standard_output_is_not_replaced() {
    let folder = Folder::new().with("in.csv", TABLE).with("log", "old");
    let log = fs::File::options()
        .append(true)
        .open(folder.0.path().join("log"));
    let mut command = folder.command("run in.csv --trace log");
    let output = command.stdout(log.unwrap()).output().unwrap();
    assert_eq!(
        (output.status.code(), folder.read("log").as_str()),
        (Some(1), "old")
    );
}
