//! The cells of a grid, which its clones share.

use path_core::StateHasher;

use crate::frame::Frame;
use crate::lattice::{Fitting, Span};

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    /// 0 is solid.
    pub(crate) costs: Vec<u8>,
    /// The legal moves of a body that is no wider than a cell.
    pub(crate) moves: Vec<u8>,
    /// The sum of a hash for each cell, so that hashing a grid reads no cell.
    pub(crate) checksum: u64,
}

impl Cells {
    pub(crate) fn new(frame: &Frame, costs: Vec<u8>) -> Self {
        let terms = costs
            .iter()
            .enumerate()
            .map(|(index, &cost)| term(index, cost));
        Self {
            checksum: terms.fold(0, u64::wrapping_add),
            moves: Fitting::default().all_moves(frame, &costs, Span::ONE),
            costs,
        }
    }

    /// Returns the old cost. The moves are left as they were.
    pub(crate) fn replace(&mut self, index: usize, cost: u8) -> u8 {
        let old = std::mem::replace(&mut self.costs[index], cost);
        self.checksum =
            (self.checksum.wrapping_sub(term(index, old))).wrapping_add(term(index, cost));
        old
    }
}

fn term(index: usize, cost: u8) -> u64 {
    StateHasher::hash(&((index as u64) << 8 | u64::from(cost)))
}
