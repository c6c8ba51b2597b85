//! The thrust that takes a group of bodies straight along their offsets.

use ecs_motion::{Move2D, Pace};
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::lanes::{Floats, LANES, Mask, Xy, splat};

/// Returns the thrusts' directions, of any length, and their throttles unless all are 1.
///
/// A body with no momentum stops at the offset's end, where it could otherwise leap a corner or its
/// goal. One with momentum pushes against its drift as well, or it would swing from side to side
/// and orbit.
#[inline(always)]
pub(super) fn thrust<S: Simd>(
    simd: S,
    offset: Xy<S>,
    movers: &[Move2D; LANES],
    paces: Option<&[Pace]>,
    dt: f32,
) -> (Xy<S>, Option<Floats<S>>) {
    let of_each = |number: fn(&Move2D) -> f32| std::array::from_fn(|lane| number(&movers[lane]));
    let acceleration = Floats::load_array(simd, of_each(Move2D::acceleration));
    let (is_instant, mut toward) = (acceleration.simd_eq(f32::INFINITY), offset);
    if !is_instant.all_true() {
        let Xy { x, y } = Xy::from_points(simd, |lane| movers[lane].velocity());
        // These three are times the offset's length, which is near enough the sum of its parts.
        let gain = acceleration * dt * (offset.x.abs() + offset.y.abs());
        let (ahead, aside) = (offset.x * x + offset.y * y, offset.x * y - offset.y * x);
        let forward = gain + (ahead.abs() - ahead + aside.abs()) * 0.5;
        let against_drift = Xy {
            x: offset.x * forward + offset.y * aside,
            y: offset.y * forward - offset.x * aside,
        };
        toward = offset.or_where(!is_instant & is_normal(against_drift), against_drift);
    }
    if !is_instant.any_true() {
        return (toward, None);
    }
    let squared = offset.dot(offset);
    let mut stride = Floats::load_array(simd, of_each(Move2D::max_speed)) * dt;
    if let Some(paces) = paces {
        let factor = |lane| paces.get(lane).map_or(1.0, |pace: &Pace| pace.factor());
        stride *= Floats::load_array(simd, std::array::from_fn(factor));
    }
    let stops_short = is_instant & squared.simd_lt(stride * stride);
    if !stops_short.any_true() {
        return (toward, None);
    }
    (
        toward,
        Some(stops_short.select(squared.sqrt() / stride, splat(simd, 1.0))),
    )
}

/// Which can be scaled to a length of 1.
#[inline(always)]
pub(super) fn is_normal<S: Simd>(vector: Xy<S>) -> Mask<S> {
    let squared = vector.dot(vector);
    squared.simd_gt(1e-30) & squared.simd_lt(1e30)
}
