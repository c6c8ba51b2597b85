//! Grids, through the public API.

mod edits;
mod fields;
mod model;
mod walls;
mod ways;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
