//! The part of a network that never changes: its lanes, junctions and geometry.
//!
//! ```text
//!              release line            hold line
//! junction o--------|---------------------|--------o junction
//!          |< zone >|    free stretch     |< zone >|
//!          0                                     length
//! ```

mod cycles;
mod junctions;
mod lanes;
mod pieces;
mod warnings;

use std::ops::Range;

use path_core::{EdgeId, NodeId, PathGraph, StateHasher};

pub(crate) use pieces::Piece;
pub use warnings::NetworkWarning;

use crate::units::{Milli, NONE, to_milli};
use crate::{NetworkError, Rules};

/// Edges joined across the nodes that have one way in and one way out.
#[derive(Clone, Debug)]
pub(crate) struct Lane {
    pub(crate) length: Milli,
    /// Where its front mover waits for a ticket: `FAR` before a sink, below 0 on a lead-in.
    pub(crate) hold: Milli,
    /// The axis value of its position 0, in the junction that it reaches.
    pub(crate) axis: Milli,
    /// The junction that it leaves: `NONE` at a source.
    pub(crate) upstream: u32,
    /// The junction that it reaches: `NONE` at a sink.
    pub(crate) downstream: u32,
    pub(crate) from: NodeId,
    pub(crate) to: NodeId,
    pub(crate) first_edge: EdgeId,
    /// How many movers may be on it or bound for it: `NONE` if it is not guarded.
    pub(crate) slots: u32,
    /// The lane that a U-turn at its end leads into, or `NONE`.
    pub(crate) u_turn: u32,
    /// Whether it is too short to wait on, and so lies inside a junction.
    pub(crate) interior: bool,
}

/// An edge, as a part of its lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stretch {
    pub(crate) lane: u32,
    /// Its ends, as positions on the lane.
    pub(crate) start: Milli,
    pub(crate) end: Milli,
    /// The next edge of the lane, and how many follow in all.
    pub(crate) next: Option<EdgeId>,
    pub(crate) edges_after: u32,
    pub(crate) first_piece: u32,
    /// Infinite if there is none.
    pub(crate) speed_limit: f32,
}

/// Nodes that movers pass as one, in the order of their tickets.
#[derive(Clone, Debug, Default)]
pub(crate) struct Junction {
    pub(crate) entries: Vec<u32>,
    pub(crate) exit_count: u32,
    pub(crate) node_count: u32,
    /// Its nodes fit on no one axis, so it takes one mover at a time.
    pub(crate) exclusive: bool,
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) graph: PathGraph,
    pub(crate) rules: Rules,
    pub(crate) digest: u64,
    pub(crate) clearance: Milli,
    /// The gap between two movers of the largest radius.
    pub(crate) max_gap: Milli,
    pub(crate) zone: Milli,
    /// The highest speed that any edge allows.
    pub(crate) top_speed: f32,
    /// The most interior lanes on a way through a junction that meets no node twice.
    pub(crate) longest_way: usize,
    /// In the order of the nodes that they leave.
    pub(crate) lanes: Vec<Lane>,
    /// The lanes' hold lines again, which is all of them that most ticks read.
    pub(crate) holds: Vec<Milli>,
    pub(crate) junctions: Vec<Junction>,
    /// In the order of the lanes.
    pub(crate) pieces: Vec<Piece>,
    /// For each edge.
    stretches: Vec<Stretch>,
    /// For each node: the lanes that leave it, and its junction or `NONE`.
    branches: Vec<Range<u32>>,
    node_junctions: Vec<u32>,
}

impl Network {
    pub(crate) fn new(graph: &PathGraph, rules: Rules) -> Result<Self, NetworkError> {
        rules.check()?;
        if graph.edges().len() == 0 {
            return Err(NetworkError::NoEdges);
        }
        let clearance = to_milli(rules.clearance);
        let max_gap = 2 * to_milli(rules.max_radius) + clearance;
        let mut network: Self = Self {
            graph: graph.clone(),
            rules,
            digest: StateHasher::hash(&(graph, rules)),
            clearance,
            max_gap,
            zone: warnings::zone_length(graph, max_gap, to_milli(rules.max_zone)),
            top_speed: 0.0,
            longest_way: 0,
            lanes: Vec::new(),
            holds: Vec::new(),
            junctions: Vec::new(),
            pieces: Vec::new(),
            stretches: vec![Stretch::default(); graph.edges().len()],
            branches: Vec::new(),
            node_junctions: vec![NONE; graph.nodes().len()],
        };
        network.join_lanes();
        network.fuse_junctions();
        network.lay_axes();
        network.guard_lanes();
        network.holds = network.lanes.iter().map(|lane| lane.hold).collect();
        Ok(network)
    }

    /// What this network's movers know it by.
    pub(crate) fn tag(&self) -> u32 {
        self.digest as u32
    }

    #[inline]
    pub(crate) fn lane(&self, lane: u32) -> &Lane {
        &self.lanes[lane as usize]
    }

    #[inline]
    pub(crate) fn stretch(&self, edge: EdgeId) -> &Stretch {
        &self.stretches[edge.index()]
    }

    #[inline]
    pub(crate) fn piece(&self, piece: u32) -> &Piece {
        &self.pieces[piece as usize]
    }

    pub(crate) fn piece_length(&self, piece: u32) -> Milli {
        let before = piece.checked_sub(1).map(|before| self.piece(before));
        self.piece(piece).reach
            - before
                .filter(|before| !before.last)
                .map_or(0, |before| before.reach)
    }

    /// The edge that a piece belongs to, as a part of its lane.
    pub(crate) fn stretch_of(&self, piece: u32) -> &Stretch {
        self.stretch(self.piece(piece).edge)
    }

    pub(crate) fn branches(&self, node: NodeId) -> Range<u32> {
        self.branches[node.index()].clone()
    }

    pub(crate) fn junction_at(&self, node: NodeId) -> u32 {
        self.node_junctions[node.index()]
    }
}
