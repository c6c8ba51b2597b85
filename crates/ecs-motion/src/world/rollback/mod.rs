//! Snapshots and hashes of a world.

mod column;
mod schema;
mod snapshot;

pub(crate) use column::Kind;
pub use schema::{Schema, SnapshotError};
pub use snapshot::Snapshot;
