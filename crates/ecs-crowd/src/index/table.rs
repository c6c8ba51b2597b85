//! Bodies in flat columns, sorted by class, then cell, then id.

use std::ops::Range;

use ecs_motion::Vec2;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};

use super::Class;
use crate::lanes::{Bits, Floats, LANES, Mask, counting, load, splat};

/// A body's place in the columns is its **slot**. The order of slots depends on the bodies alone,
/// never on the order of the rows that they came in or on an earlier build.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) level: Level,
    pub(crate) classes: Vec<Class>,
    /// The first slot of each cell, and the end of the last.
    pub(crate) starts: Vec<u32>,
    /// These four go on for a vector past the last slot.
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
    pub(crate) radii: Vec<f32>,
    pub(crate) layers: Vec<u32>,
    pub(crate) ids: Vec<u64>,
    pub(crate) origins: Vec<Origin>,
    /// Scratch: the key of each row.
    pub(super) keys: Vec<[u32; LANES]>,
}

/// Where a slot's body came from.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub(crate) struct Origin {
    pub(crate) row: u32,
    pub(super) key: u32,
}

impl Table {
    pub(crate) fn new(level: Level) -> Self {
        Self {
            level,
            classes: Vec::new(),
            starts: Vec::new(),
            xs: Vec::new(),
            ys: Vec::new(),
            radii: Vec::new(),
            layers: Vec::new(),
            ids: Vec::new(),
            origins: Vec::new(),
            keys: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline(always)]
    pub(crate) fn centre(&self, slot: usize) -> Vec2 {
        Vec2::new(self.xs[slot], self.ys[slot])
    }

    pub(super) fn slots_of(&self, class: &Class) -> Range<u32> {
        self.starts[class.first as usize]..self.starts[(class.first + class.cells) as usize]
    }

    /// The classes that have a body on one of these layers.
    #[inline(always)]
    pub(crate) fn classes_on(&self, layers: u32) -> impl Iterator<Item = &Class> + Clone {
        (self.classes.iter()).filter(move |class| class.survey.layers & layers != 0)
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> Columns<'_> {
        let len = self.xs.len();
        Columns {
            xs: &self.xs,
            ys: &self.ys[..len],
            radii: &self.radii[..len],
            layers: &self.layers[..len],
        }
    }

    /// The bytes that it has allocated.
    pub(super) fn bytes(&self) -> usize {
        fn of<T>(column: &Vec<T>) -> usize {
            column.capacity() * size_of::<T>()
        }
        let circles = of(&self.xs) + of(&self.ys) + of(&self.radii) + of(&self.layers);
        let cells = of(&self.classes) + of(&self.starts) + of(&self.keys);
        circles + cells + of(&self.ids) + of(&self.origins)
    }
}

/// The columns that a kernel tests, cut to one length so that one check of bounds serves all.
#[derive(Clone, Copy)]
pub(crate) struct Columns<'a> {
    pub(crate) xs: &'a [f32],
    pub(crate) ys: &'a [f32],
    pub(crate) radii: &'a [f32],
    pub(crate) layers: &'a [u32],
}

/// Eight slots in a row, as seen from a point.
#[derive(Clone, Copy)]
pub(crate) struct Candidates<S: Simd> {
    pub(crate) slots: Bits<S>,
    /// Those that are in the run and on a wanted layer.
    pub(crate) wanted: Mask<S>,
    pub(crate) x: Floats<S>,
    pub(crate) y: Floats<S>,
    pub(crate) radius: Floats<S>,
}

impl Columns<'_> {
    /// The first eight of these slots.
    #[inline(always)]
    pub(crate) fn candidates<S: Simd>(
        self,
        simd: S,
        run: Range<u32>,
        layers: u32,
    ) -> Candidates<S> {
        let (first, (slots, in_run)) = (run.start as usize, counting(simd, run.start, run.end));
        let own = Bits::from_slice(simd, &self.layers[first..first + LANES]);
        Candidates {
            slots,
            wanted: in_run & !(own & layers).simd_eq(0),
            x: load(simd, self.xs, first),
            y: load(simd, self.ys, first),
            radius: load(simd, self.radii, first),
        }
    }
}

impl<S: Simd> Candidates<S> {
    /// The wanted ones that touch a circle.
    #[inline(always)]
    pub(crate) fn touching(self, centre: Vec2, radius: f32) -> Mask<S> {
        self.within(self.x - centre.x, self.y - centre.y, radius)
    }

    /// The wanted ones that come within `radius` of a box. For a box of no size, it gives what
    /// [`touching`](Self::touching) does.
    #[inline(always)]
    pub(super) fn near_box(self, simd: S, min: Vec2, max: Vec2, radius: f32) -> Mask<S> {
        let x = self.x - self.x.max(splat(simd, min.x)).min(splat(simd, max.x));
        let y = self.y - self.y.max(splat(simd, min.y)).min(splat(simd, max.y));
        self.within(x, y, radius)
    }

    #[inline(always)]
    fn within(self, x: Floats<S>, y: Floats<S>, radius: f32) -> Mask<S> {
        let reach = self.radius + radius;
        self.wanted & (x * x + y * y).simd_le(reach * reach)
    }
}
