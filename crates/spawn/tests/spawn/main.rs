//! Spawning, through its public API.

mod emitters;
mod initializers;
mod placers;
mod registry;
mod rig;
mod waves;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
