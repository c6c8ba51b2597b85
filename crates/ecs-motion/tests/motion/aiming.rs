//! Intercepting, grip, arcs, and seekers that would miss.

use std::f32::consts::PI;

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{Dice, assert_at, assert_near};

use crate::rig::{Rig, line};

const DT: f32 = 1.0 / 60.0;

#[test]
fn the_earliest_meeting_is_taken_and_none_is_said() {
    let aim = |at: [f32; 2], velocity: [f32; 2], speed| {
        let aim = Trajectory::straight(at, velocity).intercept([0.0, 0.0], speed);
        (
            aim.time,
            aim.point.to_array(),
            aim.direction.vector().to_array(),
        )
    };
    assert_eq!(
        aim([100.0, 0.0], [-30.0, 0.0], 10.0),
        (Some(2.5), [25.0, 0.0], [1.0, 0.0])
    );
    assert_eq!(
        aim([40.0, 0.0], [0.0, 3.0], 5.0),
        (Some(10.0), [40.0, 30.0], [0.8, 0.6])
    );
    // Equal speeds, toward it and away.
    assert_eq!(
        aim([0.0, 20.0], [0.0, -5.0], 5.0),
        (Some(2.0), [0.0, 10.0], [0.0, 1.0])
    );
    assert_eq!(
        aim([0.0, 20.0], [0.0, 5.0], 5.0),
        (None, [0.0, 20.0], [0.0, 1.0])
    );
    assert_eq!(aim([0.0, 20.0], [5.0, 0.0], 5.0).0, None);
    assert_eq!(aim([0.0, 20.0], [0.0, 0.0], 0.0).0, None);
    assert_eq!(
        aim([0.0, 0.0], [9.0, 0.0], 1.0),
        (Some(0.0), [0.0, 0.0], [1.0, 0.0])
    );
}

#[test]
fn a_shot_meets_a_follower_round_its_corners_and_no_sooner_than_it_could() {
    let (mut dice, mut met) = (Dice::new(11), 0);
    for round in 0..300 {
        let mut rig = Rig::default();
        let mode = [Mode::Once, Mode::Loop, Mode::PingPong][round % 3];
        let points = Vec::from_iter(
            dice.walk(6, 5.0, 40.0)
                .into_iter()
                .map(|point| point.map(f32::round)),
        );
        let e = rig.follower(&points, dice.range(5.0, 60.0).round(), mode);
        let next = rig
            .paths
            .add([points[5], [0.0, 50.0]])
            .ok()
            .filter(|_| dice.chance(0.3));
        rig.with(
            e,
            (
                Pace::new([1.0, 0.5][dice.below(2)]),
                NextPath(next),
                Laps::new([2, 999][dice.below(2)]),
            ),
        );
        rig.step(dice.range(0.0, 3.0));
        let (from, speed) = (
            Vec2::from(dice.point(200.0)).round(),
            dice.range(10.0, 90.0).round(),
        );
        let drift = Vec2::from(dice.point(4.0));
        let trajectory =
            Trajectory::of(&rig.world, e, &rig.paths, rig.motion.behaviours()).unwrap();
        let aim = trajectory.with_inherited(drift).intercept(from, speed);
        let Some(time) = aim.time else {
            assert_eq!(mode, Mode::Loop);
            continue;
        };
        met += 1;
        for part in 1..=50 {
            rig.step(time / 50.0);
            let so_far = time * part as f32 / 50.0;
            let gap = (from + drift * so_far).distance(rig.at(e).into()) - speed * so_far;
            // A jump can carry it past the shot.
            assert!(gap > -0.02 || mode == Mode::Loop, "round {round}");
        }
        assert_at(rig.at(e), aim.point, 0.02);
        assert_at(
            from + (aim.direction.vector() * speed + drift) * time,
            aim.point,
            0.02,
        );
    }
    assert!(met > 270);
}

#[test]
fn an_interceptor_flies_straight_to_the_meeting_and_a_turret_leads() {
    let mut rig = Rig::default();
    let target = rig.follower(&[[40.0, 0.0], [40.0, 90.0]], 3.0, Mode::Once);
    let [chaser, slow] = [5.0, 0.1].map(|speed| rig.body([1.0, 0.0], speed));
    rig.with(chaser, (Goal::seek_entity(target), Lead::new()));
    let turret = (
        Position::default(),
        Heading::default(),
        Steering::new().with_instant_turn(),
    );
    let turret = rig.world.spawn(turret);
    rig.with(turret, (Goal::seek_entity(target), Lead::for_shots(5.0)));
    // Its target is among its own rows, and too fast for it.
    rig.with(slow, (Goal::seek_entity(chaser), Lead::new()));
    rig.step(0.5);
    assert_eq!(rig.facing(turret), [0.8, 0.6]);
    rig.steps(19, 0.5);
    assert_at(rig.at(chaser), [40.0, 30.0], 1e-3);
    assert_at(rig.get::<Direction>(slow).vector(), [0.8, 0.6], 1e-3);
}

