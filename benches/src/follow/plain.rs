//! Path following as one would first write it on hecs.

use std::sync::Arc;

use ecs_motion::{Entity, Vec2};

use super::Shape;
use super::baseline::{Driver, Follower};
use crate::Workload;

/// Waypoints, with the lengths between them worked out once.
struct Path {
    points: Vec<Vec2>,
    lengths: Vec<f32>,
}

struct Plain {
    path: Arc<Path>,
    segment: usize,
    distance: f32,
    speed: f32,
    finished: bool,
}

impl Follower for Plain {
    type Paths = ();

    #[inline(always)]
    fn advance(&mut self, (): &(), dt: f32, mut passed: impl FnMut(u32, f32)) -> Vec2 {
        let path = &*self.path;
        if !self.finished {
            self.distance += self.speed * dt;
        }
        while self.distance >= path.lengths[self.segment] {
            self.distance -= path.lengths[self.segment];
            self.segment += 1;
            passed(self.segment as u32, dt - self.distance / self.speed);
            if self.segment == path.lengths.len() {
                self.segment = 0;
            }
        }
        let (start, end) = (path.points[self.segment], path.points[self.segment + 1]);
        start + (end - start) * (self.distance / path.lengths[self.segment])
    }

    #[inline(always)]
    fn direction(&self, (): &()) -> Vec2 {
        let path = &*self.path;
        (path.points[self.segment + 1] - path.points[self.segment]) / path.lengths[self.segment]
    }

    fn order(entity: Entity, time: f32) -> impl Ord {
        (time.to_bits(), entity)
    }
}

/// Followers that each hold their path, consume its segments in a loop, and interpolate.
pub fn plain(shape: Shape, driver: impl Driver, count: usize) -> Workload {
    let (paths, starts) = shape.cast(count);
    let paths: Vec<Arc<Path>> = (paths.into_iter())
        .map(|points| {
            let points: Vec<Vec2> = points.into_iter().map(Vec2::from).collect();
            let lengths = points
                .windows(2)
                .map(|ends| ends[0].distance(ends[1]))
                .collect();
            Arc::new(Path { points, lengths })
        })
        .collect();
    let followers = starts.iter().map(|start| Plain {
        path: paths[start.path].clone(),
        segment: 0,
        distance: start.share * paths[start.path].lengths.iter().sum::<f32>(),
        speed: start.speed,
        finished: false,
    });
    driver.drive(followers.collect(), ())
}
