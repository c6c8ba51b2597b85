//! What goes wrong is named, and leaves the disk as it was.

use std::fs;

use crate::rig::Folder;

fn failure(folder: &Folder, out: &str) -> (Option<i32>, String) {
    let output = folder.try_render(&["scene.toml", "-o", out]);
    let errors = String::from_utf8(output.stderr).unwrap();
    (output.status.code(), errors)
}

#[test]
fn an_unknown_extension_is_wrong_usage() {
    let folder = Folder::with_scene(1.0, "");
    for out in ["out.jpg", "out"] {
        let message = format!("error: {out}: the output's name must end in .html, .gif or .png\n");
        assert_eq!(failure(&folder, out), (Some(2), message));
        assert!(!folder.file(out).exists());
    }
}

#[test]
fn a_missing_folder_is_named() {
    let (code, errors) = failure(&Folder::with_scene(1.0, ""), "gone/out.png");
    assert_eq!(code, Some(1));
    assert!(errors.contains("gone/out.png: cannot write"), "{errors}");
}

#[test]
fn a_failed_run_leaves_an_old_file_as_it_was() {
    // It loads, and fails at its first step, which is too long for traffic so fast.
    let too_fast = "[network]\nclearance = 0.1\nedges = [
          { name = 'a', points = [[0, 0], [100, 0]] },
          { name = 'b', points = [[100, -100], [100, 0]] },
          { name = 'c', points = [[100, 0], [200, 0]] },
        ]
        [[spawners]]\nname = 'a'\ncount = 1
        drive = { route = ['a', 'c'], speed = 1e6, radius = 0.1 }";
    for (scene, cause) in [(too_fast, "tick 1"), ("colour = 1", "colour")] {
        for out in ["old.html", "old.gif", "old.png"] {
            let folder = Folder::with_scene(1.0, scene);
            fs::write(folder.file(out), "old").unwrap();
            let (code, errors) = failure(&folder, out);
            assert!(code == Some(1) && errors.contains(cause), "{errors}");
            assert_eq!(fs::read(folder.file(out)).unwrap(), b"old");
            assert_eq!(fs::read_dir(folder.file("")).unwrap().count(), 2);
        }
    }
}
