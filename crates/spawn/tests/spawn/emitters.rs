//! Spawning from what turns, rides or leads, and in a parent's frame.

use std::f32::consts::{FRAC_PI_2, PI};

use ecs_motion::*;
use spawn::*;
use test_support::{assert_at, assert_near};

use crate::rig::{Rig, shot};

/// It goes 10 a second along x, and turns 90 degrees a second.
fn carrier(rig: &mut Rig) -> Entity {
    let mover = Move2D::new()
        .with_max_speed(10.0)
        .with_instant_acceleration()
        .with_throttle(1.0);
    let spin = Steering::new().with_spin(FRAC_PI_2);
    (rig.world).spawn((
        Position::default(),
        Direction::default(),
        mover,
        Heading::default(),
        spin,
    ))
}

#[test]
fn each_shot_leaves_a_turning_emitter_at_the_angle_of_its_own_time() {
    for (rides, aims) in [(false, false), (true, false), (false, true)] {
        let mut rig = Rig::default();
        let mut gun = carrier(&mut rig);
        if aims {
            *rig.world.get::<&mut Steering>(gun).unwrap() = Steering::new()
                .with_turn_rate(FRAC_PI_2)
                .with_target([-1.0, 0.0]);
        }
        if rides {
            gun = rig
                .world
                .spawn((Position::default(), Heading::default(), Parent::new(gun)));
        }
        let shots = shot()
            .with_source(Source::entity(gun))
            .with_initializer(Inherit::new());
        rig.registry
            .add("a", shots.with_waves(Wave::new(9).with_interval(0.125)))
            .unwrap();
        let shots = [rig.step(0.5), rig.step(0.5)].concat();
        assert_eq!(shots.len(), 9);
        for (nth, e) in shots.into_iter().enumerate() {
            assert_near(
                rig.get::<Direction>(e).vector().to_angle(),
                nth as f32 * PI / 16.0,
                1e-5,
            );
        }
    }
}

#[test]
fn a_childs_shots_inherit_what_its_parent_adds() {
    let mut rig = Rig::with(shot().with_initializer(Inherit::new()));
    let link = Parent::new(carrier(&mut rig)).with_place([2.0, 0.0]);
    let wingman = rig.world.spawn((Position::default(), link));
    rig.step(1.0);
    rig.registry
        .get_mut("a")
        .unwrap()
        .set_source(Source::entity(wingman));
    assert_at(
        rig.batch::<InheritedVelocity>(1)[0].0,
        [10.0 - PI, 0.0],
        1e-5,
    );
}

#[test]
fn children_are_placed_and_walk_in_their_parents_frame_at_any_tick_rate() {
    for rate in [1, 3, 60] {
        let mut rig = Rig::default();
        let (top, path) = (
            carrier(&mut rig),
            rig.paths.add([[0.0, 0.0], [9.0, 0.0]]).unwrap(),
        );
        let base = Profile::new((Heading::default(), PreviousPosition::default()));
        let ring = (base.clone().with_placer(Placer::ring([0.0, 0.0], 2.0)))
            .with_source(Source::in_frame_of(Parent::new(top).with_place([5.0, 0.0])));
        let walkers = (base.with_source(Source::in_frame_of(top)))
            .with_initializer(FollowPath::new(path, 4.0));
        rig.registry
            .add("ring", ring.with_waves(Wave::new(2).with_start(1.0)))
            .unwrap();
        rig.registry
            .add("walkers", walkers.with_waves(Wave::new(1).with_start(0.25)))
            .unwrap();
        let all = Vec::from_iter((0..rate).flat_map(|_| rig.step(1.0 / rate as f32)));
        for (&e, y) in all.iter().zip([3.0, 7.0, 3.0]) {
            assert_at(rig.get::<Position>(e).0, [10.0, y], 1e-4);
            assert_at(rig.get::<Heading>(e).vector(), [0.0, 1.0], 1e-4);
        }
        assert_eq!(
            rig.get::<PreviousPosition>(all[1]).0,
            rig.get::<Position>(all[1]).0
        );
        rig.world.despawn(top).unwrap();
        let error = rig
            .registry
            .spawn(&mut rig.world, &rig.paths, "ring")
            .unwrap_err();
        assert!(error.to_string().contains("is gone"));
    }
}

#[test]
fn a_shot_that_is_aimed_ahead_meets_its_target_at_any_tick_rate() {
    for rate in [1, 4, 50] {
        let mut rig = Rig::default();
        let path = rig
            .paths
            .add([[26.0, 0.0], [30.0, 0.0], [30.0, 90.0]])
            .unwrap();
        // After 5.5 s it is at (30, 40), which is 50 from the gun: 5 s for a shot that leaves at 0.5.
        let follow = Follow::new(rig.paths.path(path), 8.0);
        let target = rig.world.spawn((Position::default(), follow));
        let source = Source::at([0.0, 0.0]).with_target(target);
        let shots = shot().with_source(source).with_initializer(AimAhead);
        rig.registry
            .add("a", shots.with_waves(Wave::new(1).with_start(0.5)))
            .unwrap();
        let all = Vec::from_iter((0..rate).flat_map(|_| rig.step(1.0 / rate as f32)));
        assert_at(rig.get::<Direction>(all[0]).vector(), [0.6, 0.8], 1e-4);
        rig.world.despawn(target).unwrap();
        assert_eq!(rig.directions(1), [Vec2::X]);
    }
}

#[test]
fn a_shuttle_that_is_due_inside_a_step_has_its_part_of_it() {
    let mut rig = Rig::default();
    let path = rig.paths.add([[1.0, 0.0], [1.0, 9.0]]).unwrap();
    let lift = Shuttle::new(rig.paths.path(path), &Timetable::by_speed(2.0)).unwrap();
    let lifts = Profile::new((lift,)).with_initializer(VarySpeed::new(2.0, 2.0));
    rig.registry
        .add(
            "a",
            lifts.with_waves(Wave::new(2).with_start(0.25).with_interval(0.75)),
        )
        .unwrap();
    let all = rig.step(1.0);
    assert_eq!(
        [0, 1].map(|nth| rig.get::<Position>(all[nth]).0.to_array()),
        [[1.0, 3.0], [1.0, 0.0]]
    );
}
