//! Joining edges into lanes.

use path_core::{Edge, EdgeId, NodeId, PathGraph, Vec2};

use super::{Lane, Network, Stretch, pieces};
use crate::units::{FAR, Milli, NONE};

impl Network {
    /// Fills in the lanes, stretches, pieces and branches.
    pub(super) fn join_lanes(&mut self) {
        let graph = self.graph.clone();
        let ends = lane_ends(&graph);
        let mut last_edges: Vec<EdgeId> = Vec::new();
        for node in graph.nodes() {
            let first_lane = self.lanes.len() as u32;
            for first in node.outgoing().filter(|_| ends[node.id().index()]) {
                let edges = run_from(&graph, graph.edge(first), &ends);
                last_edges.push(edges[edges.len() - 1].id());
                self.add_lane(&edges);
            }
            self.branches.push(first_lane..self.lanes.len() as u32);
        }
        for (lane, last) in self.lanes.iter_mut().zip(last_edges) {
            if let Some(opposite) = graph.edge(last).opposite() {
                lane.u_turn = self.stretches[opposite.index()].lane;
            }
        }
    }

    fn add_lane(&mut self, edges: &[Edge<'_>]) {
        let mut length: Milli = 0;
        for (index, &edge) in edges.iter().enumerate() {
            let (start, first_piece) = (length, self.pieces.len() as u32);
            let speed_limit = edge.speed_limit().unwrap_or(f32::INFINITY);
            length += pieces::cut(edge, &mut self.pieces);
            self.stretches[edge.id().index()] = Stretch {
                lane: self.lanes.len() as u32,
                start,
                end: length,
                next: edges.get(index + 1).map(|next| next.id()),
                edges_after: (edges.len() - 1 - index) as u32,
                first_piece,
                speed_limit,
            };
            if speed_limit > self.top_speed {
                self.top_speed = speed_limit;
            }
        }
        self.lanes.push(Lane {
            length,
            hold: FAR,
            axis: 0,
            upstream: NONE,
            downstream: NONE,
            from: edges[0].from(),
            to: edges[edges.len() - 1].to(),
            first_edge: edges[0].id(),
            slots: NONE,
            u_turn: NONE,
            interior: false,
        });
    }
}

/// The edges from `first` to the next node that ends a lane.
fn run_from<'a>(graph: &'a PathGraph, first: Edge<'a>, ends: &[bool]) -> Vec<Edge<'a>> {
    let next = |edge: &Edge<'a>| {
        let next = graph.node(edge.to()).outgoing().next()?;
        (!ends[edge.to().index()]).then(|| graph.edge(next))
    };
    std::iter::successors(Some(first), next).collect()
}

/// For each node, whether lanes end there: if it does more than pass one edge on to one other, or
/// is the one cut in a ring of nodes that do no more.
fn lane_ends(graph: &PathGraph) -> Vec<bool> {
    let mut ends: Vec<bool> = (graph.nodes())
        .map(|node| node.incoming().len() != 1 || node.outgoing().len() != 1)
        .collect();
    // A ring is cut at its least x and y, so that the order of its edges does not matter.
    let mut nodes: Vec<(bool, Vec2, NodeId)> = (graph.nodes())
        .map(|node| (!ends[node.id().index()], node.position(), node.id()))
        .collect();
    nodes.sort_by(|a, b| {
        (a.0.cmp(&b.0))
            .then(a.1.x.total_cmp(&b.1.x))
            .then(a.1.y.total_cmp(&b.1.y))
    });
    let mut on_lane = vec![false; ends.len()];
    for (_, _, node) in nodes {
        ends[node.index()] |= !on_lane[node.index()];
        for first in graph.node(node).outgoing().filter(|_| ends[node.index()]) {
            for edge in run_from(graph, graph.edge(first), &ends) {
                on_lane[edge.to().index()] = true;
            }
        }
    }
    ends
}
