//! The rows that a kernel has picked out, mostly to leave them to the scalar code.
//!
//! Noting them costs no branch. Going through them afterwards mispredicts about once for a run of
//! rows, where a test in the kernel would do so once for each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u16x32};

use super::lanes::{row_in, width};

/// Room for the groups of a run of rows, at the narrowest width.
const GROUPS: usize = 128;

/// The memory for one kernel's picks: for each group, a bit for each of its lanes.
#[derive(Clone, Debug)]
pub(crate) struct Picks([u16; GROUPS]);

impl Default for Picks {
    fn default() -> Self {
        Self([0; GROUPS])
    }
}

impl Picks {
    /// The rows in a run. Their columns stay in the first-level cache.
    pub(crate) const ROWS: usize = 4 * GROUPS;

    /// With no row picked.
    #[inline(always)]
    pub(crate) fn start<S: Simd>(&mut self) -> Picked<'_> {
        self.0[..Self::ROWS / width::<S>()].fill(0);
        Picked {
            groups: &mut self.0,
            width: width::<S>(),
            any: [0; 2],
            rest: 0..0,
        }
    }
}

/// The rows picked so far.
pub(crate) struct Picked<'a> {
    groups: &'a mut [u16; GROUPS],
    width: usize,
    /// Once it is closed, a bit for each group that has a picked row.
    any: [u64; 2],
    rest: Range<usize>,
}

impl Picked<'_> {
    /// Picks the lanes whose bits are set, of the group that starts at row `first`.
    #[inline(always)]
    pub(crate) fn add(&mut self, first: usize, bits: u64) {
        self.groups[first / self.width % GROUPS] = bits as u16;
    }

    /// Picks the rows after the last whole group, and closes.
    #[inline(always)]
    pub(crate) fn with_rest<S: Simd>(mut self, simd: S, rows: usize) -> Self {
        self.rest = rows - rows % self.width..rows;
        self.close(simd)
    }

    /// Makes it ready for [`for_each`](Self::for_each).
    #[inline(always)]
    pub(crate) fn close<S: Simd>(mut self, simd: S) -> Self {
        let chunks = self.groups[..Picks::ROWS / self.width].chunks_exact(32);
        for (index, chunk) in chunks.enumerate() {
            let any = u16x32::from_slice(simd, chunk).simd_ne(0);
            self.any[index / 2] |= any.to_bitmask() << (index % 2 * 32);
        }
        self
    }

    /// Visits the rows.
    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (half, any) in self.any.into_iter().enumerate() {
            for group in bits_of(any).map(|bit| 64 * half + bit) {
                let lanes = bits_of(self.groups[group % GROUPS].into());
                lanes.for_each(|lane| visit(group * self.width + row_in(lane, self.width)));
            }
        }
        self.rest.clone().for_each(visit);
    }
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn bits_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}
