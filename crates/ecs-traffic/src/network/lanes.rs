//! Joining edges into lanes.

use path_core::{Edge, Node, NodeId, PathGraph};

use super::{Lane, Network, sign};
use crate::ids::Ids;
use crate::units::{FAR, Milli, faster};

/// Whether a node does more than pass one edge on to one other.
fn ends_lanes(node: Node<'_>) -> bool {
    node.incoming().len() != 1 || node.outgoing().len() != 1
}

impl Network {
    /// Makes the lanes of the part that has these nodes, and returns its highest speed limit.
    pub(super) fn join_lanes(&mut self, graph: &PathGraph, nodes: &[NodeId]) -> f32 {
        let nodes = nodes.iter().map(|&node| graph.node(node));
        // A plain ring is cut at its least x and y, so that the order of its edges does not matter.
        let least = |a: &Node<'_>, b: &Node<'_>| {
            let (a, b) = (a.position(), b.position());
            a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
        };
        let is_ring = !nodes.clone().any(ends_lanes);
        let cut = is_ring
            .then(|| nodes.clone().min_by(least))
            .flatten()
            .map(Node::id);
        let is_end = |node: Node<'_>| ends_lanes(node) || Some(node.id()) == cut;
        let mut top_speed: f32 = 0.0;
        for node in nodes.filter(|&node| is_end(node)) {
            let first_lane = self.lanes.len();
            for first in node.outgoing() {
                let next = |edge: Edge<'_>| {
                    let node = graph.node(edge.to());
                    node.outgoing()
                        .next()
                        .filter(|_| !is_end(node))
                        .map(|next| graph.edge(next))
                };
                top_speed = faster(top_speed, self.add_lane(graph.edge(first), next));
            }
            self.nodes[node.id().index()].branches = Ids::new(first_lane, self.lanes.len());
        }
        top_speed
    }

    /// Returns its highest speed limit.
    fn add_lane<'a>(
        &mut self,
        first: Edge<'a>,
        after: impl Fn(Edge<'a>) -> Option<Edge<'a>>,
    ) -> f32 {
        let (mut length, mut signature, mut top_speed): (Milli, u64, f32) = (0, 0, 0.0);
        let (first_order, mut last) = (self.edges.len(), first);
        loop {
            let (stretch, next) = (&mut self.stretches[last.id().index()], after(last));
            (stretch.start, stretch.end) = (length, length + stretch.length());
            (stretch.lane, stretch.order) = (self.lanes.next_id(), self.edges.len() as u32);
            stretch.next = next.map(Edge::id);
            (length, top_speed) = (stretch.end, faster(top_speed, stretch.speed_limit));
            let limit = u64::from(stretch.speed_limit.to_bits());
            signature = sign(signature, limit << 32 | last.id().index() as u64);
            self.edges.push(last.id());
            let Some(next) = next else { break };
            last = next;
        }
        for (edge, edges_after) in self.edges[first_order..].iter().rev().zip(0..) {
            self.stretches[edge.index()].edges_after = edges_after;
        }
        let (from, to) = (first.from(), last.to());
        self.lanes.push(Lane {
            length,
            hold: FAR,
            axis: 0,
            upstream: None,
            downstream: None,
            from,
            to,
            first_edge: first.id(),
            last_edge: last.id(),
            capacity: None,
            u_turn: None,
            priority: last.priority(),
            interior: false,
            cyclic: false,
        });
        self.signatures.push(sign(
            signature,
            (from.index() as u64) << 32 | to.index() as u64,
        ));
        top_speed
    }
}
