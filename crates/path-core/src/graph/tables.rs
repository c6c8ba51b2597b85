//! What a graph is stored as.

use glam::Vec2;

use super::{EdgeId, NodeId};
use crate::{PathId, PathSet, StateHasher, impl_state_hash};

#[derive(Clone, Copy, Debug)]
pub(super) struct EdgeRecord {
    pub(super) path: PathId,
    /// Which of the graph's sets has that path.
    pub(super) set: u32,
    /// The hash of its points.
    pub(super) shape: u64,
    pub(super) reversed: bool,
    pub(super) from: NodeId,
    pub(super) to: NodeId,
    /// Where it starts, and where it ends.
    pub(super) ends: [Vec2; 2],
    pub(super) length: f64,
    pub(super) speed_limit: Option<f32>,
    pub(super) priority: i32,
    pub(super) opposite: Option<EdgeId>,
}

impl_state_hash!(EdgeRecord {
    path => (), set => (), shape, reversed, from, to, ends => (), length => (), speed_limit, priority, opposite
});

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NodeRecord {
    /// Among the links: where its incoming edges start, where its outgoing ones do, and where those end.
    pub(super) links: [u32; 3],
    /// The node of the other direction, where a two-way road merely continues.
    pub(super) twin: Option<NodeId>,
}

impl NodeRecord {
    /// Whether any edge meets it.
    #[inline]
    pub(super) fn is_used(&self) -> bool {
        self.links[0] < self.links[2]
    }
}

/// Edges and nodes are indexed by id, so each that was removed leaves a gap.
#[derive(Debug, Default)]
pub(super) struct Tables {
    /// The paths as they were at each build that an edge still needs.
    pub(super) sets: Vec<PathSet>,
    pub(super) edges: Vec<Option<EdgeRecord>>,
    pub(super) nodes: Vec<NodeRecord>,
    pub(super) links: Vec<EdgeId>,
    pub(super) live_edges: Vec<EdgeId>,
    pub(super) live_nodes: Vec<NodeId>,
    pub(super) tolerance: f32,
    pub(super) digest: u64,
}

impl Tables {
    /// The edges that reach a node, and those that leave it.
    #[inline]
    pub(super) fn links_of(&self, node: &NodeRecord) -> [&[EdgeId]; 2] {
        let [start, middle, end] = node.links.map(|index| index as usize);
        [&self.links[start..middle], &self.links[middle..end]]
    }

    #[track_caller]
    pub(super) fn edge_mut(&mut self, edge: EdgeId) -> &mut EdgeRecord {
        self.edges[edge.index()]
            .as_mut()
            .expect("the edge is there")
    }

    /// Lists every node's edges, by a counting sort.
    pub(super) fn link(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.links = [0; 3]);
        self.live_edges.clear();
        for (edge, id) in self.edges.iter().zip((0..).map(EdgeId)) {
            if let Some(edge) = edge {
                self.nodes[edge.to.index()].links[1] += 1;
                self.nodes[edge.from.index()].links[2] += 1;
                self.live_edges.push(id);
            }
        }
        let mut start = 0;
        for node in &mut self.nodes {
            let [_, incoming, outgoing] = node.links;
            node.links = [start, start, start + incoming];
            start += incoming + outgoing;
        }
        self.links.resize(start as usize, EdgeId(0));
        for (edge, id) in self.edges.iter().zip((0..).map(EdgeId)) {
            for (node, side) in edge.iter().flat_map(|edge| [(edge.to, 1), (edge.from, 2)]) {
                let next = &mut self.nodes[node.index()].links[side];
                self.links[*next as usize] = id;
                *next += 1;
            }
        }
    }

    /// Works out what is left to, once the edges are linked.
    pub(super) fn seal(&mut self) {
        let nodes = self.nodes.iter().zip((0..).map(NodeId));
        self.live_nodes = nodes
            .filter_map(|(node, id)| node.is_used().then_some(id))
            .collect();
        // A sum, since hashes that wait for no other take a fraction of the time.
        let each =
            (self.live_edges.iter()).map(|&id| StateHasher::hash(&(id, &self.edges[id.index()])));
        let counts = [self.edges.len() as u64, self.nodes.len() as u64];
        self.digest = StateHasher::hash(&(each.fold(0, u64::wrapping_add), counts));
    }
}
