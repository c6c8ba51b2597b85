//! A child in a save.

use path_core::LoadError;
use path_core::internal::{AnyPoint, Unit, Who, saved_as};
use serde::{Deserialize, Serialize};

use super::component::{FRESH, JUMPED, LOST, TURNS};
use super::frame::Frame;
use crate::Parent;
use crate::check::flags;

saved_as!(Parent: v1 = Record);

#[derive(Serialize, Deserialize)]
struct Record {
    entity: Who,
    place: AnyPoint,
    facing: Unit,
    /// The frame that it was last put into, unless it is fresh.
    origin: AnyPoint,
    axis: Unit,
    turns: bool,
    fresh: bool,
    lost: bool,
    jumped: bool,
}

impl Record {
    fn of(parent: &Parent) -> Self {
        Self {
            entity: Who(parent.entity()),
            place: AnyPoint(parent.place),
            facing: Unit(parent.facing),
            origin: AnyPoint(parent.frame.origin),
            axis: Unit(parent.frame.axis),
            turns: parent.turns(),
            fresh: parent.flags & FRESH != 0,
            lost: parent.is_lost(),
            jumped: parent.flags & JUMPED != 0,
        }
    }

    fn restore(self) -> Result<Parent, LoadError> {
        let (mut parent, origin, axis) = (Parent::new(self.entity.0), self.origin.0, self.axis.0);
        (parent.place, parent.facing, parent.frame) =
            (self.place.0, self.facing.0, Frame { origin, axis });
        parent.flags = flags([
            (self.turns, TURNS),
            (self.fresh, FRESH),
            (self.lost, LOST),
            (self.jumped, JUMPED),
        ]);
        Ok(parent)
    }
}
