//! The slots of the bodies near a box: what every query starts from.

use std::ops::Range;

use ecs_motion::Vec2;
use fearless_simd::{Simd, dispatch};

use super::Table;
use super::class::Runs;
use crate::lanes::{LANES, append};

/// It looks for so many more at a time.
const BATCH: usize = 40;

/// All within `radius` of a box. A circle is a box of no size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    pub(crate) radius: f32,
    pub(crate) layers: u32,
}

impl Probe {
    #[inline]
    pub(crate) fn circle(centre: Vec2, radius: f32, layers: u32) -> Self {
        Self {
            min: centre,
            max: centre,
            radius,
            layers,
        }
    }
}

/// The slots that a probe touches. The vector code is in one function that is not generic, so it
/// is compiled with this crate, and not with a game's debug build.
#[derive(Clone, Debug)]
pub(crate) struct Scan<'a> {
    table: &'a Table,
    probe: Probe,
    /// How many classes it has begun.
    classes: usize,
    runs: Runs,
    run: Range<u32>,
    is_done: bool,
    unread: Range<usize>,
    found: [u32; BATCH + LANES],
}

impl Table {
    #[inline]
    pub(crate) fn scan(&self, probe: Probe) -> Scan<'_> {
        Scan {
            table: self,
            probe,
            classes: 0,
            runs: Runs::default(),
            run: 0..0,
            is_done: false,
            unread: 0..0,
            found: [0; BATCH + LANES],
        }
    }
}

impl Scan<'_> {
    #[inline(never)]
    fn refill(&mut self) {
        self.unread = 0..dispatch!(self.table.level, simd => self.find(simd));
    }

    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S) -> usize {
        let (table, columns, mut len) = (self.table, self.table.columns(), 0);
        let Probe {
            min,
            max,
            radius,
            layers,
        } = self.probe;
        let (mut runs, mut run) = (self.runs, self.run.clone());
        loop {
            if let Some(class) = table.classes.get(self.classes.wrapping_sub(1)) {
                loop {
                    while run.start < run.end {
                        if len > BATCH {
                            (self.runs, self.run) = (runs, run);
                            return len;
                        }
                        let candidates = columns.candidates(simd, run.clone(), layers);
                        let near = candidates.near_box(simd, min, max, radius);
                        len = append(&mut self.found, len, candidates.slots, near);
                        run.start += LANES as u32;
                    }
                    match runs.next(class, &table.starts) {
                        Some(next) => run = next,
                        None => break,
                    }
                }
            }
            let Some(class) = table.classes.get(self.classes) else {
                self.is_done = true;
                return len;
            };
            self.classes += 1;
            if class.survey.layers & layers != 0 {
                runs = class.runs(min, max, radius);
            }
        }
    }
}

impl Iterator for Scan<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.unread.is_empty() && !self.is_done {
            self.refill();
        }
        Some(self.found[self.unread.next()?] as usize)
    }

    #[inline]
    fn fold<T, F: FnMut(T, usize) -> T>(mut self, mut sum: T, mut add: F) -> T {
        loop {
            for &slot in &self.found[self.unread.clone()] {
                sum = add(sum, slot as usize);
            }
            if self.is_done {
                return sum;
            }
            self.refill();
        }
    }
}
