//! The candidates around a body, thinned where there are too many, so that its work is bounded.

use std::ops::Range;

use ecs_motion::Vec2;

use super::{Class, Table};
use crate::lanes::LANES;

/// Of a longer run, so many slots are tested.
const MOST_IN_RUN: u32 = 4 * LANES as u32;
const MOST_ROWS: u32 = 16;
/// The most slots of a class that are visited. One row can wrap, and so be two runs.
pub(crate) const MOST_SAMPLED: usize = ((MOST_ROWS + 1) * MOST_IN_RUN) as usize;

impl Table {
    /// Visits the slots of a class that may touch a circle around a slot's body, up to eight at a time, with the
    /// number of bodies that each stands for. Where there are too many it takes an even sample,
    /// by the body's id and position.
    #[inline(always)]
    pub(crate) fn sample(
        &self,
        class: &Class,
        slot: usize,
        radius: f32,
        mut visit: impl FnMut(Range<u32>, f32),
    ) {
        if let Some(rows) = self.rows_around(class, slot, radius) {
            for run in rows {
                visit_run(run, LANES as u32, 1.0, &mut visit);
            }
            return;
        }
        let centre: Vec2 = self.centre(slot);
        let mut runs = class.runs(centre, centre, radius);
        let mut skipped = 0;
        if runs.rows > MOST_ROWS {
            skipped = (runs.rows - 1) / MOST_ROWS;
            runs.skip(class, self.scramble(slot, 0) % (skipped + 1));
        }
        while let Some(mut run) = runs.next(class, &self.starts) {
            let (len, mut step, mut weight) = (run.end - run.start, LANES as u32, 1.0);
            if len > MOST_IN_RUN || skipped > 0 {
                runs.skip(class, skipped);
                step = step.max(len.div_ceil(MOST_IN_RUN / LANES as u32));
                run.start += self.scramble(slot, run.start) % (step - LANES as u32 + 1);
                weight = step as f32 / LANES as f32 * (skipped + 1) as f32;
            }
            visit_run(run, step, weight, &mut visit);
        }
    }

    /// The usual case, which needs no arithmetic: a body of this class, whose three rows of cells
    /// are short and do not wrap.
    #[inline(always)]
    fn rows_around(&self, class: &Class, slot: usize, radius: f32) -> Option<[Range<u32>; 3]> {
        let (stride, width) = (class.stride as usize, 2 * class.span as usize + 1);
        let corner = self.origins[slot]
            .key
            .wrapping_sub(class.first + class.stride + class.span);
        let cells = 2 * stride + width;
        if corner > class.cells - cells as u32 || radius > class.radius() {
            return None;
        }
        let starts = &self.starts[(class.first + corner) as usize..][..=cells];
        let row = |first: usize| starts[first]..starts[first + width];
        let rows = [row(0), row(stride), row(2 * stride)];
        (rows.iter().all(|run| run.end - run.start <= MOST_IN_RUN)).then_some(rows)
    }

    /// Bits that look random, and that change as a body moves.
    #[cold]
    pub(crate) fn scramble(&self, slot: usize, salt: u32) -> u32 {
        (ecs_motion::StateHasher::hash(&(self.ids[slot], self.centre(slot), salt)) >> 32) as u32
    }
}

/// Visits a run from every `step`th slot. An empty run is visited too, since a branch would cost more.
#[inline(always)]
fn visit_run(mut run: Range<u32>, step: u32, weight: f32, visit: &mut impl FnMut(Range<u32>, f32)) {
    loop {
        visit(run.clone(), weight);
        run.start += step;
        if run.is_empty() {
            break;
        }
    }
}
