//! A tower's choice of target.

use ecs_crowd::{Collider, Layers};
use ecs_motion::{Follow, Position};

use crate::game::Game;

const ALL: Layers = Layers::ALL;

struct Health(u32);

#[test]
fn each_rule_picks_its_own_of_those_in_range() {
    let mut game = Game::default();
    let road = game.paths.add([[0.0, 0.0], [100.0, 0.0]]).unwrap();
    let orcs = [
        (10.0, 9),
        (30.0, 1),
        (45.0, 5),
        (52.0, 2),
        (60.0, 5),
        (71.0, 1),
        (90.0, 9),
    ];
    let [_, last, strong, near, equal, first, _] = orcs.map(|(distance, health)| {
        let mut follow = Follow::new(game.paths.path(road), 0.0);
        follow.seek(&game.paths, distance);
        game.world.spawn((
            Position::default(),
            follow,
            Collider::new(1.0),
            Health(health),
        ))
    });
    game.step(1.0);
    let picks = |game: &Game| {
        let pick = game.crowd.pick(&game.world, [50.0, 0.0], 20.0, ALL);
        let strongest = pick.most(|health: &Health| health.0);
        [
            pick.first(&game.paths),
            pick.last(&game.paths),
            pick.nearest(),
            strongest,
        ]
        .map(|found| found.unwrap().id)
    };
    assert_eq!(picks(&game), [first, last, near, strong]);

    for orc in [first, last, near, strong] {
        game.world.despawn(orc).unwrap();
    }
    assert_eq!(picks(&game), [equal; 4]);
    let other_layer = game
        .crowd
        .pick(&game.world, [50.0, 0.0], 20.0, Layers::nth(1));
    assert!(other_layer.nearest().is_none());
}

#[test]
fn a_stale_index_never_names_a_new_entity() {
    let mut game = Game::default();
    let old = game
        .world
        .spawn((Position([1.0, 0.0].into()), Collider::new(0.0)));
    game.crowd.reindex(&mut game.world).unwrap();
    game.world.despawn(old).unwrap();
    let new = game
        .world
        .spawn((Position([500.0, 0.0].into()), Collider::new(0.0)));
    assert_eq!(new.id(), old.id());

    let found = game.crowd.index().in_circle([0.0, 0.0], 5.0, ALL);
    assert!(found.map(|body| body.id).eq([old]));
    assert!(
        game.crowd
            .pick(&game.world, [0.0, 0.0], 5.0, ALL)
            .nearest()
            .is_none()
    );
}
