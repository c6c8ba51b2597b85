//! The kernels of free motion against their scalar twins, and the ways to run a step.

use ecs_motion::internal::motion_for_each_instruction_set;
use ecs_motion::*;
use test_support::{Dice, allocations_in};

use crate::rig::{Rig, line};

pub(crate) type Ship = (Position, Heading, Direction, Steering, Move2D, Goal);

/// With `odd`, a share of them is of a kind that leaves the kernels' fastest path.
pub(crate) fn ship(dice: &mut Dice, odd: f32) -> Ship {
    let mut steering = Steering::new().with_turn_rate(dice.range(0.5, 9.0));
    let mut mover = Move2D::new()
        .with_max_speed(dice.range(5.0, 60.0))
        .with_acceleration(dice.range(9.0, 300.0));
    let mut goal =
        [Goal::seek, Goal::flee][usize::from(dice.chance(0.2))](dice.point(30.0)).with_radius(9.0);
    let mut position = Position(dice.point(50.0).into());
    match dice.chance(odd).then(|| dice.below(11)) {
        Some(0) => steering.set_spin(dice.range(-40.0, 40.0)),
        Some(1) => steering = steering.with_instant_turn(),
        Some(2) => steering.set_paused(true),
        Some(3) => mover = mover.with_instant_acceleration(),
        Some(4) => mover = mover.with_damping(dice.range(0.0, 1.0)),
        Some(5) => mover.set_paused(true),
        Some(6) => mover.add_impulse(dice.point(500.0)),
        Some(7) => goal = Goal::arrive(dice.point(30.0), 2.0),
        Some(8) => goal.set_paused(true),
        Some(9) => position.0 = goal.point(),
        Some(_) => position.0.x = f32::NAN,
        None => {}
    }
    (
        position,
        Heading::from_angle(dice.range(-3.0, 3.0)),
        Direction::default(),
        steering,
        mover,
        goal,
    )
}

#[test]
fn the_kernels_match_their_scalar_twins_bit_for_bit() {
    for mut motion in motion_for_each_instruction_set() {
        let (mut dice, mut world) = (Dice::new(8), World::new());
        let mut twins = Vec::new();
        for i in 0..1300 {
            let mut ship = ship(&mut dice, if i < 400 { 0.0 } else { 0.2 });
            if i > 900 && !ship.5.is_paused() {
                ship.5 = Goal::arrive(ship.5.point(), [0.0, 2.0, 9.0, 30.0][dice.below(4)]);
            }
            let e = world.spawn(ship);
            let inherited = (i % 3 == 0).then_some(InheritedVelocity(dice.point(3.0).into()));
            match inherited {
                Some(inherited) => world.insert_one(e, inherited).unwrap(),
                None => world.insert_one(e, ThrustAlongHeading).unwrap(),
            }
            twins.push((e, ship, inherited));
        }
        for _ in 0..300 {
            let (e, (.., mover, _), _) = &mut twins[dice.below(1300)];
            mover.set_throttle(dice.range(-1.0, 1.0));
            *world.get::<&mut Move2D>(*e).unwrap() = *mover;
            let dt = [0.0, 0.1, 1.0 / 60.0, 1.0 / 60.0, 1.0 / 30.0][dice.below(5)];
            motion.step(&mut world, &PathSet::new(), dt).unwrap();
            let mut arrivals = Vec::new();
            for (e, twin, inherited) in &mut twins {
                let (position, heading, direction, steering, mover, goal) = twin;
                let free = inherited.map(|_| &mut *direction);
                goal.advance(
                    *position,
                    Some((steering, *heading)),
                    free,
                    Some(mover),
                    dt,
                    |_, time| arrivals.push((time.to_bits(), *e)),
                )
                .unwrap();
                steering.advance(heading, dt).unwrap();
                if inherited.is_none() {
                    *direction = (*heading).into();
                }
                mover.advance(position, *direction, *inherited, dt).unwrap();
                let found = world
                    .query_one_mut::<(&Position, &Heading, &Direction, &Steering, &Move2D, &Goal)>(
                        *e,
                    )
                    .unwrap();
                assert_eq!(
                    StateHasher::hash(&found),
                    StateHasher::hash(twin),
                    "{found:?}\n{twin:?}"
                );
            }
            arrivals.sort();
            assert!(
                motion
                    .events()
                    .map(|event| (event.time.to_bits(), event.entity))
                    .eq(arrivals)
            );
        }
    }
}

/// Every behaviour at once, and the entities.
fn mixed() -> (Rig, Vec<Entity>) {
    let (mut dice, mut rig) = (Dice::new(9), Rig::default());
    let beacon = rig
        .world
        .spawn((Position(Vec2::new(5.0, 0.0)), Block::new([1.0, 9.0])));
    let mut entities = Vec::new();
    for i in 0..40 {
        let e = rig.world.spawn(ship(&mut dice, 0.3));
        let arena = Arena::new(
            [-40.0, -40.0],
            [40.0, 40.0],
            [ArenaEdge::Wrap, ArenaEdge::Bounce][i % 2],
        );
        rig.world
            .insert(
                e,
                (
                    arena,
                    ThrustAlongHeading,
                    PreviousPosition::default(),
                    Lifetime::new(0.9),
                ),
            )
            .unwrap();
        if i % 3 == 0 {
            rig.get::<Goal>(e).set_entity(beacon);
        }
        let patrol =
            Patrol::new([0.0, 0.0], [9.0, 1.0], dice.range(5.0, 30.0)).with_mass((i % 2) as f32);
        let patroller = rig
            .world
            .spawn((Position::default(), Heading::default(), patrol));
        entities.extend([
            e,
            patroller,
            rig.follower(&line(7.0), dice.range(5.0, 30.0), Mode::Loop),
        ]);
    }
    (rig, entities)
}

#[test]
fn systems_alone_and_catching_up_equal_a_step() {
    use System::*;
    let ((mut whole, entities), (mut alone, _), (mut late, _)) = (mixed(), mixed(), mixed());
    for _ in 0..40 {
        let expected = whole.step(0.125);
        alone.motion.clear_events();
        for system in [
            Goals, Steering, Direction, Patrols, Move2D, Arenas, Follow, Lifetimes,
        ] {
            alone
                .motion
                .run(system, &mut alone.world, &alone.paths, 0.125)
                .unwrap();
        }
        late.motion.clear_events();
        late.motion
            .catch_up(
                &mut late.world,
                &late.paths,
                1.0,
                entities.iter().map(|&e| (e, 0.875)),
            )
            .unwrap();
        assert!(alone.motion.events().eq(whole.motion.events()));
        assert_eq!(late.motion.events().len(), expected.len());
        for (late, whole) in late.times().into_iter().zip(whole.times()) {
            test_support::assert_near(late, whole + 0.875, 1e-6);
        }
        for &e in &entities {
            let [a, b, c] =
                [&whole, &alone, &late].map(|rig| StateHasher::hash(&(rig.at(e), rig.facing(e))));
            assert_eq!((a, a), (b, c));
        }
    }
}

#[test]
fn a_warm_step_of_every_behaviour_allocates_nothing() {
    let (mut rig, _) = mixed();
    rig.step(2.0);
    let allocations = allocations_in(|| {
        (0..100).for_each(|_| rig.motion.step(&mut rig.world, &rig.paths, 0.05).unwrap())
    });
    assert_eq!(allocations, 0);
}
