//! What a behaviour is given for a step, beside its rows.

use std::fmt;

use glam::Vec2;
use hecs::World;
use path_core::PathSet;

use crate::batch::Batch;
use crate::time::within;
use crate::{Behaviours, EventKind};

/// The step that a [`Behaviour`](crate::Behaviour) takes, and where it reports its events.
pub struct Step<'a> {
    pub(crate) dt: f32,
    pub(crate) paths: &'a PathSet,
    pub(crate) world: &'a World,
    pub(crate) list: &'a Behaviours,
    pub(crate) batch: &'a mut Batch,
}

impl<'a> Step<'a> {
    /// Its length in seconds: finite, and at least 0. An entity that catches up gets only its part.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The game's paths.
    #[inline]
    pub fn paths(&self) -> &'a PathSet {
        self.paths
    }

    /// The world, as the stages before this one have left it. Read only types that this behaviour
    /// does not write: for those, there is [`prepare`](crate::Behaviour::prepare).
    #[inline]
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Reports an event for a row, so many seconds into the step. A time outside the step counts
    /// as its nearer end.
    #[inline]
    pub fn report(&mut self, row: usize, time: f32, kind: EventKind) {
        let time = within(time, self.dt);
        self.batch.run().report(row, time, kind);
    }

    /// Reports that a row went from one point to another without crossing the gap, so that
    /// nothing is hit there. See [`Jump`](crate::Jump).
    pub fn report_jump(
        &mut self,
        row: usize,
        time: f32,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
    ) {
        let time = within(time, self.dt);
        (self.batch.run()).jump(row, time, Some(from.into()), to.into());
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Step");
        fields.field("dt", &self.dt).finish_non_exhaustive()
    }
}
