//! Children in their parents' frames.

use std::f32::consts::FRAC_PI_2;

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{Dice, allocations_in, assert_at};

use crate::rig::{Rig, line};

/// It goes 10 a second along x, and turns 90 degrees a second.
fn carrier(rig: &mut Rig) -> Entity {
    let e = rig.body([1.0, 0.0], 10.0);
    rig.with(
        e,
        (Heading::default(), Steering::new().with_spin(FRAC_PI_2)),
    )
}

fn child(rig: &mut Rig, parent: Entity, place: [f32; 2]) -> Entity {
    let link = Parent::new(parent).with_place(place);
    (rig.world).spawn((
        Position::default(),
        PreviousPosition::default(),
        Heading::default(),
        link,
    ))
}

#[test]
fn no_child_lags_whatever_the_order_of_spawning() {
    for has_heading in [false, true] {
        let mut rig = Rig::default();
        let [low, middle] = [(); 2].map(|()| rig.world.spawn((Position::default(),)));
        let top = carrier(&mut rig);
        rig.with(
            low,
            (
                Heading::default(),
                Parent::new(middle).with_place([1.0, 0.0]),
            ),
        );
        rig.with(middle, (Parent::new(top).with_place([2.0, 0.0]),));
        if has_heading {
            rig.with(middle, (Heading::default(),));
        }
        rig.steps(10, 0.1);
        assert_at(rig.at(middle), [10.0, 2.0], 1e-5);
        assert_at(rig.at(low), [10.0, 3.0], 1e-5);
        assert_at(rig.facing(low), [0.0, 1.0], 1e-5);
        assert_at(rig.velocity(low), [10.0 - 3.0 * FRAC_PI_2, 0.0], 1e-4);
    }
}

#[test]
fn a_shuffled_family_stands_where_the_sums_of_its_angles_put_it() {
    let (mut rig, mut dice) = (Rig::default(), Dice::new(5));
    let mut entities = Vec::from_iter(
        (0..500).map(|_| rig.world.spawn((Position::default(), Heading::default()))),
    );
    dice.shuffle(&mut entities);
    // For each: x, y and its angle.
    let mut model = vec![[0.0_f64; 3]];
    for (index, &e) in entities.iter().enumerate().skip(1) {
        let (above, place) = (index - 1 - dice.below(index.min(9)), dice.point(3.0));
        let (angle, turns) = (dice.range(-3.0, 3.0), dice.chance(0.8));
        let link = Parent::new(entities[above])
            .with_place(place)
            .with_turning(turns);
        rig.with(e, (link.with_facing(Heading::from_angle(angle).vector()),));
        let ([x, y, turn], [dx, dy]) = (model[above], place.map(f64::from));
        let turn = if turns { turn } else { 0.0 };
        model.push([
            x + dx * turn.cos() - dy * turn.sin(),
            y + dx * turn.sin() + dy * turn.cos(),
            turn + f64::from(angle),
        ]);
    }
    rig.step(0.1);
    for (&e, [x, y, _]) in entities.iter().zip(model) {
        assert_at(rig.at(e), [x as f32, y as f32], 1e-3);
    }
    let hash = |rig: &Rig| Schema::new().hash(&rig.world, &()).unwrap();
    let before = hash(&rig);
    assert_eq!(
        allocations_in(|| rig.motion.compose(&mut rig.world).unwrap()),
        0
    );
    assert_eq!(hash(&rig), before);
}

#[test]
fn a_chain_may_be_of_any_depth() {
    let mut rig = Rig::default();
    let entities = Vec::from_iter((0..100_000).map(|_| rig.world.spawn((Position::default(),))));
    for pair in entities.windows(2) {
        rig.with(pair[0], (Parent::new(pair[1]).with_place([1.0, 0.0]),));
    }
    rig.step(0.1);
    assert_eq!(rig.at(entities[0]), [99_999.0, 0.0]);
}

