//! Headings and side offsets that come round corners.

use ecs_motion::*;
use test_support::{Dice, assert_at};

use crate::rig::Rig;

const CORNER: [[f32; 2]; 3] = [[0.0, 0.0], [50.0, 0.0], [50.0, 50.0]];

#[test]
fn a_heading_comes_round_over_the_stated_distance() {
    let mut rig = Rig::default();
    // Enough followers for the kernels.
    let mut all = Vec::from_iter((0..20).map(|_| rig.follower(&CORNER, 1.0, Mode::Once)));
    all.push(rig.shuttle(&CORNER, Timetable::by_speed(1.0)));
    for &e in &all {
        rig.with(e, (Rounding::new(10.0), SideOffset(2.0)));
    }
    for tick in 1..=400 {
        rig.step(0.25);
        let past = (tick as f32 * 0.25 - 45.0).clamp(0.0, 10.0);
        for &e in &all {
            assert_at(
                rig.facing(e),
                Vec2::new(10.0 - past, past).normalize(),
                1e-6,
            );
            assert!(tick == 1 || Vec2::from(rig.moved(e)).length() < 0.3);
        }
    }
}

#[test]
fn it_is_a_function_of_the_place_alone() {
    let mut dice = Dice::new(4);
    for round in 0..40 {
        let (mut rig, points) = (Rig::default(), dice.walk(30, 0.5, 9.0));
        let id = if round % 2 == 0 {
            rig.paths.add_closed(points)
        } else {
            rig.paths.add(points)
        }
        .unwrap();
        let follow = Follow::new(rig.paths.path(id), 30.0)
            .with_mode([Mode::Loop, Mode::PingPong][dice.below(2)]);
        let bundle = (
            Position::default(),
            Heading::default(),
            follow,
            Rounding::new(12.0),
        );
        let e = rig.world.spawn_batch([bundle; 17]).next().unwrap();
        for _ in 0..100 {
            rig.step(dice.range(0.0, 0.3));
            let (path, at) = (rig.paths.path(id), rig.distance(e));
            let chord = path.position_at(at + 6.0) - path.position_at(at - 6.0);
            let sign = if rig.get::<Follow>(e).is_reversed() {
                -1.0
            } else {
                1.0
            };
            assert_at(
                Vec2::from(rig.facing(e)) * chord.length(),
                chord * sign,
                1e-3,
            );
        }
    }
}

#[test]
fn a_hairpin_and_a_tiny_ring_keep_a_heading() {
    let mut rig = Rig::default();
    let hairpin = rig.follower(&[[0.0, 0.0], [8.0, 0.0], [0.0, 0.0]], 1.0, Mode::Once);
    let point = rig.follower(&[[1.0, 1.0], [1.0, 1.0]], 1.0, Mode::Loop);
    for e in [hairpin, point] {
        rig.with(e, (Rounding::new(4.0),));
    }
    rig.step(8.0);
    assert_eq!(
        [rig.facing(hairpin), rig.facing(point)],
        [[-1.0, 0.0], [1.0, 0.0]]
    );
}
