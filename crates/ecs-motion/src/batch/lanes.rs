//! A group of rows in vector lanes, and the shuffles that move them there and back.
//!
//! A group is as wide as the processor's vectors: 4, 8 or 16 rows, each in a lane. On the way it
//! passes through [`Pairs`], in which each row has two lanes side by side.
//!
//! On AVX2, a shuffle that crosses the halves of a vector costs three times as much as one that
//! does not. So there, the even rows go into the low halves and the odd rows into the high halves,
//! as rows of four numbers load by themselves, and nearly every shuffle keeps to its half.

use std::ops::{Add, Mul, Range, Sub};

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::{Numbers, numbers, numbers_mut};
use crate::Pace;

/// A number for each row of a group.
pub(crate) type Floats<S> = <S as Simd>::f32s;
/// 32 bits for each row.
pub(crate) type Bits<S> = <S as Simd>::u32s;
/// Yes or no for each row.
pub(crate) type Mask<S> = <S as Simd>::mask32s;

/// The most rows in a group.
pub(crate) const WIDEST: usize = 16;

/// The rows in a group.
#[inline(always)]
pub(crate) const fn width<S: Simd>() -> usize {
    <Floats<S> as SimdBase<S>>::LEN
}

/// The whole groups among so many rows. It tests what a bounds check would, which spares that.
#[inline(always)]
pub(crate) fn groups<S: Simd>(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let mut first = 0;
    std::iter::from_fn(move || {
        (first + width::<S>() <= rows).then(|| {
            first += width::<S>();
            first - width::<S>()..first
        })
    })
}

/// Which of a group's rows a lane holds.
#[inline(always)]
pub(crate) const fn row_in(lane: usize, width: usize) -> usize {
    if cfg!(target_arch = "x86_64") && width == 8 {
        lane % 4 * 2 + lane / 4
    } else {
        lane
    }
}

/// Where a row is in a column that whole vectors of lanes were stored to.
#[inline(always)]
pub(crate) const fn lane_of<S: Simd>(row: usize) -> usize {
    if in_halves::<S>() {
        row / 8 * 8 + row % 2 * 4 + row % 8 / 2
    } else {
        row
    }
}

/// From a group of rows that are one number each.
#[inline(always)]
pub(crate) fn load_one<S: Simd, T: Numbers>(simd: S, rows: &[T]) -> Floats<S> {
    const { assert!(T::COUNT == 1) };
    let numbers = &numbers(rows)[..width::<S>()];
    Floats::<S>::from_fn(simd, |lane| numbers[row_in(lane, width::<S>())])
}

/// The twin of [`Pace::times`].
#[inline(always)]
pub(crate) fn paced<S: Simd>(values: Floats<S>, paces: &[Pace]) -> Floats<S> {
    let product = values * load_one(values.token(), paces);
    (product.simd_lt(f32::MAX)).select(product, splat(values.token(), f32::MAX))
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, number: f32) -> Floats<S> {
    Floats::<S>::splat(simd, number)
}

/// The lanes whose sign bit is set.
#[inline(always)]
pub(crate) fn is_negative<S: Simd>(bits: Bits<S>) -> Mask<S> {
    bits.cast_signed().simd_lt(0)
}

/// The lanes that have any of these flags.
#[inline(always)]
pub(crate) fn has<S: Simd>(bits: Bits<S>, flags: u32) -> Mask<S> {
    (bits & flags).simd_ne(0)
}

macro_rules! shuffle {
    ($(#[$doc:meta])* $name:ident, |$a:ident, $b:ident| $avx2:expr, $portable:expr) => {
        $(#[$doc])*
        #[inline(always)]
        fn $name<S: Simd>($a: Floats<S>, $b: Floats<S>) -> Floats<S> {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = $a.token().level().as_avx2().filter(|_| in_halves::<S>()) {
                use std::arch::x86_64::*;

                use fearless_simd::f32x8;
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn native(avx2: Avx2, $a: __m256, $b: __m256) -> __m256 {
                        $avx2
                    }
                );
                let (a, b) = (f32x8::from_slice(avx2, $a.as_slice()), f32x8::from_slice(avx2, $b.as_slice()));
                let shuffled: f32x8<_> = native(avx2, a.into(), b.into()).simd_into(avx2);
                return Floats::<S>::from_slice($a.token(), shuffled.as_slice());
            }
            $portable
        }
    };
}

#[inline(always)]
const fn in_halves<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && width::<S>() == 8
}

