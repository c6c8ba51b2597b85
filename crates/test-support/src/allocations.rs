//! An allocator that counts, for the tests of how often and how much something allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<u64> = const { Cell::new(0) };
}

/// The system allocator, with a count for each thread. Install it with `#[global_allocator]`.
#[derive(Debug)]
pub struct CountingAllocator;

#[allow(unsafe_code)]
// SAFETY: every call is passed on to the system allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as u64);
        // SAFETY: the caller upholds the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller upholds the contract of `dealloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How often this thread allocates during `work`.
///
/// # Panics
/// If [`CountingAllocator`] is not installed, since every count would then be zero.
pub fn allocations_in(work: impl FnOnce()) -> usize {
    let probe = COUNT.get();
    drop(std::hint::black_box(Box::new(0_u8)));
    let before = COUNT.get();
    assert!(before > probe, "CountingAllocator is not installed");
    work();
    COUNT.get() - before
}

/// How many bytes this thread allocates during `work`, whether or not it frees them again.
///
/// # Panics
/// As [`allocations_in`] does.
pub fn bytes_allocated_in(work: impl FnOnce()) -> u64 {
    let mut bytes = 0;
    allocations_in(|| {
        let before = BYTES.get();
        work();
        bytes = BYTES.get() - before;
    });
    bytes
}
