//! Building a table by a counting sort.

use ecs_motion::Vec2;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};

use super::survey::{Circles, classes};
use super::table::Origin;
use super::{Class, Table};
use crate::lanes::{Bits, LANES};

/// Cells shrink if the average body shares its own with more than so many, itself included.
const CROWDED: f64 = 4.5;
/// Up to here, crowding that smaller cells did not mend is put down to points that coincide.
const BEARABLE: f64 = 64.0;
const MOST_TRIES: usize = 16;
/// So many rows are given their slots at a time.
const BLOCK: usize = 256;

impl Table {
    /// Replaces the bodies. The id of a row is `id(row)`.
    pub(crate) fn build(&mut self, circles: Circles<'_>, id: &dyn Ids) {
        let mut cells = 0;
        self.classes.clear();
        classes(self.level, circles, |survey| {
            let class = Class::new(survey, cells);
            cells += class.cells;
            self.classes.push(class);
        });
        // Rows that are in no class get the key after the last.
        self.keys.clear();
        fit(
            &mut self.keys,
            circles.positions.len() / LANES + 1,
            [cells; LANES],
        );
        fit(&mut self.starts, cells as usize + 3, 0);
        for class in &self.classes {
            dispatch!(self.level, simd => write_keys(simd, class, circles, &mut self.keys));
        }
        self.count();
        (0..self.classes.len()).for_each(|class| self.refine(class, circles));
        self.sort();
        fit(&mut self.ids, self.origins.len(), 0);
        id.fetch(&self.origins, &mut self.ids);
        if !id.ascend() {
            self.order_cells(id);
        }
        self.fetch(circles);
    }

    /// Counts each cell's bodies, two places after its key.
    fn count(&mut self) {
        self.starts.fill(0);
        let counts = &mut self.starts[2..];
        for &key in self.keys.as_flattened() {
            counts[key as usize] += 1;
        }
    }

    /// How many bodies the average one of a class has in its cell.
    fn crowding(&self, class: &Class) -> f64 {
        let counts = &self.starts[2 + class.first as usize..][..class.cells as usize];
        let squares = counts
            .iter()
            .map(|&count| u64::from(count) * u64::from(count));
        dispatch!(self.level, _ => squares.sum::<u64>()) as f64 / f64::from(class.survey.count)
    }

    /// Shrinks the cells of a class that is not evenly spread, until few bodies share one.
    fn refine(&mut self, class: usize, circles: Circles<'_>) {
        let mut crowding = self.crowding(&self.classes[class]);
        for _ in 0..MOST_TRIES {
            let side = self.classes[class].side;
            if crowding <= CROWDED || !self.resize(class, side / (crowding - 1.0).sqrt(), circles) {
                return;
            }
            let before = std::mem::replace(&mut crowding, self.crowding(&self.classes[class]));
            if crowding > 0.9 * before && crowding < BEARABLE {
                self.resize(class, side, circles);
                return;
            }
        }
    }

    /// Returns whether that has changed the cells.
    fn resize(&mut self, class: usize, side: f64, circles: Circles<'_>) -> bool {
        let class = &mut self.classes[class];
        let before = class.scale;
        class.resize(side);
        if class.scale == before {
            return false;
        }
        dispatch!(self.level, simd => write_keys(simd, class, circles, &mut self.keys));
        self.count();
        true
    }

    /// Turns the counts into starts, and gives each row a slot.
    fn sort(&mut self) {
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        fit(&mut self.origins, total as usize, Origin::default());
        let (next, origins) = (&mut self.starts[1..], &mut self.origins[..]);
        // In two loops, so that more of their cache misses overlap.
        let mut slots = [0; BLOCK];
        for (keys, first) in self
            .keys
            .as_flattened()
            .chunks(BLOCK)
            .zip((0..).step_by(BLOCK))
        {
            for (slot, &key) in slots.iter_mut().zip(keys) {
                *slot = next[key as usize];
                next[key as usize] += 1;
            }
            for ((&slot, &key), row) in slots.iter().zip(keys).zip(first..) {
                origins[slot as usize] = Origin { row, key };
            }
        }
        (self.origins).truncate(self.starts[self.starts.len() - 3] as usize);
    }

    fn fetch(&mut self, circles: Circles<'_>) {
        let len = self.len() + LANES;
        for column in [&mut self.xs, &mut self.ys, &mut self.radii] {
            fit(column, len, 0.0);
        }
        fit(&mut self.layers, len, 0);
        for (origin, (x, y)) in self
            .origins
            .iter()
            .zip(self.xs.iter_mut().zip(&mut self.ys))
        {
            Vec2 { x: *x, y: *y } = circles.positions[origin.row as usize].0;
        }
        let sizes = self.radii.iter_mut().zip(&mut self.layers);
        for (origin, (radius, layers)) in self.origins.iter().zip(sizes) {
            let collider = circles.colliders[origin.row as usize];
            (*radius, *layers) = (collider.radius, collider.layers.0);
        }
    }
}

/// The id of each row, as a number that orders the bodies of a cell.
pub(crate) trait Ids {
    fn of(&self, row: u32) -> u64;

    /// Whether the rows are in the order of their ids already.
    fn ascend(&self) -> bool;

    fn fetch(&self, origins: &[Origin], ids: &mut [u64]) {
        for (id, origin) in ids.iter_mut().zip(origins) {
            *id = self.of(origin.row);
        }
    }
}

/// Resizes a column. It grows by an eighth, where doubling would break the promise on memory.
fn fit<T: Clone>(column: &mut Vec<T>, len: usize, filler: T) {
    if len > column.capacity() {
        column.reserve_exact(len + len / 8 - column.len());
    }
    column.resize(len, filler);
}

#[inline(always)]
fn write_keys<S: Simd>(simd: S, class: &Class, circles: Circles<'_>, keys: &mut [[u32; LANES]]) {
    let class = &class.clone();
    circles.for_each_group(
        simd,
        #[inline(always)]
        |number, group| {
            let is_in = group.among(&class.survey.radii);
            if is_in.any_true() {
                let (x, y) = (group.x.to_array(), group.y.to_array());
                let own = Bits::from_fn(simd, |lane| class.key(Vec2::new(x[lane], y[lane])));
                let old = Bits::load_array(simd, keys[number]);
                keys[number] = is_in.select(own, old).to_array();
            }
        },
    );
}
