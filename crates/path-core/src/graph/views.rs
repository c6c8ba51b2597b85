//! Views of one edge and of one node.

use std::fmt;

use glam::Vec2;

use super::{EdgeId, EdgeRecord, NodeId, NodeRecord, PathGraph};
use crate::Path;

/// A view of one edge of a [`PathGraph`]: a path with a direction of travel.
///
/// Distances are measured from the edge's start, in the units of its points.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub(super) graph: &'a PathGraph,
    pub(super) id: EdgeId,
    pub(super) record: &'a EdgeRecord,
}

impl<'a> Edge<'a> {
    /// The id under which the graph knows this edge.
    #[inline]
    pub fn id(self) -> EdgeId {
        self.id
    }

    /// The node that it leaves.
    #[inline]
    pub fn from(self) -> NodeId {
        self.record.from
    }

    /// The node that it reaches.
    #[inline]
    pub fn to(self) -> NodeId {
        self.record.to
    }

    /// Its length, above zero.
    #[inline]
    pub fn length(self) -> f32 {
        self.record.length as f32
    }

    /// Its speed limit in units a second, if it has one.
    #[inline]
    pub fn speed_limit(self) -> Option<f32> {
        self.record.speed_limit
    }

    /// Its [priority](crate::Road::with_priority).
    #[inline]
    pub fn priority(self) -> i32 {
        self.record.priority
    }

    /// The other direction of a two-way road.
    #[inline]
    pub fn opposite(self) -> Option<EdgeId> {
        self.record.opposite
    }

    /// The path that it runs along.
    pub fn path(self) -> Path<'a> {
        self.graph.tables.sets[self.record.set as usize].path(self.record.path)
    }

    /// Whether it runs from its path's end to its path's start.
    pub fn is_reversed(self) -> bool {
        self.record.reversed
    }

    /// Its points in the order of travel, both ends included, even where they coincide.
    pub fn points(self) -> impl DoubleEndedIterator<Item = Vec2> + ExactSizeIterator + 'a {
        let (path, reversed) = (self.path(), self.is_reversed());
        let last = path.segment_count();
        (0..last + 1).map(move |step| {
            let vertex = if reversed { last - step } else { step };
            path.waypoint(vertex % path.waypoint_count())
        })
    }

    /// The point at a distance, which is clamped to the edge.
    pub fn position_at(self, distance: f32) -> Vec2 {
        let along = distance.clamp(0.0, self.length());
        self.path().position_at(match self.is_reversed() {
            true => self.length() - along,
            false => along,
        })
    }
}

impl fmt::Debug for Edge<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.id, self.record).fmt(formatter)
    }
}

/// A view of one node of a [`PathGraph`]. At least one edge meets it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) graph: &'a PathGraph,
    pub(super) id: NodeId,
    pub(super) record: &'a NodeRecord,
}

impl<'a> Node<'a> {
    /// The id under which the graph knows this node.
    #[inline]
    pub fn id(self) -> NodeId {
        self.id
    }

    /// Where its first outgoing edge starts or, if it has none, where its first incoming one ends.
    #[inline]
    pub fn position(self) -> Vec2 {
        match self.outgoing().next() {
            Some(edge) => self.graph.edge(edge).record.ends[0],
            None => {
                self.graph
                    .edge(self.graph.tables.links_of(self.record)[0][0])
                    .record
                    .ends[1]
            }
        }
    }

    /// The edges that reach it, in the order in which they were added.
    #[inline]
    pub fn incoming(self) -> impl ExactSizeIterator<Item = EdgeId> + 'a {
        self.graph.tables.links_of(self.record)[0].iter().copied()
    }

    /// The edges that leave it, in the order in which they were added.
    #[inline]
    pub fn outgoing(self) -> impl ExactSizeIterator<Item = EdgeId> + 'a {
        self.graph.tables.links_of(self.record)[1].iter().copied()
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.id, self.graph.tables.links_of(self.record)).fmt(formatter)
    }
}
