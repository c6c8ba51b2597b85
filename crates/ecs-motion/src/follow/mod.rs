//! Followers on paths.

mod component;
mod kernel;
mod shortcuts;
mod small;
mod state;
mod system;
mod walk;

pub use component::{Follow, Mode, NextPath};
pub(crate) use kernel::Scratch;
pub(crate) use small::run_small;
pub(crate) use system::{Outputs, run};
pub use walk::Pose;
