//! The hecs queries that drive a hand-written follower.

use ecs_motion::hecs::{Component, EntityBuilder};
use ecs_motion::{Entity, Position, PreviousPosition, Vec2, World};

use super::{Variant, read_event};
use crate::{DT, Workload};

/// A hand-written follower.
pub trait Follower: Component {
    /// What all the followers share.
    type Paths: Send + Sync + 'static;

    /// Returns the new position. `passed` gets each waypoint, with its time.
    fn advance(&mut self, paths: &Self::Paths, dt: f32, passed: impl FnMut(u32, f32)) -> Vec2;

    /// The way that it goes.
    fn direction(&self, paths: &Self::Paths) -> Vec2;

    /// The key that sorts events by time, and then by entity.
    fn order(entity: Entity, time: f32) -> impl Ord;
}

/// What steps hand-written followers: hecs in one [`Variant`], or another engine.
pub trait Driver {
    /// The workload of these.
    fn drive<F: Follower>(self, followers: Vec<F>, paths: F::Paths) -> Workload;
}

impl Driver for Variant {
    fn drive<F: Follower>(self, followers: Vec<F>, paths: F::Paths) -> Workload {
        drive(followers, paths, self)
    }
}

#[derive(Default)]
struct Heading(Vec2);

/// Queries the followers through `for_each`, which is hecs's fastest way.
fn drive<F: Follower>(followers: Vec<F>, paths: F::Paths, variant: Variant) -> Workload {
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    for (index, mut follower) in followers.into_iter().enumerate() {
        follower.advance(&paths, 0.0, |_, _| {});
        variant.spawn::<Heading>(&mut world, &mut builder, index, follower);
    }
    let mut events = Vec::new();
    match variant {
        Variant::Bare | Variant::Split => {
            Workload::new(world, move |world| bare::<F>(world, &paths))
        }
        Variant::Extras => Workload::new(world, move |world| extras::<F>(world, &paths)),
        Variant::Waypoints => Workload::new(world, move |world| {
            waypoints::<F>(world, &paths, &mut events)
        }),
    }
}

fn bare<F: Follower>(world: &mut World, paths: &F::Paths) {
    let query = world.query_mut::<(&mut Position, &mut F)>();
    query.into_iter().for_each(|(position, follower)| {
        position.0 = follower.advance(paths, DT, |_, _| {});
    });
}

fn extras<F: Follower>(world: &mut World, paths: &F::Paths) {
    let query = world.query_mut::<(&mut Position, &mut F, &mut Heading, &mut PreviousPosition)>();
    query
        .into_iter()
        .for_each(|(position, follower, heading, previous)| {
            previous.0 = position.0;
            position.0 = follower.advance(paths, DT, |_, _| {});
            heading.0 = follower.direction(paths);
        });
}

fn waypoints<F: Follower>(
    world: &mut World,
    paths: &F::Paths,
    events: &mut Vec<(Entity, f32, u32)>,
) {
    let query = world.query_mut::<(Entity, &mut Position, &mut F)>();
    query.into_iter().for_each(|(entity, position, follower)| {
        position.0 = follower.advance(paths, DT, |index, time| events.push((entity, time, index)));
    });
    events.sort_unstable_by_key(|&(entity, time, _)| F::order(entity, time));
    for (entity, time, waypoint) in events.drain(..) {
        read_event(entity, time, waypoint);
    }
}
