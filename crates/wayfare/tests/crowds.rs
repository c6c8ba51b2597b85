//! The keys `body`, `hit`, `separate` and `flock`.

mod common;

use common::{Folder, Run};

/// Posts of radius 1 at x = 45, 15 and 30, and a point that passes them all in one tick.
fn range(hit: &str, more: &str) -> Folder {
    Folder::scene(&format!(
        "tick_rate = 1\nseconds = 1\n\
         [[spawners]]\nname = 'posts'\ncount = 3\nbody.radius = 1\n\
         place.points = [[45, 0], [15, 0], [30, 0]]\n\
         [[spawners]]\nname = 'shot'\ncount = 1\nbody.radius = 0\nhit = {{ {hit} }}\n\
         move = {{ max_speed = 50, acceleration = 'instant' }}\n{more}"
    ))
}

/// The events of tick 1, without their tick, and how many entities finished.
fn outcome(folder: &Folder) -> (Vec<String>, u64) {
    let summary = folder.json("run scene.toml --events events.csv");
    let text = folder.read("events.csv");
    let rows = text.lines().filter_map(|row| row.strip_prefix("1,"));
    (
        rows.map(str::to_owned).collect(),
        summary["finished"].as_u64().unwrap(),
    )
}

const HITS: [&str; 3] = [
    "0.280000,shot,0,hit,posts,1,",
    "0.580000,shot,0,hit,posts,2,",
    "0.880000,shot,0,hit,posts,0,",
];

#[test]
fn a_shot_pierces_by_default_and_kills_on_request() {
    for (hit, finished) in [
        ("layers = ['posts']", 0),
        ("layers = ['posts'], kills = true", 3),
    ] {
        assert_eq!(
            outcome(&range(hit, "")),
            (HITS.map(String::from).into(), finished)
        );
    }
}

#[test]
fn a_shot_finishes_at_its_limit_and_nothing_happens_to_it_after() {
    let (rows, finished) = outcome(&range("layers = ['posts'], limit = 2", "lifetime = 0.9"));
    assert_eq!(rows, [HITS[0], HITS[1], "0.580000,shot,0,spent,,,"]);
    assert_eq!(finished, 1);
}

#[test]
fn spawners_share_a_layer_by_its_name() {
    let more = "[[spawners]]\nname = 'gate'\ncount = 1\nat = [7, 0]\nbody = { radius = 2, layer = 'posts' }\n\
                [[spawners]]\nname = 'friend'\ncount = 1\nat = [3, 0]\nbody.radius = 1";
    let (rows, _) = outcome(&range("layers = ['posts'], limit = 1", more));
    assert_eq!(rows[0], "0.100000,shot,0,hit,gate,0,");
}

#[test]
fn two_that_kill_each_other_both_finish() {
    let more = "[[spawners]]\nname = 'mine'\ncount = 1\nat = [6, 0]\nbody.radius = 1\n\
                hit = { layers = ['shot'], kills = true }";
    let (rows, finished) = outcome(&range("layers = ['mine', 'posts'], kills = true", more));
    assert_eq!((rows.len(), finished), (2, 2), "{rows:?}");
}

#[test]
fn only_those_that_separate_part_and_one_that_is_not_pushed_stays() {
    let spawner = |name: &str, x: f32, keys: &str| {
        format!(
            "[[spawners]]\nname = '{name}'\ncount = 1\nat = [{x}, 0]\nbody.radius = 1\n{keys}\n"
        )
    };
    let run = Run::of(
        &[
            "seconds = 1\n".to_owned(),
            spawner("rock", 0.0, "separate.pushed = false"),
            spawner("ball", 1.0, "separate = true\nmove.throttle = 0"),
            spawner("ghost", 1.0, "separate = false\nmove.throttle = 0"),
            spawner("light", 50.0, "separate.mass = 1\nmove.throttle = 0"),
            spawner("heavy", 51.0, "separate.mass = 3\nmove.throttle = 0"),
        ]
        .concat(),
    );
    for (name, x) in [
        ("rock", 0.0),
        ("ball", 2.0),
        ("ghost", 1.0),
        ("light", 49.25),
        ("heavy", 51.25),
    ] {
        let [[actual, ..]] = run.poses(60, name)[..] else {
            panic!()
        };
        assert!((actual - x).abs() < 0.06, "{name} is at {actual}");
    }
}

#[test]
fn a_flock_steers_with_its_own_layer_only() {
    let bird = |name: &str, layer: &str, angle: i32| {
        format!(
            "[[spawners]]\nname = '{name}'\ncount = 1\nheading = {angle}\nmove = {{}}\n\
             body = {{ radius = 1, layer = '{layer}' }}\nflock = {{ range = 100, cohere = 0 }}\n"
        )
    };
    let birds = [bird("a", "x", 0), bird("b", "x", 90), bird("c", "y", 180)];
    let run = Run::of(&format!("seconds = 3\n{}", birds.concat()));
    for (name, expected) in [("a", 45.0), ("b", 45.0), ("c", 180.0)] {
        let [[x, y, _], [next_x, next_y, _]] = [179, 180].map(|tick| run.poses(tick, name)[0]);
        let angle = (next_y - y).atan2(next_x - x).to_degrees();
        assert!(
            (angle.abs() - expected).abs() < 1.0,
            "{name} goes at {angle}"
        );
    }
}

#[test]
fn what_is_wrong_is_named() {
    for (keys, message) in [
        ("body = {}", "`radius`"),
        (
            "body.radius = -1",
            "body.radius = -1: expected a number from 0",
        ),
        (
            "body.radius = nan",
            "body.radius = nan: expected a number from 0",
        ),
        ("hit.layers = ['orcs']", "this needs `body`"),
        ("move = {}\nseparate = true", "this needs `body`"),
        ("body.radius = 1\nseparate = true", "this needs `move`"),
        ("body.radius = 1\nflock.range = 1", "this needs `move`"),
        (
            "body.radius = 1\nseparate = 3",
            "expected true, false or a table",
        ),
        (
            "body.radius = 1\nseparate.mass = 0",
            "mass = 0: expected a number from",
        ),
        (
            "body.radius = 1\nhit.layers = ['orks']",
            "no layer has this name; the nearest is `orcs`",
        ),
        (
            "body.radius = 1\nhit.layers = []",
            "name at least one layer",
        ),
        (
            "body.radius = 1\nhit = { layers = ['orcs'], limit = 0 }",
            "limit = 0: expected a whole",
        ),
    ] {
        let folder = Folder::scene(&format!("[[spawners]]\nname = 'orcs'\ncount = 1\n{keys}"));
        folder.refuses("run scene.toml", 1, &[message]);
    }
}

#[test]
fn only_layers_that_are_hit_count_toward_the_limit() {
    let scene = |hit: usize| {
        let spawner = |n| format!("[[spawners]]\nname = '{n}'\ncount = 1\nbody.radius = 1\n");
        let layers: Vec<_> = (0..hit).map(|n| n.to_string()).collect();
        let spawners: String = (0..50).map(spawner).collect();
        Folder::scene(&format!(
            "{spawners}hit = {{ layers = {layers:?}, kills = true }}"
        ))
    };
    assert_eq!(scene(32).json("run scene.toml")["finished"], 32);
    scene(33).refuses("run scene.toml", 1, &["layers[32]", "limit of 32 layers"]);
}
