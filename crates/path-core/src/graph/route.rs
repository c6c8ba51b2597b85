//! Shortest routes, by Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{EdgeId, EdgeRecord, NodeId, PathGraph};

/// What a shortest route has the least of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cost {
    /// Distance.
    Length,
    /// Time on empty roads, at this top speed in units a second or at an edge's lower limit.
    Time(f32),
}

impl Cost {
    fn of(self, edge: &EdgeRecord) -> f64 {
        let speed = match (self, edge.speed_limit) {
            (Self::Length, _) => 1.0,
            (Self::Time(top), Some(limit)) if limit < top => limit,
            (Self::Time(top), _) => top,
        };
        edge.length / f64::from(speed)
    }
}

impl PathGraph {
    /// The edges of a shortest route between two nodes, or `None` if there is no route.
    /// It is empty from a node to itself. Ties fall the same way on every target.
    ///
    /// Where each direction of a two-way road has its own node, either id stands for both.
    ///
    /// # Panics
    /// If a node is not in this graph, or a top speed is not a finite number above zero.
    #[track_caller]
    pub fn route(&self, from: NodeId, to: NodeId, cost: Cost) -> Option<Vec<EdgeId>> {
        let starts = [from, self.node(from).record().twin.unwrap_or(from)];
        let goals = [to, self.node(to).record().twin.unwrap_or(to)];
        self.search(&starts, &goals, cost)
    }

    /// The edges of a shortest route that starts with `first` and ends with `last`, or `None` if
    /// there is none. From an edge to itself it is that one edge.
    ///
    /// # Panics
    /// If an edge is not in this graph, or a top speed is not a finite number above zero.
    #[track_caller]
    pub fn route_between_edges(
        &self,
        first: EdgeId,
        last: EdgeId,
        cost: Cost,
    ) -> Option<Vec<EdgeId>> {
        let (from, to) = (self.edge(first).to(), self.edge(last).from());
        if first == last {
            return Some(vec![first]);
        }
        let between = self.search(&[from], &[to], cost)?;
        Some([&[first], &between[..], &[last]].concat())
    }

    #[track_caller]
    fn search(&self, starts: &[NodeId], goals: &[NodeId], cost: Cost) -> Option<Vec<EdgeId>> {
        if let Cost::Time(top) = cost {
            assert!(
                top.is_finite() && top > 0.0,
                "a top speed must be a finite number above 0, not {top}"
            );
        }
        let mut best = vec![f64::INFINITY; self.tables.nodes.len()];
        let mut reached_by = vec![None; best.len()];
        // The bits of floats that are not negative sort as the floats do. The id breaks ties,
        // for determinism.
        let mut open: BinaryHeap<Reverse<(u64, NodeId)>> = BinaryHeap::new();
        for &start in starts {
            best[start.index()] = 0.0;
            open.push(Reverse((0, start)));
        }
        while let Some(Reverse((bits, node))) = open.pop() {
            if goals.contains(&node) {
                return Some(self.trace_back(node, &reached_by));
            }
            if bits != best[node.index()].to_bits() {
                continue;
            }
            for id in self.node(node).outgoing() {
                let edge = &self.tables.edges[id.index()];
                let total = best[node.index()] + cost.of(edge);
                if total < best[edge.to.index()] {
                    best[edge.to.index()] = total;
                    reached_by[edge.to.index()] = Some(id);
                    open.push(Reverse((total.to_bits(), edge.to)));
                }
            }
        }
        None
    }

    fn trace_back(&self, mut node: NodeId, reached_by: &[Option<EdgeId>]) -> Vec<EdgeId> {
        let mut route: Vec<EdgeId> = Vec::new();
        while let Some(edge) = reached_by[node.index()] {
            route.push(edge);
            node = self.edge(edge).from();
        }
        route.reverse();
        route
    }
}