#[inline(always)]
fn doubles<S: Simd>(vector: Floats<S>) -> S::f64s {
    vector.bitcast()
}

shuffle!(
    /// `a0 b0 a1 b1 ..`
    zip_low, |a, b| _mm256_unpacklo_ps(a, b), a.zip_low(b)
);
shuffle!(
    /// The same, from the later lanes.
    zip_high, |a, b| _mm256_unpackhi_ps(a, b), a.zip_high(b)
);
shuffle!(
    /// `a0 a2 .. b0 b2 ..`
    evens, |a, b| _mm256_shuffle_ps::<0x88>(a, b), a.unzip_low(b)
);
shuffle!(
    /// `a1 a3 .. b1 b3 ..`
    odds, |a, b| _mm256_shuffle_ps::<0xdd>(a, b), a.unzip_high(b)
);
shuffle!(
    /// As `evens`, on pairs of lanes.
    even_pairs, |a, b| _mm256_shuffle_ps::<0x44>(a, b),
    doubles::<S>(a).unzip_low(doubles::<S>(b)).bitcast()
);
shuffle!(
    /// As `odds`, on pairs of lanes.
    odd_pairs, |a, b| _mm256_shuffle_ps::<0xee>(a, b),
    doubles::<S>(a).unzip_high(doubles::<S>(b)).bitcast()
);
shuffle!(
    /// As `zip_low`, on pairs of lanes.
    zip_low_pairs, |a, b| _mm256_shuffle_ps::<0x44>(a, b),
    doubles::<S>(a).zip_low(doubles::<S>(b)).bitcast()
);
shuffle!(
    /// As `zip_high`, on pairs of lanes.
    zip_high_pairs, |a, b| _mm256_shuffle_ps::<0xee>(a, b),
    doubles::<S>(a).zip_high(doubles::<S>(b)).bitcast()
);

shuffle!(
    /// Takes `a`'s pairs from the order of their rows to that of their lanes, or back.
    reorder_pairs, |a, _b| _mm256_castpd_ps(_mm256_permute4x64_pd::<0xd8>(_mm256_castps_pd(a))), a
);

/// One of the four vectors that a group fills with four numbers of each row.
#[inline(always)]
fn gather<S: Simd>(simd: S, vector: usize, of_row: &impl Fn(usize) -> [f32; 4]) -> Floats<S> {
    let (mut lanes, blocks) = ([[0.0; 4]; WIDEST / 4], width::<S>() / 4);
    for (block, lanes) in lanes[..blocks].iter_mut().enumerate() {
        *lanes = of_row(vector * blocks + block);
    }
    Floats::<S>::from_slice(simd, &lanes.as_flattened()[..width::<S>()])
}

/// One of the vectors that a group's numbers fill.
#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &[f32], vector: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &numbers[vector * width::<S>()..][..width::<S>()])
}

#[inline(always)]
fn store<S: Simd>(lanes: Floats<S>, numbers: &mut [f32], vector: usize) {
    lanes.store_slice(&mut numbers[vector * width::<S>()..][..width::<S>()]);
}

/// Two numbers for each row, side by side.
#[derive(Clone, Copy)]
pub(crate) struct Pairs<S: Simd>(Floats<S>, Floats<S>);

impl<S: Simd> Pairs<S> {
    /// From a group of rows that are two numbers each.
    #[inline(always)]
    pub(crate) fn load<T: Numbers>(simd: S, rows: &[T]) -> Self {
        const { assert!(T::COUNT == 2) };
        let numbers = numbers(rows);
        Self(load(simd, numbers, 0), load(simd, numbers, 1)).reordered()
    }

