//! Seek, flee and arrive.

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{Dice, assert_at};

use crate::rig::{Rig, line};

const DT: f32 = 1.0 / 60.0;

fn nosed(rig: &mut Rig, mover: Move2D, degrees_a_second: f32, goal: Goal) -> Entity {
    let steering = Steering::new().with_turn_rate(degrees_a_second.to_radians());
    rig.world.spawn((
        Position::default(),
        Heading::default(),
        Direction::default(),
        ThrustAlongHeading,
        steering,
        mover,
        goal,
    ))
}

#[test]
fn seek_and_flee_open_the_throttle_once() {
    for (goal, sign) in [
        (Goal::seek([30.0, 40.0]), 1.0),
        (Goal::flee([30.0, 40.0]), -1.0),
    ] {
        let mut rig = Rig::default();
        let mover = Move2D::new()
            .with_max_speed(10.0)
            .with_instant_acceleration();
        let e = rig
            .world
            .spawn((Position::default(), Direction::default(), mover, goal));
        rig.step(1.0);
        rig.get::<Move2D>(e).set_throttle(0.5);
        rig.step(1.0);
        assert_at(rig.at(e), [9.0 * sign, 12.0 * sign], 1e-5);
    }
}

#[test]
fn a_slow_turner_does_not_orbit_its_goal() {
    let fast = Move2D::new().with_max_speed(100.0);
    for mut mover in [
        fast,
        fast.with_acceleration(100.0),
        fast.with_acceleration(1e4),
        fast.with_instant_acceleration(),
    ] {
        for speed in [0.0, 100.0] {
            mover.set_velocity([speed, 0.0]);
            let mut rig = Rig::default();
            let e = nosed(&mut rig, mover, 90.0, Goal::arrive([0.0, 63.66], 5.0));
            assert_eq!(rig.steps(8 * 60, DT), [Arrived], "{mover:?}");
            rig.steps(4 * 60, DT);
            assert_at(rig.at(e), [0.0, 63.66], 5.0);
            assert_eq!(rig.get::<Move2D>(e).velocity(), Vec2::ZERO);
        }
    }
}

#[test]
fn every_kind_of_mover_arrives() {
    let mut dice = Dice::new(7);
    let mut rig = Rig::default();
    for _ in 0..200 {
        let mut mover = Move2D::new()
            .with_max_speed(dice.range(20.0, 200.0))
            .with_acceleration(dice.range(20.0, 400.0))
            .with_damping([0.0, 0.1, 0.7, 1.0][dice.below(4)]);
        mover.set_velocity(dice.point(20.0));
        let goal = Goal::arrive(dice.point(200.0), 4.0);
        let e = nosed(&mut rig, mover, dice.range(60.0, 600.0), goal);
        if dice.chance(0.3) {
            rig.world.remove_one::<ThrustAlongHeading>(e).unwrap();
        }
    }
    rig.steps(90 * 60, DT);
    for (goal, mover) in rig.world.query_mut::<(&Goal, &Move2D)>() {
        assert!(goal.has_arrived(), "{mover:?}");
    }
}

#[test]
fn a_target_is_read_where_it_stood_and_its_loss_is_reported_once() {
    let mut rig = Rig::default();
    let target = rig.follower(&line(100.0), 10.0, Mode::Once);
    let turret = (
        Position(Vec2::new(10.0, 10.0)),
        Heading::default(),
        Steering::new(),
        Goal::seek_entity(target),
    );
    let turrets: Vec<_> = rig.world.spawn_batch([turret; 9]).collect();
    rig.steps(2, 1.0);
    rig.world.despawn(target).unwrap();
    assert_eq!(rig.steps(2, 1.0), [TargetLost; 9]);
    for e in turrets {
        assert_eq!(
            (rig.facing(e), rig.get::<Goal>(e).is_lost()),
            ([0.0, -1.0], true)
        );
    }
}

#[test]
fn a_new_target_is_arrived_at_afresh_and_a_moved_one_is_not() {
    let mut rig = Rig::default();
    let e = rig.world.spawn((
        Position::default(),
        Direction::default(),
        Goal::arrive([1.0, 0.0], 2.0),
    ));
    assert_eq!(rig.steps(2, DT), [Arrived]);
    rig.get::<Goal>(e).move_point([0.0, 1.0]);
    assert_eq!(rig.steps(2, DT), []);
    rig.get::<Goal>(e).set_point([1.0, 1.0]);
    assert_eq!(rig.steps(2, DT), [Arrived]);
}

#[test]
fn a_goal_that_could_turn_nothing_is_an_error() {
    let mut rig = Rig::default();
    let e = nosed(&mut rig, Move2D::new(), 90.0, Goal::seek([0.0, 50.0]));
    rig.world.remove_one::<Steering>(e).unwrap();
    let error = rig.motion.step(&mut rig.world, &rig.paths, DT).unwrap_err();
    assert!(error.to_string().ends_with("has Goal but no Steering"));
}

#[test]
fn an_arriver_never_passes_its_target_and_rests_facing_it() {
    for (radius, speed) in [
        (10.0, 50.0),
        (1.0, 40.0),
        (10.0, 200.0),
        (1.0, 10.0),
        (0.1, 120.0),
    ] {
        for (acceleration, damping) in [
            (400.0, 0.1),
            (60.0, 0.1),
            (400.0, 0.0),
            (400.0, 0.5),
            (100.0, 1.0),
        ] {
            for (by_nose, dt) in [(true, DT), (false, DT), (true, 0.1), (false, 0.1)] {
                let mover = Move2D::new()
                    .with_max_speed(speed)
                    .with_acceleration(acceleration)
                    .with_damping(damping);
                let mut rig = Rig::default();
                let e = nosed(&mut rig, mover, 560.0, Goal::arrive([120.0, 0.0], radius));
                if !by_nose {
                    rig.world.remove_one::<ThrustAlongHeading>(e).unwrap();
                }
                let (case, mut events) = (format!("{mover:?} {radius} {by_nose} {dt}"), Vec::new());
                for _ in 0..(30.0 / dt) as usize {
                    events.extend(rig.step(dt));
                    assert!(rig.at(e)[0] <= 120.0, "{case}");
                }
                assert_eq!(events, [Arrived], "{case}");
                assert_eq!(rig.get::<Move2D>(e).velocity(), Vec2::ZERO, "{case}");
                // Turning round to brake takes it a little to the side.
                let to_target = Vec2::new(120.0, 0.0) - Vec2::from(rig.at(e));
                assert_at(rig.facing(e), to_target.normalize(), 1e-4);
                assert!(damping > 0.1 || rig.facing(e) == [1.0, 0.0], "{case}");
            }
        }
    }
}
