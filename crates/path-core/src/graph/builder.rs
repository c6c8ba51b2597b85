//! From roads to a graph.

use glam::Vec2;

use super::join::group_near;
use super::{EdgeId, EdgeRecord, NodeId, NodeRecord, PathGraph};
use crate::{PathId, PathSet};

/// A path that is to become an edge, or two. A bare [`PathId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Road {
    path: PathId,
    speed_limit: Option<f32>,
    nodes: Option<[NodeId; 2]>,
}

impl Road {
    /// A road without a speed limit, which joins the roads whose ends coincide with its own.
    pub fn new(path: PathId) -> Self {
        Self {
            path,
            speed_limit: None,
            nodes: None,
        }
    }

    /// Sets a speed limit in units a second. [`GraphBuilder::build`] checks it.
    #[must_use]
    pub fn with_speed_limit(mut self, limit: f32) -> Self {
        self.speed_limit = Some(limit);
        self
    }

    /// States the nodes at the path's start and end, which come from [`GraphBuilder::add_node`].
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
struct Draft {
    road: Road,
    reversed: bool,
    opposite: Option<EdgeId>,
}

/// Collects roads, and builds a [`PathGraph`] in which the ids that it gave out are valid.
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    drafts: Vec<Draft>,
    stated_nodes: u32,
    tolerance: f32,
}

impl GraphBuilder {
    /// A builder without roads, which joins only ends that coincide exactly.
    pub fn new() -> Self {
        Self::default()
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
        let back = EdgeId(self.drafts.len() as u32 + 1);
        let forth = self.push(road, false, Some(back));
        [forth, self.push(road, true, Some(forth))]
    }

    fn push(&mut self, road: Road, reversed: bool, opposite: Option<EdgeId>) -> EdgeId {
        self.drafts.push(Draft {
            road,
            reversed,
            opposite,
        });
        EdgeId(self.drafts.len() as u32 - 1)
    }

    /// Joins the roads, whose paths are in `paths`.
    ///
    /// # Errors
    /// For the first road, node or setting that is at fault.
    pub fn build(&self, paths: &PathSet) -> Result<PathGraph, GraphError> {
        let tolerance = self.tolerance;
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(GraphError::BadTolerance { tolerance });
        }
        let mut edges: Vec<EdgeRecord> = (0..self.drafts.len() as u32)
            .map(|index| self.record(EdgeId(index), paths))
            .collect::<Result<_, _>>()?;
        let mut nodes = self.join(&mut edges, paths);
        for node in (0..nodes.len() as u32).map(NodeId) {
            if nodes[node.index()].incoming.is_empty() && nodes[node.index()].outgoing.is_empty() {
                return Err(GraphError::UnusedNode { node });
            }
            part_directions(node, &mut nodes, &mut edges);
        }
        Ok(PathGraph::new(paths, edges, nodes))
    }

    /// Checks one edge. Nodes that it does not state are left for [`join`](Self::join) to set.
    fn record(&self, edge: EdgeId, paths: &PathSet) -> Result<EdgeRecord, GraphError> {
        let draft = self.drafts[edge.index()];
        let path = (paths.get(draft.road.path)).ok_or(GraphError::MissingPath { edge })?;
        if path.length() == 0.0 {
            return Err(GraphError::NoLength { edge });
        }
        let speed_limit = draft.road.speed_limit;
        if let Some(limit) = speed_limit.filter(|limit| !(limit.is_finite() && *limit > 0.0)) {
            return Err(GraphError::BadSpeedLimit { edge, limit });
        }
        let mut stated = draft.road.nodes.into_iter().flatten();
        if let Some(node) = stated.find(|node| node.0 >= self.stated_nodes) {
            return Err(GraphError::UnknownNode { edge, node });
        }
        let nodes = draft.road.nodes.unwrap_or([NodeId(0); 2]);
        Ok(EdgeRecord {
            path: path.id(),
            reversed: draft.reversed,
            from: nodes[usize::from(draft.reversed)],
            to: nodes[usize::from(!draft.reversed)],
            length: path.exact_length(),
            speed_limit,
            opposite: draft.opposite,
        })
    }

    /// Makes a node for each group of ends that meet, and lists every node's edges.
    fn join(&self, edges: &mut [EdgeRecord], paths: &PathSet) -> Vec<NodeRecord> {
        let mut points: Vec<Vec2> = Vec::new();
        let mut ends: Vec<&mut NodeId> = Vec::new();
        for (edge, draft) in edges.iter_mut().zip(&self.drafts) {
            if draft.road.nodes.is_none() {
                let path = paths.path(edge.path);
                points.extend(match edge.reversed {
                    true => [path.end(), path.start()],
                    false => [path.start(), path.end()],
                });
                ends.extend([&mut edge.from, &mut edge.to]);
            }
        }
        let mut groups = group_near(&points, self.tolerance);
        let mut count = self.stated_nodes;
        for end in 0..ends.len() {
            let first = groups.first(end);
            *ends[end] = if first == end {
                count += 1;
                NodeId(count - 1)
            } else {
                *ends[first]
            };
        }

        let mut nodes = vec![NodeRecord::default(); count as usize];
        for (edge, id) in edges.iter().zip((0..).map(EdgeId)) {
            nodes[edge.from.index()].outgoing.push(id);
            nodes[edge.to.index()].incoming.push(id);
        }
        nodes
    }
}

/// Where a two-way road merely continues, moves one direction to a new node.
fn part_directions(node: NodeId, nodes: &mut Vec<NodeRecord>, edges: &mut [EdgeRecord]) {
    let twin = NodeId(nodes.len() as u32);
    let record = &mut nodes[node.index()];
    let (&[kept_in, moved_in], 2) = (&record.incoming[..], record.outgoing.len()) else {
        return;
    };
    let opposite = |edge: EdgeId| edges[edge.index()].opposite;
    let (Some(moved_out), Some(kept_out)) = (opposite(kept_in), opposite(moved_in)) else {
        return;
    };
    let passing = |incoming, outgoing, twin| NodeRecord {
        incoming: vec![incoming],
        outgoing: vec![outgoing],
        twin: Some(twin),
    };
    *record = passing(kept_in, kept_out, twin);
    nodes.push(passing(moved_in, moved_out, node));
    edges[moved_in.index()].to = twin;
    edges[moved_out.index()].from = twin;
}