#[test]
fn attaching_and_detaching_cause_no_jump() {
    let mut rig = Rig::default();
    let parent = rig
        .world
        .spawn((Position([5.0, 5.0].into()), Heading::new([0.0, 1.0])));
    let e = rig.follower(&[[5.0, 8.0], [9.0, 8.0]], 1.0, Mode::Once);
    rig.motion.attach(&mut rig.world, e, parent).unwrap();
    assert_eq!(rig.get::<Parent>(e).place(), [3.0, 0.0].into());
    rig.step(1.0);
    assert_eq!([rig.at(e), rig.facing(e)], [[5.0, 8.0], [1.0, 0.0]]);
    *rig.get(parent) = Heading::new([-1.0, 0.0]);
    rig.step(1.0);
    assert_eq!([rig.at(e), rig.moved(e)], [[2.0, 5.0], [-3.0, -3.0]]);
    rig.motion.detach(&mut rig.world, e).unwrap();
    *rig.get(parent) = Position::default();
    rig.step(1.0);
    assert_eq!([rig.at(e), rig.facing(e)], [[2.0, 5.0], [0.0, 1.0]]);
}

#[test]
fn a_path_is_in_the_parents_frame() {
    let mut rig = Rig::default();
    let top = carrier(&mut rig);
    let walker = rig.follower(&line(9.0), 4.0, Mode::Once);
    let lift = rig.shuttle(&line(9.0), Timetable::by_speed(3.0));
    rig.with(walker, (Parent::new(top),));
    rig.with(lift, (Parent::new(walker).with_turning(false),));
    rig.steps(9, 0.1);
    let before = Vec2::from(rig.at(lift));
    rig.step(0.1);
    assert_at(rig.at(walker), [10.0, 4.0], 1e-5);
    assert_at(rig.facing(walker), [0.0, 1.0], 1e-5);
    assert_at(rig.at(lift), [13.0, 4.0], 1e-5);
    assert_eq!(rig.get::<PreviousPosition>(lift).0, before);
    assert_at(
        rig.velocity(lift),
        [10.0 - 4.0 * FRAC_PI_2 + 3.0, 4.0],
        1e-4,
    );
}

#[test]
fn a_lost_parent_is_one_event_and_the_family_stays() {
    let mut rig = Rig::default();
    let top = carrier(&mut rig);
    let middle = child(&mut rig, top, [2.0, 0.0]);
    let low = child(&mut rig, middle, [1.0, 0.0]);
    rig.step(1.0);
    let before = [rig.at(middle), rig.at(low), rig.facing(low)];
    rig.world.despawn(top).unwrap();
    // It takes over the id.
    carrier(&mut rig);
    assert_eq!(rig.steps(3, 1.0), [ParentLost]);
    assert_eq!([rig.at(middle), rig.at(low), rig.facing(low)], before);
    assert!(rig.get::<Parent>(middle).is_lost());
    assert_eq!(rig.velocity(low), Vec2::ZERO);
}

#[test]
fn a_cycle_is_named_and_left_alone_while_others_move() {
    let mut rig = Rig::default();
    let [tail, a, b] = [1.0, 2.0, 3.0].map(|x| rig.world.spawn((Position([x, 0.0].into()),)));
    for (e, parent) in [(tail, b), (a, b)] {
        rig.motion.attach(&mut rig.world, e, parent).unwrap();
    }
    for parent in [a, b] {
        let refused = rig.motion.attach(&mut rig.world, b, parent).unwrap_err();
        assert!(refused.to_string().contains("cycle") && !rig.world.satisfies::<&Parent>(b));
    }
    rig.with(b, (Parent::new(a),));
    let top = carrier(&mut rig);
    let other = child(&mut rig, top, [0.0, 0.0]);
    let error = rig
        .motion
        .step(&mut rig.world, &rig.paths, 1.0)
        .unwrap_err();
    assert!(matches!(error, MotionError::ParentCycle { entity, .. } if entity == a));
    assert_eq!(
        [tail, a, b, other].map(|e| rig.at(e)[0]),
        [1.0, 2.0, 3.0, 10.0]
    );
    assert!(rig.velocity(tail).is_finite());
}

