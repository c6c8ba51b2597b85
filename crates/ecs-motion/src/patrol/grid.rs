//! The broad phase: a hashed grid of blocks, built anew for each step.
//!
//! Each block goes into the finest level whose cells are at least its size, so it covers at most
//! four. It is grown by a margin first, so that a usual sweep looks into one cell a level. Cell
//! sizes change only the speed, never which block is found.

use std::ops::RangeInclusive;

use glam::DVec2;
use hecs::Entity;

use super::block::{SKIN, Solid, Sweep};

/// Each level's cells are four times as wide as those of the level before.
const LEVELS: u32 = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    solids: Vec<Solid>,
    /// The levels that hold blocks, each with its cells to a unit.
    levels: Vec<(u32, f64)>,
    margin: f64,
    /// Bucket `b` holds `members[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
    /// Scratch: a hash and a solid for each cell that a solid covers.
    covered: Vec<(u32, u32)>,
    /// Scratch: sizes, of which the median is wanted.
    sizes: Vec<f32>,
}

impl Grid {
    /// Replaces the blocks. `reaches` are samples of how far a patrol's box extends in a step.
    pub(super) fn build(
        &mut self,
        solids: impl Iterator<Item = Solid>,
        reaches: impl Iterator<Item = f32>,
    ) {
        self.solids.clear();
        self.solids
            .extend(solids.filter(|solid: &Solid| solid.center.is_finite()));
        self.levels.clear();
        if self.solids.is_empty() {
            return;
        }
        self.margin = 1.5 * median(&mut self.sizes, reaches) + SKIN;
        let usual: f64 = median(
            &mut self.sizes,
            self.solids.iter().map(|solid| solid.half.max_element()),
        );

        self.covered.clear();
        self.covered.reserve(4 * self.solids.len());
        self.levels.reserve(LEVELS as usize);
        for (index, solid) in self.solids.iter().enumerate() {
            let half: DVec2 = solid.half.as_dvec2() + self.margin;
            let (mut level, mut width): (u32, f64) = (0, 4.0 * (usual + self.margin));
            while width < 2.5 * half.max_element() {
                (level, width) = (level + 1, width * 4.0);
            }
            if !self.levels.iter().any(|&(known, _)| known == level) {
                self.levels.push((level, 1.0 / width));
            }
            let cells: Cells = Cells::around(solid.center.as_dvec2(), half, 1.0 / width);
            cells.for_each(level, |hash: u32| self.covered.push((hash, index as u32)));
        }
        self.fill_buckets();
    }

    /// A counting sort of `covered`.
    fn fill_buckets(&mut self) {
        let buckets: usize = (8 * self.solids.len()).next_power_of_two();
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for &(hash, _) in &self.covered {
            self.starts[hash as usize & (buckets - 1)] += 1;
        }
        let mut total: u32 = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.members.resize(4 * self.solids.len(), 0);
        for &(hash, solid) in &self.covered {
            let start: &mut u32 = &mut self.starts[hash as usize & (buckets - 1)];
            *start -= 1;
            self.members[*start as usize] = solid;
        }
    }

    /// The first block in a sweep's way and the distance to it; of several, the least entity,
    /// for determinism. The mover is asked for only when there is a hit.
    #[inline]
    pub(super) fn first_hit(
        &self,
        sweep: &Sweep,
        mover: impl Fn() -> Entity,
    ) -> Option<(f64, Entity)> {
        let travel: DVec2 = sweep.unit * (0.5 * sweep.distance);
        let (center, half): (DVec2, DVec2) =
            (sweep.start + travel, travel.abs() + sweep.half.as_dvec2());
        let mut first: Option<(f64, Entity)> = None;
        let mut test = |solid: &Solid| {
            let gap: DVec2 =
                (solid.center.as_dvec2() - center).abs() - solid.half.as_dvec2() - half;
            if gap.cmple(DVec2::splat(SKIN)).all()
                && let Some(distance) = sweep.contact(solid)
                && solid.entity != mover()
                && first.is_none_or(|other| (distance, solid.entity) < other)
            {
                first = Some((distance, solid.entity));
            }
        };
        let beyond: DVec2 = (half + SKIN - self.margin).max(DVec2::ZERO);
        for &(level, scale) in &self.levels {
            let cells: Cells = Cells::around(center, beyond, scale);
            if cells.count() > self.solids.len() as u64 {
                self.solids.iter().for_each(&mut test);
                break;
            }
            cells.for_each(level, |hash: u32| {
                let bucket: usize = hash as usize & (self.starts.len() - 2);
                for &member in
                    &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
                {
                    test(&self.solids[member as usize]);
                }
            });
        }
        first
    }
}

fn median(scratch: &mut Vec<f32>, values: impl Iterator<Item = f32>) -> f64 {
    scratch.clear();
    scratch.extend(values);
    match scratch.len() {
        0 => 0.0,
        count => f64::from(
            scratch
                .select_nth_unstable_by(count / 2, f32::total_cmp)
                .1
                .min(f32::MAX),
        ),
    }
}

/// A rectangle of cells. Those beyond the range of an i32 fall into the outermost.
struct Cells {
    columns: RangeInclusive<i32>,
    rows: RangeInclusive<i32>,
}

impl Cells {
    #[inline]
    fn around(center: DVec2, half: DVec2, scale: f64) -> Self {
        // Cutting toward zero makes the cells on the axes twice as wide, and saves a call to floor.
        let (low, high): (DVec2, DVec2) = ((center - half) * scale, (center + half) * scale);
        Self {
            columns: low.x as i32..=high.x as i32,
            rows: low.y as i32..=high.y as i32,
        }
    }

    #[inline]
    fn count(&self) -> u64 {
        let side =
            |range: &RangeInclusive<i32>| u64::from(range.end().abs_diff(*range.start())) + 1;
        side(&self.columns).saturating_mul(side(&self.rows))
    }

    #[inline]
    fn for_each(&self, level: u32, mut visit: impl FnMut(u32)) {
        for row in i64::from(*self.rows.start())..i64::from(*self.rows.end()) + 1 {
            for column in i64::from(*self.columns.start())..i64::from(*self.columns.end()) + 1 {
                let key: u64 = (row << 32).wrapping_add(column + (i64::from(level) << 24)) as u64;
                visit(((key ^ key >> 19).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32);
            }
        }
    }
}
