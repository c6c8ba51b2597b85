//! That a game in a changing maze has the same bits however it is stepped.

use ecs_crowd::path_grid::{Course, UVec2};
use ecs_crowd::{
    Barriers, Beacon, Collider, Crowd, Grid, Ground, Moves, Navigate, Navigators, Separate, Walls,
};
use ecs_motion::{
    Direction, Entity, Event, Heading, Move2D, Position, PreviousPosition, Schema, Steering, Vec2,
};
use test_support::{Dice, allocations_in, assert_at, bytes_allocated_in};

use crate::game::{DT, Game, gait};

const SIDE: u32 = 48;

/// Navigators of all gaits on eight fields, some paused, some in walls and some outside.
fn maze(count: usize) -> (Game, Vec<Entity>) {
    let mut dice = Dice::new(2);
    let ground = |_| {
        if dice.chance(0.1) {
            Ground::SOLID
        } else {
            Ground::costing(1 + dice.below(2) as u8)
        }
    };
    let mut game = Game::on(
        Grid::from_fn(SIDE, SIDE, ground)
            .unwrap()
            .placed([-7.2; 2], 0.3)
            .unwrap(),
    );
    let fields = [0.0, 0.1, 0.1, 0.2, 0.1, 0.1, 0.0, 0.4]
        .map(|radius| game.grid().add_field([dice.point(7.0)], radius).unwrap());
    let bodies = (0..count).map(|number| {
        let mover = [gait(3.0), gait(90.0), Move2D::new().with_max_speed(3.0)][dice.below(3)];
        let field = fields[if number < 300 { dice.below(8) } else { 1 }];
        let body = game.navigator(dice.point(7.5), mover, field);
        game.world.insert_one(body, Collider::new(0.1)).unwrap();
        game.world
            .get::<&mut Navigate>(body)
            .unwrap()
            .set_paused(dice.chance(0.01));
        body
    });
    let bodies = bodies.collect();
    (game, bodies)
}

fn siege() -> Game {
    let (mut game, bodies) = maze(600);
    for &body in bodies.iter().step_by(2) {
        game.world.insert_one(body, Separate::new()).unwrap();
    }
    let field = game.grid().fields().nth(1).unwrap();
    game.world
        .insert_one(bodies[0], Beacon::new([field]))
        .unwrap();
    game
}

fn schema() -> Schema {
    ecs_crowd::register(Schema::new())
}

/// Each tick's hash and events, while walls come and go.
fn story(game: &mut Game, ticks: usize) -> Vec<(u64, Vec<Event>)> {
    let mut dice = Dice::new(4);
    let tick = |_| {
        let cell = UVec2::splat(SIDE).map(|side| dice.below(side as usize) as u32);
        game.grid()
            .set(cell, [Ground::SOLID, Ground::FREE][dice.below(2)])
            .unwrap();
        game.step(DT);
        (
            schema().hash(&game.world, &()).unwrap(),
            game.motion.events().collect(),
        )
    };
    (0..ticks).map(tick).collect()
}

fn column<T: Copy + Send + Sync + 'static>(game: &Game, bodies: &[Entity]) -> Vec<T> {
    bodies
        .iter()
        .map(|&body| *game.world.get::<&T>(body).unwrap())
        .collect()
}

#[test]
fn row_order_changes_no_bit() {
    let mut game = siege();
    let mut all: Vec<_> = game
        .world
        .query_mut::<Entity>()
        .with::<&Collider>()
        .into_iter()
        .collect();
    Dice::new(7).shuffle(&mut all);
    for entity in all {
        let body: Collider = game.world.remove_one(entity).unwrap();
        game.world.insert_one(entity, body).unwrap();
    }
    assert!(story(&mut game, 60) == story(&mut siege(), 60));
}

#[test]
fn a_restored_world_has_its_grid_and_goals_back() {
    let mut game = siege();
    story(&mut game, 10);
    let snapshot = schema().snapshot(&mut game.world, &()).unwrap();
    let expected = story(&mut game, 50);
    assert!(expected.iter().any(|tick| !tick.1.is_empty()));
    snapshot.restore(&mut game.world, &mut ());
    game.crowd = Crowd::new();
    assert!(story(&mut game, 50) == expected);
}