#[test]
fn what_moves_by_the_world_cannot_be_a_child_and_a_nan_does_not_spread() {
    let mut rig = Rig::default();
    let (top, body) = (carrier(&mut rig), rig.body([1.0, 0.0], 1.0));
    let e = child(&mut rig, top, [2.0, 0.0]);
    rig.step(0.0);
    rig.get::<Position>(top).0.x = f32::NAN;
    assert_eq!((rig.step(1.0), rig.at(e)), (vec![], [2.0, 0.0]));
    rig.with(body, (Parent::new(e),));
    let error = rig
        .motion
        .step(&mut rig.world, &rig.paths, 1.0)
        .unwrap_err();
    assert!(error.to_string().contains("has both Move2D and Parent"));
    assert_eq!(rig.at(body), [1.0, 0.0]);
}

#[test]
fn children_jump_with_their_parent() {
    for keeps_jumps in [false, true] {
        let mut rig = Rig::default();
        rig.motion.set_keep_jumps(keeps_jumps);
        let top = rig.body([1.0, 0.0], 8.0);
        rig.with(
            top,
            (Arena::new([-10.0, -10.0], [10.0, 10.0], ArenaEdge::Wrap),),
        );
        let middle = child(&mut rig, top, [0.0, 1.0]);
        let low = child(&mut rig, middle, [0.0, 1.0]);
        rig.step(0.5);
        assert_eq!(rig.moved(low), [0.0, 0.0]);
        rig.step(0.5);
        assert_eq!(rig.moved(low), [4.0, 0.0]);
        rig.step(0.5);
        assert_eq!([rig.at(low), rig.moved(low)], [[-8.0, 2.0], [0.0, 0.0]]);
        let last = rig
            .motion
            .jumps()
            .last()
            .map(|jump| (jump.entity, jump.time, jump.from, jump.to));
        assert_eq!(
            last,
            keeps_jumps.then_some((low, 0.25, Some([10.0, 2.0].into()), [-10.0, 2.0].into()))
        );
    }
}

#[test]
fn a_turret_keeps_its_aim_while_an_idle_one_is_carried_round() {
    let mut rig = Rig::default();
    let top = carrier(&mut rig);
    let [aiming, idle, spinning, limited] = [(); 4].map(|()| child(&mut rig, top, [0.0, 0.0]));
    let aim = Steering::new().with_instant_turn().with_target([1.0, 0.0]);
    rig.with(aiming, (aim,));
    rig.with(idle, (Steering::new(),));
    rig.with(spinning, (Steering::new().with_spin(FRAC_PI_2),));
    rig.with(limited, (aim, TurnArc::new(0.0, FRAC_PI_2)));
    rig.step(0.0);
    rig.steps(10, 0.1);
    assert_eq!(rig.facing(aiming), [1.0, 0.0]);
    assert_at(rig.facing(idle), [0.0, 1.0], 1e-5);
    assert_at(rig.facing(spinning), [-1.0, 0.0], 1e-5);
    assert_at(rig.facing(limited), Vec2::ONE.normalize(), 1e-5);
}

#[test]
fn a_child_that_catches_up_is_composed() {
    let mut rig = Rig::default();
    let top = carrier(&mut rig);
    rig.step(1.0);
    let e = rig.follower(&line(9.0), 4.0, Mode::Once);
    rig.with(e, (Parent::new(top),));
    rig.motion
        .catch_up(&mut rig.world, &rig.paths, 1.0, [(e, 0.25)])
        .unwrap();
    assert_at(rig.at(e), [10.0, 3.0], 1e-5);
}
