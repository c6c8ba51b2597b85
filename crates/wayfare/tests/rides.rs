//! Scenes with shuttles, parents, pace, knock-back and aiming.

mod common;

use common::{Folder, Run};

const PATHS: &str =
    "paths.line.points = [[0, 0], [100, 0]]\npaths.corner.points = [[0, 0], [20, 0], [20, 90]]";

fn scene(rate: u32, seconds: f32, spawners: &[&str]) -> String {
    let spawners = Vec::from_iter(spawners.iter().map(|keys| format!("{{ {keys} }}")));
    format!(
        "tick_rate = {rate}\nseconds = {seconds}\n{PATHS}\nspawners = [{}]",
        spawners.join(",\n")
    )
}

/// The time, spawner and value of each event of one kind.
fn events(scene: &str, kind: &str) -> Vec<String> {
    let text = Folder::scene(scene).text("run scene.toml --events -");
    let rows = text.lines().map(|line| Vec::from_iter(line.split(',')));
    let row = |row: Vec<&str>| {
        format!(
            "{:.3} {} {}",
            row[1].parse::<f64>().unwrap(),
            row[2],
            row[7]
        )
    };
    rows.filter(|row| row[4] == kind).map(row).collect()
}

#[test]
fn a_lift_stops_at_its_floors_at_any_tick_rate() {
    let lift = "name = 'lift', count = 1, start = 0.25, shuttle = { path = 'line', stops = [0, 40, 100], speed = 20, dwell = 1, easing = 'Smooth', mode = 'ping-pong' }";
    for rate in [1, 7, 60] {
        let scene = scene(rate, 14.0, &[lift]);
        assert_eq!(
            events(&scene, "stopped"),
            [
                "2.250 lift 1",
                "6.250 lift 2",
                "10.250 lift 1",
                "13.250 lift 0"
            ]
        );
        Run::of(&scene).assert(3 * u64::from(rate), "lift", &[[40.0, 0.0, 0.0]]);
    }
    let once = scene(
        10,
        3.0,
        &["name = 'a', count = 1, shuttle = { path = 'corner', seconds = 1 }"],
    );
    assert_eq!(events(&once, "stopped"), ["1.000 a 1", "2.000 a 2"]);
    assert_eq!(Run::of(&once).counts(), [1, 1, 0, 0]);
}

#[test]
fn children_ride_in_their_parents_frame_whenever_that_is_born() {
    for (rate, start) in [(1, 0.0), (1, 0.5), (3, 0.5), (20, 0.5)] {
        let carrier = format!(
            "name = 'carrier', count = 1, start = {start}, move = {{ max_speed = 10, acceleration = 'instant' }}, steer = {{ spin = {}, thrust = false }}",
            90.0 / (1.0 - start)
        );
        let run = Run::of(&scene(
            rate,
            1.0,
            &[
                "name = 'gun', count = 1, at = [1, 0], heading = 45, parent = { spawner = 'wing' }",
                "name = 'wing', count = 1, at = [2, 0], parent = { spawner = 'carrier' }",
                "name = 'flag', count = 2, place = { ring = 3 }, parent = { spawner = 'carrier', turn = false }",
                "name = 'walker', count = 1, parent = { spawner = 'wing' }, follow = { path = 'line', speed = 4 }",
                "name = 'late', count = 1, start = 0.75, parent = { spawner = 'carrier' }, follow = { path = 'line', speed = 4 }",
                &carrier,
            ],
        ));
        let (tick, lived) = (u64::from(rate), 1.0 - start);
        let x = 10.0 * lived;
        run.assert(tick, "wing", &[[x, 2.0, 90.0]]);
        run.assert(tick, "gun", &[[x, 3.0, 135.0]]);
        run.assert(tick, "flag", &[[x + 3.0, 0.0, 0.0], [x - 3.0, 0.0, 0.0]]);
        run.assert(tick, "walker", &[[x, 2.0 + 4.0 * lived, 90.0]]);
        run.assert(tick, "late", &[[x, 1.0, 90.0]]);
    }
}

#[test]
fn a_child_stays_when_its_parent_finishes() {
    let scene = scene(
        2,
        3.0,
        &[
            "name = 'a', count = 1, follow = { path = 'line', speed = 100 }",
            "name = 'b', count = 1, at = [0, 5], parent = { spawner = 'a' }",
        ],
    );
    assert_eq!(events(&scene, "parent-lost"), ["1.000 b "]);
    Run::of(&scene).assert(6, "b", &[[100.0, 5.0, 0.0]]);
}

#[test]
fn pace_rounding_laps_and_grip_have_their_keys() {
    let run = Run::of(&scene(
        10,
        4.0,
        &[
            "name = 'slow', count = 1, pace = 0.5, rounding = 10, follow = { path = 'corner', speed = 10, offset = 2 }",
            "name = 'racer', count = 1, follow = { path = 'line', speed = 100, mode = 'ping-pong', laps = 3 }",
            "name = 'curver', count = 1, steer = { spin = 90 }, move = { max_speed = 200, acceleration = 100, grip = true }",
        ],
    ));
    run.assert(40, "slow", &[[20.0 - 2_f32.sqrt(), 2_f32.sqrt(), 45.0]]);
    assert_eq!([29, 30].map(|tick| run.poses(tick, "racer").len()), [1, 0]);
    let [before, after] = [39, 40].map(|tick| run.poses(tick, "curver")[0]);
    assert!((after[0] - before[0] - 20.0).abs() < 0.01 && (after[1] - before[1]).abs() < 0.01);
}

