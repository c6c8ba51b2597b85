//! Small follower cases whose results follow from arithmetic.

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{assert_at, assert_near};

use crate::rig::{Rig, line};

fn one(points: &[[f32; 2]], speed: f32, mode: Mode) -> (Rig, Entity) {
    let mut rig = Rig::default();
    let entity = rig.follower(points, speed, mode);
    (rig, entity)
}

#[test]
fn a_follower_and_its_position_take_at_most_32_bytes() {
    assert!(size_of::<Follow>() + size_of::<Position>() <= 32);
}

#[test]
fn the_end_is_not_taken_for_the_start() {
    for mode in [Mode::Once, Mode::Loop, Mode::PingPong] {
        let (mut rig, e) = one(&line(10.0), 1.0, mode);
        rig.get::<Follow>(e).seek(&rig.paths, 10.0);
        assert_eq!(rig.step(0.0), []);
        assert_eq!((rig.at(e), rig.moved(e)), ([10.0, 0.0], [0.0, 0.0]));
    }
}

#[test]
fn a_huge_step_counts_its_laps() {
    let (mut rig, e) = one(&line(10.0), 1.0, Mode::Loop);
    assert_eq!(rig.step(1e9), [Lap { count: 100_000_000 }]);
    rig.get::<Follow>(e).set_speed(f32::MAX);
    assert_eq!(rig.step(f32::MAX), [Lap { count: u32::MAX }]);
    assert!((0.0..=10.0).contains(&rig.at(e)[0]));
}

#[test]
fn the_finish_and_the_restart_are_exact() {
    let (mut rig, e) = one(&[[1000.1, 0.7], [0.3, 5.9]], 37.0, Mode::Once);
    assert_eq!(rig.steps(300, 0.1), [Finished]);
    assert_eq!(rig.at(e), [0.3, 5.9]);
    rig.get::<Follow>(e).restart(&rig.paths);
    rig.get::<Follow>(e).set_paused(true);
    rig.steps(2, 1.0);
    assert_eq!((rig.at(e), rig.distance(e)), ([1000.1, 0.7], 0.0));
    assert!(!rig.get::<Follow>(e).is_finished());
}

#[test]
fn motion_does_not_outlive_the_finish() {
    let (mut rig, e) = one(&line(10.0), 4.0, Mode::Once);
    let seen = [(); 5].map(|()| (rig.step(1.0).len(), rig.at(e)[0], rig.moved(e)[0]));
    assert_eq!(
        seen,
        [
            (0, 4.0, 4.0),
            (0, 8.0, 4.0),
            (1, 10.0, 2.0),
            (0, 10.0, 0.0),
            (0, 10.0, 0.0)
        ]
    );
    assert_eq!(rig.get::<Follow>(e).progress(&rig.paths), Some(1.0));
}

#[test]
fn a_frozen_follower_is_not_finished() {
    for speed in [0.0, -5.0] {
        let (mut rig, e) = one(&line(10.0), speed, Mode::Once);
        assert_eq!(rig.steps(3, 9.0), []);
        assert_eq!(
            (rig.at(e), rig.get::<Follow>(e).speed()),
            ([0.0, 0.0], speed)
        );
    }
}

#[test]
fn a_path_of_no_length_is_safe() {
    for (mode, events) in [
        (Mode::Once, &[Finished][..]),
        (Mode::Loop, &[]),
        (Mode::PingPong, &[]),
    ] {
        let (mut rig, e) = one(&[[3.0, 3.0]; 2], 1.0, mode);
        rig.get::<Follow>(e).seek(&rig.paths, 2.0);
        assert_eq!(rig.step(0.0), []);
        assert_eq!(rig.steps(3, 1.0), events);
        assert_eq!(
            (rig.at(e), rig.facing(e), rig.distance(e)),
            ([3.0, 3.0], [1.0, 0.0], 0.0)
        );
    }
}

#[test]
fn changing_speed_does_not_teleport_and_a_push_back_stops_at_the_start() {
    let (mut rig, e) = one(&line(100.0), 10.0, Mode::Once);
    rig.step(5.0);
    rig.get::<Follow>(e).set_speed(5.0);
    rig.step(2.0);
    assert_eq!(rig.distance(e), 60.0);
    for (push, expected) in [(15.0, 45.0), (100.0, 0.0)] {
        rig.get::<Follow>(e).push_back(&rig.paths, push);
        assert_eq!(rig.step(0.0), []);
        assert_eq!((rig.distance(e), rig.at(e)[0]), (expected, expected));
    }
}

