//! The plain port: path following as one would first write it on hecs.

use std::sync::Arc;

use ecs_motion::hecs::EntityBuilder;
use ecs_motion::internal::heading_from_unit;
use ecs_motion::{Entity, Heading, Position, PreviousPosition, Vec2, World};

use crate::follow::{ROADS, Shape, Start, Variant};
use crate::{DT, Tick};

/// Waypoints, with the lengths between them worked out once.
#[derive(Debug)]
pub struct PlainPath {
    points: Vec<Vec2>,
    lengths: Vec<f32>,
}

/// A follower that holds its path.
#[derive(Debug)]
pub struct PlainFollow {
    path: Arc<PlainPath>,
    segment: usize,
    distance: f32,
    speed: f32,
    finished: bool,
}

impl PlainFollow {
    /// The followers of a workload.
    pub fn cast(shape: Shape, count: usize) -> impl Iterator<Item = Self> {
        let (paths, starts): (Vec<Vec<[f32; 2]>>, Vec<Start>) = shape.cast(count);
        let paths: Vec<Arc<PlainPath>> = (paths.into_iter())
            .map(|points: Vec<[f32; 2]>| {
                let points: Vec<Vec2> = points.into_iter().map(Vec2::from).collect();
                let lengths: Vec<f32> = points
                    .windows(2)
                    .map(|ends| ends[0].distance(ends[1]))
                    .collect();
                Arc::new(PlainPath { points, lengths })
            })
            .collect();
        starts.into_iter().map(move |start: Start| {
            let path: Arc<PlainPath> = paths[start.path].clone();
            let mut follow: Self = Self {
                segment: 0,
                distance: start.share * path.lengths.iter().sum::<f32>(),
                speed: start.speed,
                finished: false,
                path,
            };
            follow.advance(0.0, |_, _| {});
            follow
        })
    }

    /// Consumes segments in a loop, and interpolates. `passed` gets each waypoint, with its time.
    #[inline(always)]
    pub fn advance(&mut self, dt: f32, mut passed: impl FnMut(usize, f32)) -> Vec2 {
        let path: &PlainPath = &self.path;
        if !self.finished {
            self.distance += self.speed * dt;
        }
        while self.distance >= path.lengths[self.segment] {
            self.distance -= path.lengths[self.segment];
            self.segment += 1;
            passed(self.segment, dt - self.distance / self.speed);
            if self.segment == path.lengths.len() {
                self.segment = 0;
            }
        }
        let (start, end): (Vec2, Vec2) = (path.points[self.segment], path.points[self.segment + 1]);
        start + (end - start) * (self.distance / path.lengths[self.segment])
    }

    #[inline(always)]
    fn direction(&self) -> Vec2 {
        let path: &PlainPath = &self.path;
        (path.points[self.segment + 1] - path.points[self.segment]) / path.lengths[self.segment]
    }
}

/// The plain port on roads, which the workloads that follow no path are measured by.
pub fn roads(count: usize) -> Tick {
    port(ROADS, Variant::Bare, count)
}

/// A hecs query over the plain followers, through `for_each`, which is hecs's fastest way.
pub fn port(shape: Shape, variant: Variant, count: usize) -> Tick {
    let (mut world, mut builder): (World, EntityBuilder) = Default::default();
    for (index, follow) in PlainFollow::cast(shape, count).enumerate() {
        variant.spawn(&mut world, &mut builder, index, follow);
    }
    let mut events: Vec<(Entity, f32, usize)> = Vec::new();
    match variant {
        Variant::Bare | Variant::Split => Box::new(move || {
            let query = world.query_mut::<(&mut Position, &mut PlainFollow)>();
            query
                .into_iter()
                .for_each(|(position, follow)| position.0 = follow.advance(DT, |_, _| {}));
        }),
        Variant::Extras => Box::new(move || {
            let query = world.query_mut::<(
                &mut Position,
                &mut PlainFollow,
                &mut Heading,
                &mut PreviousPosition,
            )>();
            query
                .into_iter()
                .for_each(|(position, follow, heading, previous)| {
                    previous.0 = position.0;
                    position.0 = follow.advance(DT, |_, _| {});
                    *heading = heading_from_unit(follow.direction());
                });
        }),
        Variant::Waypoints => Box::new(move || {
            events.clear();
            let query = world.query_mut::<(Entity, &mut Position, &mut PlainFollow)>();
            query.into_iter().for_each(|(entity, position, follow)| {
                position.0 = follow.advance(DT, |index, time| events.push((entity, time, index)));
            });
            events.sort_unstable_by_key(|&(entity, time, _)| (time.to_bits(), entity));
        }),
    }
}
