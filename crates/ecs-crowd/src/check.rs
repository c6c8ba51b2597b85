//! Checks on arguments, which panic at the caller.

use ecs_motion::Vec2;

/// Passes on a finite number of at least zero.
#[inline]
#[track_caller]
pub(crate) fn size(value: f32, what: &str) -> f32 {
    assert!(
        (0.0..=f32::MAX).contains(&value),
        "{what} must be finite and at least 0, not {value}"
    );
    value.abs()
}

/// Passes on a finite point.
#[inline]
#[track_caller]
pub(crate) fn place(point: impl Into<Vec2>, what: &str) -> Vec2 {
    match point.into() {
        point if point.is_finite() => point,
        point => panic!("{what} must be finite, not {point}"),
    }
}

/// Passes on a finite time, with -0 turned into 0.
#[track_caller]
pub(crate) fn moment(time: f32, what: &str) -> f32 {
    assert!(time.is_finite(), "{what} must be finite, not {time}");
    time + 0.0
}
