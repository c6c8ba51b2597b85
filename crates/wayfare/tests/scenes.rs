//! What each key of a scene does, against arithmetic.

mod common;

use std::f32::consts::PI;

use common::{Folder, Run};

/// Ten ticks a second for four seconds, with a road of length 150 that turns at 100.
fn run(spawners: &str) -> Run {
    Run::of(&format!(
        "tick_rate = 10\nseconds = 4\npaths.road.points = [[0, 0], [100, 0], [100, 50]]\n{spawners}"
    ))
}

#[test]
fn followers_spawn_on_time_and_are_gone_in_the_tick_that_they_finish() {
    let run = run(
        "spawners = [{ name = 'a', count = 9, every = 1.25, follow = { path = 'road', speed = 60 } }]",
    );
    run.assert(0, "a", &[[0., 0., 0.]]);
    run.assert(20, "a", &[[100., 20., 90.], [45., 0., 0.]]);
    run.assert(26, "a", &[[81., 0., 0.], [6., 0., 0.]]);
    assert_eq!(run.counts(), [4, 2, 2, 0]);
}

#[test]
fn a_run_takes_the_rounded_number_of_ticks() {
    assert_eq!(
        Run::of("tick_rate = 29.97\nseconds = 10").summary["ticks"],
        300
    );
}

#[test]
fn followers_take_modes_starts_offsets_and_a_next_path() {
    let run = run("paths.on.points = [[100, 50], [200, 50]]
        spawners = [
        { name = 'loop', count = 1, follow = { path = 'road', speed = 40, mode = 'loop' } },
        { name = 'back', count = 1, follow = { path = 'road', speed = 40, mode = 'ping-pong' } },
        { name = 'next', count = 1, follow = { path = 'road', speed = 40, next = 'on' } },
        { name = 'side', count = 1, follow = { path = 'road', speed = 1, distance = 7, offset = 3 } },
        { name = 'even', count = 2, follow = { path = 'road', speed = 0, spread = 'even' } }]");
    run.assert(40, "loop", &[[10., 0., 0.]]);
    run.assert(40, "back", &[[100., 40., -90.]]);
    run.assert(40, "next", &[[110., 50., 0.]]);
    run.assert(40, "side", &[[11., 3., 0.]]);
    run.assert(40, "even", &[[0., 0., 0.], [75., 0., 0.]]);
}

#[test]
fn paths_are_closed_curved_and_smoothed() {
    let run = run(
        "paths.ring = { points = [[0, 0], [30, 0], [30, 40]], closed = true }
        paths.arc = { curve = [[10, 0], { center = [0, 0], sweep = 180 }], tolerance = 0.001 }
        paths.bow = { curve = [[0, 0], { controls = [[10, 20]], to = [20, 0] }], tolerance = 0.001 }
        paths.soft = { points = [[0, 0], [10, 10], [20, 0]], smooth = true }
        spawners = [
        { name = 'ring', count = 1, follow = { path = 'ring', speed = 25 } },
        { name = 'arc', count = 1, follow = { path = 'arc', speed = 2.5 } },
        { name = 'bow', count = 1, place = { path = 'bow' } },
        { name = 'soft', count = 5, place = { path = 'soft' } }]",
    );
    run.assert(
        40,
        "ring",
        &[[12., 16., -180. + (4.0_f32 / 3.).atan() * 180. / PI]],
    );
    let [x, y, _] = run.poses(40, "arc")[0];
    test_support::assert_at([x, y], [10. * 1_f32.cos(), 10. * 1_f32.sin()], 0.01);
    run.assert(0, "bow", &[[10., 10., 0.]]);
    let [x, y, _] = run.poses(0, "soft")[1];
    assert!(y > x + 0.5, "{x}, {y} is on the straight line");
}

#[test]
fn a_path_from_a_file_is_found_beside_the_scene_and_several_are_dealt_in_turn() {
    let scene = "version = 1\npaths.all = { file = 'level.svg', select = 'routes' }
        spawners = [{ name = 'a', count = 3, follow = { path = 'all', speed = 1 } }]";
    let level = r#"<svg xmlns="http://www.w3.org/2000/svg"><line x2="5"/>
        <g id="routes"><line y1="1" y2="1" x2="50"/><line y1="2" y2="2" x2="50"/></g></svg>"#;
    let folder = Folder::new()
        .with("in/a.toml", scene)
        .with("in/level.svg", level);
    let run = folder.run("in/a.toml --seconds 1");
    run.assert(60, "a", &[[1., 1., 0.], [1., 2., 0.], [1., 1., 0.]]);
}

#[test]
fn a_move_starts_at_rest_and_its_lifetime_ends_it() {
    let run = run(
        "spawners = [{ name = 'a', count = 2, at = [6, 8], lifetime = 2,
        move = { direction = { point = [9, 12] }, max_speed = 30, acceleration = 10 } }]",
    );
    // Speeds of 1, 2, ... 10 for a tenth of a second each: 5.5 units along (0.6, 0.8).
    run.assert(10, "a", &[[9.3, 12.4, 53.13]; 2]);
    assert_eq!((run.poses(19, "a").len(), run.poses(20, "a").len()), (2, 0));
    assert_eq!(run.counts(), [2, 2, 0, 0]);
}

