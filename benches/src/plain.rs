//! The plain port: path following as one would first write it on hecs.

use std::sync::Arc;

use ecs_motion::{Position, Vec2, World};

use crate::follow::{Shape, Start};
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
            follow.advance(0.0);
            follow
        })
    }

    /// Consumes segments in a loop, and interpolates.
    #[inline(always)]
    pub fn advance(&mut self, dt: f32) -> Vec2 {
        let path: &PlainPath = &self.path;
        if !self.finished {
            self.distance += self.speed * dt;
        }
        while self.distance >= path.lengths[self.segment] {
            self.distance -= path.lengths[self.segment];
            self.segment += 1;
            if self.segment == path.lengths.len() {
                self.segment = 0;
            }
        }
        let (start, end): (Vec2, Vec2) = (path.points[self.segment], path.points[self.segment + 1]);
        start + (end - start) * (self.distance / path.lengths[self.segment])
    }
}

/// A hecs query over the plain followers.
pub fn port(shape: Shape, count: usize) -> Tick {
    let mut world: World = World::new();
    for follow in PlainFollow::cast(shape, count) {
        world.spawn((Position::default(), follow));
    }
    Box::new(move || {
        // `for_each` is hecs's fastest way through a query.
        let query = world.query_mut::<(&mut Position, &mut PlainFollow)>();
        query
            .into_iter()
            .for_each(|(position, follow)| position.0 = follow.advance(DT));
    })
}
