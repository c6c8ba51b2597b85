//! One factor on every behaviour.

use ecs_motion::internal::motion_for_each_instruction_set;
use ecs_motion::*;
use test_support::{Dice, assert_at, assert_near};

use crate::rig::{Rig, line};

#[derive(Clone)]
struct Slide;
impl_state_hash!(Slide);

impl Behaviour for Slide {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("Slide").moves()
    }

    fn step(_: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, _: &mut ()) {
        for (row, position) in rows.write::<Position>().iter_mut().enumerate() {
            position.0.x += 8.0 * step.dt();
            step.report(row, 0.5, EventKind::Custom { code: 0, value: 0 });
        }
    }
}

/// One of each kind, which all go along x.
fn every_kind(rig: &mut Rig) -> [Entity; 7] {
    rig.motion = Motion::new().with_behaviours(&Behaviours::new().with::<Slide>());
    let patrol = Patrol::new([0.0, 0.0], [900.0, 0.0], 8.0);
    [
        rig.follower(&line(900.0), 8.0, Mode::Once),
        rig.shuttle(&line(900.0), Timetable::by_speed(8.0)),
        rig.body([1.0, 0.0], 8.0),
        (rig.world).spawn((
            Position::default(),
            Direction::default(),
            Move2D::new().with_throttle(1.0),
            InheritedVelocity(Vec2::X),
        )),
        rig.world.spawn((Position::default(), patrol)),
        rig.world
            .spawn((Position::default(), patrol.with_mass(1.0))),
        rig.world.spawn((Position::default(), Slide)),
    ]
}

#[test]
fn it_multiplies_the_distance_of_every_behaviour() {
    let mut rig = Rig::default();
    let plain = every_kind(&mut rig);
    let paced = [0.0, 0.5, 3.0].map(|factor| {
        (
            factor,
            every_kind(&mut rig).map(|e| rig.with(e, (Pace::new(factor),))),
        )
    });
    rig.steps(120, 1.0 / 60.0);
    for (factor, entities) in paced {
        for (e, twin) in entities.into_iter().zip(plain) {
            assert_near(rig.at(e)[0], rig.at(twin)[0] * factor, 2e-3);
            assert_at(rig.velocity(e), rig.velocity(twin) * factor, 1e-4);
        }
    }
}

#[test]
fn events_keep_their_true_times() {
    let mut rig = Rig::default();
    let [.., slide] = every_kind(&mut rig);
    let arena = Arena::new([-4.0, -4.0], [4.0, 4.0], ArenaEdge::Bounce);
    let body = rig.body([1.0, 0.0], 8.0);
    for e in [
        slide,
        rig.follower(&line(4.0), 8.0, Mode::Once),
        rig.shuttle(
            &line(4.0),
            Timetable::by_speed(8.0).on_call().with_mode(Mode::Loop),
        ),
        rig.world.spawn((
            Position::default(),
            Patrol::new([0.0, 0.0], [4.0, 0.0], 8.0),
        )),
        rig.with(body, (arena,)),
    ] {
        rig.with(e, (Pace::new(0.25),));
        if let Ok(mut shuttle) = rig.world.get::<&mut Shuttle>(e) {
            shuttle.call(&rig.paths, 1);
        }
    }
    rig.step(3.0);
    assert_eq!((rig.times(), rig.at(body)), (vec![2.0; 5], [2.0, 0.0]));
}

#[test]
fn a_paced_follower_has_the_bits_of_one_with_that_speed() {
    for (motion, shortest) in motion_for_each_instruction_set()
        .into_iter()
        .flat_map(|motion| [(motion.clone(), 1.0), (motion, 90.0)])
    {
        let (mut dice, mut rig) = (
            Dice::new(6),
            Rig {
                motion,
                ..Rig::default()
            },
        );
        let id = rig
            .paths
            .add(dice.walk(40, shortest, 3.0 * shortest))
            .unwrap();
        let pairs = Vec::from_iter((0..700).map(|nth| {
            let (speed, factor) = (
                dice.range(9.0, 90.0),
                [0.0, 1.0, 0.5, dice.range(0.0, 3.0)][dice.below(4)],
            );
            let mut follow = Follow::new(rig.paths.path(id), speed)
                .with_mode(Mode::PingPong)
                .with_waypoint_events(nth % 2 == 0);
            follow.set_paused(nth % 13 == 0);
            let paced = rig
                .world
                .spawn((Position::default(), follow, Pace::new(factor)));
            follow.set_speed(speed * factor);
            (paced, rig.world.spawn((Position::default(), follow)), speed)
        }));
        for _ in 0..200 {
            rig.step(1.0 / 60.0);
            let of = |rest| {
                rig.motion
                    .events()
                    .filter(move |event| event.entity.id() % 2 == rest)
            };
            assert!(
                of(0)
                    .map(|event| (event.time, event.kind))
                    .eq(of(1).map(|event| (event.time, event.kind)))
            );
        }
        for (paced, twin, speed) in pairs {
            assert_eq!(
                (rig.at(paced), rig.get::<Follow>(paced).speed()),
                (rig.at(twin), speed)
            );
        }
    }
}

#[test]
fn paced_bodies_and_patrols_have_the_same_bits_alone_and_in_groups() {
    for motion in motion_for_each_instruction_set() {
        let (mut dice, mut together) = (
            Dice::new(2),
            Rig {
                motion,
                ..Rig::default()
            },
        );
        let (mut alone, mut entities) = (Rig::default(), Vec::new());
        for nth in 0..300 {
            let (mut ship, pace) = (
                crate::free_twins::ship(&mut dice, 0.1),
                Pace::new(dice.range(0.0, 40.0).floor() / 4.0),
            );
            if nth > 200 {
                ship.5 = Goal::arrive(ship.5.point(), 3.0);
            }
            let patrol = Patrol::new([0.0, 0.0], dice.point(30.0), 9.0)
                .with_mass((nth % 2) as f32)
                .with_dwell(0.3);
            let inherited = InheritedVelocity(dice.point(9.0).into());
            for rig in [&mut together, &mut alone] {
                let e = rig.world.spawn(ship);
                rig.with(e, (pace, inherited, Grip));
                entities.extend([e, rig.world.spawn((Position::default(), patrol, pace))]);
            }
            entities.truncate(entities.len() - 2);
        }
        for _ in 0..100 {
            together.step(0.1);
            alone.motion.clear_events();
            (alone.motion.catch_up(
                &mut alone.world,
                &alone.paths,
                0.1,
                entities.iter().map(|&e| (e, 0.0)),
            ))
            .unwrap();
            assert_eq!(alone.motion.events().len(), together.motion.events().len());
        }
        let hash = |rig: &Rig| Schema::new().hash(&rig.world, &()).unwrap();
        assert_eq!(hash(&together), hash(&alone));
    }
}

#[test]
fn a_hurried_body_still_arrives() {
    let mut rig = Rig::default();
    let e = rig.body([1.0, 0.0], 50.0);
    rig.with(e, (Goal::arrive([120.0, 0.0], 1.0), Pace::new(5.0)));
    assert_eq!(rig.steps(200, 1.0 / 60.0), [EventKind::Arrived]);
    assert_at(rig.at(e), [119.5, 0.0], 0.5);
}
