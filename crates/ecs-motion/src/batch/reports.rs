//! What rows report while they are stepped.

use glam::Vec2;

use crate::EventKind;

/// A row, a time in the step, and what happened then.
pub(crate) type Reported = (u32, f32, EventKind);

/// A row, a time in the step, the point that it left if it was anywhere, and where it landed.
pub(crate) type Jumped = (u32, f32, Option<Vec2>, Vec2);

/// In no order but that of happening to each row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reports {
    pub(crate) events: Vec<Reported>,
    pub(crate) jumps: Vec<Jumped>,
    /// Without it, no jump is noted.
    pub(crate) keeps_jumps: bool,
}

impl Reports {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.jumps.clear();
    }
}
