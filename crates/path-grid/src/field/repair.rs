//! Mending distances after a change, with the same result as a build.

use std::ops::Range;

use super::flood::{Entry, Flood};
use crate::GridError;
use crate::frame::Frame;
use crate::lattice::{Fitting, LENGTHS, Lattice, Span, UNREACHED};

/// Once one node in so many has lost its way, a repair gives up and builds.
const WORTH_MENDING: usize = 10;

/// Scratch memory for builds and repairs.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(super) fitting: Fitting,
    /// The nodes whose moves, or the costs of those, may have changed.
    pub(super) touched: Vec<usize>,
    /// The nodes that have lost their way, with the distances that they had.
    pub(super) dropped: Vec<Entry>,
    pub(super) seats: Vec<super::plan::Seat>,
    flood: Flood,
}

impl Work {
    /// Works out the moves around cells that have changed, and notes those nodes as touched.
    pub(crate) fn refresh_moves(
        &mut self,
        frame: &Frame,
        costs: &[u8],
        span: Span,
        changed: &[usize],
        moves: &mut [u8],
    ) {
        let windows = (changed.iter()).map(|&cell| frame.around(frame.spot(cell), span.half() + 1));
        if windows
            .clone()
            .map(|window| window.len() as u64)
            .sum::<u64>()
            > frame.len() as u64
        {
            return self
                .fitting
                .refresh(frame, costs, span, frame.whole(), moves);
        }
        for window in windows {
            self.fitting.refresh(frame, costs, span, window, moves);
        }
    }

    /// Finds every distance afresh.
    pub(super) fn build(
        &mut self,
        lattice: Lattice<'_>,
        goals: impl Iterator<Item = usize>,
        distances: &mut [u32],
    ) -> Result<Range<usize>, GridError> {
        distances.fill(UNREACHED);
        self.flood
            .seeds
            .extend(goals.map(|goal| Entry::new(0, goal)));
        self.flood.run(lattice, distances)?;
        Ok(0..distances.len())
    }

    /// Drops each node that no neighbour supports any more, and floods from the rim of those, from
    /// the touched ones and from new goals. Returns a range that holds every node that has changed.
    pub(super) fn repair(
        &mut self,
        lattice: Lattice<'_>,
        goals: impl Iterator<Item = usize>,
        distances: &mut [u32],
    ) -> Result<Range<usize>, GridError> {
        if !self.drop_unsupported(lattice, distances) {
            return self.build(lattice, goals, distances);
        }
        for goal in goals {
            if std::mem::take(&mut distances[goal]) != 0 {
                self.flood.seeds.push(Entry::new(0, goal));
            }
        }
        let (mut least, mut most) = (usize::MAX, 0);
        for node in
            (self.dropped.iter().map(|entry| entry.node())).chain(self.touched.iter().copied())
        {
            (least, most) = (least.min(node), most.max(node));
            let offer = lattice.best_offer(distances, node);
            if offer < distances[node] {
                self.flood.seeds.push(Entry::new(offer, node));
            }
        }
        let flooded = self.flood.run(lattice, distances)?;
        Ok(flooded.start.min(least)..flooded.end.max(most + 1))
    }

    /// Returns whether they were few enough to finish. A node is looked at again whenever one of
    /// its supports goes, so the order does not matter.
    fn drop_unsupported(&mut self, lattice: Lattice<'_>, distances: &mut [u32]) -> bool {
        let most = distances.len() / WORTH_MENDING + 16;
        if self.touched.len() > most {
            return false;
        }
        let check = |node: usize, distances: &mut [u32], dropped: &mut Vec<Entry>| {
            let own = distances[node];
            if own != 0 && lattice.best_offer(distances, node) > own {
                dropped.push(Entry::new(own, node));
                distances[node] = UNREACHED;
            }
        };
        for &node in &self.touched {
            check(node, distances, &mut self.dropped);
        }
        let mut done = 0;
        while let Some(&entry) = self.dropped.get(done) {
            if self.dropped.len() > most {
                return false;
            }
            let cost = u32::from(lattice.costs[entry.node()]);
            for (next, length) in lattice.neighbours(entry.node()).into_iter().zip(LENGTHS) {
                if (entry.distance() + length * cost..UNREACHED).contains(&distances[next]) {
                    check(next, distances, &mut self.dropped);
                }
            }
            done += 1;
        }
        true
    }
}
