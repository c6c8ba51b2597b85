//! Ties the memory that a load takes to the size of the save.

use serde::{Deserialize, Serialize};

use super::{LoadError, ensure};

/// The bytes of memory that one byte of ballast stands for.
const BYTES: u64 = 4096;

/// Filler beside a record from which much is derived, such as the pieces of a long straight path.
/// Without it, a few bytes could claim gigabytes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ballast(String);

impl Ballast {
    /// For so many bytes of memory.
    pub fn of(bytes: u64) -> Self {
        Self(".".repeat((bytes / BYTES) as usize))
    }

    /// Refuses if `what` would take more bytes than it stands for.
    pub fn allow(&self, bytes: u64, what: &str) -> Result<(), LoadError> {
        ensure(
            bytes / BYTES <= self.0.len() as u64,
            format_args!("{what} would take {bytes} bytes, which is more than were saved"),
        )
    }
}
