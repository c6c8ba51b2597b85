//! When a sum of time steps counts as having reached a time.

/// An f32 dt is off by up to 6e-8 of itself, and so are a duration and a tick rate. Fifty steps
/// of 1/50 fall short of a second by that much, and must not cost a tick.
const TOLERANCE: f64 = 2e-7;

/// How far a sum of time steps may miss `time` through rounding alone.
#[inline]
fn slack(time: f64) -> f64 {
    time * TOLERANCE
}

/// How many seconds `elapsed`, a sum of time steps, is past `due`, once it has reached it. It allows
/// for the rounding of the steps, so that fifty steps of 1/50 reach a second.
#[inline]
pub fn overdue(elapsed: f64, due: f64) -> Option<f64> {
    let late = elapsed - due;
    (late >= -slack(due)).then_some(if late > slack(due) { late } else { 0.0 })
}

/// The time inside a step of `dt` at which `left` seconds of it remain: from 0 to `dt`.
#[inline]
pub fn time_in_step(dt: f32, left: f64) -> f32 {
    within((f64::from(dt) - left) as f32, dt)
}

/// The nearest time from 0 to `dt`, or 0 for a NaN.
#[inline]
pub(crate) fn within(time: f32, dt: f32) -> f32 {
    match time {
        _ if time > dt => dt,
        _ if time > 0.0 => time,
        _ => 0.0,
    }
}
