//! Direction, Move2D, steering, arenas and lifetimes.

use std::f32::consts::PI;

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{Dice, assert_at, assert_near};

use crate::rig::Rig;

const DT: f32 = 1.0 / 60.0;

fn ship(mover: Move2D) -> (Rig, Entity) {
    let mut rig = Rig::default();
    let e = rig.world.spawn((
        Position::default(),
        PreviousPosition::default(),
        Direction::default(),
        mover,
    ));
    (rig, e)
}

fn shot(speed: f32) -> Move2D {
    Move2D::new()
        .with_max_speed(speed)
        .with_instant_acceleration()
        .with_throttle(1.0)
}

fn turner(degrees: f32, steering: Steering) -> (Rig, Entity) {
    let mut rig = Rig::default();
    let e = rig
        .world
        .spawn((Heading::from_angle(degrees.to_radians()), steering));
    (rig, e)
}

fn toward(degrees: f32) -> Steering {
    Steering::new().with_target(Vec2::from_angle(degrees.to_radians()))
}

fn degrees(rig: &Rig, e: Entity) -> f32 {
    rig.get::<Heading>(e).angle().to_degrees()
}

#[test]
fn any_vector_but_zero_is_a_direction() {
    for scale in [1e-40, 1.0, 1e37] {
        assert_at(
            Direction::new([3.0 * scale, -4.0 * scale]).vector(),
            [0.6, -0.8],
            1e-5,
        );
    }
}

#[test]
#[should_panic(expected = "a direction must be finite and not zero")]
fn a_zero_direction_panics() {
    Direction::new([0.0, 0.0]);
}

#[test]
#[should_panic(expected = "damping must be from 0 to 1")]
fn a_damping_above_one_panics() {
    let _ = Move2D::new().with_damping(1.5);
}

#[test]
fn thrust_accelerates_up_to_the_maximum_and_coasting_fades_to_a_stop() {
    let (mut rig, e) = ship(Move2D::new().with_throttle(7.0));
    rig.steps(60, DT);
    assert_at(rig.at(e), [15.25, 0.0], 1e-4);
    rig.steps(60, DT);
    assert_at(rig.at(e), [45.25, 0.0], 1e-3);
    rig.get::<Move2D>(e).set_throttle(0.0);
    rig.steps(60, DT);
    assert_at(rig.get::<Move2D>(e).velocity(), [3.0, 0.0], 1e-4);
    rig.steps(180, DT);
    assert_eq!(
        (rig.get::<Move2D>(e).velocity(), rig.moved(e)),
        (Vec2::ZERO, [0.0, 0.0])
    );
}

#[test]
fn an_inherited_velocity_is_never_damped_or_clamped() {
    let (mut rig, e) = ship(shot(10.0).with_throttle(0.5));
    rig.world
        .insert_one(e, InheritedVelocity(Vec2::new(0.0, 100.0)))
        .unwrap();
    rig.steps(2, 1.0);
    assert_eq!(rig.at(e), [10.0, 200.0]);
    rig.get::<Move2D>(e).set_paused(true);
    rig.step(1.0);
    assert_eq!(rig.at(e), [10.0, 200.0]);
}

#[test]
fn an_impulse_passes_the_maximum_and_fades_under_throttle() {
    for mover in [Move2D::new().with_throttle(1.0), shot(30.0)] {
        let (mut rig, e) = ship(mover.with_damping(0.5));
        rig.get::<Move2D>(e).add_impulse([200.0, 0.0]);
        for speed in [100.0, 50.0, 30.0, 30.0] {
            rig.step(1.0);
            assert_near(rig.moved(e)[0], speed, 1e-3);
        }
    }
}