    #[inline(always)]
    pub(crate) fn store<T: Numbers>(self, rows: &mut [T]) {
        const { assert!(T::COUNT == 2) };
        let Self(first, second) = self.reordered();
        store::<S>(first, numbers_mut(rows), 0);
        store::<S>(second, numbers_mut(rows), 1);
    }

    /// From the order of rows to that of lanes, or back. Twice in a row, it compiles to nothing.
    #[inline(always)]
    pub(crate) fn reordered(self) -> Self {
        let Self(a, b) = self;
        Self(reorder_pairs::<S>(a, a), reorder_pairs::<S>(b, b))
    }

    /// Four numbers of each row, from number `first` on: the front two, and the back two.
    #[inline(always)]
    pub(crate) fn load_four<T: Numbers>(simd: S, rows: &[T], first: usize) -> [Self; 2] {
        let all = numbers(rows);
        if T::COUNT == 4 {
            return Self::load_split(simd, all, 0);
        }
        if T::COUNT == 8 && width::<S>() == WIDEST {
            // Two rows fill a vector, so this takes half the shuffles of fetching each.
            let ([a, b], [c, d]) = (
                Self::load_split(simd, all, 0),
                Self::load_split(simd, all, 4),
            );
            let (front, back) = (
                Self::split([a.0, a.1, c.0, c.1]),
                Self::split([b.0, b.1, d.0, d.1]),
            );
            return [front[first / 4], back[first / 4]];
        }
        Self::gather(simd, |row| all[row * T::COUNT + first..].as_chunks().0[0])
    }

    /// As [`load_four`](Self::load_four), from wherever each row's numbers are.
    #[inline(always)]
    pub(crate) fn gather(simd: S, of_row: impl Fn(usize) -> [f32; 4]) -> [Self; 2] {
        let (a, b) = (gather(simd, 0, &of_row), gather(simd, 1, &of_row));
        let (c, d) = (gather(simd, 2, &of_row), gather(simd, 3, &of_row));
        Self::split([a, b, c, d])
    }

    /// As [`gather`](Self::gather) and then [`reordered`](Self::reordered), which here is free.
    #[inline(always)]
    pub(crate) fn gather_in_order(simd: S, of_row: impl Fn(usize) -> [f32; 4]) -> [Self; 2] {
        let swapped = |row: usize| row & !3 | [0, 2, 1, 3][row % 4];
        Self::gather(simd, |row| {
            of_row(if in_halves::<S>() { swapped(row) } else { row })
        })
    }

    /// Four vectors from the `first` on.
    #[inline(always)]
    fn load_split(simd: S, all: &[f32], first: usize) -> [Self; 2] {
        let (a, b) = (load(simd, all, first), load(simd, all, first + 1));
        Self::split([a, b, load(simd, all, first + 2), load(simd, all, first + 3)])
    }

    #[inline(always)]
    fn split([a, b, c, d]: [Floats<S>; 4]) -> [Self; 2] {
        [
            Self(even_pairs::<S>(a, b), even_pairs::<S>(c, d)),
            Self(odd_pairs::<S>(a, b), odd_pairs::<S>(c, d)),
        ]
    }

    /// Into a group of rows that are four numbers each.
    #[inline(always)]
    pub(crate) fn store_four<T: Numbers>(both: [Self; 2], rows: &mut [T]) {
        const { assert!(T::COUNT == 4) };
        Self::store_whole(both, numbers_mut(rows));
    }

    #[inline(always)]
    fn store_whole([front, back]: [Self; 2], all: &mut [f32]) {
        store::<S>(zip_low_pairs::<S>(front.0, back.0), all, 0);
        store::<S>(zip_high_pairs::<S>(front.0, back.0), all, 1);
        store::<S>(zip_low_pairs::<S>(front.1, back.1), all, 2);
        store::<S>(zip_high_pairs::<S>(front.1, back.1), all, 3);
    }

