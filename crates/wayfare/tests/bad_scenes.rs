//! A bad scene is named with its line, key, value and cause, and never panics.

mod common;

use common::Folder;
use test_support::Dice;

const EVERY_KEY: &str = include_str!("fixtures/every-key.toml");
const ODD_VALUES: [&str; 14] = [
    "-1",
    "0",
    "nan",
    "inf",
    "-inf",
    "1e39",
    "1e8",
    "-1e8",
    "1e-40",
    "1e-6",
    "99999999999999999999",
    "'x'",
    "[]",
    "{}",
];

#[test]
fn an_error_names_the_line_the_key_the_value_and_the_cause() {
    // Each is a change to the scene, and what the message then says after its line.
    for (from, to, message) in [
        (
            "version = 1",
            "version = 2",
            "version = 2: this wayfare reads only",
        ),
        (
            "tick_rate = 10",
            "tickrate = 10",
            "tickrate = 10: unknown key; the nearest is `tick_rate`",
        ),
        (
            "tick_rate = 10",
            "tick_rate = 0",
            "tick_rate = 0: expected a number from 0.001",
        ),
        (
            "seconds = 1",
            "seconds = 1e8",
            "seconds = 1e8: at 10 ticks a second, that is past the limit",
        ),
        (
            "[[0, 0], [9, 0], [9, 9]]",
            "[[0, 0]]",
            "paths.loop.points = [[0, 0]]: ",
        ),
        (
            "[9, 9]]",
            "[9, nan]]",
            "paths.loop.points[2][1] = nan: expected a number",
        ),
        (
            "[9, 9]]",
            "[9]]",
            "paths.loop.points[2] = [9]: expected a point",
        ),
        (
            "speed = 90",
            "sped = 90",
            "spawners[0].follow.sped = 90: unknown key; the nearest is `speed`",
        ),
        (
            "path = \"bend\"",
            "path = 'bent'",
            "spawners[0].follow.path = 'bent': no path has this name; the nearest is `bend`",
        ),
        (
            "\"ping-pong\"",
            "'pong'",
            "spawners[1].follow.mode = 'pong': expected one of \"once\"",
        ),
        (
            "name = \"dust\"",
            "name = 'shots'",
            "spawners[3].name = 'shots': another spawner has this name",
        ),
        (
            "count = 3",
            "count = 1e12",
            "spawners[1].count = 1e12: expected a whole number from 0 to 20000000",
        ),
        (
            "count = 3",
            "count = 20000000",
            "spawners[1].count = 20000000: the scene's counts add up",
        ),
        (
            "every = 0.25",
            "every = 0",
            "spawners[2].every = 0: a spawner without end is limited",
        ),
        (
            "axis = [1, 0]",
            "axis = [0, 0]",
            "spawners[2].move.direction.axis = [0, 0]: an axis cannot be zero",
        ),
        (
            "steer = { spin = 45 }",
            "move = {}",
            "spawners[1].move = {}: this cannot go with `follow`",
        ),
        (
            "[\"a\", \"b\"]",
            "['c', 'b']",
            "spawners[6].drive.route[1] = 'b': this edge does not start where \"c\" ends",
        ),
        (
            "40, radius = 2",
            "40, radius = 3",
            "spawners[8].drive.radius = 3: a radius must be",
        ),
        (
            "c = 2",
            "a = 2",
            "network.forks[0].weights.a = 2: this edge does not start",
        ),
        ("seed = 1", "seed = = 1", ""),
    ] {
        let line = 1 + EVERY_KEY[..EVERY_KEY.find(from).unwrap()]
            .matches('\n')
            .count();
        let folder = Folder::new().with("a.toml", EVERY_KEY.replacen(from, to, 1));
        folder.refuses(
            "run a.toml",
            1,
            &[&format!("a.toml: line {line}: {message}")],
        );
    }
}

#[test]
fn what_is_missing_is_named() {
    let refuses = |folder: Folder, parts| folder.refuses("run scene.toml", 1, parts);
    refuses(
        Folder::new().with("scene.toml", ""),
        &["scene.toml", "`version`"],
    );
    refuses(
        Folder::scene("\n[[spawners]]\nname = 'a'"),
        &["line 3: spawners[0]: one of `count`"],
    );
    refuses(
        Folder::scene("paths.a.file = 'gone.csv'"),
        &["line 2: paths.a.file", "gone.csv: cannot read"],
    );
}

#[test]
fn a_file_that_is_too_large_or_not_text_is_refused() {
    let folder = Folder::new().with("large.toml", vec![b' '; (16 << 20) + 1]);
    folder.refuses("run large.toml", 1, &["large.toml", "16 MiB"]);
    let folder = folder.with("old.toml", b"version = 1\ntitle = 'caf\xe9'");
    folder.refuses("run old.toml", 1, &["line 2", "UTF-8"]);
}

/// The scene with one of its numbers replaced.
fn with_odd_value(scene: &str, dice: &mut Dice) -> String {
    let in_number = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
    let starts = scene.match_indices(in_number).map(|(at, _)| at);
    let starts = Vec::from_iter(starts.filter(|&at| scene[..at].ends_with([' ', '['])));
    let start = starts[dice.below(starts.len())];
    let rest = scene[start..].trim_start_matches(in_number);
    let value = ODD_VALUES[dice.below(ODD_VALUES.len())];
    format!("{}{value}{rest}", &scene[..start])
}

#[test]
fn mutated_scenes_run_or_are_refused_without_a_panic() {
    let rounds = std::env::var("WAYFARE_MUTATIONS").map_or(400, |text| text.parse().unwrap());
    let (mut folder, mut outcomes) = (Folder::new(), [0, 0]);
    for seed in 0..rounds {
        let mut dice = Dice::new(seed);
        let mut scene = with_odd_value(EVERY_KEY, &mut dice);
        let at = dice.below(scene.len() - 9);
        match dice.below(8) {
            0 => scene.truncate(at),
            1 => scene.replace_range(at..at + dice.below(9), ""),
            2 => scene = with_odd_value(&scene, &mut dice),
            _ => {}
        }
        folder = folder.with("a.toml", &scene);
        let output = folder.output("run a.toml --seconds 1 --json");
        let message = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => outcomes[0] += 1,
            Some(1) if message.contains("error: a.toml: ") => outcomes[1] += 1,
            code => panic!("seed {seed} gave {code:?}: {message}\n{scene}"),
        }
    }
    assert!(
        outcomes.iter().all(|&count| count > rounds / 10),
        "{outcomes:?}"
    );
}
