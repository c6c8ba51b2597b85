//! The broad phase: a hashed grid of blocks.
//!
//! Each block goes into the finest level whose cells are at least its size, so it covers at most
//! four. It is grown by a margin first, so that a usual sweep looks into one cell a level. Cell
//! sizes change only the speed, never which block is found.

use glam::{DVec2, UVec2, Vec2};

use super::block::{SKIN, Solid};

/// Each level's cells are four times as wide as those of the level before.
const LEVELS: u32 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    /// After a build, one may be struck out, but not otherwise changed.
    pub(super) solids: Vec<Solid>,
    /// The levels that hold blocks, each with its spots to a unit.
    levels: Vec<(u32, f64)>,
    margin: f64,
    /// Of the finest level.
    cell_width: f64,
    /// For each bucket, which of a cell's 8 x 8 spots any of its blocks covers.
    spots: Vec<u64>,
    /// Bucket `b` holds `members[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
    /// Scratch: a bucket and a solid for each cell that a solid covers.
    covered: Vec<(u32, u32)>,
}

impl Grid {
    /// Sorts the solids into cells, for patrols whose boxes mostly extend by `reach` in a step.
    pub(super) fn build(&mut self, reach: f64, sizes: &mut Vec<f32>) {
        self.levels.clear();
        if self.solids.is_empty() {
            return;
        }
        self.margin = 1.5 * reach + SKIN;
        let usual = median(
            sizes,
            self.solids.iter().map(|solid| solid.half.max_element()),
        );
        self.cell_width = 4.0 * (usual + self.margin);

        let buckets = (4 * self.solids.len()).next_power_of_two();
        self.spots.clear();
        self.spots.resize(buckets, 0);
        self.covered.clear();
        self.covered.reserve(4 * self.solids.len());
        self.levels.reserve(LEVELS as usize);
        let solids = self.solids.iter().enumerate();
        for (index, solid) in solids.filter(|(_, solid)| !solid.is_struck_out()) {
            let half = solid.half.as_dvec2() + self.margin;
            let (mut level, mut width): (u32, f64) = (0, self.cell_width);
            while width < 2.5 * half.max_element() {
                (level, width) = (level + 1, width * 4.0);
            }
            if !self.levels.iter().any(|&(known, _)| known == level) {
                self.levels.push((level, 8.0 / width));
            }
            let cells = Cells::around(solid.center.as_dvec2(), half, 8.0 / width);
            cells.for_each(|cell| {
                let bucket = bucket(cell, level, buckets);
                self.spots[bucket] |= cells.spots_in(cell);
                self.covered.push((bucket as u32, index as u32));
            });
        }
        self.fill_buckets();
    }

    /// A counting sort of `covered`.
    fn fill_buckets(&mut self) {
        self.starts.clear();
        self.starts.resize(self.spots.len() + 1, 0);
        for &(bucket, _) in &self.covered {
            self.starts[bucket as usize] += 1;
        }
        let mut total: u32 = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.members.resize(4 * self.solids.len(), 0);
        for &(bucket, solid) in &self.covered {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.members[*start as usize] = solid;
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.levels.is_empty()
    }

    pub(super) fn cell_width(&self) -> f64 {
        self.cell_width
    }

    /// Whether surely no block is within `reach` of a point.
    #[inline]
    pub(super) fn is_clear(&self, point: Vec2, reach: f32) -> bool {
        let rounding = (point.x.abs() + point.y.abs()) * 1e-6;
        let covers = |&(level, scale)| {
            let spot = spot(point.as_dvec2(), scale);
            self.spots[bucket(spot >> 3, level, self.spots.len())] >> (spot.y % 8 * 8 + spot.x % 8)
                & 1
                != 0
        };
        let covered = self
            .levels
            .iter()
            .fold(false, |any, level| any | covers(level));
        (f64::from(reach + rounding) + SKIN <= self.margin) & !covered
    }

    /// Visits each solid that touches a box, perhaps more than once.
    #[inline]
    pub(super) fn for_each_near(&self, center: DVec2, half: DVec2, mut visit: impl FnMut(&Solid)) {
        let mut test = |solid: &Solid| {
            let gap = (solid.center.as_dvec2() - center).abs() - solid.half.as_dvec2() - half;
            if gap.cmple(DVec2::splat(SKIN)).all() {
                visit(solid);
            }
        };
        let beyond = (half + SKIN - self.margin).max(DVec2::ZERO);
        for &(level, scale) in &self.levels {
            let cells = Cells::around(center, beyond, scale);
            if cells.count() > self.solids.len() as u64 {
                self.solids.iter().for_each(&mut test);
                break;
            }
            cells.for_each(|cell| {
                let bucket = bucket(cell, level, self.spots.len());
                for &member in
                    &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
                {
                    test(&self.solids[member as usize]);
                }
            });
        }
    }
}

/// The middle one of some values, or 0.
pub(super) fn median(scratch: &mut Vec<f32>, values: impl Iterator<Item = f32>) -> f64 {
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

/// The spot that holds a point. Points beyond the range of a u32 fall into the outermost.
#[inline]
fn spot(point: DVec2, scale: f64) -> UVec2 {
    (point * scale + f64::from(1_u32 << 31)).as_uvec2()
}

#[inline]
fn bucket(cell: UVec2, level: u32, buckets: usize) -> usize {
    let key = u64::from(cell.x).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ u64::from(cell.y ^ level << 24).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    (key >> 32) as usize & (buckets - 1)
}

/// The cells under a rectangle of spots.
#[derive(Clone, Copy)]
struct Cells {
    low: UVec2,
    high: UVec2,
}

impl Cells {
    #[inline]
    fn around(center: DVec2, half: DVec2, scale: f64) -> Self {
        Self {
            low: spot(center - half, scale),
            high: spot(center + half, scale),
        }
    }

    #[inline]
    fn count(self) -> u64 {
        let sides = (self.high >> 3_u32).saturating_sub(self.low >> 3) + 1;
        u64::from(sides.x) * u64::from(sides.y)
    }

    #[inline]
    fn for_each(self, mut visit: impl FnMut(UVec2)) {
        for y in self.low.y / 8..self.high.y / 8 + 1 {
            (self.low.x / 8..self.high.x / 8 + 1).for_each(|x| visit(UVec2::new(x, y)));
        }
    }

    /// A bit for each of a cell's spots that the rectangle covers.
    #[inline]
    fn spots_in(self, cell: UVec2) -> u64 {
        let (before, after) = (
            self.low.saturating_sub(cell * 8),
            (cell * 8 + 7).saturating_sub(self.high),
        );
        let row = u8::MAX << before.x & u8::MAX >> after.x;
        u64::from_ne_bytes([row; 8]) & u64::MAX << (8 * before.y) & u64::MAX >> (8 * after.y)
    }
}