#[test]
fn movers_fan_out_coast_and_meet_their_arena() {
    let run = run("spawners = [
        { name = 'fan', count = 3, heading = 90, move = { acceleration = 'instant', fan = { angle = 120 } } },
        { name = 'coast', count = 1, move = { start_speed = 10, throttle = 0, damping = 1, direction = { angle = -90 } } },
        { name = 'wrap', count = 1, move = { acceleration = 'instant', arena = { size = [50, 9], edge = 'wrap' } } },
        { name = 'bounce', count = 1, move = { acceleration = 'instant', arena = { size = [50, 9], edge = 'bounce' } } },
        { name = 'leave', count = 1, move = { acceleration = 'instant', arena = { size = [50, 9], edge = 'leave' } } }]");
    run.assert(
        10,
        "fan",
        &[[25.98, 15., 30.], [0., 30., 90.], [-25.98, 15., 150.]],
    );
    run.assert(10, "coast", &[[0., -10., -90.]]);
    run.assert(10, "wrap", &[[-20., 0., 0.]]);
    assert!((run.poses(10, "bounce")[0][0] - 20.).abs() < 0.01);
    run.assert(10, "leave", &[]);
}

#[test]
fn placers_lay_out_a_batch_around_its_source() {
    let run = run("spawners = [
        { name = 'line', count = 3, at = [1, 1], place = { line = [[0, 0], [10, 0]] } },
        { name = 'ring', count = 2, heading = 90, place = { ring = 5 } },
        { name = 'arc', count = 2, place = { arc = { radius = 2, from = 90, sweep = 90 } } },
        { name = 'box', count = 50, at = [10, 0], place = { box = [2, 4] } }]");
    run.assert(0, "line", &[[1., 1., 0.], [6., 1., 0.], [11., 1., 0.]]);
    run.assert(0, "ring", &[[0., 5., 90.], [0., -5., 90.]]);
    run.assert(0, "arc", &[[0., 2., 0.], [-2., 0., 0.]]);
    let boxed = run.poses(0, "box");
    assert!(
        boxed
            .iter()
            .all(|[x, y, _]| (x - 10.).abs() <= 1. && y.abs() <= 2.)
    );
    assert!(boxed.iter().any(|[_, y, _]| y.abs() > 1.));
}

#[test]
fn steering_turns_spins_and_reaches_a_goal() {
    let run = run("spawners = [
        { name = 'spin', count = 1, steer = { spin = -30 } },
        { name = 'turret', count = 1, steer = { turn_rate = 40 }, goal = { point = [0, 9] } },
        { name = 'coward', count = 1, move = { acceleration = 'instant' }, goal = { mode = 'flee', point = [0, 9] } },
        { name = 'shot', count = 1, move = { acceleration = 'instant' }, goal = { point = [0, 61], radius = 2, finish = true } }]");
    run.assert(20, "spin", &[[0., 0., -60.]]);
    run.assert(20, "turret", &[[0., 0., 80.]]);
    run.assert(40, "turret", &[[0., 0., 90.]]);
    run.assert(10, "coward", &[[0., -30., -90.]]);
    run.assert(20, "shot", &[[0., 60., 90.]]);
    run.assert(21, "shot", &[]);
}

