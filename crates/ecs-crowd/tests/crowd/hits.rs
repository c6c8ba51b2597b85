//! Hits in a world, as events.

use ecs_crowd::{Collider, Layers, Shot};
use ecs_motion::{
    Arena, ArenaEdge, Direction, Entity, EventKind, Follow, Lifetime, Mode, Position,
};
use spawn::{MoveInitializer, Placer, Profile, Wave};
use test_support::{assert_at, assert_near};

use crate::game::{Game, gait};

const FOES: Layers = Layers::nth(1);

fn foe(game: &mut Game, at: [f32; 2], radius: f32) -> Entity {
    game.world
        .spawn((Position(at.into()), Collider::new(radius).on(FOES)))
}

/// A point that flies along the x axis.
fn fire(game: &mut Game, x: f32, speed: f32, shot: Shot) -> Entity {
    let point = game.flyer([x, 0.0], [speed, 0.0], Collider::new(0.0));
    game.world.insert_one(point, shot).unwrap();
    point
}

/// Steps for a second, and expects these targets at these times.
#[track_caller]
fn expect(game: &mut Game, expected: &[(Entity, f32)]) {
    game.step(1.0);
    let hits = game.motion.events().filter_map(|event| match event.kind {
        EventKind::Hit { target } => Some((target, event.time)),
        _ => None,
    });
    let hits: Vec<_> = hits.collect();
    assert_eq!(hits.len(), expected.len(), "{hits:?}");
    for (hit, expected) in hits.iter().zip(expected) {
        assert_eq!(hit.0, expected.0);
        assert_near(hit.1, expected.1, 1e-4);
    }
}

#[test]
fn a_shot_does_not_tunnel_and_stands_where_it_is_spent() {
    let mut game = Game::default();
    let target = foe(&mut game, [25.0, 0.0], 2.0);
    let shot = fire(&mut game, 0.0, 40.0, Shot::single(FOES));
    expect(&mut game, &[(target, 0.575)]);
    let events: Vec<_> = game
        .motion
        .events()
        .map(|event| (event.entity, event.kind))
        .collect();
    assert_eq!(
        events,
        [(shot, EventKind::Hit { target }), (shot, EventKind::Spent)]
    );
    assert_at(game.crowd.impacts()[0].point, [23.0, 0.0], 1e-5);

    foe(&mut game, [23.0, 0.0], 2.0);
    expect(&mut game, &[]);
    assert_at(game.at(shot), [23.0, 0.0], 1e-5);
    assert!(game.crowd.impacts().is_empty());
}

#[test]
fn the_targets_motion_counts() {
    let mut game = Game::default();
    let target = game.flyer([20.0, -10.0], [0.0, 20.0], Collider::new(2.0).on(FOES));
    fire(&mut game, 0.0, 40.0, Shot::single(FOES));
    expect(&mut game, &[(target, 0.4553)]);
}

#[test]
fn hits_come_in_the_order_of_time_up_to_the_limit() {
    let shots = [
        Shot::limited(FOES, 0),
        Shot::single(FOES),
        Shot::limited(FOES, 2),
        Shot::piercing(FOES),
    ];
    for (count, shot) in shots.into_iter().enumerate() {
        let mut game = Game::default();
        let [c, a, b] = [45.0, 15.0, 30.0].map(|x| foe(&mut game, [x, 0.0], 1.0));
        fire(&mut game, 0.0, 60.0, shot);
        expect(
            &mut game,
            &[(a, 14.0 / 60.0), (b, 29.0 / 60.0), (c, 44.0 / 60.0)][..count],
        );
    }
}

#[test]
fn a_tie_goes_to_the_least_entity() {
    let mut game = Game::default();
    let [first, _] = [3.0, -3.0].map(|y| foe(&mut game, [14.0, y], 5.0));
    fire(&mut game, 0.0, 20.0, Shot::single(FOES));
    expect(&mut game, &[(first, 0.5)]);
}

#[test]
fn a_body_that_is_met_again_is_hit_only_once_it_is_forgotten() {
    let mut game = Game::default();
    let target = foe(&mut game, [15.0, 0.0], 1.0);
    let shot = fire(&mut game, 0.0, 10.0, Shot::piercing(FOES));
    expect(&mut game, &[]);
    expect(&mut game, &[(target, 0.4)]);
    game.world.get::<&mut Position>(target).unwrap().0.x += 12.0;
    expect(&mut game, &[]);
    game.world.get::<&mut Position>(target).unwrap().0.x += 12.0;
    game.world
        .get::<&mut Shot>(shot)
        .unwrap()
        .forget(|body: Entity| body == target);
    expect(&mut game, &[(target, 0.8)]);
}

