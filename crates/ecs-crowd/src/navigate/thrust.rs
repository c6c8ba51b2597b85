//! The thrust that takes a group of bodies straight along their offsets.

use ecs_motion::Move2D;
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::lanes::{Floats, LANES, Mask, Xy, splat, transpose};

/// Returns the thrusts' directions, of any length, and their throttles.
///
/// A body with no momentum stops at the offset's end, where it could otherwise leap a corner or its
/// goal. One with momentum pushes against its drift as well, or it would swing from side to side
/// and orbit.
#[inline(always)]
pub(super) fn thrust<S: Simd>(
    simd: S,
    offset: Xy<S>,
    movers: &[Move2D; LANES],
    dt: f32,
) -> (Xy<S>, Floats<S>) {
    let [x, y, max_speed, acceleration] = transpose(simd, |lane| {
        let (mover, velocity) = (&movers[lane], movers[lane].velocity());
        [
            velocity.x,
            velocity.y,
            mover.max_speed(),
            mover.acceleration(),
        ]
    });
    let (is_instant, mut toward) = (acceleration.simd_eq(f32::INFINITY), offset);
    if !is_instant.all_true() {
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
    let (squared, stride) = (offset.dot(offset), max_speed * dt);
    let (stops_short, mut throttle) = (
        is_instant & squared.simd_lt(stride * stride),
        splat(simd, 1.0),
    );
    if stops_short.any_true() {
        throttle = stops_short.select(squared.sqrt() / stride, throttle);
    }
    (toward, throttle)
}

/// Which can be scaled to a length of 1.
#[inline(always)]
pub(super) fn is_normal<S: Simd>(vector: Xy<S>) -> Mask<S> {
    let squared = vector.dot(vector);
    squared.simd_gt(1e-30) & squared.simd_lt(1e30)
}