#[test]
fn goals_and_emitters_wait_for_the_entity_that_they_name() {
    let run = run("spawners = [
        { name = 'eye', count = 1, at = [0, 10], goal = { spawner = 'cart', index = 1 } },
        { name = 'puff', count = 3, every = 1, emitter = { spawner = 'cart' } },
        { name = 'spark', count = 1, emitter = { spawner = 'puff' }, place = { points = [[0, 2]] } },
        { name = 'cart', count = 2, every = 2, follow = { path = 'road', speed = 10 } }]");
    run.assert(0, "spark", &[[0., 2., 0.]]);
    run.assert(20, "puff", &[[0., 0., 0.], [10., 0., 0.], [20., 0., 0.]]);
    run.assert(19, "eye", &[[0., 10., 0.]]);
    run.assert(31, "eye", &[[0., 10., -45.]]);
}

#[test]
fn patrols_turn_at_blocks_rest_and_ease() {
    let run = run("blocks = [{ center = [20, 0], size = [4, 4] }]
        spawners = [
        { name = 'bat', count = 1, patrol = { from = [0, 0], to = [99, 0], speed = 8, size = [4, 4] } },
        { name = 'rest', count = 1, patrol = { from = [0, 9], to = [0, 19], speed = 10, dwell = 2 } },
        { name = 'ease', count = 1, patrol = { from = [0, 50], to = [32, 50], speed = 8, easing = 'smooth' } },
        { name = 'lift', count = 1, patrol = { from = [20, 90], to = [20, 99], speed = 0, size = [4, 4], platform = true } },
        { name = 'moth', count = 1, patrol = { from = [0, 90], to = [99, 90], speed = 9 } }]");
    assert!((run.poses(30, "bat")[0][0] - 8.).abs() < 0.01);
    run.assert(35, "rest", &[[0., 14., -90.]]);
    run.assert(10, "ease", &[[5., 50., 0.]]);
    assert!((run.poses(30, "moth")[0][0] - 9.).abs() < 0.01);
    assert_eq!(run.counts(), [5, 0, 5, 0]);
}

#[test]
fn waves_follow_each_other_grow_and_keep_to_a_cap() {
    let run = run("spawners = [
        { name = 'grow', count = 2, start = 1, repeat = { factor = 2, extra = 1 } },
        { name = 'cap', count = 'endless', every = 1, batch = 2, cap = 3 },
        { name = 'clear', lifetime = 1, waves = [{ count = 1 }, { count = 4, start = 1, after_clear = true }] }]");
    assert_eq!(run.poses(35, "grow").len(), 2 + (4 + 1) + (8 + 2));
    assert_eq!(
        [5, 15, 25].map(|tick| run.poses(tick, "clear").len()),
        [1, 0, 4]
    );
    assert_eq!((run.poses(40, "cap").len(), run.counts()[3]), (3, 10 - 3));
}

#[test]
fn speeds_vary_within_their_factors() {
    let run = run(
        "spawners = [{ name = 'a', count = 99, vary_speed = [1, 2], follow = { path = 'road', speed = 10 } }]",
    );
    let xs = Vec::from_iter(run.poses(10, "a").iter().map(|pose| pose[0]));
    assert!(xs.iter().all(|x| (10.0..=20.0).contains(x)));
    assert!(xs.iter().any(|&x| x < 12.) && xs.iter().any(|&x| x > 18.));
}

#[test]
fn words_have_any_letter_case() {
    let [lower, mixed] = [["endless", "loop"], ["ENDLESS", "Loop"]].map(|[count, mode]| {
        let follow = format!("{{ path = 'road', speed = 90, mode = '{mode}' }}");
        run(&format!(
            "spawners = [{{ name = 'a', count = '{count}', every = 1, follow = {follow} }}]"
        ))
    });
    assert_eq!(mixed.rows, lower.rows);
}