#[test]
fn thrust_never_passes_the_maximum() {
    let mut dice = Dice::new(5);
    for damping in [0.0, 0.1, 1.0] {
        let (mut rig, e) = ship(Move2D::new().with_acceleration(900.0).with_damping(damping));
        for _ in 0..30_000 {
            *rig.get(e) = Direction::from_angle(dice.range(-0.3, 0.3));
            rig.get::<Move2D>(e).set_throttle(dice.range(-0.1, 2.0));
            rig.step(if dice.chance(0.001) {
                1e30
            } else {
                dice.range(0.0, 0.1)
            });
            assert!(rig.get::<Move2D>(e).velocity().length() <= 30.0 * (1.0 + 1e-6));
        }
    }
}

#[test]
fn a_turn_goes_the_short_way_and_does_not_overshoot() {
    let (mut rig, e) = turner(170.0, toward(-170.0).with_turn_rate(15_f32.to_radians()));
    assert_eq!(
        [(); 3].map(|()| (rig.step(1.0), degrees(&rig, e).round()).1),
        [-175.0, -170.0, -170.0]
    );
    for dt in [DT, 0.1] {
        let (mut rig, e) = turner(0.0, toward(90.0));
        rig.step(dt);
        assert_near(degrees(&rig, e), 560.0 * dt, 1e-4);
    }
}

#[test]
fn a_half_turn_goes_the_positive_way() {
    for (from, to) in [(0.0, 180.0), (0.0, -180.0), (-90.0, 90.0), (30.0, -150.0)] {
        let (mut rig, e) = turner(from, toward(to).with_turn_rate(10_f32.to_radians()));
        rig.step(1.0);
        assert_near(degrees(&rig, e), from + 10.0, 1e-3);
    }
}

#[test]
fn steering_can_spin_snap_face_and_hold() {
    let (mut rig, e) = turner(20.0, Steering::new());
    rig.step(1.0);
    assert_near(degrees(&rig, e), 20.0, 1e-4);
    rig.get::<Steering>(e).set_spin(-PI / 2.0);
    rig.step(1.0);
    assert_near(degrees(&rig, e), -70.0, 1e-4);
    *rig.get(e) = toward(120.0).with_instant_turn();
    rig.step(0.0);
    assert_near(degrees(&rig, e), 120.0, 1e-4);
    rig.get::<Steering>(e).face(&mut rig.get(e), [0.0, -5.0]);
    assert_eq!(
        (rig.facing(e), rig.get::<Steering>(e).target()),
        ([0.0, -1.0], Some(Vec2::NEG_Y))
    );
}

#[test]
fn a_heading_stays_a_unit_vector_for_an_hour() {
    let mut dice = Dice::new(6);
    let mut rig = Rig::default();
    let spinner = |_| {
        (
            Heading::default(),
            Steering::new().with_spin(dice.range(-9.0, 9.0)),
        )
    };
    let entities: Vec<_> = rig.world.spawn_batch((0..9).map(spinner)).collect();
    for _ in 0..3600 {
        rig.steps(60, DT);
        for &e in &entities {
            assert_near(Vec2::from(rig.facing(e)).length(), 1.0, 3e-7);
        }
    }
}

#[test]
fn thrust_follows_the_nose_in_the_same_step() {
    let (mut rig, e) = ship(shot(10.0));
    rig.world
        .insert(e, (Heading::default(), toward(90.0), ThrustAlongHeading))
        .unwrap();
    rig.step(1.0);
    assert_at(rig.at(e), [0.0, 10.0], 1e-5);
}

#[test]
fn steering_takes_over_a_followers_heading() {
    let mut rig = Rig::default();
    let e = rig.follower(&crate::rig::line(10.0), 1.0, Mode::Once);
    rig.world
        .insert_one(e, Steering::new().with_target([0.0, 1.0]))
        .unwrap();
    rig.step(1.0);
    assert_eq!((rig.at(e), rig.facing(e)), ([1.0, 0.0], [0.0, 1.0]));
}

