//! The usual case of [`Field::course`], for many points at once and with the same bits. It takes
//! three short passes: in one long one, each group would wait for its own loads.

use std::sync::atomic::Ordering;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, i32x8};

use super::Field;
use super::aim::UNKNOWN;

/// The most points at once.
pub const BLOCK: usize = 256;

/// The x and the y of some points.
pub type Block = [[f32; BLOCK]; 2];

/// Points that ask the way, and scratch memory for them.
#[derive(Debug)]
pub struct Askers {
    /// Where they are. One whose x is no number asks nothing.
    pub points: Block,
    /// Their nodes' numbers, which give way to their aims.
    numbers: [i32; BLOCK],
    /// The centres, counted in cells, that an aim's halves are added to.
    bases: Block,
}

impl Default for Askers {
    fn default() -> Self {
        Self {
            points: [[0.0; BLOCK]; 2],
            numbers: [0; BLOCK],
            bases: [[0.0; BLOCK]; 2],
        }
    }
}

impl Askers {
    /// For each of the first `count`, in whole groups of eight, writes the offset to the point that
    /// it should go toward. That stays as it is where `course` has more to do.
    #[inline(always)]
    pub fn find_offsets<S: Simd>(
        &mut self,
        simd: S,
        field: Field<'_>,
        count: usize,
        offsets: &mut Block,
    ) {
        let (nodes, count) = (field.nodes, count.min(BLOCK).div_ceil(8));
        let groups = || (0..count).map(|group| group * 8..group * 8 + 8);
        let (origin, ends) = (
            nodes.origin.to_array(),
            [nodes.columns as f32, nodes.rows as f32],
        );
        for lanes in groups() {
            let x =
                (f32x8::from_slice(simd, &self.points[0][lanes.clone()]) - origin[0]) / nodes.side;
            let y =
                (f32x8::from_slice(simd, &self.points[1][lanes.clone()]) - origin[1]) / nodes.side;
            let is_inside =
                (x.simd_ge(0.0) & x.simd_lt(ends[0])) & (y.simd_ge(0.0) & y.simd_lt(ends[1]));
            let [column, row] = [x.trunc(), y.trunc()];
            // Exact, since a grid has no more cells than an f32 can count.
            let number: i32x8<S> = is_inside
                .select(row * ends[0] + column, f32x8::splat(simd, 0.0))
                .to_int();
            number.store_slice(&mut self.numbers[lanes.clone()]);
            is_inside
                .select(column - 7.5, f32x8::splat(simd, f32::NAN))
                .store_slice(&mut self.bases[0][lanes.clone()]);
            (row - 7.5).store_slice(&mut self.bases[1][lanes]);
        }
        for lanes in groups() {
            for number in &mut self.numbers[lanes] {
                *number = field.aims[*number as u32 as usize]
                    .load(Ordering::Relaxed)
                    .into();
            }
        }
        for lanes in groups() {
            let aims = i32x8::from_slice(simd, &self.numbers[lanes.clone()]);
            let base = f32x8::from_slice(simd, &self.bases[0][lanes.clone()]);
            let is_known = aims.simd_gt(i32::from(UNKNOWN)) & base.simd_eq(base);
            for (axis, ahead) in [aims & 15, aims >> 4].into_iter().enumerate() {
                let ahead: f32x8<S> = ahead.to_float();
                let centre = (f32x8::from_slice(simd, &self.bases[axis][lanes.clone()]) + ahead)
                    * nodes.side
                    + origin[axis];
                let offset = centre - f32x8::from_slice(simd, &self.points[axis][lanes.clone()]);
                let slots = &mut offsets[axis][lanes.clone()];
                is_known
                    .select(offset, f32x8::from_slice(simd, slots))
                    .store_slice(slots);
            }
        }
    }
}
