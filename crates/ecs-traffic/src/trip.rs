//! A mover's route, and its way through the next junction.

use path_core::{EdgeId, impl_state_hash};

use crate::End;
use crate::car::Home;
use crate::drive::Route;
use crate::network::Network;
use crate::units::{FAR, Milli, NONE};

/// What lies ahead of a mover, in positions counted on from its lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    /// The lane by which it leaves the next junction, or `NONE`.
    pub(crate) exit: u32,
    /// Where that lane starts or, without one, where the mover is last in the junction.
    pub(crate) exit_at: Milli,
    /// Where its route ends: `FAR` if that is beyond the exit lane.
    pub(crate) end: Milli,
}

impl_state_hash!(Way { exit, exit_at, end });

impl Way {
    /// The way of a mover that is on edge `leg` of its route. Without a route, it is not known
    /// beyond the lane.
    pub(crate) fn ahead(network: &Network, route: &Route, leg: usize, edge: EdgeId) -> Self {
        let stretch = network.stretch(edge);
        let lane = network.lane(stretch.lane);
        let mut way = Self {
            exit: NONE,
            exit_at: lane.length,
            end: FAR,
        };
        if route.roams {
            way.end = if lane.downstream == NONE {
                lane.length
            } else {
                FAR
            };
            return way;
        }
        let last = network.stretch(route.edges[route.edges.len() - 1]);
        for (index, (lane, start, is_last)) in lanes_ahead(network, route, leg).enumerate() {
            if is_last {
                way.end = start + last.end;
                way.exit_at = way.exit_at.max(way.end);
            }
            if index > 0 && !network.lane(lane).interior {
                (way.exit, way.exit_at) = (lane, start);
                break;
            }
        }
        way
    }
}

/// The lanes of a route from edge `leg` on: each with the position of its start, and whether the
/// route ends on it.
pub(crate) fn lanes_ahead<'a>(
    network: &'a Network,
    route: &'a Route,
    mut leg: usize,
) -> impl Iterator<Item = (u32, Milli, bool)> + 'a {
    let mut next_start: Milli = 0;
    std::iter::from_fn(move || {
        let stretch = network.stretch(*route.edges.get(leg)?);
        let start = next_start;
        next_start += network.lane(stretch.lane).length;
        leg += stretch.edges_after as usize + 1;
        Some((stretch.lane, start, leg >= route.edges.len()))
    })
}

/// What a mover needs only at nodes and junctions.
#[derive(Clone, Debug)]
pub(crate) struct Trip {
    /// How many movers entered before it. It breaks ties, for determinism.
    pub(crate) serial: u64,
    pub(crate) route: Route,
    pub(crate) end: End,
    /// The index of its edge in its route. Without a route, how many lanes of its way it has taken.
    pub(crate) leg: usize,
    pub(crate) way: Way,
    /// The interior lanes that forks have dealt it.
    pub(crate) dealt: Vec<u32>,
    /// The nanoseconds for which it has asked for a ticket.
    pub(crate) waited: u64,
    pub(crate) home: Home,
    /// The last piece of each lane that it has lately left, the latest first, or `NONE`.
    pub(crate) came: [u32; 4],
}

// The queues, which are hashed, say where its home is. Where it came from shows only in its
// heading, which is hashed too.
impl_state_hash!(Trip {
    serial, route, end => *end as u8, leg => *leg as u64, way, dealt, waited, home => (), came => ()
});

impl Trip {
    /// The edge that it takes after `edge`, which it is on.
    pub(crate) fn edge_after(&self, network: &Network, edge: EdgeId) -> Option<EdgeId> {
        self.edge_after_leg(network, edge, self.leg)
    }

    /// The same, once it has got to this leg.
    pub(crate) fn edge_after_leg(
        &self,
        network: &Network,
        edge: EdgeId,
        leg: usize,
    ) -> Option<EdgeId> {
        if !self.route.roams {
            return self.route.edges.get(leg + 1).copied();
        }
        network.stretch(edge).next.or_else(|| {
            let lane = *self.dealt.iter().chain([&self.way.exit]).nth(leg)?;
            (lane != NONE).then(|| network.lane(lane).first_edge)
        })
    }

    /// How many legs it gets on by passing the end of `edge`.
    pub(crate) fn legs_in(&self, network: &Network, edge: EdgeId) -> usize {
        usize::from(!self.route.roams || network.stretch(edge).next.is_none())
    }

    /// Notes that it has passed the end of a piece that ends an edge.
    pub(crate) fn pass(&mut self, network: &Network, piece: u32) {
        let edge = network.piece(piece).edge;
        self.leg += self.legs_in(network, edge);
        if network.stretch(edge).next.is_none() {
            let [first, second, third, _] = self.came;
            self.came = [piece, first, second, third];
        }
    }

    /// Makes its home the lane of `edge`, which it is on, and looks ahead to the next junction.
    pub(crate) fn settle(&mut self, network: &Network, edge: EdgeId) {
        if self.route.roams {
            self.leg = 0;
            self.dealt.clear();
        }
        self.way = Way::ahead(network, &self.route, self.leg, edge);
        self.home = Home::Lane(network.stretch(edge).lane);
    }
}
