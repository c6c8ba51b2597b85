//! A mover's route, and its way through the next junction. It names edges and nodes, never lanes,
//! so an edit elsewhere leaves it as it is.

use path_core::{EdgeId, NodeId, impl_state_hash};

use crate::End;
use crate::drive::Route;
use crate::ids::LaneId;
use crate::network::Network;
use crate::units::{FAR, Milli};

/// What lies ahead of a mover, in positions counted on from its lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    /// The first edge of the lane by which it leaves the next junction.
    pub(crate) exit: Option<EdgeId>,
    /// Where that lane starts or, without one, where the mover is last in the junction.
    pub(crate) exit_at: Milli,
    /// Where its route ends: `FAR` if that is beyond the exit lane.
    pub(crate) end: Milli,
}

impl_state_hash!(Way { exit, exit_at, end });

impl Way {
    /// Before anything is known.
    pub(crate) const OPEN: Self = Self {
        exit: None,
        exit_at: 0,
        end: FAR,
    };

    /// A roamer's, which leaves the junction by `exit` or ends in it.
    pub(crate) fn dealt(network: &Network, exit: Option<LaneId>, exit_at: Milli) -> Self {
        let exit = exit.map(|exit| &network.lanes[exit]);
        let end = match exit {
            None => exit_at,
            Some(exit) if exit.downstream.is_none() => exit_at + exit.length,
            Some(_) => FAR,
        };
        Self {
            exit: exit.map(|exit| exit.first_edge),
            exit_at,
            end,
        }
    }

    #[inline]
    pub(crate) fn exit_lane(&self, network: &Network) -> Option<LaneId> {
        self.exit.map(|edge| network.lane_id(edge))
    }
}

/// What is kept of a route that an edit broke. The route itself is cut short.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lost {
    pub(crate) destination: EdgeId,
    /// How far before the end of its last edge the mover waits.
    pub(crate) short: Milli,
}

impl_state_hash!(Lost { destination, short });

/// A mover's ticket, as its trip knows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    /// A node of the junction.
    pub(crate) node: NodeId,
    /// Closed gates before this position still stop it: it got its ticket ahead of its hold line,
    /// or from an edit, which asks no gate.
    pub(crate) heeds_gates_to: Milli,
}

impl_state_hash!(Pass {
    node,
    heeds_gates_to
});

/// Up to four edges, the latest first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trail {
    indices: [u32; 4],
    count: u8,
}

impl Trail {
    pub(crate) fn push(&mut self, edge: EdgeId) {
        let [first, second, third, _] = self.indices;
        (self.indices, self.count) = (
            [edge.index() as u32, first, second, third],
            (self.count + 1).min(4),
        );
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = EdgeId> {
        self.indices
            .into_iter()
            .take(self.count.into())
            .map(EdgeId::from_index)
    }
}

/// What a mover needs only at nodes and junctions.
#[derive(Clone, Debug)]
pub(crate) struct Trip {
    pub(crate) route: Route,
    pub(crate) way: Way,
    /// How many movers entered before it. It breaks ties, for determinism.
    pub(crate) serial: u64,
    /// The nanoseconds for which it has asked for a ticket.
    pub(crate) waited: u64,
    /// The index of its edge in its route. Without a route, how many lanes of its way it has taken.
    pub(crate) leg: usize,
    /// The first edges of the interior lanes that forks have dealt it.
    pub(crate) dealt: Vec<EdgeId>,
    pub(crate) pass: Option<Pass>,
    pub(crate) end: End,
    /// It roams, and an edit has left it in a junction with no way out.
    pub(crate) trapped: bool,
    /// Whether it drove on to its edge, past the gate at the start, and was not placed there.
    pub(crate) drove_in: bool,
    /// The last edge of each lane that it has lately come from.
    pub(crate) came: Trail,
    pub(crate) lost: Option<Lost>,
}

// Where it came from shows only in its heading, which is hashed too.
impl_state_hash!(Trip {
    serial, route, end => *end as u8, leg => *leg as u64, way, dealt, waited, pass, lost, trapped,
    drove_in, came => ()
});

impl Trip {
    /// Whether the end of its way is no arrival: it waits there for a route, or for an edit.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.lost.is_some() || self.trapped
    }

    /// Where it stops if no gate stops it sooner.
    pub(crate) fn last_stop(&self) -> Milli {
        if self.end == End::Hold || self.is_cut_short() {
            self.way.end
        } else {
            FAR
        }
    }

    /// Where its route ends, on the lane that it ends on.
    fn end_on_lane(&self, network: &Network) -> Milli {
        let last = self.route.edges[self.route.edges.len() - 1];
        network.stretch(last).end - self.lost.map_or(0, |lost| lost.short)
    }

