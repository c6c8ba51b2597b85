//! Knock-back, beside each behaviour.

use ecs_motion::*;
use test_support::assert_at;

use crate::rig::{Rig, line};

fn knock(by: [f32; 2], seconds: f32) -> KnockBack {
    let mut knock = KnockBack::default();
    knock.push(by, seconds);
    knock
}

#[test]
fn it_adds_its_whole_distance_to_a_chaser_and_leaves_its_speed_alone() {
    for rate in [1, 7, 60] {
        let mut rig = Rig::default();
        let [back, aside] = [[-20.0, 0.0], [0.0, 20.0]].map(|by| {
            let e = rig.body([1.0, 0.0], 50.0);
            rig.with(e, (knock(by, 0.3),))
        });
        rig.with(back, (Goal::seek([900.0, 0.0]),));
        assert_at(rig.velocity(aside), [0.0, 40.0 / 0.3], 1e-4);
        for _ in 0..rate {
            rig.step(1.0 / rate as f32);
            assert_eq!(rig.get::<Move2D>(aside).velocity(), Vec2::new(50.0, 0.0));
        }
        assert_at(rig.at(back), [30.0, 0.0], 1e-4);
        assert_at(rig.at(aside), [50.0, 20.0], 1e-4);
        assert!(!rig.get::<KnockBack>(aside).is_active());
    }
}

#[test]
fn pushes_add_up_and_a_frozen_body_takes_them_too() {
    let mut rig = Rig::default();
    let e = rig.body([1.0, 0.0], 50.0);
    let stander = rig.world.spawn((
        Position::default(),
        PreviousPosition::default(),
        knock([8.0, 0.0], 1.0),
    ));
    rig.with(e, (knock([8.0, 0.0], 1.0), Pace::new(0.0)));
    rig.step(0.5);
    rig.get::<KnockBack>(e).push([0.0, 4.0], 0.25);
    rig.step(0.5);
    assert_eq!(
        [rig.at(e), rig.moved(e), rig.moved(stander)],
        [[8.0, 4.0], [2.0, 4.0], [2.0, 0.0]]
    );
}

#[test]
fn a_follower_slides_back_along_its_path_and_no_further_than_its_start() {
    let mut rig = Rig::default();
    rig.motion.set_keep_jumps(true);
    let e = rig.follower(&[[0.0, 0.0], [10.0, 0.0], [10.0, 90.0]], 2.0, Mode::Once);
    let done = rig.follower(&line(4.0), 2.0, Mode::Once);
    rig.step(6.0);
    let mut both_sides = knock([0.0, 4.0], 1.0);
    both_sides.push([0.0, -4.0], 1.0);
    for e in [e, done] {
        rig.with(e, (both_sides,));
    }
    assert_eq!(rig.step(1.0), []);
    assert_eq!(
        [rig.at(e), rig.moved(e), rig.at(done)],
        [[6.0, 0.0], [-4.0, -2.0], [4.0, 0.0]]
    );
    assert_eq!(rig.motion.jumps().len(), 0);
    rig.with(e, (knock([99.0, 0.0], 0.0),));
    rig.step(0.5);
    assert_eq!(rig.at(e), [1.0, 0.0]);
}

#[test]
fn it_stops_at_an_arena_a_block_and_a_walkers_ends() {
    let mut rig = Rig::default();
    let e = rig.body([1.0, 0.0], 0.0);
    rig.with(
        e,
        (
            knock([50.0, 4.0], 0.5),
            Arena::new([-9.0, -9.0], [9.0, 9.0], ArenaEdge::Bounce),
        ),
    );
    let walker = Patrol::new([-30.0, 0.0], [30.0, 0.0], 0.0)
        .with_mass(1.0)
        .with_size([2.0, 2.0]);
    let walkers = [10.0, 50.0, -50.0].map(|by| {
        rig.world
            .spawn((Position::default(), walker, knock([by, 7.0], 0.5)))
    });
    let flyer = rig.world.spawn((
        Position::default(),
        walker.with_mass(0.0),
        knock([9.0, 7.0], 0.5),
    ));
    rig.world
        .spawn((Position([20.0, 0.0].into()), Block::new([2.0, 9.0])));
    rig.steps(8, 0.125);
    assert_eq!([rig.at(e), rig.at(flyer)], [[9.0, 4.0], [-30.0, 0.0]]);
    for (e, x) in walkers.into_iter().zip([10.0, 18.0, -30.0]) {
        assert_at(rig.at(e), [x, 0.0], 1e-4);
    }
}
