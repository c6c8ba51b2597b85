//! Who is near each of eight bodies, up to a bound.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::index::{MOST_SAMPLED, Table};
use crate::lanes::{Bits, LANES, append};

/// A body heeds at most so many others in a step.
pub(super) const MOST: usize = 32;
/// And so many of one size, which leaves room for a giant among dwarfs.
const MOST_OF_A_CLASS: usize = 24;

/// The slots near each lane's body.
pub(super) struct Neighbours {
    /// A list starts at each multiple of `MOST`. It may run far past that before it is thinned.
    slots: [u32; LANES * MOST + MOST_SAMPLED + LANES],
    counts: [u32; LANES],
}

impl Neighbours {
    pub(super) fn new() -> Self {
        Self {
            slots: [0; _],
            counts: [0; LANES],
        }
    }

    /// Finds those of the slots from `first` on that `asks`, and returns the longest list's length.
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        first: usize,
        asks: [bool; LANES],
    ) -> usize {
        let columns = table.columns();
        self.counts = [0; LANES];
        for lane in (0..LANES).filter(|&lane| asks[lane]) {
            let (own, list, mut len) = (first + lane, &mut self.slots[lane * MOST..], 0);
            let (centre, reach, layers) =
                (table.centre(own), columns.radii[own], columns.layers[own]);
            for class in &table.classes {
                let start = len;
                table.sample(
                    class,
                    own,
                    reach,
                    #[inline(always)]
                    |run, _| {
                        let candidates = columns.candidates(simd, run, layers);
                        let near = candidates.touching(centre, reach)
                            & !candidates.slots.simd_eq(own as u32);
                        len = append(list, len, candidates.slots, near);
                    },
                );
                if len > MOST_OF_A_CLASS {
                    len = start + thin(&mut list[start..len], MOST_OF_A_CLASS, table, own);
                    len = thin(&mut list[..len], MOST, table, own);
                }
            }
            self.counts[lane] = len as u32;
        }
        self.counts.into_iter().max().unwrap_or(0) as usize
    }

    #[inline(always)]
    pub(super) fn counts<S: Simd>(&self, simd: S) -> Bits<S> {
        Bits::load_array(simd, self.counts)
    }

    /// A lane's neighbour. Past the end of its list, it is any number.
    #[inline(always)]
    pub(super) fn nth(&self, lane: usize, index: usize) -> usize {
        self.slots[lane * MOST + index % MOST] as usize
    }
}

/// Moves an even sample of at most `most` to the front of a body's list, and returns its size.
#[cold]
fn thin(list: &mut [u32], most: usize, table: &Table, own: usize) -> usize {
    if list.len() <= most {
        return list.len();
    }
    let offset = table.scramble(own, 1) as usize % list.len();
    for index in 0..most {
        list[index] = list[(index * list.len() + offset) / most];
    }
    most
}
