//! Eight bodies in vector lanes. It is eight on every processor, so that sums keep their order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, f32x8, mask32x8, u32x8};

/// The bodies in a vector.
pub(crate) const LANES: usize = 8;

pub(crate) type Floats<S> = f32x8<S>;
pub(crate) type Bits<S> = u32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, number: f32) -> Floats<S> {
    Floats::splat(simd, number)
}

/// Eight numbers of a column, from `first` on.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, column: &[f32], first: usize) -> Floats<S> {
    Floats::from_slice(simd, &column[first..first + LANES])
}

/// The eight numbers from `first` on, and which of them are below `end`.
#[inline(always)]
pub(crate) fn counting<S: Simd>(simd: S, first: u32, end: u32) -> (Bits<S>, Mask<S>) {
    let numbers = Bits::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first;
    (numbers, numbers.cast_signed().simd_lt(end.cast_signed()))
}

/// Writes the picked lanes to `list` from `len` on, with no branch, and returns the new length.
/// The list needs room for eight.
#[inline(always)]
pub(crate) fn append<S: Simd>(
    list: &mut [u32],
    len: usize,
    all: Bits<S>,
    picked: Mask<S>,
) -> usize {
    (all.compress(picked)).store_slice(&mut list[len..len + LANES]);
    len + picked.to_bitmask().count_ones() as usize
}

/// Each instruction set that this processor has.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse2().map(Level::Sse2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_avx2().map(Level::Avx2));
    }
    levels
}
