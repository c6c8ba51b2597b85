//! Bodies that keep apart, come to rest and pass.

use ecs_crowd::{Collider, Layers, Separate};
use ecs_motion::{Arena, ArenaEdge, Entity, Follow, Goal, Move2D, Position, Vec2};
use test_support::{Dice, assert_near, overlaps};

use crate::game::{DT, Game, gait};

#[track_caller]
fn assert_apart(game: &mut Game) {
    let (mean, worst) = overlaps(&game.circles());
    assert!(
        mean <= 0.05 && worst <= 0.15,
        "{mean} on average, {worst} at worst"
    );
}

#[test]
fn idle_bodies_on_one_point_part() {
    for count in [2, 40] {
        let [once, again] = [0, 1].map(|_| {
            let mut game = Game::default();
            (0..count).for_each(|_| _ = game.idler([7.0, 7.0], 1.0));
            game.settle();
            assert_apart(&mut game);
            game.circles()
        });
        assert_eq!(once, again);
        assert!(
            once.iter()
                .all(|circle| Vec2::from(circle.0).distance([7.0, 7.0].into()) < 12.0)
        );
    }
}

#[test]
fn fifty_rest_around_their_goal() {
    for speed in [3.0, 10.0, 50.0] {
        let (mut game, mut dice) = (Game::default(), Dice::new(1));
        for _ in 0..50 {
            let seeker = game.seeker(dice.point(10.0), 1.0, [100.0, 0.0]);
            game.world.insert_one(seeker, gait(speed)).unwrap();
        }
        game.settle();
        assert_apart(&mut game);
        for ([x, y], _) in game.circles() {
            assert!((x - 100.0).hypot(y) <= 14.0, "({x}, {y}) at {speed}");
        }
    }
}

#[test]
fn a_horde_rests_apart_at_any_scale_and_with_giants() {
    for scale in [0.01, 1.0, 32.0] {
        let (mut game, mut dice) = (Game::default(), Dice::new(2));
        for number in 0..500 {
            let radius = if number % 100 == 0 { 2.0 } else { 0.5 };
            let seeker = game.seeker(dice.point(24.0 * scale), radius * scale, [0.0, 0.0]);
            game.world.insert_one(seeker, gait(3.0 * scale)).unwrap();
        }
        game.settle();
        assert_apart(&mut game);
    }
}

#[test]
fn two_crowds_pass_through_each_other() {
    let (mut game, mut walkers) = (Game::default(), Vec::new());
    for side in [-1.0, 1.0] {
        for number in 0..100 {
            let (rank, y) = ((number / 10) as f32, (number % 10) as f32 * 1.25);
            let at = [side * (5.0 + rank * 1.25), y];
            walkers.push((game.seeker(at, 0.5, [-1000.0 * side, y]), side));
        }
    }
    // Unhindered, the last would be there after 12 s.
    game.run(30 * 60);
    assert!(
        walkers
            .iter()
            .all(|&(walker, side)| game.at(walker).x * side < -20.0)
    );
}

#[test]
fn a_door_exactly_one_body_wide_does_not_jam() {
    let (mut game, mut dice) = (Game::default(), Dice::new(3));
    for post in (4..80).flat_map(|post| [post, -post]) {
        let at = Position(Vec2::Y * post as f32 * 0.25);
        game.world.spawn((at, Collider::new(0.5), Separate::new()));
    }
    for _ in 0..30 {
        game.seeker(Vec2::from(dice.point(4.0)) - Vec2::X * 7.0, 0.5, [0.0, 0.0]);
    }
    for _ in 0..30 * 60 {
        game.step(DT);
        for (at, goal) in game.world.query_mut::<(&Position, &mut Goal)>() {
            assert!(
                at.0.x.abs() > 0.5 || at.0.y.abs() < 0.5,
                "{at:?} is in the wall"
            );
            goal.move_point([if at.0.x > -0.5 { 1000.0 } else { 0.0 }, 0.0]);
        }
    }
    let walkers = game.world.query_mut::<&Position>().with::<&Goal>();
    assert!(walkers.into_iter().all(|at| at.0.x > 1.0));
}

