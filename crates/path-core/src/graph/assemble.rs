//! From a builder, and the graph that it edits if any, to the tables of a graph.

use glam::Vec2;

use super::builder::{Change, Draft};
use super::join::group_near;
use super::{EdgeId, EdgeRecord, GraphBuilder, GraphError, NodeId, NodeRecord, Tables};
use crate::PathSet;

struct Assembly<'a> {
    builder: &'a GraphBuilder,
    old: &'a Tables,
    new: Tables,
    /// The nodes that gain or lose an edge.
    touched: Vec<NodeId>,
}

pub(super) fn assemble(builder: &GraphBuilder, paths: &PathSet) -> Result<Tables, GraphError> {
    let (tolerance, empty) = (builder.tolerance, Tables::default());
    if !(tolerance.is_finite() && tolerance >= 0.0) {
        return Err(GraphError::BadTolerance { tolerance });
    }
    let old = builder.base.as_ref().map_or(&empty, |base| &base.tables);
    let mut new = Tables {
        tolerance,
        nodes: old.nodes.clone(),
        ..Tables::default()
    };
    new.edges
        .reserve_exact(old.edges.len() + builder.drafts.len());
    new.edges.extend_from_slice(&old.edges);
    new.nodes
        .resize(builder.stated_nodes as usize, NodeRecord::default());
    let mut assembly = Assembly {
        builder,
        old,
        new,
        touched: Vec::new(),
    };
    assembly.keep_paths(paths);
    (builder.drafts.iter()).try_for_each(|draft| assembly.add(draft, paths))?;
    assembly.join();
    assembly.change()?;
    assembly.unite_directions();
    assembly.new.link();
    let mut stated = (old.nodes.len() as u32..builder.stated_nodes).map(NodeId);
    if let Some(node) = stated.find(|node| !assembly.new.nodes[node.index()].is_used()) {
        return Err(GraphError::UnusedNode { node });
    }
    assembly.part_directions();
    assembly.new.seal();
    Ok(assembly.new)
}

fn check_limit(edge: EdgeId, limit: Option<f32>) -> Result<Option<f32>, GraphError> {
    match limit.filter(|limit| !(limit.is_finite() && *limit > 0.0)) {
        Some(limit) => Err(GraphError::BadSpeedLimit { edge, limit }),
        None => Ok(limit),
    }
}

