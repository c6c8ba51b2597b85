//! Hashing what few spawners have.

use ecs_motion::{StateHash, StateHasher};

/// Adds nothing to a hash while it is `None`. So a new option leaves the golden hashes of
/// scenes without it as they were, which shows that their results are too.
pub(crate) struct IfAny<T>(pub(crate) u8, pub(crate) Option<T>);

impl<T: StateHash> StateHash for IfAny<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        if let Self(tag, Some(value)) = self {
            (tag, value).hash_state(hasher);
        }
    }
}
