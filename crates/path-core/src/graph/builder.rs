//! Roads, and changes to them, that are to become a graph.

use std::sync::Arc;

use super::assemble::assemble;
use super::{EdgeId, NodeId, PathGraph};
use crate::{PathId, PathSet};

/// A path that is to become an edge, or two. A bare [`PathId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Road {
    pub(super) path: PathId,
    pub(super) speed_limit: Option<f32>,
    pub(super) priority: i32,
    pub(super) nodes: Option<[NodeId; 2]>,
}

impl Road {
    /// A road without a speed limit, which joins the roads whose ends coincide with its own.
    pub fn new(path: PathId) -> Self {
        Self {
            path,
            speed_limit: None,
            priority: 0,
            nodes: None,
        }
    }

    /// Sets a speed limit in units a second. [`GraphBuilder::build`] checks it.
    #[must_use]
    pub fn with_speed_limit(mut self, limit: f32) -> Self {
        self.speed_limit = Some(limit);
        self
    }

    /// Sets its priority, which is 0 by default. At its end, traffic from a lower one gives way.
    #[must_use]
    pub fn with_priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    /// States the nodes at the path's start and end: from [`GraphBuilder::add_node`], or of the
    /// graph that is being edited.
    /// The road then joins only the roads that state the same nodes, wherever its ends lie.
    #[must_use]
    pub fn with_nodes(mut self, start: NodeId, end: NodeId) -> Self {
        self.nodes = Some([start, end]);
        self
    }
}

impl From<PathId> for Road {
    fn from(path: PathId) -> Self {
        Self::new(path)
    }
}

/// Why roads cannot become a graph.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// An edge's path is not in the set.
    #[error("the path of {edge:?} is not in the set")]
    #[non_exhaustive]
    MissingPath {
        /// The edge.
        edge: EdgeId,
    },
    /// All the points of an edge's path coincide.
    #[error("{edge:?} has no length")]
    #[non_exhaustive]
    NoLength {
        /// The edge.
        edge: EdgeId,
    },
    /// A speed limit is not a finite number above zero.
    #[error("the speed limit of {edge:?} must be a finite number above 0, not {limit}")]
    #[non_exhaustive]
    BadSpeedLimit {
        /// The edge.
        edge: EdgeId,
        /// The limit given.
        limit: f32,
    },
    /// A road states a node that this builder did not make.
    #[error("{edge:?} states {node:?}, which this builder did not make")]
    #[non_exhaustive]
    UnknownNode {
        /// The edge.
        edge: EdgeId,
        /// The node that it states.
        node: NodeId,
    },
    /// A change names an edge that the graph has not, or no longer has.
    #[error("{edge:?} is not in the graph")]
    #[non_exhaustive]
    UnknownEdge {
        /// The edge given.
        edge: EdgeId,
    },
    /// No road states a node that was added.
    #[error("no road meets {node:?}")]
    #[non_exhaustive]
    UnusedNode {
        /// The node.
        node: NodeId,
    },
    /// The join tolerance is negative or not finite.
    #[error("the join tolerance must be a finite number of at least 0, not {tolerance}")]
    #[non_exhaustive]
    BadTolerance {
        /// The tolerance given.
        tolerance: f32,
    },
}

/// One direction of a road.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draft {
    pub(super) road: Road,
    pub(super) reversed: bool,
    pub(super) opposite: Option<EdgeId>,
}

/// What is to become of an edge.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    SpeedLimit(Option<f32>),
    Priority(i32),
    Removal,
}

/// Collects roads, and builds a [`PathGraph`] in which the ids that it gave out are valid.
///
/// One from [`PathGraph::edit`] starts with that graph's edges. A new road's end then joins any node
/// that one of those met within the tolerance.
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    pub(super) base: Option<PathGraph>,
    pub(super) drafts: Vec<Draft>,
    pub(super) changes: Vec<(EdgeId, Change)>,
    /// How many ids of nodes have been given out, the base's too.
    pub(super) stated_nodes: u32,
    pub(super) tolerance: f32,
}

impl GraphBuilder {
    /// A builder without roads, which joins only ends that coincide exactly.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn on(base: PathGraph) -> Self {
        Self {
            stated_nodes: base.tables.nodes.len() as u32,
            tolerance: base.tables.tolerance,
            base: Some(base),
            ..Self::default()
        }
    }

    /// No part of the API. The graph that it edits.
    #[doc(hidden)]
    pub fn base(&self) -> Option<&PathGraph> {
        self.base.as_ref()
    }

    /// Joins ends that lie at most this distance apart, directly or by way of other ends.
    /// The paths stay as they are, so whatever travels them jumps the gap.
    #[must_use]
    pub fn with_tolerance(mut self, distance: f32) -> Self {
        self.tolerance = distance;
        self
    }

    /// Adds a node for [`Road::with_nodes`].
    pub fn add_node(&mut self) -> NodeId {
        self.stated_nodes += 1;
        NodeId(self.stated_nodes - 1)
    }

    /// Adds a one-way road, from its path's start to its end.
    pub fn add(&mut self, road: impl Into<Road>) -> EdgeId {
        self.push(road.into(), false, None)
    }

    /// Adds a two-way road: the edge along its path, and then the edge against it.
    ///
    /// Where two such roads meet and nothing else does, each direction gets a node of its own,
    /// so that nobody turns round there and the two directions do not wait for each other.
    pub fn add_two_way(&mut self, road: impl Into<Road>) -> [EdgeId; 2] {
        let road: Road = road.into();
        let back = EdgeId(self.next_id().0 + 1);
        let forth = self.push(road, false, Some(back));
        [forth, self.push(road, true, Some(forth))]
    }

    /// Removes an edge. The other direction of a two-way road stays, as a one-way road.
    pub fn remove(&mut self, edge: EdgeId) {
        self.changes.push((edge, Change::Removal));
    }

    /// Gives an edge another speed limit, or none.
    pub fn set_speed_limit(&mut self, edge: EdgeId, limit: Option<f32>) {
        self.changes.push((edge, Change::SpeedLimit(limit)));
    }

    /// Gives an edge another [priority](Road::with_priority).
    pub fn set_priority(&mut self, edge: EdgeId, priority: i32) {
        self.changes.push((edge, Change::Priority(priority)));
    }

    fn next_id(&self) -> EdgeId {
        let before = self.base.as_ref().map_or(0, |base| base.tables.edges.len());
        EdgeId((before + self.drafts.len()) as u32)
    }

    fn push(&mut self, road: Road, reversed: bool, opposite: Option<EdgeId>) -> EdgeId {
        let id = self.next_id();
        self.drafts.push(Draft {
            road,
            reversed,
            opposite,
        });
        id
    }

    /// Joins the roads. The paths of those that it has added are in `paths`.
    ///
    /// # Errors
    /// For the first road, node, change or setting that is at fault.
    pub fn build(&self, paths: &PathSet) -> Result<PathGraph, GraphError> {
        let tables = Arc::new(assemble(self, paths)?);
        Ok(PathGraph { tables })
    }
}
