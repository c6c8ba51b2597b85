//! Putting children into their parents' frames.

use hecs::Entity;

use super::ancestry::{Ancestry, Found, Node};
use super::happenings::Happenings;
use super::{Rows, Tables, Viewer};
use crate::batch::cell;
use crate::behaviour::PARENT;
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
    /// For each child, in the order of the rows.
    found: Vec<Found>,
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
        self.found.clear();
        let mut borrowed = self.viewer.borrow(tables.world());
        let view = borrowed.view();
        for rows in children() {
            // Brothers and sisters are mostly neighbours.
            let mut last = (Entity::DANGLING, Found::Gone);
            self.found
                .extend(rows.read::<Parent>().iter().map(|parent| {
                    if parent.entity() != last.0 {
                        last = (parent.entity(), self.ancestry.find(&view, parent.entity()));
                    }
                    last.1
                }));
        }
        drop(borrowed);
        children().fold(0, |first, rows| {
            first + self.write(rows, first, occasion, happened)
        });
        (self.ancestry.cycle).map_or(Ok(()), |entity| Err(MotionError::ParentCycle { entity }))
    }

    /// Moves some children, of which the first has this place among all. Returns their number.
    fn write(
        &self,
        rows: Rows<'_>,
        first: usize,
        occasion: Occasion,
        happened: &mut Happenings,
    ) -> usize {
        let (mut parents, mut positions) = (rows.write::<Parent>(), rows.write::<Position>());
        let (mut headings, mut previous) = (rows.try_write::<Heading>(), rows.try_write());
        let (mut headings, mut previous) = (headings.as_deref_mut(), previous.as_deref_mut());
        let (steerings, arcs) = (rows.try_read::<Steering>(), rows.try_read::<TurnArc>());
        let (steerings, arcs) = (steerings.as_deref(), arcs.as_deref());
        if let Some(previous) = previous.as_mut().filter(|_| occasion == Occasion::Step) {
            PreviousPosition::remember(previous, &positions);
        }
        let children = parents.iter_mut().zip(positions.iter_mut());
        for (row, ((parent, position), &found)) in children.zip(&self.found[first..]).enumerate() {
            if matches!(found, Found::InCycle) {
                continue;
            }
            let (frame, heading) = (
                parent.frame_in(found.frame(), position.0),
                cell(&mut headings, row),
            );
            let steered = (steerings.zip(heading.as_deref())).map(|(steerings, &heading)| {
                (&steerings[row], heading, arcs.map(|arcs| &arcs[row]))
            });
            let pose = parent.pose(frame, steered);
            let before = std::mem::replace(&mut position.0, pose.origin);
            heading
                .into_iter()
                .for_each(|heading| heading.0 = pose.axis);
            let mut carried = parent.enter(frame, matches!(found, Found::Gone));
            if carried.is_newly_lost {
                happened
                    .events
                    .push(rows.entity(row), 0.0, EventKind::ParentLost);
            }
            if carried.is_first && before != pose.origin {
                happened
                    .jumps
                    .push(rows.entity(row), 0.0, (None, pose.origin));
            } else if let Found::Jumped(_, index) = found {
                happened.add_jump(self.ancestry.jump(index, rows.entity(row), pose.origin));
                carried.has_jumped = true;
            }
            if carried.has_jumped
                && let Some(previous) = cell(&mut previous, row)
            {
                previous.0 = pose.origin;
            }
        }
        parents.len()
    }
}
