//! Knock-back, pace and children in a crowd.

use ecs_crowd::{Collider, Grid, Layers, Shot, Walls};
use ecs_motion::{EventKind, KnockBack, Move2D, Pace, Parent, Position, Vec2};
use test_support::{assert_at, assert_near};

use crate::game::{DT, Game, gait};

#[test]
fn a_knock_back_stops_at_a_wall_whatever_else_moves_the_body() {
    for dt in [DT, 1.0] {
        let mut game = Game::on(Grid::from_rows(&[".....#...."; 9]).unwrap());
        let (mut knock, body) = (KnockBack::default(), Collider::new(0.5));
        knock.push([7.0, 1.0], 0.5);
        let [walker, stunned] = [1.0, 3.0].map(|y| game.flyer([1.0, y], [0.0, 1.0], body));
        game.world
            .get::<&mut Move2D>(stunned)
            .unwrap()
            .set_paused(true);
        let [barrel, ghost] =
            [5.0, 7.0].map(|y| game.world.spawn((Position([1.0, y].into()), body)));
        game.world.insert_one(ghost, Walls::Ignore).unwrap();
        let all = [walker, stunned, barrel, ghost];
        all.iter()
            .for_each(|&e| game.world.insert_one(e, knock).unwrap());
        let hat = game.world.spawn((Position::default(), Parent::new(barrel)));
        (0..(1.0 / dt).round() as usize).for_each(|_| game.step(dt));
        for (e, end) in all
            .into_iter()
            .zip([[4.5, 3.0], [4.5, 4.0], [4.5, 6.0], [8.0, 8.0]])
        {
            assert_at(game.at(e), end, 2e-3);
        }
        assert_eq!(game.at(hat), game.at(barrel));
    }
}

#[test]
fn a_frozen_body_holds_its_place_and_a_slowed_one_its_pace() {
    let mut game = Game::default();
    let (frozen, slowed) = (
        game.seeker([3.0, 0.1], 0.5, [9.0, 9.0]),
        game.seeker([0.0, 9.0], 0.5, [99.0, 9.0]),
    );
    let passer = game.seeker([0.0, 0.0], 0.5, [99.0, 0.0]);
    game.world.insert_one(frozen, Pace::new(0.0)).unwrap();
    game.world.insert_one(slowed, Pace::new(0.25)).unwrap();
    game.run(240);
    assert_eq!(game.at(frozen), Vec2::new(3.0, 0.1));
    assert_near(game.at(slowed).x, 3.0, 1e-3);
    assert!(game.at(passer).x > 6.0);
}

#[test]
fn a_navigator_takes_its_time_over_its_pace_and_comes_to_rest() {
    let ticks = [1.0, 0.5, 8.0].map(|factor| {
        let mut grid = Grid::from_rows(&["..........", "#########.", ".........."]).unwrap();
        let field = grid.add_field([[0.5, 2.5]], 0.0).unwrap();
        let mut game = Game::on(grid);
        let e = game.navigator([0.5, 0.5], gait(3.0), field);
        game.world.insert_one(e, Pace::new(factor)).unwrap();
        let ticks = (0..2000)
            .position(|_| game.watch(1) == [EventKind::Arrived])
            .unwrap();
        assert_eq!(game.watch(200), []);
        assert_at(game.at(e), [0.5, 2.5], 0.05);
        ticks as f32 * factor
    });
    assert_near(ticks[1] / ticks[0], 1.0, 0.01);
    assert_near(ticks[2] / ticks[0], 1.0, 0.1);
}

#[test]
fn a_child_hits_along_the_way_that_it_is_carried() {
    let mut game = Game::default();
    let knight = game.flyer([0.0, 0.0], [20.0, 0.0], Collider::new(0.5).on(Layers::NONE));
    let link = Parent::new(knight).with_place([0.0, 3.0]);
    game.world.spawn((
        Position::default(),
        link,
        Collider::new(0.5),
        Shot::piercing(Layers::ALL),
    ));
    let target = game
        .world
        .spawn((Position([11.0, 3.0].into()), Collider::new(0.5)));
    game.step(0.0);
    game.step(1.0);
    let events = Vec::from_iter(game.motion.events().map(|event| (event.kind, event.time)));
    assert_eq!(events, [(EventKind::Hit { target }, 0.5)]);
}
