//! Bad input.

use std::panic::catch_unwind;

use ecs_crowd::{
    Break, Collider, CrowdError, Flock, Flocking, Hits, Layers, Moves, Separate, Separation, Shot,
};
use ecs_motion::{Direction, Move2D, Position, PreviousPosition, Vec2};
use test_support::Dice;

use crate::game::{DT, Game};

#[test]
fn a_position_that_is_not_finite_spreads_to_nobody() {
    let play = |stray: Option<f32>| {
        let (mut game, mut dice) = (Game::default(), Dice::new(9));
        let places = (0..100)
            .map(|_| dice.point(4.0))
            .chain(stray.map(|x| [x, 0.0]));
        for at in places {
            let body = game.seeker(at, 0.5, [0.0, 0.0]);
            game.world
                .insert(body, (Flock::new(3.0), Shot::piercing(Layers::ALL)))
                .unwrap();
        }
        let mut hits = 0;
        for _ in 0..60 {
            let Game {
                world,
                motion,
                crowd,
                paths,
                ..
            } = &mut game;
            crowd.before_step(world, motion).unwrap();
            _ = motion.step(world, paths, DT);
            crowd.after_step(world, motion, DT).unwrap();
            hits += crowd.impacts().len();
        }
        (game.circles()[..100].to_vec(), hits)
    };
    for stray in [f32::NAN, f32::INFINITY, f32::MIN] {
        assert_eq!(play(Some(stray)), play(None), "{stray}");
    }
}

#[test]
fn a_bad_call_changes_nothing_and_a_step_of_zero_pushes_nobody() {
    let mut game = Game::default();
    let bodies = [0.0, 0.5].map(|x| game.idler([x, 0.0], 1.0));
    let Game {
        world,
        motion,
        crowd,
        ..
    } = &mut game;
    assert_eq!(
        crowd.after_step(world, motion, DT),
        Err(CrowdError::NotBegun)
    );
    crowd.before_step(world, motion).unwrap();
    for dt in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            crowd.after_step(world, motion, dt),
            Err(CrowdError::BadDt { .. })
        ));
    }
    crowd.after_step(world, motion, 0.0).unwrap();
    assert_eq!(
        crowd.after_step(world, motion, DT),
        Err(CrowdError::NotBegun)
    );
    assert_eq!(bodies.map(|body| game.at(body).x), [0.0, 0.5]);
}

#[test]
fn a_missing_component_is_named_and_the_others_are_stepped() {
    let mut game = Game::default();
    let [left, _] = [0.0, 0.5].map(|x| game.idler([x, 0.0], 1.0));
    let bare = game
        .world
        .spawn((Position::default(), Shot::single(Layers::ALL)));
    let Game {
        world,
        motion,
        crowd,
        ..
    } = &mut game;
    crowd.before_step(world, motion).unwrap();
    let error = crowd.after_step(world, motion, DT).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("entity {bare:?} has Shot but no Collider")
    );
    assert!(game.at(left).x < 0.0);
}

#[test]
fn slices_that_do_not_fit_are_refused() {
    let (ids, colliders) = ([1_u64, 2], [Collider::new(1.0); 2]);
    let (previous, mut positions) = ([PreviousPosition(Vec2::ZERO); 2], [Position::default(); 2]);
    let mut movers = [Move2D::new(); 2];

    let moves = Moves::new(&ids, &colliders, &previous, &mut positions);
    let error = Separation::new()
        .step(moves, &mut [Separate::new()], &mut movers, DT)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the column of Separate has 1 rows, where the first has 2"
    );

    let breaks = [Break::expiry(2, 0.0)];
    let moves = Moves::new(&ids, &colliders, &previous, &mut positions).with_breaks(&breaks);
    let error = Hits::new().sweep(moves, &mut [], DT).unwrap_err();
    assert_eq!(error.to_string(), "there is no row 2 among 2");

    let error = Flocking::new()
        .look(
            &ids,
            &positions,
            &colliders,
            &[Direction::default(); 2],
            &mut [],
        )
        .unwrap_err();
    assert!(matches!(
        error,
        CrowdError::UnequalColumns {
            component: "Flock",
            ..
        }
    ));
    assert_eq!(positions, [Position::default(); 2]);
}

#[test]
fn a_number_that_is_negative_or_not_finite_is_refused_by_name() {
    type Call = fn(f32);
    let calls: [(&str, Call); 5] = [
        ("mass", |bad| _ = Separate::new().with_mass(bad)),
        ("range", |bad| _ = Flock::new(bad)),
        ("alignment", |bad| _ = Flock::new(1.0).with_alignment(bad)),
        ("cohesion", |bad| _ = Flock::new(1.0).with_cohesion(bad)),
        ("range", |bad| {
            let game = Game::default();
            _ = game.crowd.pick(&game.world, [0.0, 0.0], bad, Layers::ALL);
        }),
    ];
    for (name, call) in calls {
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            let panic = catch_unwind(|| call(bad)).unwrap_err();
            assert!(panic.downcast_ref::<String>().unwrap().contains(name));
        }
    }
}
