//! The behaviours of ecs-motion, through its public API.

mod aiming;
mod blocks;
mod cuts;
mod follow;
mod follow_cases;
mod follow_model;
mod free;
mod free_twins;
mod goals;
mod hand_over;
mod jumps;
mod knock_back;
mod laps;
mod pace;
mod parents;
mod patrol;
mod rig;
mod rollback;
mod rounding;
#[cfg(feature = "serde")]
mod saves;
mod scattered;
mod shuttles;
mod slices;
mod step;
#[cfg(feature = "parallel")]
mod threads;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
