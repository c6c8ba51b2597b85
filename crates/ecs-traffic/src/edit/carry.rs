//! Taking the state from a network over to the one that an edit makes of it.

use path_core::EdgeId;

use super::reseat::Loose;
use crate::car::Home;
use crate::gates::Gates;
use crate::ids::{Id, JunctionId, LaneId, Per, SeatId};
use crate::network::Network;
use crate::queues::Queues;
use crate::state::State;

/// The lanes and junctions of the old network whose movers need no second look, and their new ids.
struct Calm {
    lanes: Per<LaneId, Option<LaneId>>,
    junctions: Per<JunctionId, Option<JunctionId>>,
}

impl Calm {
    fn between(old: &Network, new: &Network) -> Self {
        let junctions: Per<JunctionId, Option<JunctionId>> = (old.junctions.iter())
            .map(|was| {
                new.junction_at(was.node)
                    .filter(|&id| new.junctions[id].signature == was.signature)
            })
            .collect();
        // A mover's way reaches through the next junction.
        let lanes = old
            .lanes
            .iter()
            .zip(old.signatures.iter())
            .map(|(was, signature)| {
                let id = new.lane_id(was.first_edge);
                let is_same = new.signatures.get(id.index()) == Some(signature);
                (is_same && was.downstream.is_none_or(|end| junctions[end].is_some())).then_some(id)
            });
        Self {
            lanes: lanes.collect(),
            junctions,
        }
    }

    fn disturb(&mut self, home: Home) {
        match home {
            Home::Lane(lane) => self.lanes[lane] = None,
            Home::Junction(junction) => self.junctions[junction] = None,
        }
    }
}

/// For each of `count` new ids, the old one that it was.
fn inverse<I: Id>(map: &Per<I, Option<I>>, count: usize) -> Per<I, Option<I>> {
    let mut inverse: Per<I, Option<I>> = std::iter::repeat_n(None, count).collect();
    for old in map.ids().iter() {
        if let Some(new) = map[old] {
            inverse[new] = Some(old);
        }
    }
    inverse
}

/// By the ids of the edges: whether one is gone, or leaves another node. Empty if none does.
fn severed_edges(old: &Network, new: &Network, calm: &Calm) -> Vec<bool> {
    let mut severed: Vec<bool> = Vec::new();
    for lane in old
        .lanes
        .ids()
        .iter()
        .filter(|&lane| calm.lanes[lane].is_none())
    {
        for &id in old.edges_from(old.lanes[lane].first_edge) {
            let was = old.graph.edge(id);
            if new
                .graph
                .get_edge(id)
                .is_none_or(|edge| (edge.from(), edge.to()) != (was.from(), was.to()))
            {
                severed.resize(old.graph.id_counts()[0], false);
                severed[id.index()] = true;
            }
        }
    }
    severed
}

impl State {
    /// Returns the movers that are in no queue of the new network yet, and whether the pieces have
    /// other ids. The stops are up to date.
    pub(super) fn carry_over(&mut self, old: &Network, new: &Network) -> (Vec<Loose>, bool) {
        let mut calm = Calm::between(old, new);
        let severed = severed_edges(old, new, &calm);
        if !severed.is_empty() || self.any_lost {
            for seat in self
                .taken_seats()
                .filter(|&seat| self.must_check_route(seat, &severed))
            {
                calm.disturb(self.home(old, seat));
            }
        }
        // Seating those that are lost sets it again.
        self.any_lost = false;
        let mut loose: Vec<Loose> = Vec::new();
        let lanes = calm
            .lanes
            .ids()
            .iter()
            .filter(|&id| calm.lanes[id].is_none());
        let junctions = calm
            .junctions
            .ids()
            .iter()
            .filter(|&id| calm.junctions[id].is_none());
        for home in lanes.map(Home::Lane).chain(junctions.map(Home::Junction)) {
            self.loosen(old, home, &mut loose);
        }
        self.copy_queues(old, new, &calm);
        self.copy_gates(old, new);
        self.fit(new);
        self.motors.iter_mut().for_each(|motor| motor.stale = true);
        // A cycle that closes far away lowers the capacity of lanes that are otherwise as they were.
        self.strain.lanes.clear();
        new.lanes
            .ids()
            .iter()
            .for_each(|lane| self.watch_lane(new, lane));

        let pieces_moved = severed
            .iter()
            .zip(0..)
            .any(|(&is, index)| is && !new.has(EdgeId::from_index(index)));
        if pieces_moved {
            self.renumber_pieces(old, new);
        }
        (loose, pieces_moved)
    }

    fn must_check_route(&self, seat: SeatId, severed: &[bool]) -> bool {
        let trip = self.trips.of(seat);
        let is_severed = |edge: &EdgeId| severed[edge.index()];
        trip.lost.is_some()
            || (!trip.route.roams
                && !severed.is_empty()
                && trip.route.edges[trip.leg..].iter().any(is_severed))
    }

    fn copy_queues(&mut self, old: &Network, new: &Network, calm: &Calm) {
        let lanes = inverse(&calm.lanes, new.lanes.len());
        self.cars = Queues::gather(lanes.ids(), self.len(), |id| {
            lanes[id].map_or(&[], |was| self.cars.get(was))
        });
        let junctions = inverse(&calm.junctions, new.junctions.len());
        self.tickets = Queues::gather(junctions.ids(), self.len(), |id| {
            self.tickets_at(junctions[id])
        });
        let renumbered = |lane: LaneId| {
            calm.lanes[lane].unwrap_or_else(|| new.stretch(old.lanes[lane].first_edge).lane)
        };
        for junction in junctions.ids().iter() {
            for ticket in self.tickets.get_mut(junction) {
                (ticket.entry, ticket.exit) =
                    (ticket.entry.map(renumbered), ticket.exit.map(renumbered));
            }
        }
    }

    fn copy_gates(&mut self, old: &Network, new: &Network) {
        let gates = std::mem::replace(&mut self.gates, Gates::new(new));
        for gate in gates
            .iter(old)
            .filter(|gate| gate.edges().into_iter().all(|edge| new.has(edge)))
        {
            self.gates.set(new, gate, true);
        }
    }

    /// The places of movers whose edges are gone are left meaningless.
    fn renumber_pieces(&mut self, old: &Network, new: &Network) {
        for (place, _) in self
            .places
            .iter_mut()
            .zip(self.seats.iter())
            .filter(|(_, seat)| seat.entity.is_some())
        {
            let edge = old.pieces[place.piece].edge;
            let nth = place.piece.index() - old.stretch(edge).first_piece.index();
            place.piece = new.stretch(edge).first_piece.plus(nth as isize);
        }
    }
}