    /// Into two numbers of each of a group of longer rows, from number `first` on.
    #[inline(always)]
    pub(crate) fn store_in<T: Numbers>(self, rows: &mut [T], first: usize) {
        let all = numbers_mut(rows);
        for (vector, lanes) in [self.0, self.1].into_iter().enumerate() {
            // As whole words, or the compiler stores the two apart.
            for (index, pair) in doubles::<S>(lanes).as_slice().iter().enumerate() {
                let lane = if in_halves::<S>() {
                    index / 2 * 4 + index % 2 + 2 * vector
                } else {
                    vector * width::<S>() / 2 + index
                };
                let row = row_in(lane, width::<S>());
                bytemuck::cast_slice_mut(&mut all[row * T::COUNT + first..][..2])
                    .copy_from_slice(&pair.to_ne_bytes());
            }
        }
    }

    /// As [`store`](Self::store), in these lanes only. It is fastest when they are all.
    #[inline(always)]
    pub(crate) fn store_where<T: Numbers>(self, lanes: Mask<S>, rows: &mut [T]) {
        if lanes.all_true() {
            self.store(rows);
        } else {
            Self::load(self.0.token(), rows)
                .or_where(lanes, self)
                .store(rows);
        }
    }

    /// As [`store_in`](Self::store_in) from number 0 on, in these lanes only.
    #[inline(always)]
    pub(crate) fn store_in_where<T: Numbers>(mut self, lanes: Mask<S>, rows: &mut [T]) {
        if !lanes.all_true() {
            self = Self::load_four(self.0.token(), rows, 0)[0].or_where(lanes, self);
        }
        if T::COUNT == 4 && width::<S>() > 4 {
            // Whole vectors take fewer stores.
            let [_, back] = Self::load_four(self.0.token(), rows, 0);
            return Self::store_whole([self, back], numbers_mut(rows));
        }
        self.store_in(rows, 0);
    }

    #[inline(always)]
    fn or_where(self, lanes: Mask<S>, other: Self) -> Self {
        let Self(low, high) = Self::both(lanes.to_vector().bitcast());
        let low = Mask::<S>::from_vector(low.bitcast());
        let high = Mask::<S>::from_vector(high.bitcast());
        Self(low.select(other.0, self.0), high.select(other.1, self.1))
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, number: f32) -> Self {
        Self(splat(simd, number), splat(simd, number))
    }

    /// Each row's number twice.
    #[inline(always)]
    pub(crate) fn both(number: Floats<S>) -> Self {
        Xy(number, number).pairs()
    }

    #[inline(always)]
    pub(crate) fn xy(self) -> Xy<S> {
        Xy(evens::<S>(self.0, self.1), odds::<S>(self.0, self.1))
    }
}

/// A vector for each row: their x, and their y.
#[derive(Clone, Copy)]
pub(crate) struct Xy<S: Simd>(pub(crate) Floats<S>, pub(crate) Floats<S>);

impl<S: Simd> Xy<S> {
    /// From a group of rows that are two numbers each.
    #[inline(always)]
    pub(crate) fn load<T: Numbers>(simd: S, rows: &[T]) -> Self {
        Pairs::load(simd, rows).xy()
    }

    /// Four numbers of each row, from number `first` on.
    #[inline(always)]
    pub(crate) fn load_four<T: Numbers>(simd: S, rows: &[T], first: usize) -> [Self; 2] {
        let [front, back] = Pairs::load_four(simd, rows, first);
        [front.xy(), back.xy()]
    }

    #[inline(always)]
    pub(crate) fn pairs(self) -> Pairs<S> {
        Pairs(zip_low::<S>(self.0, self.1), zip_high::<S>(self.0, self.1))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Floats<S> {
        self.0 * other.0 + self.1 * other.1
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: Floats<S>) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    /// With `other` in these lanes.
    #[inline(always)]
    pub(crate) fn or_where(self, lanes: Mask<S>, other: Self) -> Self {
        Self(lanes.select(other.0, self.0), lanes.select(other.1, self.1))
    }
}

macro_rules! lane_by_lane {
    ($($type:ident $trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

lane_by_lane!(Xy Add add, Xy Sub sub, Pairs Add add, Pairs Sub sub, Pairs Mul mul);
