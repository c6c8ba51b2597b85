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

    /// Names those that came to their end in its last step, each with its time in that step.
    #[doc(hidden)]
    fn visit_ends(&self, _visit: &mut dyn FnMut(Entity, f32)) {}

    /// A note on the draft that was just refused, for `still_refuses`.
    #[doc(hidden)]
    fn last_refusal(&self) -> Option<[u64; 4]> {
        None
    }

    /// Whether that draft is certain to be refused again, with any time up to `seconds`. Its
    /// spawner then saves setting it up. The note may be another admission's.
    #[doc(hidden)]
    fn still_refuses(&mut self, _refusal: [u64; 4], _world: &mut World, _seconds: f32) -> bool {
        false
    }
}
