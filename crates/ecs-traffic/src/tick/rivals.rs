//! Which askers must give way to a mover that is sooner.
//!
//! An asker gives way to a rival that reaches its node before it, reaches its hold line within the
//! asker's patience, and has room. Each entry's front mover is tried once, against all the askers
//! of its junction together.

use super::Tick;
use super::ask::{Asker, heads_for_junction, time_to};
use super::room::Room;
use crate::Merge;
use crate::state::work;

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
    /// Drops the askers that have no room, and those that wait for a mover that is sooner.
    pub(super) fn give_way_to_sooner(&mut self) {
        let mut askers = std::mem::take(&mut self.scratch.askers);
        askers.retain(|asker| asker.rotates || asker.room == Room::Free);
        if self.network.rules.merge != Merge::FirstCome {
            // The bits of times sort as the times do.
            askers.sort_unstable_by_key(|a| (a.rotates, a.junction, a.arrival.to_bits()));
            let free = askers.partition_point(|asker| !asker.rotates);
            for askers in askers[..free].chunk_by_mut(|a, b| a.junction == b.junction) {
                self.meet_rivals(askers);
            }
            askers.retain(|asker| !asker.gives_way);
        }
        self.scratch.askers = askers;
    }

    /// Marks those of one junction's askers, which are in order of arrival, that must give way.
    fn meet_rivals(&mut self, askers: &mut [Asker]) {
        let network = self.network;
        // A sum of inexact dts may fall just short of the patience that it is meant to equal.
        let patience = f64::from(network.rules.patience) * (1.0 - 1e-6);
        let patiences = askers.iter().map(|a| patience - a.waited as f64 / 1e9);
        self.scratch.undecided.fill(patiences);
        for &entry in &network.junctions[askers[0].junction as usize].entries {
            work::note(1);
            let (lane, front) = (network.lane(entry), self.state.cars.get(entry).first());
            let Some(&rival) = front.filter(|car| heads_for_junction(car, lane)) else {
                continue;
            };
            let (arrival, at_line) = (time_to(&rival, lane.length), time_to(&rival, lane.hold));
            let later = askers.partition_point(|asker| asker.arrival <= arrival);
            // Looking ahead deals a roamer its way, so it is done only where it decides something.
            if self.scratch.undecided.outlasting(later, at_line).is_some()
                && self.look_ahead(entry, rival.slot) == Some(Room::Free)
            {
                while let Some(index) = self.scratch.undecided.outlasting(later, at_line) {
                    askers[index].gives_way = true;
                    self.scratch.undecided.remove(index);
                }
            }
        }
    }
}
