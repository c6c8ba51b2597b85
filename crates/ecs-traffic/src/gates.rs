//! Gates, and where they stop movers.

use std::sync::Arc;

use path_core::{EdgeId, StateHash, StateHasher};

use crate::End;
use crate::bits::Bits;
use crate::network::Network;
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
    let stretch = network.stretch(network.graph.edge(edge).id());
    match gate {
        Gate::Start(_) => (stretch.lane, stretch.start, true),
        Gate::End(_) => (stretch.lane, stretch.end, false),
    }
}

/// All gates of a network, in order. A gate's number is its index.
#[derive(Debug)]
struct Table {
    keys: Vec<Key>,
    /// For each lane, and one more: the number of its first gate.
    starts: Vec<u32>,
}

impl Table {
    fn new(network: &Network) -> Self {
        let edges = network.graph.edges().map(|edge| edge.id());
        let gates = edges.flat_map(|edge| [Gate::Start(edge), Gate::End(edge)]);
        let mut keys = Vec::from_iter(gates.map(|gate| key(network, gate)));
        keys.sort_unstable();
        keys.dedup();
        let start = |lane| keys.partition_point(|key| key.0 < lane) as u32;
        let starts = (0..=network.lanes.len() as u32).map(start).collect();
        Self { keys, starts }
    }

    /// The number of the first gate that is not before `key`.
    fn find(&self, key: Key) -> usize {
        let [start, end] = [key.0, key.0 + 1].map(|lane| self.starts[lane as usize] as usize);
        start + self.keys[start..end].partition_point(|&other| other < key)
    }
}

/// Which gates are closed.
#[derive(Debug)]
pub(crate) struct Gates {
    table: Arc<Table>,
    /// Their numbers, and how many they are.
    closed: Bits,
    count: u64,
}

impl Clone for Gates {
    fn clone(&self) -> Self {
        Self {
            table: Arc::clone(&self.table),
            closed: self.closed.clone(),
            count: self.count,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.table.clone_from(&source.table);
        self.closed.clone_from(&source.closed);
        self.count = source.count;
    }
}

impl StateHash for Gates {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.count.hash_state(hasher);
        for number in self.closed.iter() {
            self.table.keys[number].hash_state(hasher);
        }
    }
}

impl Gates {
    pub(crate) fn new(network: &Network) -> Self {
        let table = Table::new(network);
        Self {
            closed: Bits::new(table.keys.len()),
            table: Arc::new(table),
            count: 0,
        }
    }

    #[track_caller]
    pub(crate) fn is_closed(&self, network: &Network, gate: Gate) -> bool {
        self.closed.contains(self.table.find(key(network, gate)))
    }

    /// Returns the gate's lane, if this changes the gate.
    #[track_caller]
    pub(crate) fn set(&mut self, network: &Network, gate: Gate, closed: bool) -> Option<u32> {
        let key = key(network, gate);
        let number = self.table.find(key);
        if self.closed.contains(number) == closed {
            return None;
        }
        self.closed.flip(number);
        self.count = if closed {
            self.count + 1
        } else {
            self.count - 1
        };
        Some(key.0)
    }

    /// The first closed gate of a lane from `from` to `to`, on a route that ends at `end`.
    #[inline]
    pub(crate) fn first(&self, lane: u32, from: Milli, to: Milli, end: Milli) -> Option<Milli> {
        if self.count == 0 {
            return None;
        }
        let key = self.next_closed((lane, from, false))?;
        (key <= (lane, to, true) && key <= (lane, end, false)).then_some(key.1)
    }

    fn next_closed(&self, from: Key) -> Option<Key> {
        Some(self.table.keys[self.closed.next(self.table.find(from))?])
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
            .map_or(last_stop(trip), |gate| exit_at + gate)
    }

    /// Whether a closed gate lies on a route between its next hold line and release line.
    pub(crate) fn bar_route(&self, network: &Network, entry: u32, trip: &Trip) -> bool {
        if self.count == 0 {
            return false;
        }
        let (hold, release) = (network.lane(entry).hold, trip.way.exit_at + network.zone);
        lanes_ahead(network, &trip.route, trip.leg)
            .take_while(|&(_, start, _)| start < release)
            .any(|(lane, start, _)| {
                let end = trip.way.end - start;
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
