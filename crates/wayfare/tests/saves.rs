//! `--save` and `--resume`.

mod common;

use std::fs;

use common::Folder;
use test_support::Dice;

const SCENE: &str = r#"
seconds = 4
[paths.road]
points = [[0, 0], [100, 0], [100, 100]]
[[spawners]]
name = "orcs"
follow = { path = "road", speed = 37.1 }
count = 200
every = 0.01
"#;

impl Folder {
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Asserts that a run of `input` that stops at each of `stops` is the unbroken one.
    #[track_caller]
    fn assert_resumes(&self, input: &str, stops: &[(f64, &str)], seconds: f64) {
        let run = |more: String| {
            let mut summary = self.json(&format!("run {input} --events events.csv {more}"));
            summary["seconds_per_tick"].take();
            let events = self.read("events.csv");
            (summary, events.split_once('\n').unwrap().1.to_owned())
        };
        let unbroken = run(format!("--seconds {seconds}"));
        let (mut events, mut resume) = (String::new(), String::new());
        for (time, name) in stops {
            events += &run(format!("--seconds {time} --save {name}{resume}")).1;
            resume = format!(" --resume {name}");
        }
        let (summary, rest) = run(format!("--seconds {seconds}{resume}"));
        assert_eq!(summary, unbroken.0, "{input}, stopped at {stops:?}");
        assert!(events + &rest == unbroken.1, "{input}: other events");
    }
}

#[test]
fn every_built_in_scene_goes_on_in_a_fresh_process() {
    let (folder, mut dice) = (Folder::new(), Dice::new(17));
    let scenes = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    let mut files = Vec::from_iter(scenes.map(|entry| entry.unwrap().path()));
    files.retain(|file| file.extension().unwrap() == "toml");
    files.sort();
    assert!(files.len() >= 10);
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let seconds = text
            .lines()
            .find_map(|line| line.strip_prefix("seconds = "));
        let seconds: f64 = seconds.unwrap().parse().unwrap();
        let mut ticks = [0; 6].map(|_| dice.below(seconds as usize * 30));
        ticks.sort_unstable();
        let names = ["a.save", "a.json"].into_iter().cycle();
        let stops = Vec::from_iter(ticks.map(|tick| tick as f64 / 30.0).into_iter().zip(names));
        folder.assert_resumes(file.file_stem().unwrap().to_str().unwrap(), &stops, seconds);
    }
}

#[test]
fn a_run_may_stop_at_its_start_and_at_its_end() {
    let stops = [(0.0, "a"), (0.0, "b.JSON"), (2.0, "a"), (4.0, "a")];
    Folder::scene(SCENE).assert_resumes("scene.toml", &stops, 4.0);
}

#[test]
fn a_level_resumes_while_its_file_and_options_are_the_same() {
    let folder = Folder::new().with("road.csv", "x,y\n0,0\n100,0\n");
    folder.assert_resumes("road.csv --count 5", &[(1.5, "a.save")], 5.0);
    let other = ["a.save", "not a save of road.csv"];
    folder.refuses("run road.csv --count 6 --resume a.save", 1, &other);
    let folder = folder.with("road.csv", "x,y\n0,0\n101,0\n");
    folder.refuses("run road.csv --count 5 --resume a.save", 1, &other);

    let folder = folder.with("road.txt", "0 0\n1 23\n");
    folder.text("run road.txt --seconds 1 --save a.save");
    let folder = folder.with("road.txt", "0  0\r\n1  23");
    folder.text("run road.txt --resume a.save");
    let folder = folder.with("road.txt", "0 0\n12 3\n");
    folder.refuses("run road.txt --resume a.save", 1, &["not a save of"]);
}

