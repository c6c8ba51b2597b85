//! What the tests and benchmarks of the Wayfare crates share.

mod allocations;
mod dice;
mod overlap;
mod spacing;

pub use allocations::{CountingAllocator, allocations_in, bytes_allocated_in};
pub use dice::Dice;
pub use overlap::overlaps;
pub use spacing::{Body, Spacing};

/// Runs the examples in the README and the manual. They run in this crate's folder, beside `levels/`.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/behaviours.md")]
#[doc = include_str!("../../../docs/crowds.md")]
#[doc = include_str!("../../../docs/engines.md")]
#[doc = include_str!("../../../docs/followers.md")]
#[doc = include_str!("../../../docs/graphs.md")]
#[doc = include_str!("../../../docs/grids.md")]
#[doc = include_str!("../../../docs/importing.md")]
#[doc = include_str!("../../../docs/live-traffic.md")]
#[doc = include_str!("../../../docs/motion.md")]
#[doc = include_str!("../../../docs/parents.md")]
#[doc = include_str!("../../../docs/paths.md")]
#[doc = include_str!("../../../docs/patrols.md")]
#[doc = include_str!("../../../docs/rollback.md")]
#[doc = include_str!("../../../docs/saves.md")]
#[doc = include_str!("../../../docs/shuttles.md")]
#[doc = include_str!("../../../docs/spawning.md")]
#[doc = include_str!("../../../docs/traffic.md")]
struct Manual;

/// Asserts that two numbers differ by at most `tolerance`.
#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected): (f64, f64) = (actual.into(), expected.into());
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Asserts that two points lie at most `tolerance` apart.
#[track_caller]
pub fn assert_at(actual: impl Into<[f32; 2]>, expected: impl Into<[f32; 2]>, tolerance: f32) {
    let (actual, expected): ([f32; 2], [f32; 2]) = (actual.into(), expected.into());
    assert!(
        (actual[0] - expected[0]).hypot(actual[1] - expected[1]) <= tolerance,
        "{actual:?} is not within {tolerance} of {expected:?}"
    );
}
