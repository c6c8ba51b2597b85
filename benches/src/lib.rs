//! Wayfare's workloads and their baselines, shared by the criterion suites and the table.

pub mod city;
pub mod follow;
pub mod patrols;
pub mod plain;
pub mod queries;
pub mod rollback;
pub mod swarm;
pub mod table;
mod timing;
pub mod waves;

pub use timing::{Caches, Comparison, Tick, compare, suite};

/// The time step of every workload, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// The numbers of entities.
pub const SIZES: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];
