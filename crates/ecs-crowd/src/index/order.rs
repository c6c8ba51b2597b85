//! Putting the bodies of each cell in the order of their ids, which frees results of row order.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};

use super::Table;
use super::build::Ids;
use super::table::Origin;
use crate::lanes::{Bits, LANES, counting};

/// Whole cells are ranked together, up to so many slots. A fuller cell is sorted.
const BLOCK: usize = 128;

/// Some slots, with room to look a whole block ahead or back.
struct Block {
    keys: [u32; 3 * BLOCK],
    /// The two halves of each id.
    high: [u32; 3 * BLOCK],
    low: [u32; 3 * BLOCK],
    rows: [u32; BLOCK],
    /// Where each belongs.
    ranks: [[u32; LANES]; BLOCK / LANES],
}

impl Table {
    pub(super) fn order_cells(&mut self, id: &dyn Ids) {
        let mut block = Block {
            keys: [u32::MAX; 3 * BLOCK],
            high: [0; 3 * BLOCK],
            low: [0; 3 * BLOCK],
            rows: [0; BLOCK],
            ranks: [[0; LANES]; BLOCK / LANES],
        };
        let mut first = 0;
        while first < self.len() {
            let cut = (self.origins.get(first + BLOCK)).map(|origin| origin.key as usize);
            let end = match cut {
                Some(key) if self.starts[key] as usize > first => self.starts[key] as usize,
                Some(key) => self.starts[key + 1] as usize,
                None => self.len(),
            };
            let (origins, ids) = (&mut self.origins[first..end], &mut self.ids[first..end]);
            if ids.len() > BLOCK {
                origins.sort_unstable_by_key(|origin| id.of(origin.row));
                id.fetch(origins, ids);
            } else {
                dispatch!(self.level, simd => block.order(simd, origins, ids));
            }
            first = end;
        }
    }
}

impl Block {
    /// An insertion sort would take a wrong branch for every other body.
    #[inline(always)]
    fn order<S: Simd>(&mut self, simd: S, origins: &mut [Origin], ids: &mut [u64]) {
        let len = ids.len().min(origins.len()).min(BLOCK);
        for slot in 0..len {
            (self.keys[BLOCK + slot], self.rows[slot]) = (origins[slot].key, origins[slot].row);
            self.high[BLOCK + slot] = (ids[slot] >> 32) as u32;
            self.low[BLOCK + slot] = ids[slot] as u32;
        }
        self.keys[BLOCK + len..2 * BLOCK].fill(u32::MAX);
        for group in 0..len.div_ceil(LANES) {
            self.ranks[group] = self.rank(simd, group * LANES, len).to_array();
        }
        for (slot, &rank) in self.ranks.as_flattened()[..len].iter().enumerate() {
            let (high, low) = (self.high[BLOCK + slot], self.low[BLOCK + slot]);
            ids[rank as usize] = u64::from(high) << 32 | u64::from(low);
            origins[rank as usize].row = self.rows[slot];
        }
    }

    /// Eight slots each move ahead of the greater ids before them, and behind the lesser after.
    #[inline(always)]
    fn rank<S: Simd>(&self, simd: S, first: usize, len: usize) -> Bits<S> {
        let at = |slot: usize| {
            let eight = |column: &[u32]| Bits::from_slice(simd, &column[slot..slot + LANES]);
            (eight(&self.keys), eight(&self.high), eight(&self.low))
        };
        let (key, high, low) = at(BLOCK + first);
        let (mut rank, is_real) = counting(simd, first as u32, len as u32);
        for distance in 1..BLOCK {
            let (before, after) = (at(BLOCK + first - distance), at(BLOCK + first + distance));
            let greater = before.1.simd_gt(high) | (before.1.simd_eq(high) & before.2.simd_gt(low));
            let lesser = after.1.simd_lt(high) | (after.1.simd_eq(high) & after.2.simd_lt(low));
            let (behind, ahead) = (before.0.simd_eq(key), after.0.simd_eq(key));
            rank = (behind & greater).select(rank - 1, rank);
            rank = (ahead & lesser).select(rank + 1, rank);
            if distance >= 3 && !((behind | ahead) & is_real).any_true() {
                break;
            }
        }
        rank
    }
}