#[test]
fn an_overlap_is_shared_out_by_mass() {
    // By default, the one of twice the radius has four times the mass.
    for (separate, ratio) in [
        (Separate::new(), 4.0),
        (Separate::new().with_mass(9.0), 9.0),
    ] {
        let mut game = Game::default();
        let [light, heavy] =
            [(0.0, 1.0), (2.5, 2.0)].map(|(x, radius)| game.idler([x, 0.0], radius));
        game.world.insert_one(heavy, separate).unwrap();
        game.step(DT);
        assert_near(-game.at(light).x / (game.at(heavy).x - 2.5), ratio, 1e-3);
    }
}

#[test]
fn a_follower_and_a_player_push_and_keep_their_way() {
    let (mut game, mut dice) = (Game::default(), Dice::new(4));
    let road = game.paths.add([[-10.0, 2.0], [20.0, 2.0]]).unwrap();
    let (body, start) = (Collider::new(1.0), Position([-10.0, 2.0].into()));
    let cart = game.world.spawn((
        start,
        Follow::new(game.paths.path(road), 2.0),
        body,
        Separate::new(),
    ));
    let player = game.flyer([-10.0, -2.0], [2.0, 0.0], body);
    game.world.insert_one(player, Separate::unpushed()).unwrap();
    let ghost = game.flyer([-10.0, -2.0], [2.0, 0.0], Collider::new(0.0));
    let idlers: Vec<_> = (0..40).map(|_| game.idler(dice.point(4.0), 0.5)).collect();
    game.run(60);
    for _ in 0..540 {
        game.step(DT);
        assert_eq!((game.at(cart).y, game.at(player)), (2.0, game.at(ghost)));
        for pusher in [cart, player] {
            assert!(
                idlers
                    .iter()
                    .all(|&idler| game.at(idler).distance(game.at(pusher)) > 1.2)
            );
        }
    }
    assert_near(game.at(cart).x, 10.0, 1e-3);
}

#[test]
fn a_body_that_meets_nobody_keeps_its_bits() {
    let mut game = Game::default();
    let [walker, flyer, ghost, other] = [0; 4].map(|_| game.seeker([0.1, 0.2], 0.5, [7.7, 3.3]));
    game.world
        .insert_one(walker, Separate::new().among(Layers::nth(0)))
        .unwrap();
    game.world
        .insert_one(flyer, Separate::new().among(Layers::nth(1)))
        .unwrap();
    game.world.insert_one(other, Collider::new(0.0)).unwrap();
    game.world.remove_one::<Separate>(ghost).unwrap();
    for _ in 0..200 {
        game.step(DT);
        assert_eq!(
            [walker, flyer, other].map(|body| game.at(body)),
            [game.at(ghost); 3]
        );
    }
}

#[test]
fn no_push_moves_a_paused_body_or_takes_one_out_of_its_arena() {
    let mut game = Game::default();
    let bodies: Vec<Entity> = (0..30).map(|_| game.idler([1.0, 1.0], 0.5)).collect();
    for &body in &bodies {
        game.world
            .insert_one(body, Arena::new([0.0; 2], [4.0; 2], ArenaEdge::Bounce))
            .unwrap();
    }
    game.world
        .get::<&mut Move2D>(bodies[0])
        .unwrap()
        .set_paused(true);
    for _ in 0..100 {
        game.step(DT);
        let circles = game.circles();
        assert!(
            circles
                .iter()
                .flat_map(|circle| circle.0)
                .all(|part| (0.0..=4.0).contains(&part))
        );
    }
    assert_eq!(game.at(bodies[0]), Vec2::ONE);
}

#[test]
fn a_hundred_thousand_on_one_point_start_to_part() {
    let mut game = Game::default();
    (0..100_000).for_each(|_| _ = game.idler([0.0, 0.0], 0.5));
    game.run(3);
    let circles = game.circles().into_iter();
    let has_left = |&([x, y], _): &([f32; 2], f32)| x.hypot(y) > 0.0 && x.hypot(y) <= 1.5;
    assert_eq!(circles.filter(has_left).count(), 100_000);
}
