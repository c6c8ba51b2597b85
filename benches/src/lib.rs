//! Wayfare's workloads and their baselines, shared by the criterion suites and the table.
//!
//! A **plain** baseline is a first attempt. A **careful** one is the best scalar hecs query that
//! fits in about 30 lines.

pub mod city;
pub mod crowds;
pub mod extras;
pub mod follow;
pub mod grids;
pub mod patrols;
pub mod queries;
pub mod rollback;
mod rows;
pub mod swarm;
pub mod table;
mod timing;
pub mod waves;
mod workload;

pub use timing::{compare, suite};
pub use workload::Workload;

/// The time step of every workload, in seconds.
pub const DT: f32 = 1.0 / 60.0;
