//! Dijkstra's search on a ring of buckets. Each is as wide as the cheapest move, so nothing in a
//! bucket can improve anything else in it, and it needs no order.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::offers::Offers;
use crate::GridError;
use crate::lattice::{Lattice, STRAIGHT, TOO_LONG};

/// More than the dearest move spans.
const BUCKETS: usize = 512;

/// A distance and a node, which sort by distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(u64);

impl Entry {
    #[inline(always)]
    pub(crate) fn new(distance: u32, node: usize) -> Self {
        Self(u64::from(distance) << 32 | node as u64)
    }

    #[inline(always)]
    pub(crate) fn distance(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(crate) fn node(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    fn bucket(self) -> usize {
        (self.distance() / STRAIGHT) as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Flood {
    /// Where the next flood starts.
    pub(super) seeds: Vec<Entry>,
    ring: Vec<Vec<Entry>>,
    offers: Offers,
}

impl Flood {
    /// Gives the seeds their distances, and lowers all that they improve. Returns a range that holds
    /// every node that has changed.
    pub(super) fn run(
        &mut self,
        lattice: Lattice<'_>,
        distances: &mut [u32],
    ) -> Result<Range<usize>, GridError> {
        self.offers.fit(lattice.strides.of_all_moves());
        dispatch!(Level::new(), simd => self.spread(simd, lattice, distances))
    }

    #[inline(always)]
    fn spread<S: Simd>(
        &mut self,
        simd: S,
        lattice: Lattice<'_>,
        distances: &mut [u32],
    ) -> Result<Range<usize>, GridError> {
        self.ring.resize_with(BUCKETS, Vec::new);
        self.seeds.sort_unstable_by(|a, b| b.cmp(a));
        for seed in &self.seeds {
            distances[seed.node()] = seed.distance();
        }
        let (mut bucket, mut waiting, mut least, mut most) = (0, 0, usize::MAX, 0);
        while waiting > 0 || !self.seeds.is_empty() {
            bucket = match self.seeds.last() {
                Some(seed) if waiting == 0 => seed.bucket(),
                _ => bucket + 1,
            };
            let due = &mut self.ring[bucket % BUCKETS];
            waiting -= due.len();
            while let Some(seed) = self.seeds.pop_if(|seed| seed.bucket() == bucket) {
                due.push(seed);
            }
            drop_stale(due, distances);
            if !due.is_empty() && bucket >= (TOO_LONG / STRAIGHT) as usize {
                self.ring.iter_mut().for_each(Vec::clear);
                self.seeds.clear();
                return Err(GridError::TooLong);
            }
            for entry in &*due {
                (least, most) = (least.min(entry.node()), most.max(entry.node()));
            }
            let improved = self.offers.relax(simd, lattice, distances, due);
            due.clear();
            waiting += improved.len();
            for entry in improved {
                self.ring[entry.bucket() % BUCKETS].push(entry);
            }
        }
        Ok(least..most + 1)
    }
}

/// Drops those that have been improved since they were queued.
#[inline(always)]
fn drop_stale(entries: &mut Vec<Entry>, distances: &[u32]) {
    let mut kept = 0;
    for index in 0..entries.len() {
        let entry = entries[index];
        entries[kept] = entry;
        kept += usize::from(distances[entry.node()] == entry.distance());
    }
    entries.truncate(kept);
}
