//! A view of one path, and the queries by waypoint and by distance.

use std::fmt;

use glam::{DVec2, Vec2};

use crate::set::{Buffers, Entry};
use crate::tree::Tree;
use crate::{Bounds, PathId};

/// A view of one path in a [`PathSet`](crate::PathSet). No query allocates.
///
/// Distances are measured along the path from its first waypoint, in the units of its points.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub(crate) buffers: &'a Buffers,
    pub(crate) entry: &'a Entry,
}

impl<'a> Path<'a> {
    /// The id under which the set knows this path.
    #[inline]
    pub fn id(self) -> PathId {
        self.entry.id
    }

    /// Whether a last segment leads back to the first waypoint.
    #[inline]
    pub fn is_closed(self) -> bool {
        self.entry.closed
    }

    /// The number of waypoints, at least 2.
    #[inline]
    pub fn waypoint_count(self) -> usize {
        self.entry.vertices.len() - usize::from(self.entry.closed)
    }

    /// Waypoint `index`, counted from 0.
    ///
    /// # Panics
    /// If there is no such waypoint.
    #[track_caller]
    pub fn waypoint(self, index: usize) -> Vec2 {
        self.vertices()[..self.waypoint_count()][index]
    }

    /// The waypoints, in order.
    pub fn waypoints(self) -> impl DoubleEndedIterator<Item = Vec2> + ExactSizeIterator + 'a {
        self.vertices()[..self.waypoint_count()].iter().copied()
    }

    /// The distance along the path of waypoint `index`.
    ///
    /// # Panics
    /// If there is no such waypoint.
    #[track_caller]
    pub fn waypoint_distance(self, index: usize) -> f32 {
        self.distances()[..self.waypoint_count()][index] as f32
    }

    /// The number of segments: as many as waypoints if the path is closed, otherwise one fewer.
    pub fn segment_count(self) -> usize {
        self.entry.vertices.len() - 1
    }

    /// The length of the segment that starts at waypoint `index`.
    ///
    /// # Panics
    /// If there is no such segment.
    #[track_caller]
    pub fn segment_length(self, index: usize) -> f32 {
        self.segment(index).delta.length() as f32
    }

    /// The whole length, with the closing segment of a closed path.
    pub fn length(self) -> f32 {
        self.exact_length() as f32
    }

    /// The first waypoint.
    pub fn start(self) -> Vec2 {
        self.vertices()[0]
    }

    /// Where the path ends: its last waypoint, or its first if it is closed.
    pub fn end(self) -> Vec2 {
        self.vertices()[self.segment_count()]
    }

    /// The smallest box around the path.
    pub fn bounds(self) -> Bounds {
        self.tree().bounds(Tree::ROOT)
    }

    /// The point at a distance along the path. A distance beyond the ends wraps around a closed
    /// path, and is clamped on an open one.
    pub fn position_at(self, distance: f32) -> Vec2 {
        let along = self.fit(distance);
        if along >= self.exact_length() {
            return self.end();
        }
        self.segment(self.segment_at(along)).at(along).as_vec2()
    }

    /// The unit direction of the path at a distance, which is treated as in
    /// [`position_at`](Self::position_at). On a waypoint it is that of the segment that leaves it.
    /// A path of no length points along +x.
    pub fn direction_at(self, distance: f32) -> Vec2 {
        let along = match self.fit(distance) {
            end if self.is_closed() && end >= self.exact_length() => 0.0,
            along => along,
        };
        self.segment(self.segment_at(along)).direction()
    }

    /// No part of the API. The point at a distance from 0 to the length, and its segment. On a
    /// waypoint that is the segment before it if `from_below`. The search starts with a `guess`.
    #[doc(hidden)]
    #[inline]
    pub fn exact_place(self, along: f64, from_below: bool, guess: usize) -> (Vec2, usize) {
        let holds = |ends: &[f64]| {
            let on_end = along == ends[usize::from(from_below)];
            (ends[0] < along) & (along < ends[1]) | on_end & (ends[0] < ends[1])
        };
        let index = match self.distances().get(guess..guess + 2) {
            Some(ends) if holds(ends) => guess,
            _ if from_below && along > 0.0 => {
                self.distances()[1..].partition_point(|&end| end < along)
            }
            _ => self.segment_at(along),
        };
        let segment = self.segment(index);
        let point = if along < segment.to {
            segment.at(along)
        } else {
            segment.start + segment.delta
        };
        (point.as_vec2(), index)
    }

    /// No part of the API. A segment's unit direction, or +x if it has no length.
    #[doc(hidden)]
    #[inline]
    pub fn segment_direction(self, index: usize) -> Vec2 {
        self.segment(index).direction()
    }

    /// No part of the API. The point at a distance, which wraps or is clamped.
    #[doc(hidden)]
    pub fn exact_position(self, distance: f64) -> DVec2 {
        let along = self.bring_on(distance);
        self.segment(self.segment_at(along)).at(along)
    }

    /// No part of the API. The distance of each waypoint.
    #[doc(hidden)]
    pub fn exact_distances(self) -> &'a [f64] {
        &self.distances()[..self.waypoint_count()]
    }

    /// Brings a distance onto the path. The rounded length means the exact end.
    fn fit(self, distance: f32) -> f64 {
        if distance == self.length() {
            self.exact_length()
        } else {
            self.bring_on(f64::from(distance))
        }
    }

    fn bring_on(self, distance: f64) -> f64 {
        let length = self.exact_length();
        if self.is_closed() && length > 0.0 {
            distance.rem_euclid(length)
        } else {
            distance.clamp(0.0, length)
        }
    }

    /// The segment that holds a distance. It has a length, if any segment has.
    fn segment_at(self, along: f64) -> usize {
        let length = self.exact_length();
        self.distances()[1..].partition_point(|&end| end <= along && end < length)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn segment(self, index: usize) -> Segment {
        let start = self.vertices()[index].as_dvec2();
        Segment {
            start,
            delta: self.vertices()[index + 1].as_dvec2() - start,
            from: self.distances()[index],
            to: self.distances()[index + 1],
        }
    }

    /// The squared distance from a point to a segment's box, which is cheap to find.
    #[inline]
    pub(crate) fn gap_to_segment(self, index: usize, point: DVec2) -> f64 {
        Bounds::around(&self.vertices()[index..index + 2]).distance_squared(point)
    }

    #[inline]
    pub(crate) fn exact_length(self) -> f64 {
        self.buffers.distances[self.entry.vertices.end - 1]
    }

    #[inline]
    fn vertices(self) -> &'a [Vec2] {
        &self.buffers.vertices[self.entry.vertices.clone()]
    }

    #[inline]
    pub(crate) fn distances(self) -> &'a [f64] {
        &self.buffers.distances[self.entry.vertices.clone()]
    }

    pub(crate) fn tree(self) -> Tree<'a> {
        Tree::new(
            &self.buffers.boxes[self.entry.boxes.clone()],
            self.segment_count(),
        )
    }
}

