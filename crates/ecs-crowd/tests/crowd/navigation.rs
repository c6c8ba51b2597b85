//! Bodies that go by a field.

use ecs_crowd::{
    Beacon, Collider, CrowdError, FieldId, Flock, Grid, Ground, Layers, Navigate, Separate,
    would_block,
};
use ecs_motion::EventKind::{Arrived, NoWay};
use ecs_motion::{Entity, Heading, Move2D, Position, Steering, ThrustAlongHeading, Vec2};
use test_support::{Dice, assert_at};

use crate::game::{DT, Game, gait};

const BENDS: [&str; 7] = [
    ".....#.....",
    "####.#.###.",
    ".....#.#...",
    ".#####.#.##",
    ".#.....#...",
    ".#.#######.",
    "...#.......",
];

fn game(rows: &[&str], goal: [f32; 2], radius: f32) -> (Game, FieldId) {
    let mut game = Game::on(Grid::from_rows(rows).unwrap());
    let field = game.grid().add_field([goal], radius).unwrap();
    (game, field)
}

fn navigate(game: &mut Game, entity: Entity) -> &mut Navigate {
    game.world.query_one_mut::<&mut Navigate>(entity).unwrap()
}

#[test]
fn it_arrives_once_at_its_speed_and_comes_to_rest_at_the_goal() {
    let (mut game, field) = game(&["........"], [7.75, 0.5], 0.0);
    let body = game.navigator([0.5, 0.5], gait(2.0), field);
    // The goal's cell starts after 6.5 units, which take 195 ticks.
    assert_eq!(game.watch(194), []);
    assert_eq!(game.watch(3), [Arrived]);
    assert_eq!(game.watch(120), []);
    assert_at(game.at(body), [7.75, 0.5], 0.051);
    assert!(navigate(&mut game, body).has_arrived());
}

#[test]
fn every_gait_gets_through_a_maze_at_every_dt_and_is_never_in_a_wall() {
    let gaits = [
        gait(3.0),
        gait(500.0),
        Move2D::new(),
        Move2D::new().with_max_speed(3.0).with_acceleration(6.0),
    ];
    for (mover, dt) in gaits
        .into_iter()
        .flat_map(|mover| [DT, 0.1, 0.5].map(|dt| (mover, dt)))
    {
        let (mut game, field) = game(&BENDS, [4.5, 6.5], 0.4);
        let body = game.navigator([0.5, 0.5], mover, field);
        game.world.insert_one(body, Collider::new(0.4)).unwrap();
        let arrives = (0..(60.0 / dt) as usize).any(|_| {
            game.step(dt);
            let at = game.at(body);
            assert!(!game.grid().is_solid_at(at), "{mover:?} at {dt}");
            navigate(&mut game, body).has_arrived()
        });
        assert!(arrives, "{mover:?} at {dt} ends at {}", game.at(body));
    }
}

#[test]
fn one_that_thrusts_along_its_nose_turns_and_arrives() {
    let (mut game, field) = game(&BENDS, [4.5, 6.5], 0.0);
    let body = game.navigator([0.5, 0.5], gait(2.0), field);
    let nose = (
        Heading::from_angle(3.0),
        Steering::new(),
        ThrustAlongHeading,
    );
    game.world.insert(body, nose).unwrap();
    assert_eq!(game.watch(30 * 60).first(), Some(&Arrived));
}

#[test]
fn in_the_open_it_goes_nearly_straight() {
    let mut game = Game::on(Grid::new(40, 40).unwrap());
    let (from, to) = (Vec2::new(0.5, 0.5), Vec2::new(39.5, 17.5));
    let field = game.grid().add_field([to], 0.0).unwrap();
    game.navigator(from, gait(6.0), field);
    // Along rows and diagonals it would be 46.04 units, where the line has 42.54.
    assert_eq!(
        game.watch((from.distance(to) * 1.02 * 10.0) as usize),
        [Arrived]
    );
}