#[test]
fn waypoints_inside_one_step_are_reported_in_order() {
    let (mut rig, e) = one(&[0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0]), 10.0, Mode::Once);
    let follow = rig.get::<Follow>(e).with_waypoint_events(true);
    *rig.get(e) = follow;
    assert_eq!(
        rig.step(1.0),
        [Waypoint { index: 1 }, Waypoint { index: 2 }, Finished]
    );
    assert_eq!(rig.times(), [0.1, 0.2, 0.3]);
}

#[test]
fn repeated_waypoints_are_reported_and_the_cuts_of_a_long_segment_are_not() {
    let (mut rig, e) = one(
        &[0.0, 900.0, 900.0, 1000.0].map(|x| [x, 0.0]),
        1.0,
        Mode::PingPong,
    );
    let follow = rig.get::<Follow>(e).with_waypoint_events(true);
    *rig.get(e) = follow;
    let [first, second] = [1, 2].map(|index| Waypoint { index });
    assert_eq!(
        rig.step(1500.0),
        [first, second, Turned { count: 1 }, second, first]
    );
}

#[test]
fn facing_does_not_depend_on_history() {
    let mut rig = Rig::default();
    let id = rig
        .paths
        .add_closed([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]])
        .unwrap();
    for along in [5.0, 45.0, 205.0] {
        let mut follow = Follow::new(rig.paths.path(id), 1.0).with_mode(Mode::Loop);
        let walker = rig
            .world
            .spawn((Position::default(), Heading::new([0.0, 1.0]), follow));
        rig.step(along);
        follow.seek(&rig.paths, along);
        let seeker = rig
            .world
            .spawn((Position::default(), Heading::new([0.0, 1.0]), follow));
        rig.step(0.0);
        for e in [walker, seeker] {
            assert_eq!((rig.at(e), rig.facing(e)), ([5.0, 0.0], [1.0, 0.0]));
        }
    }
}

#[test]
fn only_an_open_loop_jumps_at_its_wrap() {
    let (mut rig, open) = one(&line(20.0), 6.0, Mode::Loop);
    let round = rig.follower(&[[0.0, 0.0], [10.0, 0.0], [0.0, 0.0]], 6.0, Mode::Loop);
    assert_eq!(rig.steps(4, 1.0), [Lap { count: 1 }; 2]);
    assert_eq!((rig.at(open), rig.moved(open)), ([4.0, 0.0], [0.0, 0.0]));
    assert_eq!((rig.at(round), rig.moved(round)), ([4.0, 0.0], [2.0, 0.0]));
}

#[test]
fn followers_of_a_removed_path_stop_with_one_event() {
    let (mut rig, first) = one(&line(100.0), 10.0, Mode::Once);
    let kept = rig.follower(&line(500.0), 10.0, Mode::Once);
    rig.step(1.0);
    let template = (Position(Vec2::new(10.0, 0.0)), *rig.get::<Follow>(first));
    let mut lost: Vec<_> = (0..20).map(|_| rig.world.spawn(template)).collect();
    assert!(rig.paths.remove(template.1.path(&rig.paths).unwrap()));
    let new = rig.paths.add([[0.0, 50.0], [100.0, 50.0]]).unwrap();
    assert_eq!(rig.steps(3, 1.0), [PathLost; 21]);
    // So does one that was copied before the removal, and spawned long after.
    lost.extend([first, rig.world.spawn(template)]);
    assert_eq!(rig.steps(2, 1.0), [PathLost]);
    for &e in &lost {
        assert_eq!(
            (rig.at(e), rig.get::<Follow>(e).distance(&rig.paths)),
            ([10.0, 0.0], None)
        );
    }
    assert_eq!(rig.at(kept), [60.0, 0.0]);

    rig.get::<Follow>(first)
        .switch_to_nearest(rig.paths.path(new), rig.at(first));
    rig.step(1.0);
    assert_eq!(rig.at(first), [20.0, 50.0]);
}

