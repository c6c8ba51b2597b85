//! Alignment and cohesion.

use ecs_crowd::{Collider, Flock, Flocking, Separate};
use ecs_motion::{Direction, Goal, Move2D, Position, Vec2};
use test_support::{Dice, assert_at};

use crate::cast::{Cast, columns};
use crate::game::Game;

#[test]
fn pulls_agree_with_brute_force() {
    for seed in 0..300 {
        // So few that none is left out of a sample.
        let mut cast = Cast::new(seed);
        let (ids, positions, colliders) = columns(&cast.bodies(32));
        let ranges: Vec<_> = ids.iter().map(|_| cast.length()).collect();
        let mut flocks: Vec<_> = (ranges.iter())
            .map(|&range| Flock::new(range).with_alignment(2.0).with_cohesion(3.0))
            .collect();
        let turns = ids.iter().map(|_| cast.dice.range(-3.0, 3.0));
        let ways: Vec<_> = turns.map(Direction::from_angle).collect();
        Flocking::new()
            .look(&ids, &positions, &colliders, &ways, &mut flocks)
            .unwrap();

        for (own, &range) in ranges.iter().enumerate() {
            let offset = |other: usize| positions[other].0 - positions[own].0;
            let pulls: Vec<Vec2> = (0..ids.len())
                .filter(|&other| other != own && range > 0.0 && offset(other).length() <= range)
                .filter(|&other| colliders[other].layers().meets(colliders[own].layers()))
                .map(|other| ways[other].vector() * 2.0 + offset(other) / range * 3.0)
                .collect();
            let mean = pulls.iter().sum::<Vec2>() / pulls.len().max(1) as f32;
            assert_at(flocks[own].pull(), mean, 1e-4);
        }
    }
}

fn birds(count: usize, reach: f32) -> Game {
    let (mut game, mut dice) = (Game::default(), Dice::new(5));
    let flight = Move2D::new()
        .with_max_speed(3.0)
        .with_acceleration(6.0)
        .with_throttle(1.0);
    game.world.extend((0..count).map(|_| {
        let (at, way) = (
            Position(dice.point(reach).into()),
            Direction::new(dice.point(1.0)),
        );
        (
            at,
            way,
            flight,
            Collider::new(0.25),
            Flock::new(8.0),
            Separate::new(),
        )
    }));
    game
}

/// Their mean direction, which has length 1 if all agree.
fn mean_way(game: &mut Game) -> Vec2 {
    let movers = game.world.query_mut::<&Move2D>().into_iter();
    let count = movers.len() as f32;
    movers
        .map(|mover| mover.velocity().normalize_or_zero())
        .sum::<Vec2>()
        / count
}

#[test]
fn a_flock_agrees_on_a_way_and_stays_together_however_dense() {
    for count in [30, 600] {
        let mut game = birds(count, 7.0);
        game.run(15 * 60);
        assert!(
            mean_way(&mut game).length() > 0.9,
            "{}",
            mean_way(&mut game)
        );
        let mut places: Vec<Vec2> = game
            .circles()
            .iter()
            .map(|circle| circle.0.into())
            .collect();
        // It may draw out into a stream, but with no gap of a quarter of its range.
        let mut reached = vec![places[0]];
        while let Some(bird) = reached.pop() {
            reached.extend(places.extract_if(.., |other| other.distance(bird) < 2.0));
        }
        assert!(places.is_empty(), "{} of {count} are cut off", places.len());
    }
}

#[test]
fn a_goal_leads_the_flock() {
    let mut game = birds(30, 7.0);
    let all: Vec<_> = game.world.iter().map(|bird| bird.entity()).collect();
    for bird in all {
        game.world
            .insert_one(bird, Goal::seek([0.0, -1000.0]))
            .unwrap();
    }
    game.run(10 * 60);
    assert_at(mean_way(&mut game), [0.0, -1.0], 0.05);
}

#[test]
fn the_pull_is_added_to_the_way_to_the_goal() {
    let mut game = Game::default();
    let [bird, other] = [0.0, 5.0].map(|y| game.flyer([0.0, y], [1.0, 0.0], Collider::new(0.0)));
    let flock = Flock::new(10.0).with_alignment(0.0).with_cohesion(1.5);
    game.world
        .insert(bird, (flock, Goal::seek([100.0, 0.0])))
        .unwrap();
    game.world.insert_one(other, flock).unwrap();
    game.step(1.0);
    assert_at(game.at(bird), [0.8, 0.6], 1e-6);
}
