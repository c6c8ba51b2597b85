//! Remembering damping^dt, since a power costs several times as much as a step.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use path_core::internal::pow;

use crate::batch::columns;
use crate::batch::lanes::{Floats, Mask, splat};

/// The last powers that were asked for, by their damping. Most games have few dampings.
#[derive(Clone, Debug)]
pub(crate) struct Powers([[f32; 3]; 64]);

impl Default for Powers {
    fn default() -> Self {
        Self([[1.0; 3]; 64])
    }
}

impl Powers {
    #[inline]
    pub(crate) fn pow(&mut self, damping: f32, dt: f32) -> f32 {
        let entry = &mut self.0[(damping.to_bits().wrapping_mul(0x9e37_79b9) >> 26) as usize];
        if entry[0] != damping || entry[1] != dt {
            *entry = [damping, dt, pow(damping, dt)];
        }
        entry[2]
    }
}

/// For each table, room to note each row's own power. Rows that share one damping never touch it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(Vec<Vec<f32>>);

columns! {
    /// A note says what it is the power of, so it does no harm once another entity is in its row.
    pub(crate) struct Factors<'a> {
        dampings: &'a mut [f32],
        // The bits of dt inverted, so that a note of zeros matches nothing.
        steps: &'a mut [f32],
        factors: &'a mut [f32],
    }
}

impl Notes {
    #[inline]
    pub(crate) fn of(&mut self, table: usize, rows: usize) -> Factors<'_> {
        if self.0.get(table).is_none_or(|notes| notes.len() < 3 * rows) {
            self.grow(table, rows);
        }
        let notes = &mut self.0[table];
        let third = notes.len() / 3;
        let (dampings, rest) = notes.split_at_mut(third);
        let (steps, factors) = rest.split_at_mut(third);
        Factors {
            dampings,
            steps,
            factors,
        }
    }

    #[cold]
    fn grow(&mut self, table: usize, rows: usize) {
        self.0.resize_with(self.0.len().max(table + 1), Vec::new);
        // Not a power of two, which would put a row's three numbers into one set of the cache.
        self.0[table] = vec![0.0; 3 * (rows.next_power_of_two() + 80)];
    }
}

impl Factors<'_> {
    /// Damping^dt in the `wanted` lanes of a group.
    #[inline(always)]
    pub(crate) fn of_group<S: Simd>(
        &mut self,
        rows: Range<usize>,
        dampings: Floats<S>,
        wanted: Mask<S>,
        dt: f32,
        powers: &mut Powers,
    ) -> Floats<S> {
        let (simd, first) = (dampings.token(), dampings[0]);
        if (wanted & dampings.simd_ne(first)).all_false() {
            return splat(simd, powers.pow(first, dt));
        }
        let noted = Floats::<S>::from_slice(simd, &self.dampings[rows.clone()]);
        let steps = Floats::<S>::from_slice(simd, &self.steps[rows.clone()]).to_bits();
        let unknown = wanted & !(noted.simd_eq(dampings) & steps.simd_eq(!dt.to_bits()));
        if unknown.any_true() {
            unknown
                .select(dampings, noted)
                .store_slice(&mut self.dampings[rows.clone()]);
            self.work_out(rows.start, unknown.to_bitmask(), dt, powers);
        }
        Floats::<S>::from_slice(simd, &self.factors[rows])
    }

    #[inline(never)]
    fn work_out(&mut self, first: usize, mut lanes: u64, dt: f32, powers: &mut Powers) {
        while lanes != 0 {
            let row = first + lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            self.steps[row] = f32::from_bits(!dt.to_bits());
            self.factors[row] = powers.pow(self.dampings[row], dt);
        }
    }
}
