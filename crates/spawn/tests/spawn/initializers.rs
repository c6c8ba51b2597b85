//! The built-in initializers, and the samplers behind them.

use std::f32::consts::PI;

use ecs_motion::*;
use spawn::*;
use test_support::{assert_at, assert_near};

use crate::rig::{Rig, assert_points, shot};

/// The values are those of a model of SplitMix64 and PCG32 written from their definitions.
#[test]
fn the_samplers_are_pinned() {
    let mut random = Random::new(42);
    assert_eq!(
        [(); 3].map(|()| random.next_u32()),
        [3_992_575_617, 663_484_459, 616_330_932]
    );
    assert_eq!(random.unit(), 15_455_940.0 / 16_777_216.0);
    assert_eq!(random.below(1000), 610);
    assert_near(random.range(10.0, 20.0), 10.170204, 2e-6);
    assert_at(random.in_disc(), [-0.212047, -0.825913], 1e-6);
    assert_at(random.direction(), [0.164097, -0.986444], 1e-6);
    let first = Rig::with(shot().with_initializer(MoveInitializer::Random)).directions(1)[0];
    assert_at(first, [-0.097976, 0.995189], 1e-6);
}

#[test]
fn each_strategy_sets_direction_throttle_heading_and_target() {
    let cases = [
        (MoveInitializer::Right, [1.0, 0.0]),
        (MoveInitializer::Left, [-1.0, 0.0]),
        (MoveInitializer::axis([-3.0, 4.0]), [-0.6, 0.8]),
        (MoveInitializer::point([10.0, 0.0]), [0.447, -0.894]),
        (MoveInitializer::point([6.0, 8.0]), [1.0, 0.0]),
    ];
    for (strategy, expected) in cases {
        let profile = shot()
            .with_component(Heading::new([0.0, 1.0]))
            .with_component(Steering::new());
        let mut rig = Rig::with(
            profile
                .with_placer(Placer::point([6.0, 8.0]))
                .with_initializer(strategy),
        );
        let e = rig.spawn("a", 1)[0];
        let direction = rig.get::<Direction>(e).vector();
        assert_at(direction, expected, 1e-3);
        assert_at(rig.get::<Steering>(e).target().unwrap(), direction, 1e-6);
        assert_eq!(
            (
                rig.get::<Heading>(e).vector(),
                rig.get::<Move2D>(e).throttle()
            ),
            (direction, 1.0)
        );
    }
}

#[test]
fn random_directions_are_uniform_over_the_circle() {
    let directions =
        Rig::with(shot().with_initializer(MoveInitializer::Random)).directions(100_000);
    let diagonal = directions
        .iter()
        .filter(|d| d.abs().max_element() < (PI / 8.0).cos())
        .count();
    assert_near(diagonal as f64 / 1000.0, 50.0, 0.6);
}

#[test]
fn small_seeds_do_not_start_alike() {
    let mut rig = Rig::with(shot().with_initializer(MoveInitializer::Random));
    let mut quadrants = [0; 4];
    for seed in 0..1000 {
        rig.registry.reseed(&mut rig.world, seed);
        quadrants[rig.directions(1)[0].is_negative_bitmask() as usize] += 1;
    }
    quadrants
        .into_iter()
        .for_each(|count| assert_near(count, 250, 55.0));
}

#[test]
fn generators_do_not_share_a_stream() {
    let profile = shot()
        .with_placer(Placer::disc(Vec2::ZERO, 1.0))
        .with_initializer(MoveInitializer::Random);
    let mut rig = Rig::with(profile.clone());
    rig.registry.add("b", profile).unwrap();
    let (a, b) = (rig.spawn("a", 5000), rig.spawn("b", 5000));
    let direction = |e| rig.get::<Direction>(e).vector();
    // The mean of 5,000 unrelated cosines has a deviation of 0.01.
    let across: f32 = a
        .iter()
        .zip(&b)
        .map(|(&a, &b)| direction(a).dot(direction(b)))
        .sum();
    let within: f32 = a
        .iter()
        .map(|&e| direction(e).dot(rig.get::<Position>(e).0.normalize()))
        .sum();
    let in_turn: f32 = a
        .windows(2)
        .map(|pair| direction(pair[0]).dot(direction(pair[1])))
        .sum();
    for sum in [across, within, in_turn] {
        assert_near(sum / 5000.0, 0.0, 0.04);
    }
}

