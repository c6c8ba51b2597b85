//! What movers and drives tell the list of behaviours. Traffic steps them itself.

use ecs_motion::internal::{declare_traffic, scaled};
use ecs_motion::{Behaviour, Description, PathSet, Rows, Step};
use glam::Vec2;
use hecs::EntityRef;

use crate::{Drive, Mover};

/// Makes both known to every list. Whatever leads to one of them calls it first.
pub(crate) fn declare() {
    declare_traffic::<Mover, Drive>();
}

impl Behaviour for Mover {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("wayfare::Mover").not_stepped(true)
    }

    fn step(_: &mut [Self], _: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {}

    fn velocity(&self, _: EntityRef<'_>, _: &PathSet) -> Option<Vec2> {
        Some(Self::velocity(self))
    }
}

impl Behaviour for Drive {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("wayfare::Drive").not_stepped(false)
    }

    fn step(_: &mut [Self], _: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {}

    fn scale_speed(&mut self, factor: f32) -> bool {
        self.speed = scaled(self.speed, factor);
        true
    }
}
