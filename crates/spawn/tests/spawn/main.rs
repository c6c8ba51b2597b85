//! Spawning, through its public API.

mod emitters;
mod initializers;
mod placers;
mod registry;
mod rig;
#[cfg(feature = "serde")]
mod saves;
mod waves;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