    /// The lanes of its route from its own on: each with the position of its start, and whether
    /// the route ends on it.
    pub(crate) fn lanes_ahead<'a>(
        &'a self,
        network: &'a Network,
    ) -> impl Iterator<Item = (LaneId, Milli, bool)> + Clone + 'a {
        let (mut leg, mut next_start): (usize, Milli) = (self.leg, 0);
        std::iter::from_fn(move || {
            let stretch = network.stretch(*self.route.edges.get(leg)?);
            let start = next_start;
            next_start += network.lanes[stretch.lane].length;
            leg += stretch.edges_after as usize + 1;
            Some((stretch.lane, start, leg >= self.route.edges.len()))
        })
    }

    /// Its way from `edge`, which it is on. Without a route, that is not known beyond the lane.
    pub(crate) fn way_ahead(&self, network: &Network, edge: EdgeId) -> Way {
        let lane = network.lane_of(edge);
        let mut way = Way {
            exit_at: lane.length,
            ..Way::OPEN
        };
        if self.route.roams {
            way.end = if lane.downstream.is_none() {
                lane.length
            } else {
                FAR
            };
            return way;
        }
        for (index, (lane, start, is_last)) in self.lanes_ahead(network).enumerate() {
            if is_last {
                way.end = start + self.end_on_lane(network);
                way.exit_at = way.exit_at.max(way.end);
            }
            if index > 0 && !network.lanes[lane].interior {
                (way.exit, way.exit_at) = (Some(network.lanes[lane].first_edge), start);
                break;
            }
        }
        way
    }

    /// The rest of the way that a roamer was dealt, if that leads from a lane through its junction.
    pub(crate) fn dealt_way(&self, network: &Network, lane: LaneId) -> Option<Way> {
        let (mut node, mut exit_at) = (network.lanes[lane].to, network.lanes[lane].length);
        let inside = self.dealt.get(self.leg..)?.iter().map(|&edge| (edge, true));
        for (edge, interior) in inside.chain(self.way.exit.map(|edge| (edge, false))) {
            let next = network.has(edge).then(|| network.lane_of(edge));
            let next = next.filter(|next| {
                (next.first_edge, next.from, next.interior) == (edge, node, interior)
            })?;
            (node, exit_at) = (next.to, exit_at + if interior { next.length } else { 0 });
        }
        let is_whole = self.way.exit.is_some() || network.branches(node).len() == 0;
        is_whole.then(|| Way::dealt(network, self.way.exit_lane(network), exit_at))
    }

    /// The edge that it takes after `edge`, which it is on.
    pub(crate) fn edge_after(&self, network: &Network, edge: EdgeId) -> Option<EdgeId> {
        self.edge_after_leg(network, edge, self.leg)
    }

    fn edge_after_leg(&self, network: &Network, edge: EdgeId, leg: usize) -> Option<EdgeId> {
        if !self.route.roams {
            return self.route.edges.get(leg + 1).copied();
        }
        let next_lane = || self.dealt.iter().copied().chain(self.way.exit).nth(leg);
        network.stretch(edge).next.or_else(next_lane)
    }

    /// `edge`, which it is on, and those that it is known to take after that.
    pub(crate) fn edges_from<'a>(
        &'a self,
        network: &'a Network,
        edge: EdgeId,
    ) -> impl Iterator<Item = EdgeId> + 'a {
        let next = move |&(edge, leg): &(EdgeId, usize)| {
            Some((
                self.edge_after_leg(network, edge, leg)?,
                leg + self.legs_in(network, edge),
            ))
        };
        std::iter::successors(Some((edge, self.leg)), next).map(|(edge, _)| edge)
    }

    /// The same, each with the position of its start, given the first one's.
    pub(crate) fn starts_from<'a>(
        &'a self,
        network: &'a Network,
        (edge, start): (EdgeId, Milli),
    ) -> impl Iterator<Item = (EdgeId, Milli)> + 'a {
        self.edges_from(network, edge).scan(start, |start, edge| {
            Some((
                edge,
                std::mem::replace(start, *start + network.stretch(edge).length()),
            ))
        })
    }

    /// How many legs it gets on by passing the end of `edge`.
    pub(crate) fn legs_in(&self, network: &Network, edge: EdgeId) -> usize {
        usize::from(!self.route.roams || network.stretch(edge).next.is_none())
    }

    /// Notes that it has passed the end of an edge.
    pub(crate) fn leave(&mut self, network: &Network, edge: EdgeId) {
        self.leg += self.legs_in(network, edge);
        self.drove_in = true;
        if network.stretch(edge).next.is_none() {
            self.came.push(edge);
        }
    }

    /// Makes its home the lane of `edge`, which it is on, and looks ahead to the next junction.
    pub(crate) fn settle(&mut self, network: &Network, edge: EdgeId) {
        if self.route.roams {
            self.leg = 0;
            self.dealt.clear();
        }
        (self.way, self.pass, self.trapped) = (self.way_ahead(network, edge), None, false);
    }
}
