//! Goals in slices: each run of rows goes to the kernel, and what that leaves to the scalar code.

use fearless_simd::dispatch;

use super::kernel;
use super::targets::{PositionOf, Targets};
use crate::batch::{Batch, Cuts, Picks, Run, Workers, cell, columns};
use crate::behaviour::move2d::{Factors, Notes, Powers};
use crate::{Direction, Goal, Heading, Move2D, Position, Steering};

/// The rows in a run. Their goals stay in the first-level cache.
const RUN: usize = 512;

/// What aiming keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    workers: Workers<Worker>,
    notes: Notes,
    calls: u64,
}

#[derive(Clone, Debug, Default)]
struct Worker {
    left: Picks,
    powers: Powers,
    targets: Targets,
    /// Whether the last run had goals on entities. Then a pass of its own looks for them first.
    chases: bool,
}

columns! {
    pub(crate) struct Aiming<'a> {
        goals: &'a mut [Goal],
        positions: &'a [Position],
        headings: Option<&'a [Heading]>,
        steerings: Option<&'a mut [Steering]>,
        // None where they follow the headings.
        directions: Option<&'a mut [Direction]>,
        movers: Option<&'a mut [Move2D]>,
    }
}

impl Aiming<'_> {
    /// Without `position_of`, every goal aims at the point that it has. `table` tells these rows
    /// from others that the scratch serves.
    pub(crate) fn step(
        self,
        position_of: Option<&PositionOf<'_>>,
        dt: f32,
        table: usize,
        batch: &mut Batch,
        scratch: &mut Scratch,
    ) {
        scratch.calls += 1;
        let (rows, call) = (self.goals.len(), scratch.calls);
        let columns = (self, scratch.notes.of(table, rows));
        let work = |columns: &mut (Self, Factors<'_>), worker: &mut Worker, run: &mut Run<'_>| {
            worker.targets.enter(call);
            (columns.0).step_run(position_of, dt, &mut columns.1, worker, run);
        };
        (scratch.workers).run(batch, Cuts::of(rows, RUN), columns, work);
    }

    fn step_run(
        &mut self,
        mut position_of: Option<&PositionOf<'_>>,
        dt: f32,
        factors: &mut Factors<'_>,
        worker: &mut Worker,
        run: &mut Run<'_>,
    ) {
        let (targets, powers) = (&mut worker.targets, &mut worker.powers);
        let mut chases = false;
        if let Some(position_of) = position_of.take_if(|_| worker.chases) {
            for (row, goal) in self.goals.iter_mut().enumerate() {
                chases |= targets.locate(goal, row, position_of, run);
            }
        }
        let (located, picks) = (position_of.is_none(), &mut worker.left);
        let left = dispatch!(run.level, simd => kernel::aim(simd, self, located, dt, factors, powers, picks));
        left.for_each(|row| {
            if let Some(position_of) = position_of {
                chases |= targets.locate(&mut self.goals[row], row, position_of, run);
            }
            self.pursue(row, dt, powers, run);
        });
        worker.chases = chases;
    }

    fn pursue(&mut self, row: usize, dt: f32, powers: &mut Powers, run: &mut Run<'_>) {
        let event = self.goals[row].pursue(
            self.positions[row],
            cell(&mut self.steerings, row).zip(self.headings.map(|column| column[row])),
            cell(&mut self.directions, row),
            cell(&mut self.movers, row),
            dt,
            |damping, dt| powers.pow(damping, dt),
        );
        if let Some(kind) = event {
            run.report(row, 0.0, kind);
        }
    }
}
