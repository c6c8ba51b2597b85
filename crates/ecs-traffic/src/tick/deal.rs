//! Finding a way through a junction for a mover without a route.

use super::Tick;
use super::room::Room;
use crate::network::Network;
use crate::state::State;
use crate::trip::Way;
use crate::units::{FAR, Milli, NONE};

/// What a way must offer, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    Room,
    NoUTurn,
    OpenGates,
}

/// A depth-first search in which each fork picks the branch to try.
#[derive(Debug, Default)]
pub(super) struct Search {
    /// The interior lanes taken so far.
    lanes: Vec<u32>,
    /// For each node: the number of the last search that met it.
    met: Vec<u64>,
    number: u64,
}

impl Search {
    pub(super) fn reserve(&mut self, network: &Network) {
        self.lanes.clear();
        self.lanes.reserve(network.longest_way);
        self.met.resize(network.graph.nodes().len(), 0);
    }

    /// The exit of a way from the end of `entry` that meets no node twice: `NONE` for a dead end.
    fn run(&mut self, network: &Network, state: &State, entry: u32, demand: Demand) -> Option<u32> {
        self.lanes.clear();
        self.number += 1;
        let choosing = has_choice(network, entry);
        loop {
            let came = network.lane(self.lanes.last().copied().unwrap_or(entry));
            let node = came.to;
            if network.branches(node).is_empty() {
                return Some(NONE);
            }
            self.met[node.index()] = self.number;
            let may_turn = demand == Demand::OpenGates || network.branches(node).len() == 1;
            let open = |index| {
                let lane = network.lane(index);
                let inside = if lane.interior { FAR } else { network.zone - 1 };
                (may_turn || index != came.u_turn)
                    && state.gates.first(index, 0, inside, FAR).is_none()
                    && match lane.interior {
                        true => self.met[lane.to.index()] != self.number,
                        false => {
                            demand != Demand::Room
                                || state.room(network, index, choosing) == Room::Free
                        }
                    }
            };
            match state.forks.pick(network, node, open) {
                Some(lane) if network.lane(lane).interior => self.lanes.push(lane),
                Some(exit) => return Some(exit),
                None => _ = self.lanes.pop()?,
            }
        }
    }
}

/// Whether the junction at the end of a lane has several exits.
fn has_choice(network: &Network, entry: u32) -> bool {
    network.junctions[network.lane(entry).downstream as usize].exit_count > 1
}

impl Tick<'_> {
    /// Gives a lane's front mover the way that the forks would deal it now, and returns the room at
    /// its exit. The forks move on only when it gets its ticket.
    pub(super) fn deal(&mut self, entry: u32, slot: u32) -> Option<Room> {
        let (network, search) = (self.network, &mut self.scratch.search);
        let lane = network.lane(entry);
        if self
            .state
            .gates
            .first(entry, lane.hold + 1, FAR, FAR)
            .is_some()
        {
            return None;
        }
        let exit = [Demand::Room, Demand::NoUTurn, Demand::OpenGates]
            .into_iter()
            .find_map(|demand| search.run(network, self.state, entry, demand))?;

        let interior = search.lanes.iter().map(|&lane| network.lane(lane).length);
        let exit_at = lane.length + interior.sum::<Milli>();
        let end = match exit {
            NONE => exit_at,
            exit if network.lane(exit).downstream == NONE => exit_at + network.lane(exit).length,
            _ => FAR,
        };
        let trip = self.state.trips.of_mut(slot);
        trip.way = Way { exit, exit_at, end };
        trip.dealt.clone_from(&search.lanes);
        Some(self.state.room(network, exit, has_choice(network, entry)))
    }
}
