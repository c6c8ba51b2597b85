//! The events and jumps of a world's step.

use glam::Vec2;
use hecs::Entity;

use super::Rows;
use crate::batch::{Events, Reports};
use crate::{EventKind, Jump};

/// The two ends of a [`Jump`].
type Leap = (Option<Vec2>, Vec2);

#[derive(Clone, Debug, Default)]
pub(super) struct Happenings {
    pub(super) events: Events<Entity, EventKind>,
    pub(super) jumps: Events<Entity, Leap>,
}

impl Happenings {
    /// Takes over what the rows have reported.
    #[inline(always)]
    pub(super) fn collect(
        &mut self,
        reported: &mut Reports,
        rows: Rows<'_>,
        when: impl Fn(f32) -> f32,
    ) {
        if !reported.events.is_empty() {
            let named = |&(row, time, kind)| (rows.entity(row as usize), when(time), kind);
            self.events.extend(reported.events.iter().map(named));
            reported.events.clear();
        }
        if !reported.jumps.is_empty() {
            let named = |(row, time, from, to)| (rows.entity(row as usize), when(time), (from, to));
            self.jumps.extend(reported.jumps.drain(..).map(named));
        }
    }

    pub(super) fn add_jump(&mut self, jump: Jump) {
        self.jumps
            .push(jump.entity, jump.time, (jump.from, jump.to));
    }

    pub(super) fn sort(&mut self) {
        self.events.sort();
        self.jumps.sort();
    }

    pub(super) fn clear(&mut self) {
        self.events.clear();
        self.jumps.clear();
    }

    /// As of the last sort.
    pub(super) fn jumps(&self) -> impl ExactSizeIterator<Item = Jump> + Clone {
        (self.jumps.iter()).map(|(entity, time, (from, to))| Jump {
            entity,
            time,
            from,
            to,
        })
    }
}
