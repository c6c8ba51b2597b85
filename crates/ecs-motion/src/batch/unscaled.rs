//! Vectors between a kernel's two passes. In one pass, what waits for the scale would clog the
//! processor's queues, and keep the next group from starting.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Picks;
use super::lanes::{Floats, Mask, Xy};

/// For each row of a run, a vector, the scale that it waits for, and a yes or no.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Unscaled([[f32; 4]; Picks::ROWS]);

impl Default for Unscaled {
    fn default() -> Self {
        Self([[0.0; 4]; Picks::ROWS])
    }
}

impl Unscaled {
    /// Keeps vectors, and a set of their lanes.
    #[inline(always)]
    pub(crate) fn put<S: Simd>(&mut self, rows: Range<usize>, vector: Xy<S>, lanes: Mask<S>) {
        let (width, numbers) = (rows.len(), self.0[rows].as_flattened_mut());
        let lanes: Floats<S> = lanes.to_vector().bitcast();
        vector.0.store_slice(&mut numbers[..width]);
        vector.1.store_slice(&mut numbers[width..2 * width]);
        lanes.store_slice(&mut numbers[2 * width..3 * width]);
    }

    #[inline(always)]
    pub(crate) fn put_scale<S: Simd>(&mut self, rows: Range<usize>, scale: Floats<S>) {
        let (width, numbers) = (rows.len(), self.0[rows].as_flattened_mut());
        scale.store_slice(&mut numbers[3 * width..]);
    }

    /// The vectors and lanes, as they were put.
    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S, rows: Range<usize>) -> (Xy<S>, Mask<S>) {
        let (width, numbers) = (rows.len(), self.0[rows].as_flattened());
        let x = Floats::<S>::from_slice(simd, &numbers[..width]);
        let y = Floats::<S>::from_slice(simd, &numbers[width..2 * width]);
        let lanes = Floats::<S>::from_slice(simd, &numbers[2 * width..3 * width]);
        (Xy(x, y), Mask::<S>::from_vector(lanes.bitcast()))
    }

    /// The vectors times their scale, and the lanes.
    #[inline(always)]
    pub(crate) fn scaled<S: Simd>(&self, simd: S, rows: Range<usize>) -> (Xy<S>, Mask<S>) {
        let (vector, lanes) = self.get(simd, rows.clone());
        let (width, numbers) = (rows.len(), self.0[rows].as_flattened());
        let scale = Floats::<S>::from_slice(simd, &numbers[3 * width..]);
        (vector.times(scale), lanes)
    }
}
