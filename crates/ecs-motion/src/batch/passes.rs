//! Kernels in two passes. What waits for a square root or a division would otherwise clog the
//! processor's queues, and keep the next group from starting.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::lanes::{Floats, Mask, Xy, splat, width};

/// The groups in a pass.
const GROUPS: usize = 16;

/// A vector for some lanes of a group, before it is multiplied by a scale that takes long.
#[derive(Clone, Copy)]
pub(crate) struct Unscaled<S: Simd> {
    pub(crate) vector: Xy<S>,
    pub(crate) scale: Floats<S>,
    pub(crate) lanes: Mask<S>,
}

/// Runs `begin` on several of the whole groups among so many rows, and only then `end` on each.
#[inline(always)]
pub(crate) fn in_two_passes<S: Simd, Columns>(
    simd: S,
    rows: usize,
    columns: &mut Columns,
    mut begin: impl FnMut(&mut Columns, Range<usize>) -> Unscaled<S>,
    mut end: impl FnMut(&mut Columns, Range<usize>, Xy<S>, Mask<S>),
) {
    let (zero, count) = (splat(simd, 0.0), rows / width::<S>());
    let mut begun = [Unscaled {
        vector: Xy(zero, zero),
        scale: zero,
        lanes: zero.simd_ne(zero),
    }; GROUPS];
    let rows_of = |group| group * width::<S>()..(group + 1) * width::<S>();
    for first in (0..count).step_by(GROUPS) {
        let groups = first..count.min(first + GROUPS);
        for group in groups.clone() {
            begun[group % GROUPS] = begin(columns, rows_of(group));
        }
        for group in groups {
            let Unscaled {
                vector,
                scale,
                lanes,
            } = begun[group % GROUPS];
            end(columns, rows_of(group), vector.times(scale), lanes);
        }
    }
}
