//! Eight bodies in vector lanes. It is eight on every processor, so that sums keep their order.

use ecs_motion::Vec2;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, f32x4, f32x8, mask32x8, u32x8};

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

/// Turns four numbers for each lane into four vectors.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, of_lane: impl Fn(usize) -> [f32; 4]) -> [Floats<S>; 4] {
    let two = |lane: usize| {
        f32x4::load_array(simd, of_lane(lane)).combine(f32x4::load_array(simd, of_lane(lane + 1)))
    };
    let (front, back) = (two(0).deinterleave(two(2)), two(4).deinterleave(two(6)));
    let ((a, c), (b, d)) = (front.0.deinterleave(back.0), front.1.deinterleave(back.1));
    [a, b, c, d]
}

/// Undoes [`transpose`].
#[inline(always)]
pub(crate) fn untranspose<S: Simd>(
    [a, b, c, d]: [Floats<S>; 4],
    mut to_lane: impl FnMut(usize, [f32; 4]),
) {
    let (even, odd) = (a.interleave(c), b.interleave(d));
    let (front, back) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    for (pair, two) in [front.0, front.1, back.0, back.1].into_iter().enumerate() {
        let (first, second) = two.split();
        to_lane(2 * pair, first.to_array());
        to_lane(2 * pair + 1, second.to_array());
    }
}

/// A point or a direction in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Xy<S: Simd> {
    pub(crate) x: Floats<S>,
    pub(crate) y: Floats<S>,
}

impl<S: Simd> Xy<S> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self {
            x: splat(simd, 0.0),
            y: splat(simd, 0.0),
        }
    }

    #[inline(always)]
    pub(crate) fn from_points(simd: S, of_lane: impl Fn(usize) -> Vec2) -> Self {
        let half = |first: usize| std::array::from_fn(|nth| of_lane(first + nth / 2)[nth % 2]);
        let (x, y) = Floats::load_array(simd, half(0))
            .deinterleave(Floats::load_array(simd, half(LANES / 2)));
        Self { x, y }
    }

    #[inline(always)]
    pub(crate) fn to_points(self) -> [Vec2; LANES] {
        let (front, back) = self.x.interleave(self.y);
        let numbers = front.combine(back).to_array();
        std::array::from_fn(|lane| Vec2::new(numbers[2 * lane], numbers[2 * lane + 1]))
    }

    /// With -0 turned into 0, since targets differ in which of them is the lesser.
    #[inline(always)]
    pub(crate) fn plain(self) -> Self {
        Self {
            x: self.x + 0.0,
            y: self.y + 0.0,
        }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(crate) fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }

    #[inline(always)]
    pub(crate) fn minus(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: Floats<S>) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
        }
    }

    /// With the other's lanes where they are picked.
    #[inline(always)]
    pub(crate) fn or_where(self, picked: Mask<S>, other: Self) -> Self {
        Self {
            x: picked.select(other.x, self.x),
            y: picked.select(other.y, self.y),
        }
    }
}
