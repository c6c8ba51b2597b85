//! A check that movers on a graph keep their distance. It shares no code with the traffic.

use std::collections::BTreeMap;
use std::fmt::Debug;

/// A mover as the check sees it: a circle on an edge.
#[derive(Clone, Copy, Debug)]
pub struct Body<E> {
    /// Its edge.
    pub edge: E,
    /// How far along the edge it is. It may be negative behind a node that no other edge meets.
    pub distance: f32,
    /// Its radius.
    pub radius: f32,
}

/// Holds every pair of bodies apart by the shortest way along edges, whatever their direction.
///
/// Only pairs that no way within the largest gap connects go unmeasured, so a check takes about
/// linear time. `E` names an edge.
#[derive(Clone, Debug)]
pub struct Spacing<E> {
    /// Each edge's nodes and length.
    edges: BTreeMap<E, ([usize; 2], f32)>,
    /// For each node: the nodes within the largest gap, itself included, and how far they are.
    near: Vec<BTreeMap<usize, f32>>,
    max_radius: f32,
    clearance: f32,
}

impl<E: Copy + Debug + Ord> Spacing<E> {
    /// Takes each edge with its start node, its end node and its length.
    pub fn new<N: Ord>(
        edges: impl IntoIterator<Item = (E, N, N, f32)>,
        max_radius: f32,
        clearance: f32,
    ) -> Self {
        let mut nodes: BTreeMap<N, usize> = BTreeMap::new();
        let mut number = |node| {
            let next = nodes.len();
            *nodes.entry(node).or_insert(next)
        };
        let edges: BTreeMap<E, ([usize; 2], f32)> = (edges.into_iter())
            .map(|(edge, from, to, length)| (edge, ([number(from), number(to)], length)))
            .collect();
        let mut links: Vec<Vec<(usize, f32)>> = vec![Vec::new(); nodes.len()];
        for &([from, to], length) in edges.values() {
            links[from].push((to, length));
            links[to].push((from, length));
        }
        let near: Vec<BTreeMap<usize, f32>> = (0..links.len())
            .map(|node| within(&links, node, 2.0 * max_radius + clearance))
            .collect();
        Self {
            edges,
            near,
            max_radius,
            clearance,
        }
    }

    /// Measures the bodies, and allows each gap to fall short by `tolerance`.
    ///
    /// # Errors
    /// A description of two bodies that are too near.
    pub fn check(&self, bodies: &[Body<E>], tolerance: f32) -> Result<(), String> {
        self.check_unless(bodies, tolerance, |_, _| false)
    }

    /// The same, but each pair that is too near is put to `excused`, by its indices.
    ///
    /// # Errors
    /// A description of two bodies that are too near, and not excused.
    pub fn check_unless(
        &self,
        bodies: &[Body<E>],
        tolerance: f32,
        mut excused: impl FnMut(usize, usize) -> bool,
    ) -> Result<(), String> {
        let reach = 2.0 * self.max_radius + self.clearance;
        let mut measure = |a: usize, b: usize, apart| {
            let gap = bodies[a].radius + self.clearance + bodies[b].radius;
            match a == b || apart >= gap - tolerance || excused(a, b) {
                true => Ok(()),
                false => Err(format!(
                    "{:?} and {:?} are {apart} apart, not {gap}",
                    bodies[a], bodies[b]
                )),
            }
        };

        // A shortest way stays on one edge, or leaves one by an end and joins another by an end.
        let mut by_edge: Vec<(E, usize)> = bodies.iter().map(|body| body.edge).zip(0..).collect();
        by_edge.sort_unstable();
        let mut by_node: Vec<(usize, usize, f32)> = Vec::new();
        for group in by_edge.chunk_by(|a, b| a.0 == b.0) {
            let ([from, to], length) = self.edges[&group[0].0];
            for (count, &(_, a)) in group.iter().enumerate() {
                for &(_, b) in &group[..count] {
                    measure(a, b, (bodies[a].distance - bodies[b].distance).abs())?;
                }
                assert!(
                    bodies[a].radius <= self.max_radius && bodies[a].distance <= length + tolerance
                );
                by_node.push((from, a, bodies[a].distance.abs()));
                by_node.push((to, a, length - bodies[a].distance));
            }
        }
        by_node.retain(|&(_, _, distance)| distance < reach);
        by_node.sort_unstable_by_key(|&(node, _, _)| node);
        for &(node, a, to_node) in &by_node {
            for (&other, &between) in &self.near[node] {
                let first = by_node.partition_point(|entry| entry.0 < other);
                for &(_, b, from_node) in
                    by_node[first..].iter().take_while(|entry| entry.0 == other)
                {
                    measure(a, b, to_node + between + from_node)?;
                }
            }
        }
        Ok(())
    }
}

/// The shortest distance to each node that is less than `reach` from `start`.
fn within(links: &[Vec<(usize, f32)>], start: usize, reach: f32) -> BTreeMap<usize, f32> {
    let mut best: BTreeMap<usize, f32> = BTreeMap::new();
    let mut open = vec![(start, 0.0)];
    while let Some((node, distance)) = open.pop() {
        if distance < *best.get(&node).unwrap_or(&reach) {
            best.insert(node, distance);
            open.extend(
                links[node]
                    .iter()
                    .map(|&(next, length)| (next, distance + length)),
            );
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_that_are_too_near_are_found_whichever_way_connects_them() {
        // A and B merge; a link of 3 leads to a fork into D and the loop E.
        let edges = [
            ('A', 0, 2, 50.0),
            ('B', 1, 2, 50.0),
            ('C', 2, 3, 3.0),
            ('D', 3, 4, 50.0),
            ('E', 3, 3, 40.0),
        ];
        let spacing = Spacing::new(edges, 5.0, 2.0);
        let passes = |pair: [(char, f32); 2]| {
            let bodies = pair.map(|(edge, distance)| Body {
                edge,
                distance,
                radius: 5.0,
            });
            spacing.check(&bodies, 0.0).is_ok()
        };
        for (a, (edge, exact), nearer) in [
            (('A', 10.0), ('A', 22.0), -0.1),
            (('A', 45.0), ('B', 43.0), 0.1),
            (('A', 45.0), ('D', 4.0), -0.1),
            (('B', 45.0), ('E', 36.0), 0.1),
            (('E', 2.0), ('E', 30.0), 0.1),
        ] {
            assert!(passes([a, (edge, exact)]));
            assert!(!passes([a, (edge, exact + nearer)]));
        }
    }
}
