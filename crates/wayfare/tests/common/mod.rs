//! Runs the built command in a folder of its own.

// Each test file uses its own part.
#![allow(dead_code)]

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Folder(pub(crate) TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents).unwrap();
        self
    }

    /// With `scene.toml`, whose first line is the version.
    pub(crate) fn scene(text: &str) -> Self {
        Self::new().with("scene.toml", format!("version = 1\n{text}"))
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub(crate) fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wayfare"));
        command.current_dir(&self.0).args(args.split(' '));
        command
    }

    pub(crate) fn output(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    #[track_caller]
    pub(crate) fn text(&self, args: &str) -> String {
        let output = self.output(args);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{args} --json"))).unwrap()
    }

    /// Asserts an exit code, no result, and a message with all of these parts.
    #[track_caller]
    pub(crate) fn refuses(&self, args: &str, code: i32, parts: &[&str]) {
        let output = self.output(args);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "{args}: {message}");
        assert!(output.stdout.is_empty());
        for part in parts {
            assert!(message.contains(part), "no {part:?} in {message}");
        }
    }

    #[track_caller]
    pub(crate) fn run(&self, args: &str) -> Run {
        let summary = self.json(&format!("run {args} --trace trace.csv"));
        let text = self.read("trace.csv");
        assert!(text.starts_with("tick,spawner,index,x,y,heading\n"));
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let rows = reader.deserialize().map(Result::unwrap).collect();
        Run { summary, rows }
    }
}

pub(crate) struct Run {
    pub(crate) summary: Value,
    pub(crate) rows: Vec<(u64, String, u64, f32, f32, f32)>,
}

impl Run {
    #[track_caller]
    pub(crate) fn of(scene: &str) -> Self {
        Folder::scene(scene).run("scene.toml")
    }

    /// Spawned, finished, alive and pending.
    pub(crate) fn counts(&self) -> [u64; 4] {
        ["spawned", "finished", "alive", "pending"].map(|key| self.summary[key].as_u64().unwrap())
    }

    /// The x, y and heading of a spawner's entities, by index.
    pub(crate) fn poses(&self, tick: u64, spawner: &str) -> Vec<[f32; 3]> {
        let rows = self
            .rows
            .iter()
            .filter(|row| row.0 == tick && row.1 == spawner);
        rows.map(|row| [row.3, row.4, row.5]).collect()
    }

    #[track_caller]
    pub(crate) fn assert(&self, tick: u64, spawner: &str, expected: &[[f32; 3]]) {
        let actual = self.poses(tick, spawner);
        let mut pairs = actual.as_flattened().iter().zip(expected.as_flattened());
        assert!(
            actual.len() == expected.len() && pairs.all(|(a, b)| (a - b).abs() < 0.02),
            "{spawner} at tick {tick}: {actual:?}, not {expected:?}"
        );
    }
}
