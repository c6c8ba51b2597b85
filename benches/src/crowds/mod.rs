//! Queries, hits, separation and flocking.

pub mod neighbours;
