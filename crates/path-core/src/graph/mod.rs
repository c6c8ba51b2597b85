//! Paths joined at nodes into a directed graph.

mod builder;
mod join;
mod route;
mod views;

use std::sync::Arc;

pub use builder::{GraphBuilder, GraphError, Road};
pub use join::Groups;
pub use route::Cost;
pub use views::{Edge, Node};

use crate::{PathId, PathSet, StateHash, StateHasher, impl_state_hash};

/// Names an edge of a [`PathGraph`]. Ids sort in the order in which their edges were added.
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

#[derive(Clone, Debug)]
struct EdgeRecord {
    path: PathId,
    reversed: bool,
    from: NodeId,
    to: NodeId,
    length: f64,
    speed_limit: Option<f32>,
    opposite: Option<EdgeId>,
}

impl_state_hash!(EdgeRecord {
    path,
    reversed,
    from,
    to,
    length,
    speed_limit,
    opposite
});

#[derive(Clone, Debug, Default)]
struct NodeRecord {
    incoming: Vec<EdgeId>,
    outgoing: Vec<EdgeId>,
    /// The node of the other direction, where a two-way road merely continues.
    twin: Option<NodeId>,
}

#[derive(Debug)]
struct Tables {
    paths: PathSet,
    edges: Vec<EdgeRecord>,
    nodes: Vec<NodeRecord>,
    digest: u64,
}

/// A directed graph whose edges are paths. A [`GraphBuilder`] makes one.
///
/// It keeps its paths as they were when it was built, whatever happens to the [`PathSet`] later.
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
    fn new(paths: &PathSet, edges: Vec<EdgeRecord>, nodes: Vec<NodeRecord>) -> Self {
        let mut hasher = StateHasher::new();
        (&edges, nodes.len() as u64).hash_state(&mut hasher);
        for edge in &edges {
            let path = paths.path(edge.path);
            (path.waypoints()).for_each(|point| point.hash_state(&mut hasher));
        }
        let tables = Tables {
            paths: paths.clone(),
            edges,
            nodes,
            digest: hasher.finish(),
        };
        Self {
            tables: Arc::new(tables),
        }
    }

    /// The edge with this id.
    ///
    /// # Panics
    /// If the graph has none. [`get_edge`](Self::get_edge) does not panic.
    #[track_caller]
    pub fn edge(&self, id: EdgeId) -> Edge<'_> {
        self.get_edge(id).expect("the edge is not in this graph")
    }

    /// The edge with this id, if the graph has one.
    pub fn get_edge(&self, id: EdgeId) -> Option<Edge<'_>> {
        (id.index() < self.tables.edges.len()).then_some(Edge { graph: self, id })
    }

    /// The node with this id.
    ///
    /// # Panics
    /// If the graph has none. [`get_node`](Self::get_node) does not panic.
    #[track_caller]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.get_node(id).expect("the node is not in this graph")
    }

    /// The node with this id, if the graph has one.
    pub fn get_node(&self, id: NodeId) -> Option<Node<'_>> {
        (id.index() < self.tables.nodes.len()).then_some(Node { graph: self, id })
    }

    /// Every edge, in the order in which they were added.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'_>> {
        (0..self.tables.edges.len() as u32).map(|index| self.edge(EdgeId(index)))
    }

    /// Every node.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.tables.nodes.len() as u32).map(|index| self.node(NodeId(index)))
    }
}

impl StateHash for PathGraph {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.tables.digest.hash_state(hasher);
    }
}
