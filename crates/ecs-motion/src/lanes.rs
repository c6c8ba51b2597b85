//! Eight f32 lanes, and the shuffles that move rows into them and back.
//!
//! These shuffles work within each half of a vector, which is one instruction on AVX2. The
//! portable ones of `fearless_simd` cross the halves, and cost three.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x4, f32x8, f64x2, i32x8, mask32x8, u32x8};

/// The rows that a kernel takes at once.
pub(crate) const LANES: usize = 8;

macro_rules! shuffle {
    ($(#[$doc:meta])* $name:ident, |$a:ident, $b:ident| $avx2:expr, $half:expr) => {
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = a.simd.level().as_avx2() {
                use std::arch::x86_64::*;
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn native(avx2: Avx2, $a: __m256, $b: __m256) -> __m256 {
                        $avx2
                    }
                );
                return native(avx2, a.into(), b.into()).simd_into(a.simd);
            }
            #[inline(always)]
            fn half<S: Simd>($a: f32x4<S>, $b: f32x4<S>) -> f32x4<S> {
                $half
            }
            let (a, b): (Halves<S>, Halves<S>) = (a.split(), b.split());
            half(a.0, b.0).combine(half(a.1, b.1))
        }
    };
}

type Halves<S> = (f32x4<S>, f32x4<S>);

shuffle!(
    /// `a0 b0 a1 b1` in each half.
    zip_low, |a, b| _mm256_unpacklo_ps(a, b), a.zip_low(b)
);
shuffle!(
    /// `a2 b2 a3 b3` in each half.
    zip_high, |a, b| _mm256_unpackhi_ps(a, b), a.zip_high(b)
);
shuffle!(
    /// `a0 a2 b0 b2` in each half.
    evens, |a, b| _mm256_shuffle_ps::<0x88>(a, b), a.unzip_low(b)
);
shuffle!(
    /// `a1 a3 b1 b3` in each half.
    odds, |a, b| _mm256_shuffle_ps::<0xdd>(a, b), a.unzip_high(b)
);
shuffle!(
    /// `a0 a1 b0 b1` in each half.
    fronts, |a, b| _mm256_shuffle_ps::<0x44>(a, b),
    a.bitcast::<f64x2<S>>().zip_low(b.bitcast::<f64x2<S>>()).bitcast()
);
shuffle!(
    /// `a2 a3 b2 b3` in each half.
    backs, |a, b| _mm256_shuffle_ps::<0xee>(a, b),
    a.bitcast::<f64x2<S>>().zip_high(b.bitcast::<f64x2<S>>()).bitcast()
);

/// Swaps the two middle pairs: `a0 a1 a4 a5 a2 a3 a6 a7`.
#[inline(always)]
pub(crate) fn swap_middle<S: Simd>(a: f32x8<S>) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::*;
        fearless_simd::kernel!(
            #[inline(always)]
            fn native(avx2: Avx2, a: __m256) -> __m256 {
                _mm256_castpd_ps(_mm256_permute4x64_pd::<0xd8>(_mm256_castps_pd(a)))
            }
        );
        return native(avx2, a.into()).simd_into(a.simd);
    }
    let (low, high): Halves<S> = a.split();
    let (low, high): (f64x2<S>, f64x2<S>) = (low.bitcast(), high.bitcast());
    low.zip_low(high).combine(low.zip_high(high)).bitcast()
}

/// Two records of four numbers as the halves of one vector.
#[inline(always)]
pub(crate) fn join<S: Simd>(simd: S, low: [f32; 4], high: [f32; 4]) -> f32x8<S> {
    f32x4::load_array(simd, low).combine(f32x4::load_array(simd, high))
}

/// As `map` on an array, which is not always inlined.
#[inline(always)]
pub(crate) fn each<T: Copy, U>(from: [T; LANES], to: impl Fn(T) -> U) -> [U; LANES] {
    let [a, b, c, d, e, f, g, h]: [T; LANES] = from;
    [to(a), to(b), to(c), to(d), to(e), to(f), to(g), to(h)]
}

/// Eight pairs of numbers in row order: the first four, and the last four.
pub(crate) type Pairs<S> = [f32x8<S>; 2];

#[inline(always)]
pub(crate) fn unpack<S: Simd>(pairs: Pairs<S>) -> [[f32; 2]; LANES] {
    bytemuck::cast([pairs[0].to_array(), pairs[1].to_array()])
}

/// The lanes whose sign bit is set.
#[inline(always)]
pub(crate) fn is_negative<S: Simd>(bits: u32x8<S>) -> mask32x8<S> {
    bits.bitcast::<i32x8<S>>().simd_lt(0)
}
