//! The last word on whether an entity may enter the world now.

use ecs_motion::{Entity, World};

use crate::{Draft, InitError};

/// Places a finished draft or makes it wait, as a traffic network does when a lane is full.
pub trait Admission {
    /// Returns whether the entity enters now. `seconds` is the time that it has had in this step.
    ///
    /// A refused entity stays pending and is offered again with the same values. After `true` it
    /// is certain to enter, and [`entered`](Self::entered) is the next call.
    ///
    /// # Errors
    /// If it could never enter.
    fn admit(
        &mut self,
        draft: &mut Draft<'_>,
        world: &World,
        seconds: f32,
    ) -> Result<bool, InitError>;

    /// Gives the id of the entity that was just admitted.
    fn entered(&mut self, _entity: Entity) {}
}
