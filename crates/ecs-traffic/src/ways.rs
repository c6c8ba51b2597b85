//! A mover's way through the next junction. One without a route is dealt its way by the forks.

use path_core::EdgeId;

use crate::ids::{LaneId, SeatId};
use crate::network::Network;
use crate::state::{Room, State};
use crate::trip::Way;
use crate::units::{FAR, Milli};

/// What a way must offer, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Room,
    NoUTurn,
    OpenGates,
    /// Only a mover that is in the junction already asks for so little.
    ItsKind,
    Nothing,
}

/// A depth-first search in which each fork picks the branch to try. It changes no fork.
#[derive(Debug, Default)]
pub(crate) struct Search {
    /// The interior lanes taken so far.
    lanes: Vec<LaneId>,
    /// For each node: the number of the last search that met it.
    met: Vec<u64>,
    number: u64,
}

impl Search {
    pub(crate) fn reserve(&mut self, network: &Network) {
        self.lanes.clear();
        self.lanes.reserve(network.longest_way);
        self.met.resize(network.graph.id_counts()[1], 0);
    }

    /// The first edges of the interior lanes of the way that was last found.
    pub(crate) fn dealt<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = EdgeId> + 'a {
        self.lanes
            .iter()
            .map(|&lane| network.lanes[lane].first_edge)
    }

    /// The way that a lane's front mover would take now, and the room at its exit. `None` if gates
    /// bar it.
    pub(crate) fn prospect(
        &mut self,
        network: &Network,
        state: &State,
        entry: LaneId,
        seat: SeatId,
    ) -> Option<(Way, Room)> {
        let trip = state.trips.of(seat);
        if !trip.route.roams {
            let is_open = !state.gates.bar_route(network, entry, trip);
            return is_open.then(|| {
                (
                    trip.way,
                    state.room(network, trip.way.exit_lane(network), false),
                )
            });
        }
        if state
            .gates
            .first(network, entry, [network.holds[entry] + 1, FAR], FAR)
            .is_some()
        {
            return None;
        }
        if let Some(way) = self.best(network, state, (entry, seat), &[Demand::Room]) {
            return Some((way, Room::Free));
        }
        let way = self.best(
            network,
            state,
            (entry, seat),
            &[Demand::NoUTurn, Demand::OpenGates],
        )?;
        Some((
            way,
            state.room(network, way.exit_lane(network), has_choice(network, entry)),
        ))
    }

    /// The best way out for a mover that is in the junction at a lane's end, if there is any.
    pub(crate) fn way_out(
        &mut self,
        network: &Network,
        state: &State,
        lane: LaneId,
        seat: SeatId,
    ) -> Option<Way> {
        use Demand::{ItsKind, NoUTurn, Nothing, OpenGates, Room};
        self.best(
            network,
            state,
            (lane, seat),
            &[Room, NoUTurn, OpenGates, ItsKind, Nothing],
        )
    }

    fn best(
        &mut self,
        network: &Network,
        state: &State,
        (entry, seat): (LaneId, SeatId),
        demands: &[Demand],
    ) -> Option<Way> {
        let kind = state.seats[seat].kind;
        let exit = demands
            .iter()
            .find_map(|&demand| self.run(network, state, (entry, kind), demand))?;
        let lengths = self
            .lanes
            .iter()
            .chain([&entry])
            .map(|&lane| network.lanes[lane].length);
        Some(Way::dealt(network, exit, lengths.sum::<Milli>()))
    }

    /// Finds a way from the end of `entry` that meets no node twice. It has no exit at a dead end.
    fn run(
        &mut self,
        network: &Network,
        state: &State,
        (entry, kind): (LaneId, u16),
        demand: Demand,
    ) -> Option<Option<LaneId>> {
        self.lanes.clear();
        self.number += 1;
        let choosing = has_choice(network, entry);
        loop {
            let came = &network.lanes[self.lanes.last().copied().unwrap_or(entry)];
            let node = came.to;
            if network.branches(node).len() == 0 {
                return Some(None);
            }
            self.met[node.index()] = self.number;
            let may_turn = demand >= Demand::OpenGates || network.branches(node).len() == 1;
            let open = |id| {
                let lane = &network.lanes[id];
                let inside = if lane.interior { FAR } else { network.zone - 1 };
                let is_gated = || {
                    state.gates.first(network, id, [0, inside], FAR).is_some()
                        || state.gates.bar_turn(
                            network,
                            self.lanes.iter().copied().chain([entry]),
                            id,
                        )
                };
                (may_turn || Some(id) != came.u_turn)
                    && (demand > Demand::OpenGates || !is_gated())
                    && match lane.interior {
                        true => self.met[lane.to.index()] != self.number,
                        false => {
                            demand != Demand::Room
                                || state.room(network, Some(id), choosing) == Room::Free
                        }
                    }
            };
            match state.forks.pick(
                network,
                node,
                (demand != Demand::Nothing).then_some(kind),
                open,
            ) {
                Some(lane) if network.lanes[lane].interior => self.lanes.push(lane),
                Some(exit) => return Some(Some(exit)),
                None => _ = self.lanes.pop()?,
            }
        }
    }
}

/// Whether the junction at the end of a lane has several exits.
fn has_choice(network: &Network, entry: LaneId) -> bool {
    network.lanes[entry]
        .downstream
        .is_some_and(|junction| network.junctions[junction].exit_count > 1)
}

impl State {
    /// Makes the way that a search has just found a roamer's own.
    pub(crate) fn adopt(&mut self, network: &Network, seat: SeatId, search: &Search, way: Way) {
        let trip = self.trips.of_mut(seat);
        if trip.route.roams {
            trip.way = way;
            trip.dealt.clear();
            trip.dealt.extend(search.dealt(network));
        }
    }

    /// Moves on the forks along a roamer's way.
    pub(crate) fn turn_forks(&mut self, network: &Network, seat: SeatId) {
        let trip = self.trips.of(seat);
        if trip.route.roams {
            for &branch in trip.dealt.iter().chain(&trip.way.exit) {
                self.forks.take(network, branch);
            }
        }
    }
}
