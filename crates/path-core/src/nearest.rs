//! The nearest point of a path.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};

use crate::Path;
use crate::path::Segment;
use crate::tree::Tree;

/// The point of a path that is nearest to some other point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The point on the path.
    pub point: Vec2,
    /// Its distance along the path.
    pub along: f32,
    /// Its straight distance from the point that was asked about.
    pub distance: f32,
}

impl Path<'_> {
    /// The shortest distance from a point to the path.
    pub fn distance_to(self, point: impl Into<Vec2>) -> f32 {
        self.nearest(point).distance
    }

    /// The point of the path that is nearest to `point`; of several, the earliest.
    /// A point that is not finite gives NaN.
    pub fn nearest(self, point: impl Into<Vec2>) -> Nearest {
        self.nearest_within(point, f32::NEG_INFINITY..=f32::INFINITY)
    }

    /// As [`nearest`](Self::nearest), among the distances in `window`. Search around the last
    /// known distance to track a car through a place where the path crosses itself.
    ///
    /// The window wraps around a closed path, and is clamped to an open one. A window that ends
    /// before it starts holds only its start.
    pub fn nearest_within(self, point: impl Into<Vec2>, window: RangeInclusive<f32>) -> Nearest {
        let length = self.exact_length();
        let from = f64::from(*window.start());
        let to = f64::from(*window.end());
        let to = if to < from { from } else { to };
        let mut search: Search<'_> = Search {
            path: self,
            tree: self.tree(),
            target: point.into().as_dvec2(),
            best: (f64::INFINITY, f64::NAN),
            point: DVec2::NAN,
        };
        if !self.is_closed() {
            search.visit(Tree::ROOT, from.clamp(0.0, length), to.clamp(0.0, length));
        } else if to - from >= length {
            search.visit(Tree::ROOT, 0.0, length);
        } else {
            let start = from.rem_euclid(length);
            let end = start + (to - from);
            search.visit(Tree::ROOT, start, end);
            search.visit(Tree::ROOT, start - length, end - length);
        }
        Nearest {
            point: search.point.as_vec2(),
            along: search.best.1 as f32,
            distance: (search.point - search.target).length() as f32,
        }
    }
}

struct Search<'a> {
    path: Path<'a>,
    tree: Tree<'a>,
    target: DVec2,
    /// The squared distance, then the distance along the path, which breaks ties for determinism.
    best: (f64, f64),
    point: DVec2,
}

impl Search<'_> {
    /// Searches the segments under a node, between two distances along the path.
    fn visit(&mut self, node: usize, from: f64, to: f64) {
        let segments = self.tree.segments(node);
        let distances = self.path.distances();
        let overlaps = !segments.is_empty()
            && distances[segments.start] <= to
            && distances[segments.end] >= from;
        if !overlaps {
            return;
        }
        if self.tree.is_leaf(node) {
            for index in segments {
                if self.path.gap_to_segment(index, self.target) <= self.best.0 {
                    self.test(self.path.segment(index), from, to);
                }
            }
            return;
        }
        let [left, right] = [2 * node, 2 * node + 1]
            .map(|child| (self.tree.bounds(child).distance_squared(self.target), child));
        for (gap, child) in if right < left {
            [right, left]
        } else {
            [left, right]
        } {
            if gap <= self.best.0 {
                self.visit(child, from, to);
            }
        }
    }

    fn test(&mut self, segment: Segment, from: f64, to: f64) {
        if segment.from > to || segment.to < from {
            return;
        }
        let along = segment
            .project(self.target)
            .clamp(from, to)
            .clamp(segment.from, segment.to);
        let point = segment.at(along);
        // Rounded, so that two passes over one place tie, whatever their last f64 bits.
        let offset = point.as_vec2().as_dvec2() - self.target;
        let found = (offset.length_squared(), along);
        if found < self.best {
            (self.best, self.point) = (found, point);
        }
    }
}