#[test]
fn a_snapshot_copies_neither_cells_nor_fields() {
    let [small, large] = [2, 512].map(|side| {
        let mut game = Game::on(Grid::new(side, side).unwrap());
        game.grid().add_field([[0.5, 0.5]], 0.0).unwrap();
        let schema = schema();
        bytes_allocated_in(|| drop(schema.snapshot(&mut game.world, &()).unwrap()))
    });
    assert_eq!(small, large);
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut game = siege();
    game.run(200);
    assert_eq!(allocations_in(|| game.run(20)), 0);
}

#[test]
fn slices_give_the_bits_of_a_world() {
    let ((mut game, ids), mut barriers) = (maze(603), Barriers::new());
    let (grid, colliders) = (game.grid().clone(), column::<Collider>(&game, &ids));
    let (mut navigates, mut positions) = (
        column::<Navigate>(&game, &ids),
        column::<Position>(&game, &ids),
    );
    let (mut movers, mut directions) = (
        column::<Move2D>(&game, &ids),
        column::<Direction>(&game, &ids),
    );
    for _ in 0..60 {
        let previous: Vec<_> = positions.iter().map(|at| PreviousPosition(at.0)).collect();
        let mut events = Vec::new();
        let navigators = Navigators::new(&mut navigates, &positions, &mut movers)
            .with_directions(&mut directions);
        navigators
            .steer(&grid, DT, |row, kind| events.push((ids[row], kind)))
            .unwrap();
        for ((mover, position), &direction) in
            movers.iter_mut().zip(&mut positions).zip(&directions)
        {
            mover.advance(position, direction, None, DT).unwrap();
        }
        let walls = vec![Walls::Slide; ids.len()];
        let moves =
            Moves::new(&ids, &colliders, &previous, &mut positions).with_walls(&grid, &walls);
        barriers.step(moves, &mut movers, &navigates, DT).unwrap();

        game.step(DT);
        assert!(
            game.motion
                .events()
                .map(|event| (event.entity, event.kind))
                .eq(events)
        );
        assert!(column::<Position>(&game, &ids) == positions);
    }
}

#[test]
fn every_instruction_set_steers_as_the_field_says() {
    let (mut game, ids) = maze(603);
    game.run(5);
    let (grid, positions) = (game.grid().clone(), column::<Position>(&game, &ids));
    let steered = ecs_crowd::internal::steer_for_each_instruction_set()
        .into_iter()
        .map(|steer| {
            let (mut navigates, mut movers) = (
                column::<Navigate>(&game, &ids),
                column::<Move2D>(&game, &ids),
            );
            let (mut directions, mut steerings) = (
                column::<Direction>(&game, &ids),
                vec![Steering::new(); ids.len()],
            );
            let headings = vec![Heading::default(); ids.len()];
            let navigators = Navigators::new(&mut navigates, &positions, &mut movers)
                .with_directions(&mut directions);
            steer(
                navigators.with_steerings(&mut steerings, &headings),
                &grid,
                DT,
            );
            (navigates, movers, directions, steerings)
        });
    let steered: Vec<_> = steered.collect();
    assert!(steered.iter().all(|other| *other == steered[0]));

    let (navigates, .., steerings) = &steered[0];
    let mut underway = 0;
    for ((navigate, steering), at) in navigates.iter().zip(steerings).zip(&positions) {
        if let (Course::Toward(point), false) = (
            grid.field(navigate.field()).course(at.0),
            navigate.is_paused(),
        ) {
            assert_at(
                steering.target().unwrap(),
                Vec2::normalize(point - at.0),
                1e-6,
            );
            underway += 1;
        }
    }
    assert!(underway > 300, "{underway}");
}

#[test]
fn slices_that_do_not_fit_are_refused() {
    let (mut game, ids) = maze(2);
    let (mut navigates, mut movers) = (
        column::<Navigate>(&game, &ids),
        column::<Move2D>(&game, &ids),
    );
    let navigators = Navigators::new(&mut navigates, &[], &mut movers);
    let error = navigators.steer(game.grid(), DT, |_, _| {}).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the column of Position has 0 rows, where the first has 2"
    );
}