#[test]
fn with_no_way_it_stands_says_so_once_and_goes_on_when_there_is_one() {
    let (mut game, field) = game(&["....#.."], [6.5, 0.5], 0.0);
    let body = game.navigator([0.5, 0.5], gait(3.0), field);
    assert_eq!(game.watch(60), [NoWay]);
    assert_eq!(game.at(body), Vec2::splat(0.5));
    assert!(navigate(&mut game, body).is_stuck());
    game.grid().set([4, 0], Ground::FREE).unwrap();
    assert_eq!(game.watch(150), [Arrived]);
}

#[test]
fn one_on_whom_a_wall_is_built_leaves_to_the_side_that_has_a_way() {
    for (goal, x) in [(4.5, 2.5), (0.5, 2.5), (4.5, 2.1)] {
        let (mut game, field) = game(&["....."], [goal, 0.5], 0.0);
        game.navigator([x, 0.5], gait(3.0), field);
        game.grid().set([2, 0], Ground::SOLID).unwrap();
        assert_eq!(game.watch(60), [Arrived], "from {x} to {goal}");
    }
}

#[test]
fn a_wide_body_takes_the_gap_that_it_fits() {
    for (width, gap) in [(0.9, Some(2.5)), (2.9, Some(8.5)), (3.9, None)] {
        let is_wall = |x, y| x == 5 && ![2, 7, 8, 9].contains(&y);
        let ground = |cell: ecs_crowd::path_grid::UVec2| {
            if is_wall(cell.x, cell.y) {
                Ground::SOLID
            } else {
                Ground::FREE
            }
        };
        let mut game = Game::on(Grid::from_fn(11, 12, ground).unwrap());
        let field = game.grid().add_field([[8.5, 2.5]], width / 2.0).unwrap();
        let body = game.navigator([2.5, 2.5], gait(3.0), field);
        game.world
            .insert_one(body, Collider::new(width / 2.0))
            .unwrap();
        let (mut crossing, mut events) = (None, Vec::new());
        for _ in 0..600 {
            events.extend(game.watch(1));
            crossing = crossing.or(Some(game.at(body)).filter(|at| at.x >= 5.5));
        }
        assert_eq!(events, [if gap.is_some() { Arrived } else { NoWay }]);
        assert_eq!(crossing.map(|at| at.y.floor() + 0.5), gap);
    }
}

#[test]
fn a_paused_one_is_left_alone_and_another_field_lets_it_arrive_again() {
    let (mut game, east) = game(&["....."], [4.5, 0.5], 0.0);
    let west = game.grid().add_field([[0.5, 0.5]], 0.0).unwrap();
    let body = game.navigator([2.5, 0.5], gait(3.0), east);
    navigate(&mut game, body).set_paused(true);
    assert_eq!((game.watch(60), game.at(body).x), (vec![], 2.5));
    navigate(&mut game, body).set_paused(false);
    assert_eq!(game.watch(60), [Arrived]);
    navigate(&mut game, body).set_field(west);
    assert_eq!(game.watch(120), [Arrived]);
    game.grid().remove_field(west);
    assert_eq!(game.watch(5), [NoWay]);
}

#[test]
fn a_field_follows_its_beacons_and_waits_for_the_first() {
    let mut game = Game::on(Grid::from_rows(&BENDS).unwrap());
    let field = game.grid().add_field([Vec2::ZERO; 0], 0.0).unwrap();
    let hound = game.navigator([0.5, 0.5], gait(6.0), field);
    assert_eq!(game.watch(10), []);
    let hare = game
        .world
        .spawn((Position([6.5, 0.5].into()), Beacon::new([field])));
    assert_eq!(game.watch(400), [Arrived]);
    assert_at(game.at(hound), [6.5, 0.5], 0.051);
    game.world
        .insert_one(hare, Position([4.5, 6.5].into()))
        .unwrap();
    assert_eq!(game.watch(400), [Arrived]);
    assert_at(game.at(hound), [4.5, 6.5], 0.051);
}