impl fmt::Debug for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Path")
            .field("id", &self.id())
            .field("waypoints", &self.waypoint_count())
            .field("closed", &self.is_closed())
            .field("length", &self.length())
            .finish()
    }
}

/// One segment, in f64 so that queries lose nothing far from the origin.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) start: DVec2,
    pub(crate) delta: DVec2,
    /// The distance along the path at which it starts.
    pub(crate) from: f64,
    /// The distance along the path at which it ends.
    pub(crate) to: f64,
}

impl Segment {
    /// Its unit direction, or +x if it has no length.
    #[inline]
    fn direction(self) -> Vec2 {
        if self.delta == DVec2::ZERO {
            return Vec2::X;
        }
        (self.delta / self.delta.length()).as_vec2()
    }

    /// The point at a distance along the path.
    #[inline]
    pub(crate) fn at(self, along: f64) -> DVec2 {
        if self.to == self.from {
            return self.start;
        }
        self.start + self.delta * ((along - self.from) / (self.to - self.from))
    }

    /// The distance along the path at which the segment's endless line comes nearest to a point.
    pub(crate) fn project(self, point: DVec2) -> f64 {
        if self.to == self.from {
            return self.from;
        }
        self.from + (point - self.start).dot(self.delta) / (self.to - self.from)
    }
}
