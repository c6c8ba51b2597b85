//! That nothing but the state decides the future, and that a warm step allocates nothing.

use ecs_crowd::{Collider, Crowd, Flock, Layers, Moves, Separate, Separation, Shot};
use ecs_motion::{
    Arena, ArenaEdge, Entity, Event, EventKind, Move2D, Position, PreviousPosition, Schema,
};
use test_support::{Dice, allocations_in};

use crate::game::{DT, Game};

/// Seekers of several sizes, some in a flock and some on one point, and shots that wrap.
fn battle(count: usize) -> Game {
    let (mut game, mut dice, half) = (Game::default(), Dice::new(6), (count as f32).sqrt() * 0.6);
    for number in 0..count {
        let at = dice.point(if number % 7 == 0 { 0.0 } else { half });
        let radius = if number % 50 == 0 { 3.0 } else { 0.5 };
        let seeker = game.seeker(at, radius, [number as f32 % 2.0 * 40.0 - 20.0, 0.0]);
        if number % 2 == 0 {
            game.world.insert_one(seeker, Flock::new(3.0)).unwrap();
        }
        if number % 100 == 1 {
            game.world.insert_one(seeker, Separate::unpushed()).unwrap();
        }
        if number % 2 == 1 {
            let point = Collider::new(0.1).on(Layers::NONE);
            let shot = game.flyer(dice.point(half), dice.point(60.0), point);
            let arena = Arena::new([-half; 2], [half; 2], ArenaEdge::Wrap);
            let hits = Shot::limited(Layers::ALL, 1 + dice.below(40) as u32).with_kills();
            game.world.insert(shot, (hits, arena)).unwrap();
        }
    }
    game
}

fn schema() -> Schema {
    ecs_crowd::register(Schema::new())
}

/// Each tick's hash, events and answer to a query.
fn story(game: &mut Game, ticks: usize) -> Vec<(u64, Vec<Event>, Vec<Entity>)> {
    let tick = |_| {
        game.step(DT);
        let events: Vec<Event> = game.motion.events().collect();
        for spent in events.iter().filter(|event| event.kind == EventKind::Spent) {
            game.world.despawn(spent.entity).unwrap();
        }
        let near = game.crowd.index().in_circle([3.0, 0.0], 5.0, Layers::ALL);
        (
            schema().hash(&game.world, &()).unwrap(),
            events,
            near.map(|body| body.id).collect(),
        )
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let expected = story(&mut battle(500), 40);
    assert!(expected.iter().map(|tick| tick.1.len()).sum::<usize>() > 1000);
    for crowd in ecs_crowd::internal::crowd_for_each_instruction_set() {
        assert!(
            story(
                &mut Game {
                    crowd,
                    ..battle(500)
                },
                40
            ) == expected
        );
    }
}

#[test]
fn row_order_changes_no_bit() {
    let mut game = battle(500);
    let mut all: Vec<_> = game.world.iter().map(|body| body.entity()).collect();
    Dice::new(7).shuffle(&mut all);
    for entity in all {
        let body: Collider = game.world.remove_one(entity).unwrap();
        game.world.insert_one(entity, body).unwrap();
    }
    assert!(story(&mut game, 40) == story(&mut battle(500), 40));
}

#[test]
fn a_restored_world_has_the_same_future_with_any_crowd() {
    let mut game = battle(500);
    story(&mut game, 10);
    let snapshot = schema().snapshot(&mut game.world, &()).unwrap();
    let expected = story(&mut game, 30);
    for crowd in [game.crowd.clone(), Crowd::new()] {
        snapshot.restore(&mut game.world, &mut ());
        game.crowd = crowd;
        assert!(story(&mut game, 30) == expected);
    }
}

#[cfg(feature = "parallel")]
#[test]
fn threads_change_no_bit() {
    let crowd = Crowd::new().with_parallel(true);
    assert!(
        story(
            &mut Game {
                crowd,
                ..battle(6000)
            },
            4
        ) == story(&mut battle(6000), 4)
    );
}

#[test]
fn slices_give_the_bits_of_a_world() {
    let (mut game, mut dice) = (Game::default(), Dice::new(8));
    let ids: Vec<_> = (0..200)
        .map(|_| game.seeker(dice.point(7.0), 0.5, [0.0, 0.0]))
        .collect();
    let (mut separation, mut separates) = (Separation::new(), [Separate::new(); 200]);
    for _ in 0..60 {
        let previous: Vec<_> = ids
            .iter()
            .map(|&id| PreviousPosition(game.at(id)))
            .collect();
        game.crowd
            .before_step(&mut game.world, &mut game.motion)
            .unwrap();
        game.motion.step(&mut game.world, &game.paths, DT).unwrap();
        let read = |&id: &Entity| {
            (
                Position(game.at(id)),
                *game.world.get::<&Move2D>(id).unwrap(),
            )
        };
        let (mut positions, mut movers): (Vec<_>, Vec<_>) = ids.iter().map(read).unzip();
        let colliders = [Collider::new(0.5); 200];
        let moves = Moves::new(&ids, &colliders, &previous, &mut positions);
        separation
            .step(moves, &mut separates, &mut movers, DT)
            .unwrap();

        game.crowd
            .after_step(&mut game.world, &mut game.motion, DT)
            .unwrap();
        assert!(
            ids.iter()
                .zip(positions)
                .all(|(&id, at)| game.at(id) == at.0)
        );
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut game = battle(500);
    for shot in game.world.query_mut::<&mut Shot>() {
        *shot = Shot::limited(Layers::ALL, 2);
    }
    let snapshot = schema().snapshot(&mut game.world, &()).unwrap();
    game.run(20);
    snapshot.restore(&mut game.world, &mut ());
    game.run(1);
    assert_eq!(allocations_in(|| game.run(19)), 0);
}
