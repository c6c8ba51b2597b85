//! Crowds, through the public API.

mod cast;
mod faults;
mod flocks;
mod game;
mod hits;
mod mazes;
mod navigation;
mod picks;
mod pushes;
mod queries;
mod query_cases;
mod same_bits;
mod separation;
mod sweeps;
mod walls;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