#[test]
fn a_tower_picks_by_the_way_left_and_not_by_the_line() {
    let (mut game, field) = game(&[".....", "####.", "....."], [0.5, 2.5], 0.0);
    let [last, _, first] = [[0.5, 0.5], [4.5, 1.5], [3.5, 2.5]].map(|at| {
        let body = game.navigator(at, gait(0.0), field);
        game.world.insert_one(body, Collider::new(0.1)).unwrap();
        body
    });
    game.run(1);
    let pick = game.crowd.pick(&game.world, [2.5, 1.5], 9.0, Layers::ALL);
    assert_eq!(
        [pick.first(&game.paths), pick.last(&game.paths)].map(|body| body.unwrap().id),
        [first, last]
    );
}

#[test]
fn a_world_says_whether_a_tower_would_cut_anyone_off() {
    let (mut game, field) = game(&[".#.", ".#.", "..."], [2.5, 1.5], 0.0);
    let body = game.navigator([0.5, 1.5], gait(3.0), field);
    let before = game.grid().clone();
    assert!(would_block(&game.world, &[[1, 2]]) && !would_block(&game.world, &[[0, 0]]));
    assert!(*game.grid() == before);
    game.world
        .insert_one(body, Position([2.5, 2.5].into()))
        .unwrap();
    assert!(!would_block(&game.world, &[[1, 2]]));
}

/// Bodies that vanish on arriving, so that those behind have room.
fn all_arrive(mut game: Game, seconds: usize) {
    for _ in 0..seconds * 60 {
        game.step(DT);
        for event in game.motion.events() {
            assert_eq!(event.kind, Arrived);
            game.world.despawn(event.entity).unwrap();
        }
        let grid = game.grid().clone();
        assert!(game.circles().iter().all(|&(at, _)| !grid.is_solid_at(at)));
    }
    assert_eq!(game.circles(), []);
}

#[test]
fn a_crowd_that_keeps_apart_gets_through_a_door() {
    let gaits = [gait(3.0), gait(3.0).with_acceleration(12.0)];
    let cases = [
        (1, 0.2, false),
        (1, 0.3, false),
        (1, 0.45, false),
        (2, 0.45, false),
        (2, 0.3, true),
    ];
    for ((door, radius, flocks), mover) in cases
        .into_iter()
        .flat_map(|case| gaits.map(|mover| (case, mover)))
    {
        let mut game = Game::on(Grid::new(24, 14).unwrap());
        let wall = (0..14).filter(|row| !(7..7 + door).contains(row));
        game.grid()
            .set_all(wall.map(|row| ([12, row], Ground::SOLID)))
            .unwrap();
        let (field, mut dice) = (
            game.grid().add_field([[20.5, 3.5]], radius).unwrap(),
            Dice::new(3),
        );
        for _ in 0..80 {
            let body = game.navigator(
                Vec2::from(dice.point(5.0)) + Vec2::new(6.0, 7.0),
                mover,
                field,
            );
            game.world
                .insert(body, (Collider::new(radius), Separate::new()))
                .unwrap();
            if flocks {
                game.world.insert_one(body, Flock::new(2.0)).unwrap();
            }
        }
        all_arrive(game, 60);
    }
}

#[test]
fn a_missing_grid_or_a_second_one_is_named() {
    let (mut game, field) = game(&["..."], [2.5, 0.5], 0.0);
    let fault = |game: &mut Game| {
        game.crowd
            .before_step(&mut game.world, &mut game.motion)
            .unwrap();
        game.motion.step(&mut game.world, &game.paths, DT).unwrap();
        game.crowd
            .after_step(&mut game.world, &mut game.motion, DT)
            .unwrap_err()
    };
    game.world.spawn((Grid::new(1, 1).unwrap(),));
    assert!(matches!(
        fault(&mut game),
        CrowdError::ManyGrids { count: 2, .. }
    ));
    game.world.clear();
    game.navigator([0.5, 0.5], gait(1.0), field);
    assert_eq!(fault(&mut game), CrowdError::NoGrid);
}