#[test]
fn an_arena_wraps_bounces_or_reports() {
    let cases = [
        (ArenaEdge::Wrap, Wrapped, [-8.0, 4.0]),
        (ArenaEdge::Bounce, Bounced, [8.0, -4.0]),
        (ArenaEdge::Report, LeftArena, [12.0, 24.0]),
    ];
    for (edge, event, xs) in cases {
        let (mut rig, e) = ship(shot(12.0));
        rig.world
            .insert_one(e, Arena::new([-10.0, -10.0], [10.0, 10.0], edge))
            .unwrap();
        assert_eq!((rig.step(1.0), rig.at(e)[0]), (vec![event], xs[0]));
        assert_near(rig.times()[0], 10.0 / 12.0, 1e-6);
        assert_eq!(rig.moved(e) == [0.0, 0.0], edge == ArenaEdge::Wrap);
        assert_eq!((rig.step(1.0), rig.at(e)[0]), (vec![], xs[1]));
        rig.step(1e9);
        assert_eq!(rig.at(e)[0].abs() <= 10.0, edge != ArenaEdge::Report);
    }
}

#[test]
fn an_entity_may_fly_into_its_arena() {
    let (mut rig, e) = ship(shot(1.0));
    rig.world
        .insert_one(e, Arena::new([5.0, -1.0], [20.0, 1.0], ArenaEdge::Wrap))
        .unwrap();
    rig.get::<Move2D>(e)
        .clone_from(&Move2D::new().with_max_speed(1.0).with_throttle(1.0));
    assert_eq!(rig.step(0.0), []);
    assert_eq!((rig.steps(9, 1.0), rig.at(e)), (vec![], [9.0, 0.0]));
}

#[test]
fn a_lifetime_expires_once_and_on_time() {
    for rate in [50, 60] {
        let mut rig = Rig::default();
        rig.world.spawn((Lifetime::new(1.0),));
        assert_eq!(rig.steps(rate - 1, 1.0 / rate as f32), []);
        assert_eq!(rig.step(1.0 / rate as f32), [Expired]);
        assert_eq!(rig.step(5.0), []);
    }
    let mut rig = Rig::default();
    rig.world.spawn((Lifetime::new(0.25),));
    assert_eq!((rig.step(1.0), rig.times()), (vec![Expired], vec![0.25]));
}

#[test]
fn two_behaviours_on_one_entity_are_refused() {
    let (mut rig, e) = ship(shot(1.0));
    rig.world
        .insert_one(e, Patrol::new([0.0, 0.0], [9.0, 0.0], 1.0))
        .unwrap();
    let error = rig
        .motion
        .step(&mut rig.world, &rig.paths, 1.0)
        .unwrap_err();
    assert!(error.to_string().contains("has both Move2D and Patrol"));
    rig.world.remove::<(Patrol, Direction)>(e).unwrap();
    let error = rig
        .motion
        .step(&mut rig.world, &rig.paths, 1.0)
        .unwrap_err();
    assert!(error.to_string().contains("has Move2D but no Direction"));
    assert_eq!(rig.at(e), [0.0, 0.0]);
}

#[test]
fn a_body_outside_a_bouncing_arena_turns_and_comes_in() {
    for (dt, steps) in [(1.0, 1), (0.25, 4)] {
        let mut rig = Rig::default();
        let e = rig.body([1.0, 0.0], 4.0);
        rig.with(
            e,
            (
                Position([25.0, 0.0].into()),
                Arena::new([-10.0, -10.0], [10.0, 10.0], ArenaEdge::Bounce),
            ),
        );
        assert_eq!(
            (rig.steps(steps, dt), rig.at(e)),
            (vec![EventKind::Bounced], [21.0, 0.0])
        );
        assert_eq!(
            (rig.steps(8 * steps, dt), rig.at(e)),
            (vec![EventKind::Bounced], [-9.0, 0.0])
        );
    }
    // In one step it turns, crosses the arena and bounces off the far side.
    let mut rig = Rig::default();
    let e = rig.body([1.0, 0.0], 4.0);
    rig.with(
        e,
        (
            Position([25.0, 0.0].into()),
            Arena::new([-10.0, -10.0], [10.0, 10.0], ArenaEdge::Bounce),
        ),
    );
    rig.step(9.0);
    assert_eq!((rig.at(e), rig.velocity(e).x), ([-9.0, 0.0], 4.0));
}
