//! A* from the end of a way to its start, on a ring of narrow buckets.
//!
//! A bucket is a stack, which breaks ties toward the start. A node that is improved within its
//! bucket is looked at again, so the result is exact.

use crate::GridError;
use crate::field::Entry;
use crate::frame::{Frame, Spot};
use crate::lattice::{DIAGONAL, LENGTHS, Lattice, MOVES, STRAIGHT, TOO_LONG, UNREACHED};

/// The width of a bucket, and more buckets than the dearest move spans.
const WIDTH: u32 = 256;
const BUCKETS: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    /// True along the shortest ways, and at least that elsewhere.
    distances: Vec<u32>,
    /// The nodes that have one.
    reached: Vec<u32>,
    /// In place of a node's number, an entry has its row and column in two halves.
    ring: Vec<Vec<Entry>>,
}

impl Search {
    /// Lists the nodes of a shortest way, or none if there is none.
    pub(super) fn run(
        &mut self,
        frame: &Frame,
        lattice: Lattice<'_>,
        [from, to]: [Spot; 2],
        way: &mut Vec<Spot>,
    ) -> Result<(), GridError> {
        for node in self.reached.drain(..) {
            self.distances[node as usize] = UNREACHED;
        }
        self.distances.resize(frame.len(), UNREACHED);
        self.ring.resize_with(BUCKETS, Vec::new);
        way.clear();
        self.explore(frame, lattice, [from, to])?;
        if self.distances[frame.index(from)] == UNREACHED {
            return Ok(());
        }
        let (mut at, mut last) = (from, 0);
        way.push(at);
        while at != to {
            last = lattice.descend(&self.distances, frame.index(at), last);
            at = [at[0] + MOVES[last][0], at[1] + MOVES[last][1]];
            way.push(at);
        }
        Ok(())
    }

    fn explore(
        &mut self,
        frame: &Frame,
        lattice: Lattice<'_>,
        [from, to]: [Spot; 2],
    ) -> Result<(), GridError> {
        let (distances, start) = (&mut self.distances[..], frame.index(from));
        let least_left = |[column, row]: Spot| {
            let (across, up) = (column.abs_diff(from[0]), row.abs_diff(from[1]));
            across.max(up) * STRAIGHT + across.min(up) * (DIAGONAL - STRAIGHT)
        };
        let entry = |distance: u32, [column, row]: Spot| {
            Entry::new(distance, (row << 16 | column) as usize)
        };
        let (mut bucket, mut waiting, mut is_cut_short) =
            ((least_left(to) / WIDTH) as usize, 1, false);
        distances[frame.index(to)] = 0;
        self.reached.push(frame.index(to) as u32);
        self.ring[bucket % BUCKETS].push(entry(0, to));
        while waiting > 0 {
            let Some(due) = self.ring[bucket % BUCKETS].pop() else {
                bucket += 1;
                continue;
            };
            waiting -= 1;
            let at = [due.node() as i32 & 0xffff, due.node() as i32 >> 16];
            let (node, distance) = (frame.index(at), due.distance());
            if distances[node] != distance || distance + least_left(at) >= distances[start] {
                continue;
            }
            if distance >= TOO_LONG {
                is_cut_short = true;
                continue;
            }
            let (next, cost) = (lattice.neighbours(node), u32::from(lattice.costs[node]));
            let offers = LENGTHS.map(|length| distance + length * cost);
            let mut better = (0..8).fold(0_u32, |better, bit| {
                better | u32::from(offers[bit] < distances[next[bit]]) << bit
            });
            while better != 0 {
                let bit = better.trailing_zeros() as usize & 7;
                better &= better - 1;
                let spot = [at[0] + MOVES[bit][0], at[1] + MOVES[bit][1]];
                distances[next[bit]] = offers[bit];
                self.reached.push(next[bit] as u32);
                let own = ((offers[bit] + least_left(spot)) / WIDTH) as usize;
                self.ring[own % BUCKETS].push(entry(offers[bit], spot));
                waiting += 1;
            }
        }
        match distances[start] {
            UNREACHED if !is_cut_short => Ok(()),
            TOO_LONG.. => Err(GridError::TooLong),
            _ => Ok(()),
        }
    }
}
