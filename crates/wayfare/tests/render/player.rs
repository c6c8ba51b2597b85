//! The HTML player.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::rig::{Folder, ROAD, ROADWORKS, WALLS};

const MARKUP: &str = "</script><img src=x onerror=alert(1)><!-- &amp; {samples}";

fn named_with_markup() -> Folder {
    let spawner = format!(
        "[[spawners]]\nname = '{MARKUP}'\ncount = 1\n\
         follow = {{ path = 'road', speed = 23, mode = 'loop' }}"
    );
    Folder::with_scene(400.0, &format!("title = '{MARKUP}'\n{ROAD}{spawner}"))
}

/// The page's header, its size, and standard error.
fn render(folder: &Folder, input: &[&str]) -> (Value, usize, String) {
    let (bytes, errors) = folder.render(input, "out.html");
    let page = String::from_utf8(bytes).unwrap();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let header = serde_json::from_str(rest.split_once('<').unwrap().0).unwrap();
    (header, page.len(), errors)
}

#[test]
fn a_short_run_has_every_tick_and_no_markup_of_the_users() {
    let (header, _, errors) = render(&named_with_markup(), &["scene.toml", "--seconds", "2"]);
    assert_eq!(header["title"], MARKUP);
    assert_eq!(header["groups"][0]["name"], MARKUP);
    assert_eq!(header["frames"].as_array().unwrap().len(), 121);
    assert_eq!((&header["note"], errors.as_str()), (&Value::Null, ""));
}

#[test]
fn a_long_run_loses_ticks_but_not_its_last_and_says_so() {
    let input = ["scene.toml", "--seconds", "1000.05"];
    let (header, _, errors) = render(&named_with_markup(), &input);
    let frames = header["frames"].as_array().unwrap();
    assert_eq!(frames[1]["tick"], 4);
    assert_eq!(frames.last().unwrap()["tick"], 60_003);
    for said in [header["note"].as_str().unwrap(), &errors] {
        assert!(said.contains("thinned to 1 in 4 ticks,"), "{said}");
    }
}

#[test]
fn a_crowd_loses_entities_and_says_so() {
    let folder = Folder::with_scene(0.0, "");
    fs::write(folder.file("line.csv"), "x,y\n0,0\n100,0\n").unwrap();
    let input = ["line.csv", "--count", "160000", "--seconds", "0.1"];
    let (header, _, errors) = render(&folder, &input);
    assert_eq!(header["frames"][6]["alive"], 160_000);
    let drawn = header["frames"][6]["count"].as_u64().unwrap();
    assert!(drawn.abs_diff(20_000) < 20, "{drawn}");
    for said in [header["note"].as_str().unwrap(), &errors] {
        assert!(said.contains("about 1 in 8 entities"), "{said}");
    }
}

#[test]
fn too_many_hits_are_thinned_and_it_says_so() {
    // Each of 300 on one point hits the 299 others.
    let scene = "[[spawners]]\nname = 'a'\ncount = 300\nbody.radius = 1\nhit.layers = ['a']";
    let (header, _, errors) = render(&Folder::with_scene(0.1, scene), &["scene.toml"]);
    assert_eq!(header["hits"].as_array().unwrap().len(), 300 * 299 / 4);
    assert!(errors.contains("1 in 4 hits"), "{errors}");
}

#[test]
fn motion_that_packs_badly_is_thinned_to_the_size_limit() {
    // Each crosses the arena several times in a tick, so no place can be guessed from the last.
    let scene = "[[spawners]]\nname = 'a'\ncount = 10000\nvary_speed = [0.5, 1.5]\n\
                 move = { direction = 'random', max_speed = 1e5, acceleration = 'instant', \
                 arena = { size = [990, 990], edge = 'bounce' } }";
    let (_, size, errors) = render(&Folder::with_scene(8.0, scene), &["scene.toml"]);
    assert!((12_000_000..=25_000_000).contains(&size), "{size}");
    assert!(errors.contains("1 in 2 ticks"), "{errors}");
}

/// Writes the players that the checks in tests/browser name, and runs those.
fn drive(browser: &str) {
    let folder = named_with_markup();
    let spawner =
        |name: &str, rest: &str| format!("[[spawners]]\nname = '{name}'\ncount = 1\n{rest}\n");
    let slow = ["0.4", "1.4", "2.5"].map(|speed| {
        spawner(
            speed,
            &format!("follow = {{ path = 'a', speed = {speed} }}\nbody.radius = 0.4"),
        )
    });
    for (name, scene) in [
        ("walls", WALLS.to_owned()),
        ("roads", ROADWORKS.to_owned()),
        (
            "waves",
            String::from_iter((1..=40).map(|wave| spawner(&format!("wave {wave}"), ""))),
        ),
        (
            "slow",
            "paths.a.points = [[0, 0], [12000, 0]]\n".to_owned() + &slow.concat(),
        ),
    ] {
        let page = Folder::with_scene(1.0, &scene).render(&["scene.toml"], "out.html");
        fs::write(folder.file(&format!("{name}.html")), page.0).unwrap();
    }
    fs::write(
        folder.file("lap.csv"),
        "x,y\n0,0\n100,0\n100,100\n0,100\n0,0",
    )
    .unwrap();
    folder.render(
        &["lap.csv", "--count", "10", "--seconds", "11000"],
        "long.html",
    );
    for (input, page) in [
        ("scene.toml", "markup"),
        ("city", "city"),
        ("bullets", "bullets"),
    ] {
        folder.render(&[input], &format!("{page}.html"));
    }
    let mut node = Command::new("node");
    node.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser"));
    node.args(["drive.js", browser]).arg(folder.file(""));
    assert!(node.status().expect("node is on PATH").success());
}

#[test]
#[ignore = "needs chromium and node on PATH, and `npm ci` in tests/browser"]
fn the_player_works_in_chromium() {
    drive("chromium");
}

#[test]
#[ignore = "needs firefox and node on PATH, and `npm ci` in tests/browser"]
fn the_player_works_in_firefox() {
    drive("firefox");
}
