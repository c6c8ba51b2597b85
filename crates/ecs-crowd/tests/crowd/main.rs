//! Crowds, through the public API.

mod cast;
mod queries;
mod query_cases;

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;
