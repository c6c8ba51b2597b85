//! A graph in a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{EdgeId, EdgeRecord, NodeId, NodeRecord, PathGraph, Tables};
use crate::save::{Amount, LoadError, ensure, saved_as, saved_fields};
use crate::{PathId, PathSet};

saved_fields!(EdgeId(u32));
saved_fields!(NodeId(u32));
saved_as!(PathGraph: v1 = Record);

/// Edges and nodes are by their ids, with those that were removed.
#[derive(Serialize, Deserialize)]
struct Record {
    sets: Vec<PathSet>,
    edges: Vec<Option<Edge>>,
    /// For each node: that of the other direction, where a two-way road merely continues.
    twins: Vec<Option<NodeId>>,
    tolerance: Amount,
}

#[derive(Serialize, Deserialize)]
struct Edge {
    set: u32,
    path: PathId,
    reversed: bool,
    from: NodeId,
    to: NodeId,
    speed_limit: Option<Amount>,
    priority: i32,
    opposite: Option<EdgeId>,
}

impl Edge {
    fn of(edge: EdgeRecord) -> Self {
        Self {
            set: edge.set,
            path: edge.path,
            reversed: edge.reversed,
            from: edge.from,
            to: edge.to,
            speed_limit: edge.speed_limit.map(Amount),
            priority: edge.priority,
            opposite: edge.opposite,
        }
    }

    fn restore(&self, id: EdgeId, graph: &Record) -> Result<EdgeRecord, LoadError> {
        let path = (graph.sets.get(self.set as usize)).and_then(|set| set.get(self.path));
        let path = (path.filter(|path| path.length() > 0.0))
            .ok_or_else(|| LoadError::invalid(format_args!("{id:?} has no path with a length")))?;
        ensure(
            self.from.max(self.to).index() < graph.twins.len(),
            format_args!("{id:?} has a node that the graph has not"),
        )?;
        ensure(
            self.speed_limit.is_none_or(|limit| limit.0 > 0.0),
            format_args!("{id:?} has a speed limit of 0"),
        )?;
        let meet = |a: NodeId, b: NodeId| a == b || graph.twins[a.index()] == Some(b);
        let is_way_back = |other: &Self| {
            (other.opposite, other.path, other.reversed) == (Some(id), self.path, !self.reversed)
                && meet(self.from, other.to)
                && meet(self.to, other.from)
        };
        let other = |other: EdgeId| graph.edges.get(other.index())?.as_ref();
        ensure(
            (self.opposite).is_none_or(|edge| other(edge).is_some_and(is_way_back)),
            format_args!("{id:?} does not match its way back"),
        )?;
        let mut ends = [path.start(), path.end()];
        ends.rotate_left(self.reversed.into());
        Ok(EdgeRecord {
            path: self.path,
            set: self.set,
            shape: path.entry.digest,
            reversed: self.reversed,
            from: self.from,
            to: self.to,
            ends,
            length: path.exact_length(),
            speed_limit: self.speed_limit.map(f32::from),
            priority: self.priority,
            opposite: self.opposite,
        })
    }
}

impl Record {
    fn of(PathGraph { tables }: &PathGraph) -> Self {
        Self {
            sets: tables.sets.clone(),
            edges: tables.edges.iter().map(|edge| edge.map(Edge::of)).collect(),
            twins: tables.nodes.iter().map(|node| node.twin).collect(),
            tolerance: Amount(tables.tolerance),
        }
    }

    fn restore(self) -> Result<PathGraph, LoadError> {
        let mut tables = Tables::default();
        for (edge, id) in self.edges.iter().zip((0..).map(EdgeId)) {
            let edge = edge.as_ref().map(|edge| edge.restore(id, &self));
            tables.edges.push(edge.transpose()?);
        }
        for (&twin, id) in self.twins.iter().zip((0..).map(NodeId)) {
            ensure(
                twin.is_none_or(|twin| {
                    twin != id && self.twins.get(twin.index()) == Some(&Some(id))
                }),
                format_args!("{id:?} does not match its twin"),
            )?;
            let links: [u32; 3] = [0; 3];
            tables.nodes.push(NodeRecord { links, twin });
        }
        (tables.sets, tables.tolerance) = (self.sets, self.tolerance.0);
        tables.link();
        tables.seal();
        let tables: Arc<Tables> = Arc::new(tables);
        Ok(PathGraph { tables })
    }
}
