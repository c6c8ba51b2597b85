//! Putting children into their parents' frames.

use std::slice::Iter;

use hecs::Entity;

use super::ancestry::{Ancestry, Found, Node};
use super::happenings::Happenings;
use super::{Rows, Tables, Viewer};
use crate::batch::cell;
use crate::behaviour::PARENT;
use crate::behaviour::parent::Frame;
use crate::{
    EventKind, Heading, MotionError, Parent, Position, PreviousPosition, Steering, TurnArc,
};

/// When in a frame children are composed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    /// As the last stage of a step, which keeps previous positions and passes jumps on.
    Step,
    /// Once more, after something else has moved.
    Again,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Composer {
    viewer: Viewer<Node<'static>>,
    ancestry: Ancestry,
    /// In the order of the rows.
    runs: Vec<Run>,
}

impl Composer {
    pub(super) fn compose(
        &mut self,
        tables: Tables<'_>,
        occasion: Occasion,
        happened: &mut Happenings,
    ) -> Result<(), MotionError> {
        let children = || tables.sound(|fit| fit.behaviours & PARENT != 0);
        self.ancestry
            .start(happened.jumps().filter(|_| occasion == Occasion::Step));
        self.runs.clear();
        let mut borrowed = self.viewer.borrow(tables.world());
        let view = borrowed.view();
        for rows in children() {
            let mut end = 0;
            // Brothers and sisters are mostly neighbours.
            for run in rows
                .read::<Parent>()
                .chunk_by(|a, b| a.entity() == b.entity())
            {
                end += run.len() as u32;
                let found = self.ancestry.find(&view, run[0].entity());
                self.runs.push(Run { found, end });
            }
        }
        drop(borrowed);
        let mut runs = self.runs.iter();
        children().for_each(|rows| self.write(rows, &mut runs, occasion, happened));
        (self.ancestry.cycle).map_or(Ok(()), |entity| Err(MotionError::ParentCycle { entity }))
    }

    /// Moves some children, whose runs come next.
    fn write(
        &self,
        rows: Rows<'_>,
        runs: &mut Iter<'_, Run>,
        occasion: Occasion,
        happened: &mut Happenings,
    ) {
        let (mut headings, mut previous) = (rows.try_write(), rows.try_write());
        let (steerings, arcs) = (rows.try_read(), rows.try_read());
        let mut children = Children {
            parents: &mut rows.write(),
            positions: &mut rows.write(),
            headings: headings.as_deref_mut(),
            previous: previous.as_deref_mut(),
            steerings: steerings.as_deref(),
            arcs: arcs.as_deref(),
        };
        if let Some(previous) = children
            .previous
            .as_mut()
            .filter(|_| occasion == Occasion::Step)
        {
            PreviousPosition::remember(previous, children.positions);
        }
        let (mut row, mut run) = (0, &NO_RUN);
        while let Some(odd) = children.carry_on(row, &mut run, runs) {
            children.place(odd, rows.entity(odd), run.found, &self.ancestry, happened);
            row = odd + 1;
        }
    }
}

/// Neighbouring rows that have one parent.
#[derive(Clone, Debug)]
struct Run {
    found: Found,
    /// The row after its last.
    end: u32,
}

const NO_RUN: Run = Run {
    found: Found::without_frame(Found::GONE),
    end: 0,
};

struct Children<'a> {
    parents: &'a mut [Parent],
    positions: &'a mut [Position],
    headings: Option<&'a mut [Heading]>,
    previous: Option<&'a mut [PreviousPosition]>,
    steerings: Option<&'a [Steering]>,
    arcs: Option<&'a [TurnArc]>,
}

impl Children<'_> {
    /// Moves the rows from `first` on, up to one that steers or to which something happens, which
    /// it returns. It keeps `run` that of the row.
    #[inline(never)]
    fn carry_on<'r>(
        &mut self,
        first: usize,
        run: &mut &'r Run,
        runs: &mut Iter<'r, Run>,
    ) -> Option<usize> {
        let (rows, mut own, mut rest) = (self.parents.len(), *run, runs.clone());
        let (parents, positions) = (&mut *self.parents, &mut self.positions[..rows]);
        let headings = self.headings.as_deref_mut().unwrap_or_default();
        let steers = self.steerings.is_some();
        let odd = (first..rows).find(|&row| {
            if row == own.end as usize {
                own = rest.next().unwrap_or(&NO_RUN);
            }
            let pose = (own.found.note == Found::PLAIN && !steers)
                .then(|| parents[row].carry_on(own.found.frame));
            let Some(Frame { origin, axis }) = pose.flatten() else {
                return true;
            };
            positions[row].0 = origin;
            headings
                .get_mut(row)
                .into_iter()
                .for_each(|heading| heading.0 = axis);
            false
        });
        (*run, *runs) = (own, rest);
        odd
    }

    fn place(
        &mut self,
        row: usize,
        entity: Entity,
        found: Found,
        ancestry: &Ancestry,
        happened: &mut Happenings,
    ) {
        if found.note == Found::IN_CYCLE {
            return;
        }
        let (parent, heading) = (&mut self.parents[row], cell(&mut self.headings, row));
        let frame = parent.frame_in(found.frame(), self.positions[row].0);
        let steered = (self.steerings.zip(heading.as_deref())).map(|(steerings, &heading)| {
            (&steerings[row], heading, self.arcs.map(|arcs| &arcs[row]))
        });
        let Frame { origin, axis } = parent.pose(frame, steered);
        let before = std::mem::replace(&mut self.positions[row].0, origin);
        heading.into_iter().for_each(|heading| heading.0 = axis);
        let mut carried = parent.enter(frame, found.note == Found::GONE);
        if carried.is_newly_lost {
            happened.events.push(entity, 0.0, EventKind::ParentLost);
        }
        if carried.is_first && before != origin {
            happened.jumps.push(entity, 0.0, (None, origin));
        } else if let Some(jump) = ancestry.jump(found.note, entity, origin) {
            happened.add_jump(jump);
            carried.has_jumped = true;
        }
        if let Some(previous) = cell(&mut self.previous, row).filter(|_| carried.has_jumped) {
            previous.0 = origin;
        }
    }
}
