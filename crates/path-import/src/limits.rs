//! The limits on what a level may hold.

use crate::{ErrorKind, ImportError};

/// The most of something that a level may have.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    what: &'static str,
    pub(crate) most: usize,
}

/// The size of a level file, with its templates and level parts.
pub(crate) const BYTES: Limit = Limit::new("bytes", 128 << 20);
/// The waypoints of all paths together.
pub(crate) const WAYPOINTS: Limit = Limit::new("waypoints", path_core::MAX_WAYPOINTS);

impl Limit {
    const fn new(what: &'static str, most: usize) -> Self {
        Self { what, most }
    }

    pub(crate) fn check(self, count: usize) -> Result<(), ImportError> {
        if count <= self.most {
            return Ok(());
        }
        Err(ImportError::new(ErrorKind::PastLimit {
            what: self.what,
            limit: self.most,
        }))
    }
}