impl Assembly<'_> {
    /// Makes `paths` the first set, and keeps an older one only for the paths that it lacks.
    fn keep_paths(&mut self, paths: &PathSet) {
        self.new.sets.push(paths.clone());
        let mut places: Vec<Option<u32>> = vec![None; self.old.sets.len()];
        for edge in self.new.edges.iter_mut().flatten() {
            let (set, sets) = (edge.set as usize, &mut self.new.sets);
            edge.set = match paths.get(edge.path) {
                Some(path) if path.entry.digest == edge.shape => 0,
                _ => *places[set].get_or_insert_with(|| {
                    sets.push(self.old.sets[set].clone());
                    sets.len() as u32 - 1
                }),
            };
        }
    }

    /// Checks one edge. Nodes that it does not state are left for [`join`](Self::join) to set.
    fn add(
        &mut self,
        &Draft {
            road,
            reversed,
            opposite,
        }: &Draft,
        paths: &PathSet,
    ) -> Result<(), GraphError> {
        let edge = EdgeId(self.new.edges.len() as u32);
        let path = paths
            .get(road.path)
            .ok_or(GraphError::MissingPath { edge })?;
        if path.length() == 0.0 {
            return Err(GraphError::NoLength { edge });
        }
        let speed_limit = check_limit(edge, road.speed_limit)?;
        let is_unknown = |node: &NodeId| match self.old.nodes.get(node.index()) {
            Some(old) => !old.is_used(),
            None => node.0 >= self.builder.stated_nodes,
        };
        if let Some(node) = road.nodes.into_iter().flatten().find(is_unknown) {
            return Err(GraphError::UnknownNode { edge, node });
        }
        let (mut nodes, mut ends) = (
            road.nodes.unwrap_or([NodeId(0); 2]),
            [path.start(), path.end()],
        );
        if reversed {
            nodes.reverse();
            ends.reverse();
        }
        self.new.edges.push(Some(EdgeRecord {
            path: path.id(),
            set: 0,
            shape: path.entry.digest,
            reversed,
            from: nodes[0],
            to: nodes[1],
            ends,
            length: path.exact_length(),
            speed_limit,
            priority: road.priority,
            opposite,
        }));
        Ok(())
    }

    /// Gives each group of ends that meet a node: an old one, if any of its ends is among them.
    fn join(&mut self) {
        let added = self.new.edges[self.old.edges.len()..].iter_mut().flatten();
        let (mut loose, mut ends): (Vec<Vec2>, Vec<&mut NodeId>) = (Vec::new(), Vec::new());
        for (edge, draft) in added.zip(&self.builder.drafts) {
            if draft.road.nodes.is_none() {
                loose.extend(edge.ends);
                ends.extend([&mut edge.from, &mut edge.to]);
            }
        }
        // Twice the tolerance leaves room for rounding.
        let margin = 2.0 * self.new.tolerance;
        let min = loose
            .iter()
            .fold(Vec2::INFINITY, |min, &point| min.min(point))
            - margin;
        let max = loose
            .iter()
            .fold(Vec2::NEG_INFINITY, |max, &point| max.max(point))
            + margin;
        let old_ends = (self.old.edges.iter().flatten())
            .flat_map(|edge| [(edge.ends[0], edge.from), (edge.ends[1], edge.to)]);
        let near = old_ends.filter(|(point, _)| (point.cmpge(min) & point.cmple(max)).all());
        let (mut points, mut nodes): (Vec<Vec2>, Vec<NodeId>) = near.unzip();
        points.extend(loose);
        let mut groups = group_near(&points, self.new.tolerance);
        for end in ends {
            *end = nodes
                .get(groups.first(nodes.len()))
                .copied()
                .unwrap_or_else(|| {
                    self.new.nodes.push(NodeRecord::default());
                    NodeId(self.new.nodes.len() as u32 - 1)
                });
            nodes.push(*end);
        }
        let added = self.new.edges[self.old.edges.len()..].iter().flatten();
        self.touched
            .extend(added.flat_map(|edge| [edge.from, edge.to]));
    }

    fn change(&mut self) -> Result<(), GraphError> {
        let mut removed: Vec<EdgeId> = Vec::new();
        for &(edge, change) in &self.builder.changes {
            let found = self
                .new
                .edges
                .get_mut(edge.index())
                .and_then(Option::as_mut);
            let record = found.ok_or(GraphError::UnknownEdge { edge })?;
            match change {
                Change::SpeedLimit(limit) => record.speed_limit = check_limit(edge, limit)?,
                Change::Priority(priority) => record.priority = priority,
                Change::Removal => removed.push(edge),
            }
        }
        for edge in removed {
            if let Some(record) = self.new.edges[edge.index()].take() {
                self.touched.extend([record.from, record.to]);
                (record.opposite.iter())
                    .for_each(|&other| self.new.edge_mut(other).opposite = None);
            }
        }
        Ok(())
    }

    /// Makes one node again of each pair of twins that is touched: the one with the lower id.
    fn unite_directions(&mut self) {
        let old = self.old;
        let kept = |node: NodeId| {
            old.nodes
                .get(node.index())
                .and_then(|old| old.twin)
                .map_or(node, |twin| twin.min(node))
        };
        self.touched.iter_mut().for_each(|node| *node = kept(*node));
        self.touched.sort_unstable();
        self.touched.dedup();
        let twins = self
            .touched
            .iter()
            .filter_map(|node| Some((*node, old.nodes.get(node.index())?.twin?)));
        let mut moved =
            Vec::from_iter((old.edges.len() as u32..self.new.edges.len() as u32).map(EdgeId));
        for (node, twin) in twins {
            (
                self.new.nodes[node.index()].twin,
                self.new.nodes[twin.index()].twin,
            ) = (None, None);
            moved.extend(old.links_of(&old.nodes[twin.index()]).concat());
        }
        for edge in moved {
            for node in self.new.edges[edge.index()]
                .iter_mut()
                .flat_map(|edge| [&mut edge.from, &mut edge.to])
            {
                if self.touched.binary_search(&kept(*node)).is_ok() {
                    *node = kept(*node);
                }
            }
        }
    }

    /// Where a two-way road merely continues, moves one direction to a node of its own.
    fn part_directions(&mut self) {
        let (tables, mut any) = (&mut self.new, false);
        for &node in &self.touched {
            let [&[kept_in, moved_in], &[_, _]] = tables.links_of(&tables.nodes[node.index()])
            else {
                continue;
            };
            let opposite = |edge: EdgeId| tables.edges[edge.index()]?.opposite;
            let (Some(moved_out), Some(_)) = (opposite(kept_in), opposite(moved_in)) else {
                continue;
            };
            let twin =
                (self.old.nodes.get(node.index()).and_then(|old| old.twin)).unwrap_or_else(|| {
                    tables.nodes.push(NodeRecord::default());
                    NodeId(tables.nodes.len() as u32 - 1)
                });
            (
                tables.nodes[node.index()].twin,
                tables.nodes[twin.index()].twin,
            ) = (Some(twin), Some(node));
            tables.edge_mut(moved_in).to = twin;
            tables.edge_mut(moved_out).from = twin;
            any = true;
        }
        if any {
            tables.link();
        }
    }
}
