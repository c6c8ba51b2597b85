//! Traffic through its public API. Unless a test says otherwise, the radius is 5, the clearance 2,
//! the speed 10 and dt 0.1, so that a mover wishes for 1 a tick and the gap is 12.

mod cycles;
mod edits;
mod entering;
mod flow;
mod forks;
mod gates;
mod merges;
mod motors;
mod priority;
mod queries;
mod queues;
mod rerouting;
mod rounding;
mod shapes;
mod shared;
mod sim;
mod world;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
