//! Bodies in slices: each run of rows goes to the kernel, and its last few to the scalar code.

use fearless_simd::dispatch;

use super::{Factors, Notes, Powers, kernel};
use crate::batch::{Batch, Cuts, Run, Workers, columns};
use crate::{Direction, InheritedVelocity, Move2D, Position, PreviousPosition};

/// The rows in a run. Their positions stay in the first-level cache.
const RUN: usize = 512;

/// What moving bodies keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    workers: Workers<Powers>,
    notes: Notes,
}

columns! {
    pub(crate) struct Travelling<'a> {
        movers: &'a mut [Move2D],
        positions: &'a mut [Position],
        directions: &'a [Direction],
        previous: Option<&'a mut [PreviousPosition]>,
        inherited: Option<&'a [InheritedVelocity]>,
    }
}

impl Travelling<'_> {
    /// `table` tells these rows from others that the scratch serves.
    #[inline]
    pub(crate) fn step(self, dt: f32, table: usize, batch: &mut Batch, scratch: &mut Scratch) {
        let rows = self.movers.len();
        let columns = &mut (self, scratch.notes.of(table, rows));
        let work =
            |(bodies, factors): &mut (Self, Factors<'_>), powers: &mut _, run: &mut Run<'_>| {
                bodies.step_run(dt, factors, powers, run);
            };
        (scratch.workers).run(batch, Cuts::of(rows, RUN), columns, work);
    }

    #[inline]
    fn step_run(&mut self, dt: f32, factors: &mut Factors<'_>, powers: &mut Powers, run: &Run<'_>) {
        if let Some(previous) = &mut self.previous {
            PreviousPosition::remember(previous, self.positions);
        }
        let done = match self.movers.len() {
            1 => 0,
            _ => dispatch!(run.level, simd => kernel::travel(simd, self, dt, factors, powers)),
        };
        for row in done..self.movers.len() {
            let (position, direction) = (&mut self.positions[row], self.directions[row]);
            let inherited = self.inherited.map(|column| column[row]);
            let pow = |damping, dt| powers.pow(damping, dt);
            self.movers[row].travel(position, direction, inherited, dt, pow);
        }
    }
}
