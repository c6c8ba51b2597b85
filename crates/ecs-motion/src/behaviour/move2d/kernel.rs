//! The vector twin of [`Move2D::travel`](crate::Move2D).

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::component::{ABOVE, INSTANT, MOST_GAIN, PAUSED, TINY};
use super::{Factors, Powers, Travelling};
use crate::batch::lanes::{Floats, Pairs, Xy, groups, has, splat, width};

/// Moves all whole groups, and returns how many rows those have.
#[inline(always)]
pub(super) fn travel<S: Simd>(
    simd: S,
    bodies: &mut Travelling<'_>,
    dt: f32,
    factors: &mut Factors<'_>,
    powers: &mut Powers,
) -> usize {
    let (movers, inherited) = (&mut *bodies.movers, bodies.inherited);
    let count = movers.len();
    let (positions, directions) = (&mut bodies.positions[..count], &bodies.directions[..count]);
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    for rows in groups::<S>(count) {
        let (movers, positions) = (&mut movers[rows.clone()], &mut positions[rows.clone()]);
        let [old, Xy(throttle, flags)] = Xy::load_four(simd, movers, 0);
        let [limits, slowing] = Pairs::load_four(simd, movers, 4);
        let (Xy(max_speed, acceleration), flags) = (limits.xy(), flags.to_bits());
        let direction = Xy::load(simd, &directions[rows.clone()]);

        let (before, most) = (old.dot(old), max_speed * max_speed);
        let coasts = throttle.simd_eq(0.0);
        let fades = coasts | before.simd_gt(most * ABOVE);
        let (paused, instant) = (has::<S>(flags, PAUSED), has::<S>(flags, INSTANT));
        // Neither is NaN or -0, so every instruction set agrees on their minimum.
        let gain = (acceleration * throttle * dt).min(MOST_GAIN);
        let pushed = old + direction.times(gain);

        let new = if ((fades | instant) & !paused).all_false() {
            clamped(pushed, most)
        } else {
            let Xy(damping, stop_speed) = slowing.xy();
            let factor = factors.of_group::<S>(rows.clone(), damping, fades, dt, powers);
            let factor = fades.select(factor, one);
            let faded = before * (factor * factor);
            let above = faded.simd_gt(most * ABOVE);
            old.times(factor)
                .or_where(faded.simd_lt(stop_speed * stop_speed), Xy(zero, zero))
                .or_where(
                    !instant & !coasts,
                    clamped(pushed, above.select(faded, most)),
                )
                .or_where(instant & !above, direction.times(max_speed * throttle))
        };
        let x = new.0.abs().simd_lt(TINY).select(zero, new.0);
        let y = new.1.abs().simd_lt(TINY).select(zero, new.1);
        let velocity = Xy(x, y).or_where(paused, old).pairs();
        velocity.store_in(movers, 0);

        let velocity = match inherited {
            Some(column) => velocity + Pairs::load(simd, &column[rows]),
            None => velocity,
        };
        let moved = Pairs::load(simd, positions) + velocity * Pairs::splat(simd, dt);
        moved.store_where(!paused, positions);
    }
    count - count % width::<S>()
}

/// The velocities, with their squared length brought down to `limit`.
#[inline(always)]
fn clamped<S: Simd>(velocity: Xy<S>, limit: Floats<S>) -> Xy<S> {
    let squared = velocity.dot(velocity);
    let scaled = velocity.times((limit / squared).sqrt());
    velocity.or_where(squared.simd_gt(limit), scaled)
}
