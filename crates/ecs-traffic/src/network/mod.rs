//! What follows from a graph and the rules: lanes, junctions and geometry. An edit makes a new one.
//!
//! ```text
//!              release line            hold line
//! junction o--------|---------------------|--------o junction
//!          |< zone >|    free stretch     |< zone >|
//!          0                                     length
//! ```

mod arms;
mod cycles;
mod junctions;
mod lanes;
mod parts;
mod pieces;
mod warnings;

use std::num::NonZeroU32;
use std::ops::Range;

use path_core::{EdgeId, NodeId, PathGraph, StateHasher};

pub(crate) use arms::{Arms, Movement};
pub(crate) use cycles::strong_components;
pub(crate) use parts::Part;
pub(crate) use pieces::Piece;
pub use warnings::NetworkWarning;

use crate::Rules;
use crate::ids::{Ids, JunctionId, LaneId, Per, PieceId};
use crate::units::{Milli, to_milli};

/// Edges joined across the nodes that have one way in and one way out. 64 bytes.
#[derive(Clone, Debug)]
pub(crate) struct Lane {
    pub(crate) length: Milli,
    /// Where its front mover waits for a ticket: `FAR` if nowhere, below 0 on a lead-in.
    pub(crate) hold: Milli,
    /// The axis value of its position 0, in the junction that it reaches.
    pub(crate) axis: Milli,
    /// The junction that it leaves, unless it starts at a source.
    pub(crate) upstream: Option<JunctionId>,
    /// The junction that it reaches, unless it ends at a sink.
    pub(crate) downstream: Option<JunctionId>,
    pub(crate) from: NodeId,
    pub(crate) to: NodeId,
    pub(crate) first_edge: EdgeId,
    pub(crate) last_edge: EdgeId,
    /// How many movers may be on it or bound for it, if it is guarded.
    pub(crate) capacity: Option<NonZeroU32>,
    /// The lane that a U-turn at its end leads into.
    pub(crate) u_turn: Option<LaneId>,
    pub(crate) priority: i32,
    /// Whether it is too short to wait on, and so lies inside a junction.
    pub(crate) interior: bool,
    /// Whether a way leads from the junction at its end back to the one at its start.
    pub(crate) cyclic: bool,
}

impl Lane {
    /// Whether so many movers leave no room for another.
    pub(crate) fn is_filled_by(&self, load: usize) -> bool {
        self.capacity
            .is_some_and(|capacity| load >= capacity.get() as usize)
    }
}

/// An edge, as a part of its lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stretch {
    pub(crate) lane: LaneId,
    /// Its ends, as positions on the lane.
    pub(crate) start: Milli,
    pub(crate) end: Milli,
    /// Its index among the edges of all lanes, in order.
    pub(crate) order: u32,
    /// The next edge of the lane, and how many follow in all.
    pub(crate) next: Option<EdgeId>,
    pub(crate) edges_after: u32,
    pub(crate) first_piece: PieceId,
    pub(crate) last_piece: PieceId,
    /// Infinite if there is none.
    pub(crate) speed_limit: f32,
}

impl Stretch {
    pub(crate) fn length(&self) -> Milli {
        self.end - self.start
    }
}

/// How the holders of a junction's tickets keep apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Passing {
    /// Each keeps behind all earlier ones, as if they were on one line: the junction's axis.
    #[default]
    SingleFile,
    /// Its nodes fit on no one axis, so it takes one mover at a time.
    Exclusive,
    /// Each keeps behind those earlier ones whose movements conflict with its own.
    Shared,
}

/// Nodes that movers pass as one, in the order of their tickets.
#[derive(Clone, Debug)]
pub(crate) struct Junction {
    /// The first of its nodes.
    pub(crate) node: NodeId,
    /// Its share of the network's entries.
    entries: Range<u32>,
    pub(crate) entry_count: u32,
    pub(crate) exit_count: u32,
    node_count: u32,
    pub(crate) passing: Passing,
    /// Whether its entries differ in priority.
    pub(crate) ranked: bool,
    /// An edit leaves it the same if it does so with the signatures of all lanes that meet here.
    pub(crate) signature: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct NodeRole {
    /// The lanes that leave it.
    branches: Ids<LaneId>,
    junction: Option<JunctionId>,
    /// Its value on that junction's axis.
    axis: Milli,
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) graph: PathGraph,
    pub(crate) rules: Rules,
    pub(crate) digest: u64,
    /// What this network's movers know it by. Edits keep it.
    pub(crate) tag: u32,
    pub(crate) clearance: Milli,
    /// The gap between two movers of the largest radius.
    pub(crate) max_gap: Milli,
    /// Edits keep it, so that they change nothing far away.
    pub(crate) zone: Milli,
    /// The most interior lanes on a way through a junction that meets no node twice.
    pub(crate) longest_way: usize,
    pub(crate) has_limits: bool,
    pub(crate) parts: Vec<Part>,
    /// All parts as one.
    pub(crate) whole: Part,
    /// By part, and then in the order of the nodes that they leave.
    pub(crate) lanes: Per<LaneId, Lane>,
    /// The lanes' hold lines again, which is all of them that most ticks read.
    pub(crate) holds: Per<LaneId, Milli>,
    /// An edit leaves a lane's the same if that keeps its edges, nodes, limits and lines.
    pub(crate) signatures: Per<LaneId, u64>,
    /// Empty unless junctions are shared.
    pub(crate) arms: Per<LaneId, Arms>,
    pub(crate) junctions: Per<JunctionId, Junction>,
    /// In the order of the edges, so that adding one moves none.
    pub(crate) pieces: Per<PieceId, Piece>,
    /// The edges of all lanes, in order.
    pub(crate) edges: Vec<EdgeId>,
    /// The entries of all junctions, in order.
    entries: Vec<LaneId>,
    /// By the ids of the edges.
    stretches: Vec<Stretch>,
    /// Their lanes again, which is all of them that a junction reads.
    edge_lanes: Vec<LaneId>,
    /// By the ids of the nodes.
    nodes: Vec<NodeRole>,
}

