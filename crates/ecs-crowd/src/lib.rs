//! Crowds.
#![allow(dead_code, unused_imports)]
mod check;
mod collider;
mod error;
mod index;
mod lanes;

pub use collider::{Collider, Layers};
pub use error::CrowdError;
pub use index::{BodyId, Contact, Found, Index};

/// What this crate's tests need. It is no part of the API and changes in any release.
#[doc(hidden)]
pub mod internal {
    use crate::Index;
    use crate::lanes::levels;

    /// An index for each instruction set that this processor has.
    pub fn index_for_each_instruction_set() -> Vec<Index> {
        levels().into_iter().map(Index::at).collect()
    }
}