#[test]
fn a_scene_may_be_laid_out_anew_but_not_changed() {
    let folder = Folder::scene(SCENE);
    folder.text("run scene.toml --seconds 1 --seed 9 --save a.save");
    let hash = folder.json("run scene.toml --seed 9")["hash"].take();
    let edited = format!(
        "version=1 # mine\ntitle = 'Orcs'{}",
        SCENE.replace(" = ", "=")
    );
    let folder = folder.with("moved.toml", edited.replace('\n', "\r\n"));
    assert_eq!(folder.json("run moved.toml --resume a.save")["hash"], hash);

    let folder = folder.with("faster.toml", edited.replace("37.1", "38"));
    for (args, part) in [
        ("faster.toml", "not a save of faster.toml"),
        ("swarm", "not a save of swarm"),
        ("scene.toml --seed 8", "saved with the seed 9"),
        ("scene.toml --seconds 0.5", "saved after 1 seconds"),
    ] {
        folder.refuses(&format!("run {args} --resume a.save"), 1, &[part]);
    }
}

#[test]
fn json_that_an_editor_has_saved_again_loads() {
    let folder = Folder::scene(SCENE);
    folder.text("run scene.toml --seconds 1 --save a.json");
    let text = folder.read("a.json").replace(",\"", ",\r\n\t\"");
    let folder = folder.with("b.txt", format!("\u{feff}{text}\r\n"));
    let [a, b] =
        ["a.json", "b.txt"].map(|name| folder.json(&format!("run scene.toml --resume {name}")));
    assert_eq!(a["hash"], b["hash"]);
}

#[test]
fn a_damaged_or_later_save_is_refused_as_such() {
    let mut folder = Folder::scene(SCENE);
    folder.text("run scene.toml --seconds 1 --save a.save");
    folder.text("run scene.toml --seconds 1 --save a.json");
    let (bytes, text) = (folder.bytes("a.save"), folder.read("a.json"));
    let with = |at: usize, byte| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    for (save, part) in [
        (bytes[..bytes.len() / 2].to_vec(), "cut short"),
        (text[..text.len() / 2].into(), "cut short"),
        (with(200, !bytes[200]), "checksum"),
        (text.replace("orcs", "elfs").into(), "checksum"),
        (with(8, 2), "version 2, from a later release"),
        (br#"{"wayfare_save": 7}"#.into(), "version 7, from a later"),
        (Vec::new(), "not a Wayfare save"),
        (SCENE.into(), "not a Wayfare save"),
    ] {
        folder = folder.with("bad", save);
        folder.refuses("run scene.toml --resume bad", 1, &["bad: ", part]);
    }
    folder.refuses("run scene.toml --resume none", 1, &["none: cannot read"]);
    folder.refuses("run scene.toml --resume .", 1, &["folder"]);
}

#[test]
fn a_save_shares_its_place_with_nothing_else() {
    let folder = Folder::scene(SCENE);
    for (args, part) in [
        ("--save ./scene.toml", "scene.toml"),
        ("--save a --trace a", "--trace and --save"),
        ("--resume a --events a", "--resume"),
        ("--save -", "needs a file"),
    ] {
        folder.refuses(&format!("run scene.toml {args}"), 2, &[part]);
    }
    folder.refuses("run scene.toml --save no/such/a", 1, &["no/such/a"]);
}

/// A limit on the size of files kills the writer, or else fails its write as a full disk does.
#[test]
#[cfg(unix)]
fn a_save_that_is_killed_or_fills_the_disk_leaves_the_old_one() {
    let folder = Folder::scene(SCENE);
    folder.text("run scene.toml --seconds 0.1 --save a.save");
    let old = folder.bytes("a.save");
    for (trap, code) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 2; exec \"$0\" run scene.toml --save a.save");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_wayfare")]);
        let output = shell.current_dir(&folder.0).output().unwrap();
        assert_eq!(output.status.code(), code, "{output:?}");
        assert_eq!(folder.bytes("a.save"), old);
        assert!(code.is_none() || fs::read_dir(&folder.0).unwrap().count() == 2);
    }
    folder.text("run scene.toml --resume a.save");
}
