//! The connected parts of a network, which never wait for each other.

use path_core::NodeId;
use path_core::internal::Groups;

use super::Network;
use super::cycles::Lists;
use crate::ids::{Ids, JunctionId, LaneId};
use crate::units::faster;

/// One connected part, or several in a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Part {
    pub(crate) lanes: Ids<LaneId>,
    pub(crate) junctions: Ids<JunctionId>,
    /// The highest speed that any of its edges allows.
    pub(crate) top_speed: f32,
}

impl Part {
    /// Together with the part that comes next.
    pub(crate) fn and(self, next: Self) -> Self {
        Self {
            lanes: self.lanes.through(next.lanes),
            junctions: self.junctions.through(next.junctions),
            top_speed: faster(self.top_speed, next.top_speed),
        }
    }
}

impl Network {
    /// Makes the lanes and junctions of one part after another.
    pub(super) fn lay_parts(&mut self) {
        let graph = self.graph.clone();
        let mut linked = Groups::new(self.nodes.len());
        for edge in graph.edges() {
            linked.unite(edge.from().index(), edge.to().index());
        }
        let roots = graph
            .nodes()
            .map(|node| (linked.first(node.id().index()), node.id()));
        let parts: Lists<NodeId> = Lists::new(self.nodes.len(), &Vec::from_iter(roots));
        let mut fused = Groups::new(self.nodes.len());
        for nodes in (0..self.nodes.len()).map(|root| parts.of(root)) {
            if nodes.is_empty() {
                continue;
            }
            let (first_lane, first_junction) = (self.lanes.len(), self.junctions.len());
            let top_speed = self.join_lanes(&graph, nodes);
            let lanes = Ids::new(first_lane, self.lanes.len());
            self.fuse_junctions(nodes, lanes, &mut fused);
            let junctions = Ids::new(first_junction, self.junctions.len());
            let part = Part {
                lanes,
                junctions,
                top_speed,
            };
            self.whole = self.whole.and(part);
            self.parts.push(part);
        }
    }
}