impl Network {
    /// The rules have been checked.
    pub(crate) fn new(graph: &PathGraph, rules: Rules) -> Self {
        let zone = warnings::zone_length(graph, rules.max_gap(), to_milli(rules.max_zone));
        Self::derive(graph, rules, zone, None)
    }

    /// The network on a graph that was edited from this one's.
    pub(crate) fn edited(&self, graph: &PathGraph) -> Self {
        Self::derive(graph, self.rules, self.zone, Some(self))
    }

    pub(crate) fn derive(graph: &PathGraph, rules: Rules, zone: Milli, old: Option<&Self>) -> Self {
        let (clearance, max_gap) = (to_milli(rules.clearance), rules.max_gap());
        let digest = StateHasher::hash(&(graph, rules, zone));
        let [edge_ids, node_ids] = graph.id_counts();
        let mut network: Self = Self {
            graph: graph.clone(),
            rules,
            digest,
            tag: old.map_or(digest as u32, |old| old.tag),
            clearance,
            max_gap,
            zone,
            longest_way: 0,
            has_limits: false,
            parts: Vec::new(),
            whole: Part::default(),
            lanes: Per::default(),
            holds: Per::default(),
            signatures: Per::default(),
            arms: Per::default(),
            junctions: Per::default(),
            pieces: Per::default(),
            edges: Vec::with_capacity(graph.edges().len()),
            entries: Vec::new(),
            stretches: vec![Stretch::default(); edge_ids],
            edge_lanes: Vec::new(),
            nodes: vec![NodeRole::default(); node_ids],
        };
        network.lanes.reserve_exact(graph.edges().len());
        network.cut_pieces(old);
        network.lay_parts();
        network.edge_lanes = network
            .stretches
            .iter()
            .map(|stretch| stretch.lane)
            .collect();
        network.meet_lanes();
        network.lay_axes();
        network.guard_lanes();
        network.share_junctions();
        network.holds = network.lanes.iter().map(|lane| lane.hold).collect();
        network
    }

    #[inline]
    pub(crate) fn stretch(&self, edge: EdgeId) -> &Stretch {
        &self.stretches[edge.index()]
    }

    /// # Panics
    /// If the edge, which a user gave, is not in this network.
    #[track_caller]
    pub(crate) fn checked_stretch(&self, edge: EdgeId) -> &Stretch {
        self.stretch(self.graph.edge(edge).id())
    }

    pub(crate) fn has(&self, edge: EdgeId) -> bool {
        self.graph.get_edge(edge).is_some()
    }

    /// The edge that a piece belongs to, as a part of its lane.
    #[inline]
    pub(crate) fn stretch_of(&self, piece: PieceId) -> &Stretch {
        self.stretch(self.pieces[piece].edge)
    }

    #[inline]
    pub(crate) fn lane_id(&self, edge: EdgeId) -> LaneId {
        self.edge_lanes[edge.index()]
    }

    #[inline]
    pub(crate) fn lane_of(&self, edge: EdgeId) -> &Lane {
        &self.lanes[self.lane_id(edge)]
    }

    /// The edge before this one on its lane.
    pub(crate) fn edge_before(&self, edge: EdgeId) -> Option<EdgeId> {
        let stretch = self.stretch(edge);
        (stretch.start > 0).then(|| self.edges[stretch.order as usize - 1])
    }

    /// The edges of its lane, from this one on.
    pub(crate) fn edges_from(&self, edge: EdgeId) -> &[EdgeId] {
        let stretch = self.stretch(edge);
        &self.edges[stretch.order as usize..][..=stretch.edges_after as usize]
    }

    pub(crate) fn branches(&self, node: NodeId) -> Ids<LaneId> {
        self.nodes[node.index()].branches
    }

    pub(crate) fn junction_at(&self, node: NodeId) -> Option<JunctionId> {
        self.nodes.get(node.index())?.junction
    }

    pub(crate) fn axis_at(&self, node: NodeId) -> Milli {
        self.nodes[node.index()].axis
    }

    pub(crate) fn entries(&self, junction: JunctionId) -> &[LaneId] {
        let Range { start, end } = self.junctions[junction].entries;
        &self.entries[start as usize..end as usize]
    }

    /// The junction that a position on a lane lies in, between its hold and release lines.
    pub(crate) fn junction_around(&self, lane: LaneId, at: Milli) -> Option<JunctionId> {
        let lane = &self.lanes[lane];
        match lane.interior || at > lane.hold {
            true => lane.downstream,
            false => lane.upstream.filter(|_| at < self.zone),
        }
    }
}

/// Folds a word into a signature.
#[inline]
fn sign(signature: u64, word: u64) -> u64 {
    (signature ^ word)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .rotate_left(29)
        .wrapping_add(1)
}
