//! What a system that runs after the step can learn from it, and add to it.

use ecs_motion::*;

use crate::rig::{Rig, line};

type Seen = (f32, Option<[f32; 2]>, [f32; 2]);

fn keeping() -> Rig {
    let mut rig = Rig::default();
    rig.motion.set_keep_jumps(true);
    rig
}

fn jumps(rig: &Rig) -> Vec<Seen> {
    let seen = |jump: Jump| (jump.time, jump.from.map(Vec2::into), jump.to.into());
    rig.motion.jumps().map(seen).collect()
}

fn flyer(rig: &mut Rig, x: f32) -> Entity {
    let flight = Move2D::new().with_instant_acceleration().with_throttle(1.0);
    let arena = Arena::new([0.0, -1.0], [100.0, 1.0], ArenaEdge::Wrap);
    let at = Position(Vec2::new(x, 0.0));
    (rig.world).spawn((at, Direction::default(), flight.with_max_speed(40.0), arena))
}

#[test]
fn a_seek_and_a_loop_over_an_open_path_are_jumps() {
    let mut rig = keeping();
    let follower = rig.follower(&line(100.0), 40.0, Mode::Loop);
    rig.world.insert_one(follower, SideOffset(0.0)).unwrap();
    rig.step(1.0);
    assert_eq!(jumps(&rig), []);

    rig.get::<SideOffset>(follower).0 = 2.0;
    rig.get::<Follow>(follower).seek(&rig.paths, 90.0);
    rig.step(1.0);
    let lap = (0.25, Some([100.0, 2.0]), [0.0, 2.0]);
    assert_eq!(jumps(&rig), [(0.0, None, [90.0, 2.0]), lap]);
}

#[test]
fn a_turn_and_a_lap_of_a_ring_are_no_jumps() {
    let mut rig = keeping();
    rig.follower(&line(10.0), 40.0, Mode::PingPong);
    rig.follower(&[[0.0, 0.0], [9.0, 0.0], [0.0, 0.0]], 40.0, Mode::Loop);
    assert!(rig.step(1.0).len() >= 2);
    assert_eq!(jumps(&rig), []);
}

#[test]
fn a_patrol_jumps_to_its_first_waypoint() {
    let mut rig = keeping();
    (rig.world).spawn((
        Position::default(),
        Patrol::new([5.0, 5.0], [50.0, 5.0], 1.0),
    ));
    rig.step(1.0);
    assert_eq!(jumps(&rig), [(0.0, None, [5.0, 5.0])]);
    rig.step(1.0);
    assert_eq!(jumps(&rig), []);
}

#[test]
fn a_newborn_that_wraps_jumps_twice() {
    let mut rig = keeping();
    let shot = flyer(&mut rig, 90.0);
    (rig.motion)
        .catch_up(&mut rig.world, &rig.paths, 1.0, [(shot, 0.5)])
        .unwrap();
    let wrap = (0.75, Some([100.0, 0.0]), [0.0, 0.0]);
    assert_eq!(jumps(&rig), [(0.5, None, [90.0, 0.0]), wrap]);
}

#[test]
fn no_jump_is_kept_unasked() {
    let mut rig = Rig::default();
    flyer(&mut rig, 90.0);
    assert_eq!(rig.step(1.0), [EventKind::Wrapped]);
    assert_eq!(jumps(&rig), []);
}

#[test]
fn added_events_are_sorted_in_and_kept_within_the_step() {
    let mut rig = Rig::default();
    let shot = flyer(&mut rig, 90.0);
    rig.step(1.0);
    let added = [7.0, f32::NAN, 0.25].map(|time| (shot, time, EventKind::Spent));
    assert!(rig.motion.add_events(-1.0, added).is_err());
    rig.motion.add_events(1.0, added).unwrap();
    assert_eq!(rig.times(), [0.0, 0.25, 0.25, 1.0]);
    assert_eq!(rig.motion.events().nth(1).unwrap().kind, EventKind::Wrapped);
}
