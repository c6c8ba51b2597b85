//! Bodies and shots at walls.

use ecs_crowd::{Collider, Grid, Ground, Layers, Shot, Walls};
use ecs_motion::{Arena, ArenaEdge, EventKind, Follow, Move2D, Position, Vec2};
use test_support::{Dice, assert_at, assert_near};

use crate::game::{DT, Game};

/// Ten by five cells, with a wall from x = 5 to 6.
fn yard() -> Game {
    Game::on(Grid::from_rows(&[".....#...."; 5]).unwrap())
}

#[test]
fn a_body_slides_along_a_wall_at_any_speed_and_dt() {
    for (speed, dt) in [(1.0, DT), (1.0, 2.0), (1e6, 2e-6), (1e4, 1e-4)] {
        let mut game = yard();
        let body = game.flyer([4.0, 1.0], [4.0 * speed, speed], Collider::new(0.5));
        (0..(2.0 / speed / dt).round() as usize).for_each(|_| game.step(dt));
        assert_at(game.at(body), [4.5, 3.0], 1e-3);
        assert_eq!(game.world.get::<&Move2D>(body).unwrap().velocity().x, 0.0);
    }
}

#[test]
fn a_body_finishes_on_a_wall_once_and_at_the_time_of_its_touch() {
    let mut game = yard();
    let body = game.flyer([0.5, 2.5], [16.0, 0.0], Collider::new(0.5));
    game.world.insert_one(body, Walls::Finish).unwrap();
    game.step(1.0);
    let events: Vec<_> = game
        .motion
        .events()
        .map(|event| (event.kind, event.time))
        .collect();
    assert_eq!(events, [(EventKind::Finished, 0.25)]);
    assert_eq!(
        (game.watch(9), game.at(body)),
        (vec![], Vec2::new(4.5, 2.5))
    );
}

#[test]
fn those_that_ignore_walls_and_followers_pass() {
    let mut game = yard();
    let ghost = game.flyer([0.5, 2.5], [8.0, 0.0], Collider::new(0.5));
    game.world.insert_one(ghost, Walls::Ignore).unwrap();
    let rail = game.paths.add([[0.5, 0.5], [9.5, 0.5]]).unwrap();
    let follow = Follow::new(game.paths.path(rail), 8.0);
    let cart = game
        .world
        .spawn((Position([0.5, 0.5].into()), follow, Collider::new(0.5)));
    game.step(1.0);
    assert_eq!([game.at(ghost).x, game.at(cart).x], [8.5; 2]);
}

#[test]
fn no_crowd_squeezes_a_body_out_of_a_ring() {
    let reach = |at: Vec2| (at.floor() - 15.0).abs().element_sum();
    let ground = |at: Vec2| {
        if reach(at) == 13.0 {
            Ground::SOLID
        } else {
            Ground::FREE
        }
    };
    let mut game = Game::on(Grid::from_fn(31, 31, |cell| ground(cell.as_vec2())).unwrap());
    let mut dice = Dice::new(1);
    let anywhere = std::iter::repeat_with(|| Vec2::from(dice.point(13.0)) + 15.5);
    for at in anywhere.filter(|&at| reach(at) < 12.0).take(200) {
        game.seeker(at, 0.4, [30.0, 28.0]);
    }
    for tick in 0..3600 {
        game.step(DT);
        assert!(
            game.circles()
                .iter()
                .all(|&(at, _)| reach(at.into()) < 13.0),
            "at tick {tick}"
        );
    }
}

#[test]
fn a_shot_hits_before_a_wall_and_not_behind_it() {
    for (walls, hits) in [(Walls::Slide, 1), (Walls::Finish, 1), (Walls::Ignore, 2)] {
        let mut game = yard();
        for x in [3.0, 7.0] {
            game.world
                .spawn((Position([x, 2.5].into()), Collider::new(0.5)));
        }
        let shot = game.flyer([0.5, 2.5], [8.0, 0.0], Collider::new(0.0));
        game.world
            .insert(shot, (Shot::piercing(Layers::ALL), walls))
            .unwrap();
        game.step(1.0);
        assert_eq!(game.crowd.impacts().len(), hits, "{walls:?}");
        // The wall does not stretch its way over the whole step.
        assert_near(game.crowd.impacts()[0].time, 0.25, 1e-3);
        assert_eq!(
            game.world.get::<&Shot>(shot).unwrap().is_spent(),
            walls == Walls::Finish
        );
    }
}

#[test]
fn a_shot_that_is_spent_first_does_not_finish_on_the_wall() {
    let mut game = yard();
    game.world
        .spawn((Position([3.0, 2.5].into()), Collider::new(0.5)));
    let shot = game.flyer([0.5, 2.5], [600.0, 0.0], Collider::new(0.0));
    game.world
        .insert(shot, (Shot::single(Layers::ALL), Walls::Finish))
        .unwrap();
    assert!(matches!(
        game.watch(3)[..],
        [EventKind::Hit { .. }, EventKind::Spent]
    ));
    assert_at(game.at(shot), [2.5, 2.5], 1e-4);
}

#[test]
fn a_shot_on_a_path_or_a_wide_blast_does_not_reach_through_a_wall() {
    let mut game = yard();
    let [near, _] = [3.0, 7.0].map(|x| {
        game.world
            .spawn((Position([x, 2.5].into()), Collider::new(0.5)))
    });
    let rail = game.paths.add([[4.5, -4.0], [4.5, 9.0]]).unwrap();
    let shot = |radius| {
        (
            Collider::new(radius).on(Layers::NONE),
            Shot::piercing(Layers::ALL),
        )
    };
    let bolt = game.world.spawn((
        Position([4.5, -4.0].into()),
        Follow::new(game.paths.path(rail), 8.0),
    ));
    let blast = game.world.spawn((Position([4.5, 2.5].into()),));
    game.world.insert(bolt, shot(3.0)).unwrap();
    game.world.insert(blast, shot(4.0)).unwrap();
    game.step(1.0);
    let hits: Vec<_> = game
        .crowd
        .impacts()
        .iter()
        .map(|hit| (hit.shot, hit.target))
        .collect();
    assert_eq!(hits, [(blast, near), (bolt, near)]);
}

#[test]
fn a_wrap_is_no_way_through_the_walls_between() {
    let mut game = Game::on(yard().grid().clone().with_open_edge());
    let body = game.flyer([9.0, 2.5], [2.0, 0.0], Collider::new(0.25));
    game.world
        .insert_one(body, Arena::new([0.0, 0.0], [10.0, 5.0], ArenaEdge::Wrap))
        .unwrap();
    game.step(1.0);
    assert_at(game.at(body), [1.0, 2.5], 1e-4);
    game.step(3.0);
    assert_at(game.at(body), [4.75, 2.5], 1e-4);
}

#[test]
fn the_edge_holds_unless_it_is_open_and_lets_one_in() {
    for (is_open, end) in [(false, 0.5), (true, -3.0)] {
        let grid = yard().grid().clone();
        let mut game = Game::on(if is_open { grid.with_open_edge() } else { grid });
        let leaves = game.flyer([2.0, 2.5], [-5.0, 0.0], Collider::new(0.5));
        let enters = game.flyer([-3.0, 2.5], [5.0, 0.0], Collider::new(0.5));
        game.run(60);
        assert_near(game.at(leaves).x, end, 1e-3);
        assert_near(game.at(enters).x, 2.0, 1e-3);
    }
}
