//! Shortest routes, by Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, EdgeId, NodeId, PathGraph};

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
    #[track_caller]
    fn of_edges(self) -> impl Fn(Edge<'_>) -> f64 {
        if let Self::Time(top) = self {
            assert!(
                top.is_finite() && top > 0.0,
                "a top speed must be a finite number above 0, not {top}"
            );
        }
        move |edge| {
            let speed = match (self, edge.speed_limit()) {
                (Self::Length, _) => 1.0,
                (Self::Time(top), Some(limit)) if limit < top => limit,
                (Self::Time(top), _) => top,
            };
            edge.record.length / f64::from(speed)
        }
    }
}

/// A game's own cost, checked.
fn own(mut cost: impl FnMut(Edge<'_>) -> f32) -> impl FnMut(Edge<'_>) -> f64 {
    move |edge| {
        let cost = cost(edge);
        assert!(
            cost >= 0.0,
            "the cost of {:?} must be at least 0, not {cost}",
            edge.id()
        );
        f64::from(cost.abs())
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
        self.between_nodes([from, to], cost.of_edges())
    }

    /// As [`route`](Self::route), by a cost of your own for each edge, such as its present jam.
    /// No route takes an edge whose cost is infinite.
    ///
    /// # Panics
    /// If a node is not in this graph, or a cost is negative or NaN.
    #[track_caller]
    pub fn route_by(
        &self,
        from: NodeId,
        to: NodeId,
        cost: impl FnMut(Edge<'_>) -> f32,
    ) -> Option<Vec<EdgeId>> {
        self.between_nodes([from, to], own(cost))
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
        // A route of one edge has no use for a cost, and so refuses none.
        let cost = if first == last { Cost::Length } else { cost };
        self.between_edges([first, last], cost.of_edges())
    }

    /// As [`route_between_edges`](Self::route_between_edges), with a cost as for
    /// [`route_by`](Self::route_by). The first and the last edge are taken whatever they cost.
    ///
    /// # Panics
    /// If an edge is not in this graph, or a cost is negative or NaN.
    #[track_caller]
    pub fn route_between_edges_by(
        &self,
        first: EdgeId,
        last: EdgeId,
        cost: impl FnMut(Edge<'_>) -> f32,
    ) -> Option<Vec<EdgeId>> {
        self.between_edges([first, last], own(cost))
    }

    #[track_caller]
    fn between_nodes(
        &self,
        [from, to]: [NodeId; 2],
        cost: impl FnMut(Edge<'_>) -> f64,
    ) -> Option<Vec<EdgeId>> {
        let starts = [from, self.node(from).record.twin.unwrap_or(from)];
        let goals = [to, self.node(to).record.twin.unwrap_or(to)];
        self.search(&starts, &goals, cost)
    }

    #[track_caller]
    fn between_edges(
        &self,
        [first, last]: [EdgeId; 2],
        cost: impl FnMut(Edge<'_>) -> f64,
    ) -> Option<Vec<EdgeId>> {
        let (from, to) = (self.edge(first).to(), self.edge(last).from());
        if first == last {
            return Some(vec![first]);
        }
        let between = self.search(&[from], &[to], cost)?;
        Some([&[first], &between[..], &[last]].concat())
    }

    fn search(
        &self,
        starts: &[NodeId],
        goals: &[NodeId],
        mut cost: impl FnMut(Edge<'_>) -> f64,
    ) -> Option<Vec<EdgeId>> {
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
                let edge = self.edge(id);
                let (total, to) = (best[node.index()] + cost(edge), edge.to());
                if total < best[to.index()] {
                    best[to.index()] = total;
                    reached_by[to.index()] = Some(id);
                    open.push(Reverse((total.to_bits(), to)));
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
