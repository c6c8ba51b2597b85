//! The rules that hold for a whole step.

use ecs_motion::*;
use test_support::allocations_in;

use crate::rig::{Rig, line};

#[test]
fn a_refused_dt_moves_nothing_and_leaves_no_events() {
    let mut rig = Rig::default();
    let e = rig.follower(&line(10.0), 1.0, Mode::Loop);
    for dt in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(rig.step(10.0).len(), 1);
        let result = rig.motion.step(&mut rig.world, &rig.paths, dt);
        assert!(matches!(result, Err(MotionError::BadDt { .. })));
        assert_eq!((rig.at(e), rig.motion.events().len()), ([0.0, 0.0], 0));
    }
}

#[test]
fn one_bad_entity_is_named_and_does_not_freeze_the_others() {
    let mut rig = Rig::default();
    let good = rig.follower(&line(10.0), 20.0, Mode::Once);
    let follow = *rig.get::<Follow>(good);
    let bad = rig.world.spawn((follow, 1_u8));
    let worse = rig.world.spawn((follow,));
    let error = rig
        .motion
        .step(&mut rig.world, &rig.paths, 1.0)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("entity {bad:?} has Follow but no Position")
    );
    assert_eq!(
        (rig.at(good), rig.motion.events().len(), rig.distance(bad)),
        ([10.0, 0.0], 1, 0.0)
    );
    rig.world.despawn(bad).unwrap();
    rig.world.despawn(worse).unwrap();
    assert_eq!(rig.step(1.0), []);
}

#[test]
fn row_order_does_not_show_in_events() {
    let mut rig = Rig::default();
    let entities = [(); 3].map(|()| rig.follower(&line(10.0), 20.0, Mode::Once));
    rig.world.insert_one(entities[0], "unrelated").unwrap();
    rig.step(1.0);
    assert!(rig.motion.events().map(|event| event.entity).eq(entities));
}

#[test]
fn thousands_of_events_come_in_order() {
    let (mut rig, mut dice) = (Rig::default(), test_support::Dice::new(1));
    for _ in 0..3000 {
        rig.follower(&line(1.0 + dice.below(900) as f32), 1000.0, Mode::Once);
    }
    assert_eq!(rig.step(1.0).len(), 3000);
    assert!(
        rig.motion
            .events()
            .is_sorted_by(|a, b| (a.time, a.entity) < (b.time, b.entity))
    );
}

#[test]
fn one_motion_can_step_several_worlds() {
    let (mut first, mut second) = (Rig::default(), Rig::default());
    first.world.spawn((1_u8,));
    first.step(1.0);
    second.motion = first.motion;
    let e = second.follower(&line(10.0), 1.0, Mode::Once);
    second.step(1.0);
    assert_eq!(second.at(e), [1.0, 0.0]);
}

#[test]
fn a_warm_step_of_followers_allocates_nothing() {
    let mut rig = Rig::default();
    for i in 0..600 {
        let e = rig.follower(
            &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]],
            1.0 + (i % 9) as f32,
            Mode::Loop,
        );
        let follow = rig.get::<Follow>(e).with_waypoint_events(true);
        *rig.get(e) = follow;
    }
    rig.step(3.9);
    let mut events = 0;
    let allocations = allocations_in(|| {
        for _ in 0..50 {
            rig.motion.step(&mut rig.world, &rig.paths, 0.1).unwrap();
            events += rig.motion.events().len();
        }
    });
    assert_eq!((allocations, events > 1000), (0, true));
}
