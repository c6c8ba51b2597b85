//! The scenes of the last release still open. `.ci/released --record` writes their copies.

mod common;

use std::fs;
use std::path::Path;

use common::Folder;

#[test]
fn every_released_scene_opens_and_spawns() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released");
    let (mut folder, mut names) = (Folder::new(), Vec::new());
    for entry in released.read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        folder = folder.with(&name, fs::read(released.join(&name)).unwrap());
        names.push(name);
    }
    assert!(names.len() >= 8, "{names:?}");
    for name in names {
        let summary = folder.json(&format!("run {name} --seconds 2"));
        assert!(summary["spawned"].as_u64().unwrap() > 0, "{name}");
    }
}
