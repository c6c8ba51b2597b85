//! The adapter for hecs: it finds a world's tables, and turns rows into entities.

mod ancestry;
mod archetypes;
mod compose;
mod hand_over;
mod happenings;
mod motion;
mod rollback;
mod rows;
mod scattered;
mod table;
mod viewer;

pub use archetypes::Tables;
pub use hand_over::release_from_movers;
pub use motion::{Motion, motion_for_each_instruction_set};
pub(crate) use rollback::Kind;
#[cfg(feature = "serde")]
pub use rollback::{
    Named, Part, Save, SaveError, SaveState, Shared, Sharer, Written, loading, read_named,
};
pub use rollback::{Schema, Snapshot, SnapshotError};
pub use rows::{Column, ColumnMut, Rows};
pub use table::Table;
pub(crate) use viewer::Viewer;
