//! Which askers must give way to a mover that is sooner.
//!
//! An asker gives way to a rival that reaches its node before it, reaches its hold line within the
//! asker's patience, and has room. Each entry's front mover is tried once, against all the askers
//! of its junction together.

use super::Tick;
use super::ask::{Asker, heads_for_junction};
use crate::Merge;
use crate::car::Car;
use crate::ids::LaneId;
use crate::network::Passing;
use crate::state::{Room, work};
use crate::trip::Way;

/// An asker's seconds of patience, and its index.
type Patient = (f64, usize);

const NOBODY: Patient = (f64::NEG_INFINITY, 0);

fn more_patient(a: Patient, b: Patient) -> Patient {
    work::note(1);
    if a.0 < b.0 { b } else { a }
}

/// The askers of a junction that have not given way yet, as a tournament by patience.
#[derive(Debug, Default)]
pub(super) struct Undecided {
    /// The askers fill its second half. Node n holds the more patient of nodes 2n and 2n + 1.
    nodes: Vec<Patient>,
}

impl Undecided {
    pub(super) fn reserve(&mut self, askers: usize) {
        self.nodes.clear();
        self.nodes.reserve(2 * askers);
    }

    fn fill(&mut self, patiences: impl ExactSizeIterator<Item = f64>) {
        let count = patiences.len();
        self.nodes.clear();
        self.nodes.resize(count, NOBODY);
        self.nodes.extend(patiences.zip(0..count));
        (1..count).rev().for_each(|node| self.play(node));
    }

    fn play(&mut self, node: usize) {
        self.nodes[node] = more_patient(self.nodes[2 * node], self.nodes[2 * node + 1]);
    }

    fn remove(&mut self, index: usize) {
        let mut node = self.nodes.len() / 2 + index;
        self.nodes[node] = NOBODY;
        while node > 1 {
            node /= 2;
            self.play(node);
        }
    }

    /// An asker, from index `first` on, whose patience lasts longer than `seconds`.
    fn outlasting(&self, first: usize, seconds: f64) -> Option<usize> {
        let (mut low, mut high) = (self.nodes.len() / 2 + first, self.nodes.len());
        let mut best = NOBODY;
        while low < high {
            if low % 2 == 1 {
                best = more_patient(best, self.nodes[low]);
            }
            if high % 2 == 1 {
                best = more_patient(best, self.nodes[high - 1]);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        (seconds < best.0).then_some(best.1)
    }
}

impl Tick<'_> {
    /// Drops the askers that have no room, and those that wait for another mover.
    #[inline(never)]
    pub(super) fn give_way(&mut self) {
        let mut askers = std::mem::take(&mut self.scratch.askers);
        askers.retain(|asker| asker.rotates || asker.room == Room::Free);
        let by_arrival = self.network.rules.merge != Merge::FirstCome;
        if by_arrival
            || askers
                .iter()
                .any(|asker| self.network.junctions[asker.junction].ranked)
        {
            // The bits of times sort as the times do.
            askers.sort_unstable_by_key(|a| (a.rotates, a.junction, a.arrival.to_bits()));
            let free = askers.partition_point(|asker| !asker.rotates);
            for askers in askers[..free].chunk_by_mut(|a, b| a.junction == b.junction) {
                let junction = &self.network.junctions[askers[0].junction];
                if junction.ranked || (by_arrival && junction.passing == Passing::Shared) {
                    self.give_way_in_pairs(askers);
                } else if by_arrival {
                    self.give_way_to_sooner(askers);
                }
            }
            askers.retain(|asker| !asker.gives_way);
        }
        self.scratch.askers = askers;
    }

    /// For how many more seconds an asker will give way.
    pub(super) fn patience_of(&self, asker: &Asker) -> f64 {
        // A sum of inexact dts may fall just short of the patience that it is meant to equal.
        f64::from(self.network.rules.patience) * (1.0 - 1e-6) - asker.waited as f64 / 1e9
    }

    /// A lane's front mover, if it will ask for a ticket.
    #[inline]
    pub(super) fn rival_on(&self, entry: LaneId) -> Option<Car> {
        let front = self.state.cars.get(entry).first();
        front
            .filter(|car| heads_for_junction(car, &self.network.lanes[entry]))
            .copied()
    }

    /// The way on which a rival would get a ticket now. This may take a search.
    pub(super) fn free_way_of(&mut self, entry: LaneId, rival: &Car) -> Option<Way> {
        let (way, room) =
            (self.scratch.search).prospect(self.network, self.state, entry, rival.seat)?;
        (room == Room::Free).then_some(way)
    }

    /// Marks those of one junction's askers, which are in order of arrival, that must give way.
    fn give_way_to_sooner(&mut self, askers: &mut [Asker]) {
        let mut undecided = std::mem::take(&mut self.scratch.undecided);
        undecided.fill(askers.iter().map(|asker| self.patience_of(asker)));
        for &entry in self.network.entries(askers[0].junction) {
            work::note(1);
            let Some(rival) = self.rival_on(entry) else {
                continue;
            };
            let lane = &self.network.lanes[entry];
            let [arrival, at_line] =
                [lane.length, lane.hold].map(|mark| self.state.time_to(&rival, mark));
            let later = askers.partition_point(|asker| asker.arrival <= arrival);
            if undecided.outlasting(later, at_line).is_some()
                && self.free_way_of(entry, &rival).is_some()
            {
                while let Some(index) = undecided.outlasting(later, at_line) {
                    askers[index].gives_way = true;
                    undecided.remove(index);
                }
            }
        }
        self.scratch.undecided = undecided;
    }
}
