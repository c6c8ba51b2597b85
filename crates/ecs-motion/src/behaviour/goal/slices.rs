//! Goals in slices: each run of rows goes to the kernel, and what that leaves to the scalar code.

use fearless_simd::dispatch;

use super::component::ARRIVE;
use super::kernel;
use super::passing::Carry;
use super::targets::Locate;
use crate::batch::{Batch, Cuts, Picks, Run, Unscaled, Workers, cell, columns};
use crate::behaviour::move2d::{Factors, Notes, Powers};
use crate::{
    Direction, EventKind, Goal, Heading, InheritedVelocity, Move2D, Pace, Position, Steering,
};

/// What aiming keeps between calls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    workers: Workers<Worker>,
    notes: Notes,
}

#[derive(Clone, Debug, Default)]
struct Worker {
    left: Picks,
    powers: Powers,
    unscaled: Box<Unscaled>,
    /// Whether bodies arrived in the last run. Then the kernel that can do that takes over.
    arrives: bool,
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
        paces: Option<&'a [Pace]>,
        inherited: Option<&'a [InheritedVelocity]>,
        grips: bool,
    }
}

impl Aiming<'_> {
    /// Without `locate`, every goal aims at the point that it has. `table` tells these rows from
    /// others that the scratch serves.
    pub(crate) fn step(
        self,
        locate: Option<&Locate<'_>>,
        dt: f32,
        table: usize,
        batch: &mut Batch,
        scratch: &mut Scratch,
    ) {
        let rows = self.goals.len();
        let columns = &mut (self, scratch.notes.of(table, rows));
        let work = |columns: &mut (Self, Factors<'_>), worker: &mut Worker, run: &mut Run<'_>| {
            (columns.0).step_run(locate, dt, &mut columns.1, worker, run);
        };
        (scratch.workers).run(batch, Cuts::of(rows, Picks::ROWS), columns, work);
    }

    /// The same columns, all of one length, as a local that the compiler can keep in registers.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Aiming<'_> {
        let rows = self.goals.len();
        Aiming {
            goals: self.goals,
            positions: &self.positions[..rows],
            steerings: self.steerings.as_deref_mut(),
            directions: self.directions.as_deref_mut(),
            movers: self.movers.as_deref_mut(),
            ..*self
        }
    }

    fn step_run(
        &mut self,
        mut locate: Option<&Locate<'_>>,
        dt: f32,
        factors: &mut Factors<'_>,
        worker: &mut Worker,
        run: &mut Run<'_>,
    ) {
        let at_once = locate.take_if(|_| worker.chases);
        let mut chases = at_once.is_some_and(|locate| locate(self.goals, 0, run));
        let (located, picks, powers) = (locate.is_none(), &mut worker.left, &mut worker.powers);
        let (left, mut arrives) = if worker.arrives && self.movers.is_some() {
            dispatch!(run.level, simd => kernel::arrive(simd, self, located, dt, factors, powers, picks))
        } else {
            (
                dispatch!(run.level, simd => kernel::seek(simd, self, located, dt, &mut worker.unscaled, picks)),
                false,
            )
        };
        left.for_each(|row| {
            chases |= locate.is_some_and(|locate| locate(&mut self.goals[row..=row], row, run));
            arrives |= self.goals[row].flags & ARRIVE != 0;
            self.pursue(row, dt, powers, run);
        });
        (worker.chases, worker.arrives) = (chases, arrives);
    }

    fn pursue(&mut self, row: usize, dt: f32, powers: &mut Powers, run: &mut Run<'_>) {
        let carry = Carry {
            pace: Pace::of(self.paces, row),
            inherited: self.inherited.map(|column| column[row]),
            grips: self.grips,
        };
        let arrival = self.goals[row].pursue(
            self.positions[row],
            cell(&mut self.steerings, row).zip(self.headings.map(|column| column[row])),
            cell(&mut self.directions, row),
            cell(&mut self.movers, row).map(|mover| (mover, carry)),
            dt,
            |damping, dt| powers.pow(damping, dt),
        );
        if let Some(time) = arrival {
            run.report(row, time, EventKind::Arrived);
        }
    }
}
