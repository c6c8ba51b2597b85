//! Checks on the arguments of constructors and setters, which panic at the caller.

use glam::Vec2;

/// Passes on a finite number.
#[inline]
#[track_caller]
pub fn finite(value: f32, what: &str) -> f32 {
    assert!(value.is_finite(), "{what} must be finite, not {value}");
    value
}

/// Passes on a finite number of at least zero.
#[inline]
#[track_caller]
pub fn not_negative(value: f32, what: &str) -> f32 {
    assert!(
        finite(value, what) >= 0.0,
        "{what} must be at least 0, not {value}"
    );
    value.abs()
}

/// Passes on a finite point.
#[inline]
#[track_caller]
pub fn finite_point(point: impl Into<Vec2>, what: &str) -> Vec2 {
    let point: Vec2 = point.into();
    assert!(point.is_finite(), "{what} must be finite, not {point}");
    point
}

/// Passes on a finite width and height of at least zero.
#[track_caller]
pub(crate) fn not_negative_size(size: impl Into<Vec2>, what: &str) -> Vec2 {
    let size: Vec2 = size.into();
    Vec2::new(not_negative(size.x, what), not_negative(size.y, what))
}

/// Normalises a finite vector that is not zero.
#[inline]
#[track_caller]
pub(crate) fn unit(vector: Vec2, what: &str) -> Vec2 {
    let Some(unit) = try_unit(vector) else {
        panic!("{what} must be finite and not zero, not {vector}");
    };
    unit
}

/// Normalises in f64, where the square of no f32 overflows or vanishes.
#[inline]
pub fn try_unit(vector: Vec2) -> Option<Vec2> {
    let wide = vector.as_dvec2();
    let length = wide.length();
    (length > 0.0 && length.is_finite()).then(|| (wide / length).as_vec2())
}

/// The flags that are marked as set, together.
#[cfg(feature = "serde")]
pub(crate) fn flags<const N: usize>(each: [(bool, u32); N]) -> u32 {
    each.iter().filter(|flag| flag.0).map(|flag| flag.1).sum()
}
