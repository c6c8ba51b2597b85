//! Alignment and cohesion.

mod component;

use ecs_motion::{Direction, Position, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

pub use component::Flock;

use crate::error::check_columns;
use crate::index::{Circles, FURTHEST, Table};
use crate::lanes::{Floats, LANES, load, splat};
use crate::threads::{PIECE, Threads, with_parallel};
use crate::{BodyId, Collider, CrowdError};

/// Works out what pulls each [`Flock`] on slices, for an engine that has no hecs world, which then
/// asks [`Flock::blend`] for each direction. It owns scratch memory only.
#[derive(Clone, Debug)]
pub struct Flocking {
    pub(crate) threads: Threads,
    /// By row. With half the range as a radius, a range is a row of cells.
    circles: Vec<Collider>,
    table: Table,
    /// By slot: the two parts of the direction of each.
    ways: [Vec<f32>; 2],
    pulls: Vec<Vec2>,
}

impl Default for Flocking {
    fn default() -> Self {
        Self::new()
    }
}

impl Flocking {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::at(Level::new())
    }

    pub(crate) fn at(level: Level) -> Self {
        Self {
            threads: Threads::default(),
            circles: Vec::new(),
            table: Table::new(level),
            ways: Default::default(),
            pulls: Vec::new(),
        }
    }

    with_parallel!();

    /// Sets each flock's [`pull`](Flock::pull) from how the others lie and head now. Where about a
    /// hundred or more are near, it goes by a sample of them.
    ///
    /// # Errors
    /// If the slices differ in length. Nothing changes then.
    pub fn look<Id: BodyId>(
        &mut self,
        ids: &[Id],
        positions: &[Position],
        colliders: &[Collider],
        directions: &[Direction],
        flocks: &mut [Flock],
    ) -> Result<(), CrowdError> {
        check_columns(
            ids.len(),
            &[
                ("Position", positions.len()),
                ("Collider", colliders.len()),
                ("Direction", directions.len()),
                ("Flock", flocks.len()),
            ],
        )?;
        self.circles.clear();
        self.circles
            .extend(flocks.iter_mut().zip(colliders).map(|(flock, &body)| {
                flock.pull = Vec2::ZERO;
                Collider {
                    radius: flock.range.min(FURTHEST) * 0.5,
                    ..body
                }
            }));
        self.table.build(
            Circles {
                positions,
                colliders: &self.circles,
            },
            &ids,
        );
        self.note_ways(directions);

        let (table, ways, settings) = (&self.table, &self.ways, &*flocks);
        self.pulls.resize(table.len(), Vec2::ZERO);
        self.threads.share(&mut self.pulls, PIECE, |first, pulls| {
            dispatch!(table.level, simd => {
                for (pull, slot) in pulls.iter_mut().zip(first..) {
                    *pull = pull_of(simd, table, ways, slot, &settings[table.origins[slot].row as usize]);
                }
            });
        });
        for (origin, &pull) in table.origins.iter().zip(&self.pulls) {
            flocks[origin.row as usize].pull = pull;
        }
        Ok(())
    }

    /// Velocities would not do: those of a packed flock are near zero, so it would never set off.
    fn note_ways(&mut self, directions: &[Direction]) {
        let [xs, ys] = &mut self.ways;
        xs.resize(self.table.len() + LANES, 0.0);
        ys.resize(self.table.len() + LANES, 0.0);
        for (origin, (x, y)) in self.table.origins.iter().zip(xs.iter_mut().zip(ys)) {
            Vec2 { x: *x, y: *y } = directions[origin.row as usize].vector();
        }
    }
}

#[inline(always)]
fn pull_of<S: Simd>(
    simd: S,
    table: &Table,
    ways: &[Vec<f32>; 2],
    own: usize,
    flock: &Flock,
) -> Vec2 {
    let (columns, centre, zero) = (table.columns(), table.centre(own), splat(simd, 0.0));
    let (range, layers) = (columns.radii[own] * 2.0, columns.layers[own]);
    let (mut count, mut sums) = (zero, [zero; 4]);
    for class in table.classes_on(layers) {
        table.sample(
            class,
            own,
            (range - class.radius()).max(0.0),
            #[inline(always)]
            |run, weight| {
                let first = run.start as usize;
                let others = columns.candidates(simd, run, layers);
                let (x, y) = (others.x - centre.x, others.y - centre.y);
                let is_near = others.wanted & (x * x + y * y).simd_le(range * range);
                let is_near = is_near & !others.slots.simd_eq(own as u32);
                let terms = [
                    x,
                    y,
                    load(simd, &ways[0], first),
                    load(simd, &ways[1], first),
                ];
                for (sum, term) in sums.iter_mut().zip(terms) {
                    *sum += is_near.select(term * weight, zero);
                }
                count += is_near.select(splat(simd, weight), zero);
            },
        );
    }
    let count = total(count);
    if count == 0.0 || range == 0.0 {
        return Vec2::ZERO;
    }
    let offset = Vec2::new(total(sums[0]), total(sums[1])) / (count * range);
    let way = Vec2::new(total(sums[2]), total(sums[3])) / count;
    way * flock.align + offset * flock.cohere
}

/// The sum of the lanes, in an order that is the same on every target.
#[inline(always)]
fn total<S: Simd>(lanes: Floats<S>) -> f32 {
    let (front, back) = lanes.split();
    let [a, b, c, d] = (front + back).to_array();
    (a + c) + (b + d)
}
