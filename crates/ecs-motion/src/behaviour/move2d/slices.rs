//! Bodies in slices: each run of rows goes to the kernel, and its last few to the scalar code.

use fearless_simd::dispatch;

use super::{Factors, Notes, Powers, kernel};
use crate::batch::{Batch, Cuts, Picks, Run, Unscaled, Workers, columns};
use crate::{Direction, InheritedVelocity, Move2D, Pace, Position, PreviousPosition};

/// What moving bodies keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    workers: Workers<Box<Worker>>,
    notes: Notes,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Worker {
    pub(super) powers: Powers,
    pub(super) unscaled: Unscaled,
}

columns! {
    pub(crate) struct Travelling<'a> {
        movers: &'a mut [Move2D],
        positions: &'a mut [Position],
        directions: &'a [Direction],
        previous: Option<&'a mut [PreviousPosition]>,
        inherited: Option<&'a [InheritedVelocity]>,
        paces: Option<&'a [Pace]>,
    }
}

impl Travelling<'_> {
    /// `table` tells these rows from others that the scratch serves.
    #[inline]
    pub(crate) fn step(mut self, dt: f32, table: usize, batch: &mut Batch, scratch: &mut Scratch) {
        let rows = self.movers.len();
        if rows == 1 {
            // It catches up, as thousands may in a step.
            self.remember();
            return self.travel(0, dt, &mut scratch.workers.main.powers);
        }
        let columns = &mut (self, scratch.notes.of(table, rows));
        let work = |all: &mut (Self, Factors<'_>), worker: &mut Box<Worker>, run: &mut Run<'_>| {
            all.0.step_run(dt, &mut all.1, worker, run);
        };
        (scratch.workers).run(batch, Cuts::of(rows, Picks::ROWS), columns, work);
    }

    #[inline]
    fn step_run(&mut self, dt: f32, factors: &mut Factors<'_>, worker: &mut Worker, run: &Run<'_>) {
        self.remember();
        let done = dispatch!(run.level, simd => kernel::travel(simd, self, dt, factors, worker));
        (done..self.movers.len()).for_each(|row| self.travel(row, dt, &mut worker.powers));
    }

    #[inline(always)]
    fn remember(&mut self) {
        if let Some(previous) = &mut self.previous {
            PreviousPosition::remember(previous, self.positions);
        }
    }

    #[inline(always)]
    fn travel(&mut self, row: usize, dt: f32, powers: &mut Powers) {
        let (position, direction) = (&mut self.positions[row], self.directions[row]);
        let inherited = self.inherited.map(|column| column[row]);
        let pow = |damping, dt| powers.pow(damping, dt);
        let paced = Pace::of(self.paces, row).times(dt);
        self.movers[row].travel(position, direction, inherited, [dt, paced], pow);
    }
}