#[test]
fn a_curving_bullet_with_grip_reaches_its_speed_and_keeps_to_its_nose() {
    let mut rig = Rig::default();
    let mover = Move2D::new()
        .with_max_speed(200.0)
        .with_acceleration(100.0)
        .with_throttle(1.0);
    let e = rig.world.spawn((
        Position::default(),
        Heading::default(),
        Direction::default(),
        mover,
    ));
    rig.with(
        e,
        (Steering::new().with_spin(2.0), ThrustAlongHeading, Grip),
    );
    for tick in 1..=180 {
        rig.step(DT);
        let speed = (tick as f32 * 100.0 * DT).min(200.0);
        assert_at(rig.velocity(e), Vec2::from(rig.facing(e)) * speed, 0.01);
    }
}

#[test]
fn a_turret_turns_only_through_its_arc() {
    let degrees = |rig: &Rig, e| rig.get::<Heading>(e).angle().to_degrees();
    let toward = |angle: f32| Heading::from_angle(angle.to_radians());
    let mut rig = Rig::default();
    let steering = Steering::new().with_turn_rate(PI / 2.0);
    let arc = TurnArc::new(0.0, 1.5 * PI);
    let [long, waits, instant, spins] = [
        steering.with_target(toward(-120.0).vector()),
        steering.with_target(toward(170.0).vector()),
        steering
            .with_instant_turn()
            .with_target(toward(-150.0).vector()),
        steering.with_spin(-PI),
    ]
    .map(|steering| rig.world.spawn((toward(120.0), steering, arc)));
    let narrow = rig
        .world
        .spawn((toward(180.0), Steering::new(), TurnArc::new(0.0, 0.0)));
    rig.steps(4, 0.25);
    for (e, angle) in [
        (long, 30.0),
        (waits, 135.0),
        (instant, -135.0),
        (spins, -60.0),
        (narrow, 0.0),
    ] {
        assert_near(degrees(&rig, e), angle, 1e-3);
    }
    rig.step(9.0);
    assert_eq!(
        *rig.get::<Heading>(long),
        Heading::new(toward(-120.0).vector())
    );
    assert_near(degrees(&rig, spins), -135.0, 1e-3);
}

#[test]
fn a_fast_seeker_arrives_as_it_goes_through() {
    let mut rig = Rig::default();
    let seekers = [(); 20].map(|()| rig.body([1.0, 0.0], 900.0));
    for e in seekers {
        rig.with(e, (Goal::seek([97.0, 0.0]).with_radius(2.0),));
    }
    assert_eq!(
        (rig.steps(6, DT), rig.step(DT)),
        (vec![], vec![Arrived; 20])
    );
    assert_near(6.0 * DT + rig.times()[0], 95.0 / 900.0, 1e-6);
    assert_eq!(rig.steps(9, DT), []);

    // A step that ends inside is reported by the next.
    let mut rig = Rig::default();
    let e = rig.body([1.0, 0.0], 900.0);
    rig.with(e, (Goal::seek([91.0, 0.0]).with_radius(2.0),));
    assert_eq!(
        (rig.steps(6, DT), rig.step(DT), rig.times()),
        (vec![], vec![Arrived], vec![0.0])
    );
}

#[test]
fn a_seeker_that_corners_reaches_what_it_would_circle() {
    let (mut dice, fast) = (Dice::new(12), Move2D::new().with_max_speed(100.0));
    for round in 0..600 {
        let mut mover = match round % 6 {
            0 => fast.with_instant_acceleration(),
            nth => fast.with_acceleration([30.0, 100.0, 400.0, 2000.0, 1e5][nth - 1]),
        };
        mover = mover.with_damping([0.1, 0.5, 0.0, 0.9][round / 6 % 4]);
        mover.set_velocity([[0.0, 0.0], [100.0, 0.0]][round / 24 % 2]);
        let (target, rate) = if round < 48 {
            ([0.0, 40.0], 90.0)
        } else {
            (dice.point(120.0), dice.range(45.0, 400.0))
        };
        let mut rig = Rig::default();
        let steering = Steering::new().with_turn_rate(rate.to_radians());
        let goal = Goal::seek(target).with_radius(3.0).with_cornering();
        let e = (rig.world).spawn((
            Position::default(),
            Heading::default(),
            Direction::default(),
            steering,
            mover,
            goal,
        ));
        match if round < 48 { 1 } else { dice.below(3) } {
            0 => e,
            1 => rig.with(e, (ThrustAlongHeading,)),
            _ => rig.with(e, (ThrustAlongHeading, Grip)),
        };
        assert!(
            (0..20 * 60).any(|_| rig.step(DT) == [Arrived]),
            "round {round}"
        );
    }
}

#[test]
fn cornering_does_not_slow_a_seeker_with_a_clear_run() {
    let mut rig = Rig::default();
    let e = rig.body([1.0, 0.0], 100.0);
    let target = rig.follower(&line(0.0), 0.0, Mode::Once);
    rig.get::<Position>(e).0.x = -300.0;
    rig.with(
        e,
        (
            Goal::seek_entity(target).with_cornering(),
            Heading::default(),
            Steering::new(),
            ThrustAlongHeading,
        ),
    );
    rig.steps(8, 0.25);
    assert_eq!(rig.at(e), [-100.0, 0.0]);
}
