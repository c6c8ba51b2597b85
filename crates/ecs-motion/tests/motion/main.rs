//! The behaviours of ecs-motion, through its public API.

mod blocks;
mod follow;
mod follow_cases;
mod follow_model;
mod free;
mod free_twins;
mod goals;
mod hand_over;
mod jumps;
mod patrol;
mod rig;
mod rollback;
mod scattered;
mod slices;
mod step;
#[cfg(feature = "parallel")]
mod threads;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
