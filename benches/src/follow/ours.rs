//! Followers under `Motion::step`, and under a `Stepper`.

use std::hint::black_box;

use ecs_motion::hecs::EntityBuilder;
use ecs_motion::{
    EventKind, Follow, Followers, Heading, Mode, Motion, PathId, PathSet, Position, Stepper, World,
};

use super::{ROADS, Shape, Variant, read_event};
use crate::{DT, Workload};

/// A world of followers, and their paths.
pub fn populate(shape: Shape, variant: Variant, count: usize) -> (World, PathSet) {
    let (points, starts) = shape.cast(count);
    let (mut world, mut paths, mut builder) = (World::new(), PathSet::new(), EntityBuilder::new());
    let ids: Vec<PathId> = points
        .into_iter()
        .map(|path| paths.add(path).unwrap())
        .collect();
    for (index, start) in starts.into_iter().enumerate() {
        let path = paths.path(ids[start.path]);
        let mut follow = Follow::new(path, start.speed)
            .with_mode(Mode::Loop)
            .with_waypoint_events(variant == Variant::Waypoints);
        follow.seek(&paths, start.share * path.length());
        variant.spawn::<Heading>(&mut world, &mut builder, index, follow);
    }
    (world, paths)
}

/// Followers through a given `Motion`.
pub fn ours(mut motion: Motion, shape: Shape, variant: Variant, count: usize) -> Workload {
    let (world, paths) = populate(shape, variant, count);
    Workload::new(world, move |world| {
        motion.step(world, &paths, DT).unwrap();
        if variant == Variant::Waypoints {
            for event in motion.events() {
                let waypoint = match event.kind {
                    EventKind::Waypoint { index } => index,
                    _ => 0,
                };
                read_event(event.entity, event.time, waypoint);
            }
        }
    })
}

/// Bare followers in two `Vec`s, through a `Stepper`.
pub fn on_slices(shape: Shape, count: usize) -> Workload {
    let (mut world, paths) = populate(shape, Variant::Bare, count);
    let mut follows: Vec<Follow> = world.query_mut::<&Follow>().into_iter().copied().collect();
    let (mut positions, mut stepper) = (vec![Position::default(); count], Stepper::new());
    Workload::without_world(move || {
        let followers = Followers::new(&mut follows, &mut positions);
        black_box(stepper.follow(followers, &paths, DT).unwrap());
    })
}

/// Roads with every eighth row paused.
pub fn some_paused(count: usize) -> Workload {
    let mut roads = ours(Motion::new(), ROADS, Variant::Bare, count);
    for follow in roads
        .world
        .query_mut::<&mut Follow>()
        .into_iter()
        .step_by(8)
    {
        follow.set_paused(true);
    }
    roads
}

/// Roads, where each tick adds a small path that nobody follows and removes the one before it.
pub fn after_removal(count: usize) -> Workload {
    const UNUSED: [[f32; 2]; 2] = [[0.0, 0.0], [10.0, 0.0]];
    let (world, mut paths) = populate(ROADS, Variant::Bare, count);
    let (mut motion, mut last) = (Motion::new(), paths.add(UNUSED).unwrap());
    Workload::new(world, move |world| {
        let added = paths.add(UNUSED).unwrap();
        assert!(paths.remove(std::mem::replace(&mut last, added)));
        motion.step(world, &paths, DT).unwrap();
    })
}
