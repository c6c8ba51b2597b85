//! The memory for a view of a world.

use std::fmt;

use hecs::{PreparedQuery, PreparedQueryBorrow, Query, World};

/// A view finds an entity's components several times as fast as the world does, but must first
/// borrow from every archetype. This keeps the memory for that between steps.
pub(crate) struct Viewer<Q: Query>(PreparedQuery<Q>);

// SAFETY: its pointers are read only through a borrow, which sets them all anew.
#[allow(unsafe_code)]
unsafe impl<Q: Query> Send for Viewer<Q> {}
// SAFETY: nothing reads it through a shared reference.
#[allow(unsafe_code)]
unsafe impl<Q: Query> Sync for Viewer<Q> {}

impl<Q: Query> Viewer<Q> {
    #[inline]
    pub(crate) fn borrow<'a>(&'a mut self, world: &'a World) -> PreparedQueryBorrow<'a, Q> {
        self.0.query(world)
    }
}

impl<Q: Query> Default for Viewer<Q> {
    fn default() -> Self {
        Self(PreparedQuery::default())
    }
}

impl<Q: Query> Clone for Viewer<Q> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Q: Query> fmt::Debug for Viewer<Q> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Viewer").finish_non_exhaustive()
    }
}