#[test]
fn fans_spread_a_batch() {
    let up = || shot().with_initializer(MoveInitializer::axis([0.0, 1.0]));
    let mut rig = Rig::with(up().with_initializer(Fan::new(PI)));
    assert_points(&rig.directions(3), &[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]);
    assert_points(&rig.directions(1), &[[0.0, 1.0]]);
    let mut rig = Rig::with(up().with_initializer(Fan::circle().with_twist(PI / 2.0)));
    assert_points(&rig.directions(2), &[[0.0, 1.0], [0.0, -1.0]]);
    assert_points(&rig.directions(2), &[[-1.0, 0.0], [1.0, 0.0]]);
}

#[test]
fn outward_heads_away_from_the_placers_centre() {
    let profile = shot()
        .with_placer(Placer::ring([5.0, 5.0], 2.0))
        .with_initializer(Outward);
    let mut rig = Rig::with(profile.with_source(Source::at([100.0, 0.0])));
    assert_points(
        &rig.directions(4),
        &[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]],
    );
}

#[test]
fn a_shot_inherits_from_its_ship_and_sees_the_payload() {
    let owned = |draft: &mut Draft, _, _: &mut Random, context: &Context| {
        draft.insert((
            *context.payload::<u8>().unwrap(),
            context.emitter.unwrap().entity,
        ));
        Ok(())
    };
    let mut rig = Rig::with(
        shot()
            .with_placer(Placer::point([2.0, 0.0]))
            .with_initializer(Inherit::new().then(owned)),
    );
    let mut mover = Move2D::new();
    mover.set_velocity([3.0, 0.0]);
    let ship = rig.world.spawn((
        Position(Vec2::new(50.0, 0.0)),
        Heading::new([0.0, 1.0]),
        Direction::default(),
        mover,
    ));
    let source = Source::entity(ship).with_payload(7_u8);
    let e = rig
        .registry
        .spawn(
            &mut rig.world,
            &rig.paths,
            Request::new("a", 1).with_source(&source),
        )
        .unwrap()
        .next()
        .unwrap();
    rig.step(1.0);
    assert_eq!(
        (rig.get::<Position>(e).0, rig.get(e)),
        (Vec2::new(53.0, 12.0), (7_u8, Some(ship)))
    );
}

#[test]
fn followers_and_patrols_are_placed_at_once() {
    let mut rig = Rig::default();
    let road = rig.paths.add([[5.0, 0.0], [5.0, 100.0]]).unwrap();
    let extras = || {
        Profile::new((
            Heading::default(),
            PreviousPosition::default(),
            SideOffset(1.0),
        ))
    };
    let follow = FollowPath::new(road, 10.0)
        .spread()
        .then(VarySpeed::new(2.0, 3.0));
    rig.registry
        .add("a", extras().with_initializer(follow))
        .unwrap();
    let patrol = StartPatrol::new(Patrol::new([1.0, 0.0], [-9.0, 0.0], 1.0));
    rig.registry
        .add(
            "b",
            extras()
                .with_placer(Placer::point([20.0, 3.0]))
                .with_initializer(patrol),
        )
        .unwrap();

    let entities = [rig.spawn("a", 2), rig.spawn("b", 1)].concat();
    let expected = [
        ([4.0, 0.0], Vec2::Y),
        ([4.0, 50.0], Vec2::Y),
        ([21.0, 3.0], Vec2::NEG_X),
    ];
    for (&e, (at, facing)) in entities.iter().zip(expected) {
        assert_eq!(
            (rig.get::<Position>(e).0, rig.get::<PreviousPosition>(e).0),
            (at.into(), at.into())
        );
        assert_eq!(rig.get::<Heading>(e).vector(), facing);
    }
    let speeds = [0, 1].map(|i| rig.get::<Follow>(entities[i]).speed());
    assert!(speeds[0] != speeds[1] && speeds.iter().all(|speed| (20.0..=30.0).contains(speed)));
    assert_eq!(
        rig.get::<Patrol>(entities[2]).ends()[1],
        Vec2::new(11.0, 3.0)
    );
}
