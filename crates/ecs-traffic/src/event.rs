//! What happened to movers in a step.

use hecs::Entity;
use path_core::EdgeId;

/// Something that happened to a mover in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrafficEvent {
    /// The mover's entity.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened.
    pub kind: TrafficEventKind,
}

/// What can happen to a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrafficEventKind {
    /// It passed from one edge on to the next.
    #[non_exhaustive]
    Entered {
        /// The edge that it is now on.
        edge: EdgeId,
    },
    /// It reached the end of its route, and left the network or holds there.
    Arrived,
    /// A mover, a junction or a gate brought it to a standstill.
    Blocked,
    /// It moves again after it was blocked.
    Released,
}

/// The events of one step, each with its number in the order of happening.
#[derive(Clone, Debug, Default)]
pub(crate) struct Events(Vec<(TrafficEvent, usize)>);

impl Events {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    pub(crate) fn push(&mut self, entity: Entity, time: f32, kind: TrafficEventKind) {
        self.0
            .push((TrafficEvent { entity, time, kind }, self.0.len()));
    }

    /// Unlike a stable sort, this does not allocate. The bits of times sort as the times do.
    pub(crate) fn sort(&mut self) {
        (self.0).sort_unstable_by_key(|&(event, number): &(TrafficEvent, usize)| {
            (event.time.to_bits(), event.entity, number)
        });
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = TrafficEvent> + Clone {
        self.0.iter().map(|entry: &(TrafficEvent, usize)| entry.0)
    }
}
