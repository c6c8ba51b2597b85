//! The integers that traffic counts in. Floats appear only in what a user gives and reads.

/// A length in thousandths of a unit.
pub(crate) type Milli = i64;

/// Further than anything, with room to add lengths to it.
pub(crate) const FAR: Milli = 1 << 61;

/// The nearest whole number of thousandths to a length that is not negative.
pub(crate) fn to_milli(units: impl Into<f64>) -> Milli {
    ((units.into() * 1000.0 + 0.5) as Milli).min(FAR)
}

#[inline]
pub(crate) fn to_units(length: Milli) -> f32 {
    length as f32 / 1000.0
}

/// The lower of two speeds, by compare-and-select so that every target agrees.
#[inline]
pub(crate) fn slower(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The higher of two speeds, likewise.
#[inline]
pub(crate) fn faster(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
