//! The events of a step over slices.

use std::ops::Range;

use hecs::Entity;

use crate::batch::Events;
use crate::{EventKind, RowEvent};

/// What happened in a call of a [`Stepper`](crate::Stepper): by time, then row, then the order in
/// which it happened.
#[derive(Clone, Debug)]
pub struct RowEvents<'a> {
    events: &'a Events<u32, EventKind>,
    places: Range<usize>,
}

impl<'a> RowEvents<'a> {
    pub(super) fn new(events: &'a Events<u32, EventKind>) -> Self {
        let places = 0..events.len();
        Self { events, places }
    }
}

impl Iterator for RowEvents<'_> {
    type Item = RowEvent;

    #[inline]
    fn next(&mut self) -> Option<RowEvent> {
        let (row, time, mut kind) = self.events.get(self.places.next()?);
        let block = match &mut kind {
            EventKind::Blocked { block } => block.take().map(|block| block.id() as usize),
            _ => None,
        };
        Some(RowEvent {
            row: row as usize,
            time,
            kind,
            block,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.places.size_hint()
    }
}

impl ExactSizeIterator for RowEvents<'_> {}

/// Patrols know a block as an entity, so a block's index stands in as the id of one.
pub(super) fn stand_in(block: usize) -> Entity {
    Entity::from_bits(1 << 32 | u64::from(block as u32)).unwrap_or(Entity::DANGLING)
}
