//! Paths joined at nodes into a directed graph.

mod assemble;
mod builder;
mod join;
#[cfg(feature = "serde")]
mod record;
mod route;
mod tables;
mod views;

use std::sync::Arc;

pub use builder::{GraphBuilder, GraphError, Road};
pub use join::Groups;
pub use route::Cost;
use tables::{EdgeRecord, NodeRecord, Tables};
pub use views::{Edge, Node};

use crate::{StateHash, StateHasher, impl_state_hash};

/// Names an edge of a [`PathGraph`], and of those that are [edited](PathGraph::edit) from it. Ids
/// sort in the order in which their edges were added, and none is given out twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeId(u32);

/// Names a node of a [`PathGraph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl_state_hash!(EdgeId(index));
impl_state_hash!(NodeId(index));

#[doc(hidden)]
impl EdgeId {
    /// No part of the API.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// No part of the API.
    #[inline]
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }
}

#[doc(hidden)]
impl NodeId {
    /// No part of the API.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A directed graph whose edges are paths. A [`GraphBuilder`] makes one.
///
/// It keeps its paths as they were when it was built, whatever happens to the [`PathSet`](crate::PathSet) later.
/// A clone is cheap.
///
/// ```
/// use path_core::{Cost, GraphBuilder, PathSet, Road};
///
/// let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
/// let west = builder.add(paths.add([[-100.0, 0.0], [0.0, 0.0]])?);
/// let slow = builder.add(Road::new(paths.add([[0.0, 0.0], [100.0, 0.0]])?).with_speed_limit(5.0));
/// let bypass = builder.add(paths.add([[0.0, 0.0], [50.0, 40.0], [100.0, 0.0]])?);
/// let graph = builder.build(&paths)?;
///
/// let (from, to) = (graph.edge(west).from(), graph.edge(slow).to());
/// assert_eq!(graph.route(from, to, Cost::Length), Some(vec![west, slow]));
/// assert_eq!(graph.route(from, to, Cost::Time(30.0)), Some(vec![west, bypass]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PathGraph {
    tables: Arc<Tables>,
}

impl PathGraph {
    /// A builder that starts from this graph. In what it builds, the edges and nodes that are left
    /// keep their ids.
    pub fn edit(&self) -> GraphBuilder {
        GraphBuilder::on(self.clone())
    }

    /// The edge with this id.
    ///
    /// # Panics
    /// If the graph has none. [`get_edge`](Self::get_edge) does not panic.
    #[inline]
    #[track_caller]
    pub fn edge(&self, id: EdgeId) -> Edge<'_> {
        self.get_edge(id).expect("the edge is not in this graph")
    }

    /// The edge with this id, if the graph has one.
    #[inline]
    pub fn get_edge(&self, id: EdgeId) -> Option<Edge<'_>> {
        let (graph, record) = (self, self.tables.edges.get(id.index())?.as_ref()?);
        Some(Edge { graph, id, record })
    }

    /// The node with this id.
    ///
    /// # Panics
    /// If the graph has none. [`get_node`](Self::get_node) does not panic.
    #[inline]
    #[track_caller]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.get_node(id).expect("the node is not in this graph")
    }

    /// The node with this id, if the graph has one.
    #[inline]
    pub fn get_node(&self, id: NodeId) -> Option<Node<'_>> {
        let (graph, record) = (self, self.tables.nodes.get(id.index())?);
        record.is_used().then_some(Node { graph, id, record })
    }

    /// Every edge, in the order in which they were added.
    #[inline]
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'_>> {
        self.tables.live_edges.iter().map(|&id| self.edge(id))
    }

    /// Every node.
    #[inline]
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        self.tables.live_nodes.iter().map(|&id| self.node(id))
    }

    /// No part of the API. How many ids of edges and of nodes have been given out.
    #[doc(hidden)]
    #[inline]
    pub fn id_counts(&self) -> [usize; 2] {
        [self.tables.edges.len(), self.tables.nodes.len()]
    }
}

impl StateHash for PathGraph {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.tables.digest.hash_state(hasher);
    }
}
