//! A behaviour at work, with all that the step does for it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::parent::in_own_frame;
use super::{Behaviour, Description, Step};
use crate::{Pace, Parent, Position, PreviousPosition, Rows, Tables};

/// A behaviour with its scratch.
pub(crate) trait Runner: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn prepare(&mut self, tables: Tables<'_>, dt: f32);
    fn step(&mut self, rows: &Rows<'_>, step: &mut Step<'_>);
    fn boxed_clone(&self) -> Box<dyn Runner>;
}

#[derive(Clone)]
pub(super) struct Running<B: Behaviour> {
    scratch: B::Scratch,
    moves: bool,
    remembers: bool,
    paced: bool,
}

impl<B: Behaviour> Running<B> {
    pub(super) fn new(description: &Description) -> Self {
        Self {
            scratch: B::Scratch::default(),
            moves: description.moves,
            remembers: description.remembers,
            paced: description.paced,
        }
    }

    #[inline(never)]
    fn step_as_they_stand(&mut self, rows: &Rows<'_>, step: &mut Step<'_>) {
        if self.remembers
            && let Some(mut previous) = rows.try_write::<PreviousPosition>()
        {
            PreviousPosition::remember(&mut previous, &rows.read::<Position>());
        }
        let mut own = |rows: Rows<'_>, step: &mut Step<'_>| {
            B::step(&mut rows.write(), rows, step, &mut self.scratch);
        };
        if self.paced && rows.has::<Pace>() {
            at_their_paces(*rows, step, &mut own);
        } else {
            own(*rows, step);
        }
    }
}

impl<B: Behaviour> Runner for Running<B> {
    fn prepare(&mut self, tables: Tables<'_>, dt: f32) {
        B::prepare(tables, dt, &mut self.scratch);
    }

    fn step(&mut self, rows: &Rows<'_>, step: &mut Step<'_>) {
        if self.moves && rows.has::<Parent>() {
            in_own_frame(*rows, step, &mut |step| self.step_as_they_stand(rows, step));
        } else {
            self.step_as_they_stand(rows, step);
        }
    }

    fn boxed_clone(&self) -> Box<dyn Runner> {
        Box::new(self.clone())
    }
}

/// Steps each row for the time times its pace: all at once if their paces are equal.
fn at_their_paces(
    rows: Rows<'_>,
    step: &mut Step<'_>,
    own: &mut dyn FnMut(Rows<'_>, &mut Step<'_>),
) {
    let (paces, dt) = (rows.read::<Pace>(), step.dt);
    let alike = paces.iter().all(|pace| *pace == paces[0]);
    let calls = if alike { 1 } else { paces.len() };
    for (first, pace) in paces.iter().enumerate().take(calls) {
        let before = (
            step.batch.reported.events.len(),
            step.batch.reported.jumps.len(),
        );
        step.dt = pace.times(dt);
        own(
            if alike {
                rows
            } else {
                rows.only(step.world, first)
            },
            step,
        );
        let reported = &mut step.batch.reported;
        let events = (reported.events[before.0..].iter_mut()).map(|(row, time, _)| (row, time));
        let jumps = (reported.jumps[before.1..].iter_mut()).map(|(row, time, ..)| (row, time));
        for (row, time) in events.chain(jumps) {
            (*row, *time) = (*row + first as u32, pace.time_in(dt, *time));
        }
    }
    step.dt = dt;
}

impl Clone for Box<dyn Runner> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}

impl fmt::Debug for dyn Runner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Runner").finish_non_exhaustive()
    }
}
