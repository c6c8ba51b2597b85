//! Gates, and where they stop movers.

use std::collections::BTreeSet;

use path_core::{EdgeId, StateHash, StateHasher};

use crate::End;
use crate::network::{Network, Stretch};
use crate::trip::{Trip, Way, lanes_ahead};
use crate::units::{FAR, Milli, NONE};

/// A barrier that a game opens and closes. Every edge has one at each end, open at first.
///
/// A mover's centre may reach a closed gate but not pass it. If the gate is in a junction or its
/// zones, movers wait at the hold line instead, and those that already hold a ticket drive on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// At the start of an edge: it closes one branch of a fork.
    Start(EdgeId),
    /// At the end of an edge: a traffic light, or a machine that is busy.
    End(EdgeId),
}

/// A gate's lane, its position, and whether it starts an edge. So they sort in the order of travel.
type Key = (u32, Milli, bool);

#[track_caller]
fn key(network: &Network, gate: Gate) -> Key {
    let (Gate::Start(edge) | Gate::End(edge)) = gate;
    let stretch: &Stretch = network.stretch(network.graph.edge(edge).id());
    match gate {
        Gate::Start(_) => (stretch.lane, stretch.start, true),
        Gate::End(_) => (stretch.lane, stretch.end, false),
    }
}

/// The gates that are closed, in order.
#[derive(Debug, Default)]
pub(crate) struct Gates(BTreeSet<Key>);

impl Clone for Gates {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// A set cannot be copied into old memory, so this changes only the gates that differ.
    fn clone_from(&mut self, source: &Self) {
        if self.0 != source.0 {
            self.0.retain(|key| source.0.contains(key));
            self.0.extend(&source.0);
        }
    }
}

impl StateHash for Gates {
    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.0.len() as u64).hash_state(hasher);
        self.0.iter().for_each(|key| key.hash_state(hasher));
    }
}

impl Gates {
    #[track_caller]
    pub(crate) fn is_closed(&self, network: &Network, gate: Gate) -> bool {
        self.0.contains(&key(network, gate))
    }

    /// Returns the gate's lane, if this changes the gate.
    #[track_caller]
    pub(crate) fn set(&mut self, network: &Network, gate: Gate, closed: bool) -> Option<u32> {
        let key: Key = key(network, gate);
        let changed = match closed {
            true => self.0.insert(key),
            false => self.0.remove(&key),
        };
        changed.then_some(key.0)
    }

    /// The first closed gate of a lane from `from` to `to`, on a route that ends at `end`.
    #[inline]
    pub(crate) fn first(&self, lane: u32, from: Milli, to: Milli, end: Milli) -> Option<Milli> {
        if self.0.is_empty() {
            return None;
        }
        let key: Key = *self.0.range((lane, from, false)..).next()?;
        (key <= (lane, to, true) && key <= (lane, end, false)).then_some(key.1)
    }

    /// Where a mover that is at `at` on a lane must stop, if it holds no ticket.
    pub(crate) fn stop_on_lane(
        &self,
        network: &Network,
        lane: u32,
        at: Milli,
        trip: &Trip,
    ) -> Milli {
        (self.first(lane, at, network.lane(lane).hold, trip.way.end)).unwrap_or(last_stop(trip))
    }

    /// Where the holder of a ticket must stop, which no gate in the junction decides.
    pub(crate) fn stop_with_ticket(&self, network: &Network, trip: &Trip) -> Milli {
        let Way { exit, exit_at, end } = trip.way;
        if exit == NONE {
            return last_stop(trip);
        }
        (self.first(exit, network.zone, network.lane(exit).hold, end - exit_at))
            .map_or(last_stop(trip), |gate: Milli| exit_at + gate)
    }

    /// Whether a closed gate lies on a route between its next hold line and release line.
    pub(crate) fn bar_route(&self, network: &Network, entry: u32, trip: &Trip) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (hold, release): (Milli, Milli) =
            (network.lane(entry).hold, trip.way.exit_at + network.zone);
        lanes_ahead(network, &trip.route, trip.leg)
            .take_while(|&(_, start, _): &(u32, Milli, bool)| start < release)
            .any(|(lane, start, _): (u32, Milli, bool)| {
                let end: Milli = trip.way.end - start;
                (self.first(lane, hold + 1 - start, release - 1 - start, end)).is_some()
            })
    }
}

/// Where a mover stops if no gate stops it sooner.
fn last_stop(trip: &Trip) -> Milli {
    match trip.end {
        End::Hold => trip.way.end,
        End::Leave => FAR,
    }
}