#[test]
fn other_layers_and_the_shooter_are_passed() {
    let mut game = Game::default();
    let [shooter, target] = [0.0, 9.0].map(|x| foe(&mut game, [x, 0.0], 1.0));
    game.world
        .spawn((Position([4.0, 0.0].into()), Collider::new(1.0)));
    fire(&mut game, 0.0, 10.0, Shot::single(FOES).ignoring(shooter));
    expect(&mut game, &[(target, 0.8)]);
}

#[test]
fn a_second_shot_flies_on_through_one_that_was_killed() {
    let mut game = Game::default();
    let [near, far] = [5.0, 9.0].map(|x| foe(&mut game, [x, 0.0], 1.0));
    for x in [0.0, -1.0] {
        fire(&mut game, x, 10.0, Shot::single(FOES).with_kills());
    }
    expect(&mut game, &[(near, 0.4), (far, 0.9)]);
}

#[test]
fn nothing_is_hit_after_the_lifetime() {
    let mut game = Game::default();
    let [near, ..] = [5.0, 9.0, 15.0].map(|x| foe(&mut game, [x, 0.0], 1.0));
    let shot = fire(&mut game, 0.0, 10.0, Shot::piercing(FOES));
    game.world.insert_one(shot, Lifetime::new(0.5)).unwrap();
    expect(&mut game, &[(near, 0.4)]);
    expect(&mut game, &[]);
}

#[test]
fn a_wrap_is_no_sweep_but_both_legs_are() {
    let mut game = Game::default();
    let [before, _, after] = [48.0, 0.0, -46.0].map(|x| foe(&mut game, [x, 0.0], 1.0));
    let shot = fire(&mut game, 45.0, 10.0, Shot::piercing(FOES));
    let arena = Arena::new([-50.0; 2], [50.0; 2], ArenaEdge::Wrap);
    game.world.insert_one(shot, arena).unwrap();
    expect(&mut game, &[(before, 0.2), (after, 0.8)]);
}

#[test]
fn a_loop_over_an_open_path_and_a_seek_are_no_sweeps() {
    let mut game = Game::default();
    let road = game.paths.add([[0.0, 0.0], [100.0, 0.0]]).unwrap();
    let [before, _, after, late] = [98.0, 50.0, 4.0, 76.0].map(|x| foe(&mut game, [x, 0.0], 1.0));
    let mut follow = Follow::new(game.paths.path(road), 10.0).with_mode(Mode::Loop);
    follow.seek(&game.paths, 95.0);
    let at = Position([95.0, 0.0].into());
    let shot = game
        .world
        .spawn((at, follow, Collider::new(0.0), Shot::piercing(FOES)));
    expect(&mut game, &[(before, 0.2), (after, 0.8)]);
    game.world
        .get::<&mut Follow>(shot)
        .unwrap()
        .seek(&game.paths, 70.0);
    expect(&mut game, &[(late, 0.5)]);
}

#[test]
fn a_shot_born_inside_a_step_sweeps_from_its_muzzle_and_its_time() {
    let mut game = Game::default();
    // The second crosses the muzzle before the shot is there.
    let target = foe(&mut game, [103.0, 0.0], 1.0);
    game.flyer([100.0, -2.0], [0.0, 10.0], Collider::new(1.0).on(FOES));
    let shots = Profile::new((
        Direction::default(),
        gait(10.0),
        Collider::new(0.0),
        Shot::piercing(FOES),
    ))
    .with_placer(Placer::point([100.0, 0.0]))
    .with_initializer(MoveInitializer::Right)
    .with_waves(Wave::new(1).with_start(0.5));
    game.registry.add("shots", shots).unwrap();
    expect(&mut game, &[(target, 0.7)]);
}

#[test]
fn hits_take_their_place_among_other_events() {
    let mut game = Game::default();
    let target = foe(&mut game, [6.0, 0.0], 1.0);
    fire(&mut game, 0.0, 10.0, Shot::piercing(FOES));
    game.world
        .extend([0.75, 0.25].map(|seconds| (Lifetime::new(seconds),)));
    game.step(1.0);
    let kinds: Vec<_> = game.motion.events().map(|event| event.kind).collect();
    assert_eq!(
        kinds,
        [
            EventKind::Expired,
            EventKind::Hit { target },
            EventKind::Expired
        ]
    );
}

#[test]
fn a_trap_that_never_ends_does_not_remember_the_dead() {
    let mut game = Game::default();
    let trap = (game.world).spawn((
        Position::default(),
        Collider::new(1.0),
        Shot::piercing(FOES),
    ));
    for _ in 0..100 {
        let victim = foe(&mut game, [0.0, 0.0], 1.0);
        expect(&mut game, &[(victim, 0.0)]);
        game.world.despawn(victim).unwrap();
    }
    let mut remembered = 0;
    game.world
        .get::<&mut Shot>(trap)
        .unwrap()
        .forget(|_: Entity| {
            remembered += 1;
            false
        });
    assert_eq!(remembered, 1);
}
