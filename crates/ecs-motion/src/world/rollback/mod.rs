//! Snapshots, saves and hashes of a world.

mod column;
#[cfg(feature = "serde")]
mod save;
mod schema;
mod snapshot;

pub(crate) use column::Kind;
#[cfg(feature = "serde")]
pub use save::{
    Named, Part, Save, SaveError, SaveState, Shared, Sharer, Written, loading, read_named,
};
pub use schema::{Schema, SnapshotError};
pub use snapshot::Snapshot;
