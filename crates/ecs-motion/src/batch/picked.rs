//! The rows that a kernel has picked out, mostly to leave them to the scalar code.
//!
//! Noting them costs no branch. Going through them afterwards mispredicts about once for a run of
//! rows, where a test in the kernel would do so once for each.

/// A group's first row, and a bit for each of its rows that is picked.
type Group = (u16, u16);

/// Room for the groups of a run of rows, at the narrowest width.
const GROUPS: usize = 256;

/// The memory for one kernel's picks.
#[derive(Clone, Debug)]
pub(crate) struct Picks([Group; GROUPS]);

impl Default for Picks {
    fn default() -> Self {
        Self([(0, 0); GROUPS])
    }
}

impl Picks {
    /// The most rows in a run.
    pub(crate) const ROWS: usize = 4 * GROUPS;

    #[inline(always)]
    pub(crate) fn start(&mut self) -> Picked<'_> {
        Picked {
            groups: &mut self.0,
            count: 0,
        }
    }
}

/// The rows picked so far.
pub(crate) struct Picked<'a> {
    groups: &'a mut [Group; GROUPS],
    count: usize,
}

impl Picked<'_> {
    /// Picks the rows from `first` on whose bits are set. Call it at most once for each group.
    #[inline(always)]
    pub(crate) fn add(&mut self, first: usize, bits: u64) {
        self.groups[self.count % GROUPS] = (first as u16, bits as u16);
        self.count += usize::from(bits != 0);
    }

    /// Picks the rows after the last whole group.
    #[inline(always)]
    pub(crate) fn add_rest(&mut self, rows: usize, width: usize) {
        if rows % width != 0 {
            self.add(rows - rows % width, (1 << (rows % width)) - 1);
        }
    }

    /// Visits them in order.
    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize)) {
        for &(first, mut bits) in &self.groups[..self.count] {
            loop {
                visit(usize::from(first) + bits.trailing_zeros() as usize);
                bits &= bits - 1;
                if bits == 0 {
                    break;
                }
            }
        }
    }
}
