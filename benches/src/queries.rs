//! Spatial queries on one long path, beside a scan of every segment.

use std::hint::black_box;

use ecs_motion::{PathSet, Vec2};
use test_support::Dice;

use crate::Workload;

/// The queries in a tick.
const QUERIES: usize = 16;
const RADIUS: f32 = 200.0;

/// Which question is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// The distance to the path.
    Nearest,
    /// How much of the path lies in a circle.
    Spans,
}

/// A random walk, and endless points near it.
fn cast(segments: usize) -> (Vec<Vec2>, impl FnMut() -> Vec2) {
    let mut dice = Dice::new(6);
    let points: Vec<Vec2> = dice
        .walk(segments + 1, 20.0, 200.0)
        .into_iter()
        .map(Vec2::from)
        .collect();
    (points.clone(), move || {
        points[dice.below(segments)] + Vec2::from(dice.point(500.0))
    })
}

/// Through the path's box tree.
pub fn ours(query: Query, segments: usize) -> Workload {
    let (points, mut next) = cast(segments);
    let mut paths = PathSet::new();
    let id = paths.add(points).unwrap();
    Workload::without_world(move || {
        let path = paths.path(id);
        for _ in 0..QUERIES {
            black_box(match query {
                Query::Nearest => path.distance_to(next()),
                Query::Spans => path
                    .spans_in_circle(next(), RADIUS)
                    .map(|span| span.end - span.start)
                    .sum(),
            });
        }
    })
}

/// The least squared distance over all segments, which either question needs at the least.
pub fn scan(segments: usize) -> Workload {
    let (points, mut next) = cast(segments);
    Workload::without_world(move || {
        for _ in 0..QUERIES {
            let point = next();
            let squares = points.windows(2).map(|ends| {
                let (along, offset) = (ends[1] - ends[0], point - ends[0]);
                (offset - along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0))
                    .length_squared()
            });
            black_box(squares.fold(f32::INFINITY, f32::min));
        }
    })
}