#[test]
fn a_follower_stepped_with_the_wrong_set_is_lost() {
    let (mut rig, e) = one(&line(100.0), 10.0, Mode::Once);
    let follow = *rig.get::<Follow>(e);
    rig.world
        .spawn_batch([(Position::default(), follow); 8])
        .count();
    rig.paths = PathSet::new();
    assert_eq!(rig.step(1.0), [PathLost; 9]);
}

#[test]
fn speed_on_a_curve_is_constant() {
    let curve = Curve::new(Vec2::ZERO, 0.1).cubic_to(Vec2::ZERO, Vec2::ZERO, [100.0, 0.0]);
    let points: Vec<[f32; 2]> = curve
        .points()
        .unwrap()
        .into_iter()
        .map(Into::into)
        .collect();
    let (mut rig, e) = one(&points, 10.0, Mode::Once);
    rig.steps(50, 0.1);
    assert_at(rig.at(e), [50.0, 0.0], 1e-3);
}

#[test]
fn a_slow_mover_does_not_stall() {
    for start in [0.0, 19_990.0] {
        let (mut rig, e) = one(&line(20_000.0), 0.05, Mode::Once);
        rig.get::<Follow>(e).seek(&rig.paths, start);
        rig.steps(600, 1.0 / 60.0);
        assert_near(rig.distance(e) - start, 0.5, 0.005);
    }
}

#[test]
fn remaining_is_measured_along_the_path() {
    let (rig, e) = one(
        &[[0.0, 0.0], [100.0, 0.0], [100.0, 10.0], [0.0, 10.0]],
        1.0,
        Mode::Once,
    );
    let remaining = [5.0, 150.0].map(|along| {
        rig.get::<Follow>(e).seek(&rig.paths, along);
        rig.get::<Follow>(e).remaining(&rig.paths)
    });
    assert_eq!(remaining, [Some(205.0), Some(60.0)]);
}

#[test]
fn a_restart_goes_forward_again() {
    let (mut rig, e) = one(&line(10.0), 1.0, Mode::PingPong);
    assert_eq!(rig.step(15.0), [Turned { count: 1 }]);
    assert_eq!((rig.at(e), rig.facing(e)), ([5.0, 0.0], [-1.0, 0.0]));
    rig.get::<Follow>(e).restart(&rig.paths);
    rig.step(2.0);
    assert_eq!((rig.at(e), rig.facing(e)), ([2.0, 0.0], [1.0, 0.0]));
}

#[test]
fn a_reversed_follower_finishes_at_the_start() {
    let (mut rig, e) = one(&line(10.0), 1.0, Mode::Once);
    rig.step(20.0);
    rig.get::<Follow>(e).reverse(&rig.paths);
    rig.step(4.0);
    assert_eq!(
        (rig.moved(e), rig.get::<Follow>(e).remaining(&rig.paths)),
        ([-4.0, 0.0], Some(6.0))
    );
    assert_eq!((rig.step(7.0), rig.at(e)), (vec![Finished], [0.0, 0.0]));
}

#[test]
fn the_next_path_takes_the_overshoot() {
    let (mut rig, e) = one(&line(10.0), 4.0, Mode::Once);
    let next = rig
        .paths
        .add([[10.0, 0.0], [10.0, 1.0], [10.0, 5.0]])
        .unwrap();
    rig.world.insert_one(e, NextPath(Some(next))).unwrap();
    assert_eq!(rig.steps(3, 1.0), [Switched]);
    assert_eq!(
        (rig.at(e), rig.moved(e), rig.times()),
        ([10.0, 2.0], [2.0, 2.0], vec![0.5])
    );
    assert_eq!(*rig.get::<NextPath>(e), NextPath(None));
    assert_eq!(rig.step(1.0), [Finished]);
}

#[test]
fn an_offset_lies_beside_the_path() {
    let (mut rig, e) = one(&[[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]], 1.0, Mode::Once);
    rig.world.insert_one(e, SideOffset(2.0)).unwrap();
    assert_eq!(
        [5.0, 10.0].map(|dt| (rig.step(dt), rig.at(e)).1),
        [[5.0, 2.0], [8.0, 5.0]]
    );
}

#[test]
#[should_panic(expected = "a follower's speed must be finite")]
fn a_speed_that_is_not_finite_panics() {
    one(&line(1.0), f32::NAN, Mode::Once);
}