#[test]
fn a_hit_knocks_back_by_its_distance_and_not_through_a_wall() {
    for (rate, grid, end) in [
        (4, "", 30.0),
        (60, "", 30.0),
        (
            4,
            "grid = { rows = ['..#..'], cell = 10, origin = [0, -5] }\n",
            19.0,
        ),
    ] {
        let run = Run::of(
            &(grid.to_owned()
                + &scene(
                    rate,
                    2.0,
                    &[
                        "name = 'shot', count = 1, at = [1, 0], move = { max_speed = 20, acceleration = 'instant' }, body = { radius = 0 }, hit = { layers = ['orc'], limit = 1, push = 20 }",
                        "name = 'orc', count = 1, at = [10, 0], body = { radius = 1 }",
                    ],
                )),
        );
        run.assert(2 * u64::from(rate), "orc", &[[end, 0.0, 0.0]]);
    }
}

#[test]
fn a_led_shot_and_an_interceptor_meet_the_raider() {
    for rate in [3, 60] {
        let scene = scene(
            rate,
            12.0,
            &[
                "name = 'shot', count = 1, at = [-20, 0], vary_speed = [2, 2], move = { direction = { lead = 'raider' }, max_speed = 2.5, acceleration = 'instant' }",
                "name = 'hunter', count = 1, at = [-20, 0], move = { max_speed = 5, acceleration = 'instant' }, goal = { mode = 'intercept', spawner = 'raider' }",
                "name = 'raider', count = 1, follow = { path = 'corner', speed = 5 }",
            ],
        );
        // After 10 s the raider is at (20, 30), which is 50 away.
        let run = Run::of(&scene);
        for name in ["shot", "hunter"] {
            let [x, y, _] = run.poses(10 * u64::from(rate), name)[0];
            test_support::assert_at([x, y], [20.0, 30.0], 0.02);
        }
    }
}

#[test]
fn waves_after_a_clear_do_not_drift_with_the_tick_rate() {
    let waves = "name = 'a', lifetime = 0.5, waves = [{ count = 3, every = 2 }, { count = 1, start = 1, after_clear = true }, { count = 2, start = 1, after_clear = true }]";
    for rate in [3, 10, 60] {
        assert_eq!(
            events(&scene(rate, 8.0, &[waves]), "spawned")[3..],
            ["5.500 a 1", "7.000 a 2", "7.000 a 2"]
        );
    }
}

#[test]
fn a_spawner_without_backlog_keeps_its_interval() {
    let gun = |keys| {
        scene(
            10,
            3.0,
            &[&format!(
                "name = 'a', count = 9, every = 0.5, cap = 2, lifetime = 2, {keys}"
            )],
        )
    };
    assert_eq!(Run::of(&gun("backlog = true")).counts(), [4, 2, 2, 3]);
    assert_eq!(Run::of(&gun("backlog = false")).counts(), [4, 2, 2, 1]);
}

#[test]
fn a_fan_over_a_full_turn_is_warned_of() {
    let fan = |angle| {
        scene(
            1,
            0.0,
            &[&format!("name = 'a', count = 4, move.fan.angle = {angle}")],
        )
    };
    let warnings = |angle| {
        String::from_utf8(Folder::scene(&fan(angle)).output("run scene.toml").stderr).unwrap()
    };
    assert!(warnings("360").contains("\"circle\"") && warnings("360").contains("line 6"));
    assert_eq!(warnings("270") + &warnings("'circle'"), "");
}

#[test]
fn what_cannot_work_is_refused_by_its_cause() {
    for (keys, cause) in [
        ("parent.spawner = 'a'", "cannot be its own parent"),
        (
            "parent.spawner = 'b'",
            "cycle of 2 parents: \"b\" descends from \"a\"",
        ),
        ("parent.spawner = 'c', move = {}", "`parent`"),
        (
            "shuttle = { path = 'line', speed = 1, stops = [0, 101] }",
            "stop 1 is at 101",
        ),
        (
            "shuttle = { path = 'line', seconds = 0, mode = 'loop' }",
            "takes time",
        ),
        (
            "shuttle = { path = 'line', seconds = 1, speed = 1 }",
            "speed",
        ),
        (
            "follow = { path = 'line', speed = 1, laps = 2 }",
            "needs the mode",
        ),
        (
            "rounding = 3, move = {}",
            "needs `follow`, `drive` or `shuttle`",
        ),
        ("pace = 2", "needs `follow`"),
        (
            "goal = { mode = 'intercept', spawner = 'c' }",
            "`shot_speed`",
        ),
        ("move.direction.lead = 'x'", "no spawner has this name"),
        (
            "every = 1, repeat = true",
            "only between the batches of one wave",
        ),
    ] {
        let others = [
            "name = 'b', count = 1, parent.spawner = 'a'",
            "name = 'c', count = 1",
        ];
        let scene = scene(
            1,
            1.0,
            &[
                &format!("name = 'a', count = 1, {keys}"),
                others[0],
                others[1],
            ],
        );
        Folder::scene(&scene).refuses("run scene.toml", 1, &[cause]);
    }
}
