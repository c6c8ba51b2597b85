//! The vector twin of [`Move2D::travel`](crate::Move2D).

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::component::{ABOVE, INSTANT, MOST_GAIN, PAUSED, TINY};
use super::slices::Worker;
use super::{Factors, Travelling};
use crate::batch::Picks;
use crate::batch::lanes::{Floats, Pairs, Xy, groups, has, paced, splat, width};

/// Moves all whole groups, and returns how many rows those have.
#[inline(always)]
pub(super) fn travel<S: Simd>(
    simd: S,
    bodies: &mut Travelling<'_>,
    dt: f32,
    factors: &mut Factors<'_>,
    Worker { powers, unscaled }: &mut Worker,
) -> usize {
    let (count, inherited) = (bodies.movers.len().min(Picks::ROWS), bodies.inherited);
    let (positions, directions) = (&mut bodies.positions[..count], &bodies.directions[..count]);
    let paces = bodies.paces;
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let movers = &mut bodies.movers[..count];
    for rows in groups::<S>(count) {
        let movers = &movers[rows.clone()];
        let [old, Xy(throttle, flags)] = Xy::load_four(simd, movers, 0);
        let [limits, _] = Pairs::load_four(simd, movers, 4);
        let (Xy(max_speed, acceleration), flags) = (limits.xy(), flags.to_bits());
        let direction = Xy::load(simd, &directions[rows.clone()]);

        let (before, most) = (old.dot(old), max_speed * max_speed);
        let coasts = throttle.simd_eq(0.0);
        let fades = coasts | before.simd_gt(most * ABOVE);
        let (moves, instant) = (!has::<S>(flags, PAUSED), has::<S>(flags, INSTANT));
        // Neither is NaN or -0, so every instruction set agrees on their minimum.
        let gain = (acceleration * throttle * dt).min(MOST_GAIN);
        let pushed = old + direction.times(gain);

        let (vector, scale) = if ((fades | instant) & moves).all_false() {
            (pushed, clamp(pushed, most, one))
        } else {
            let [_, Xy(damping, stop_speed)] = Xy::load_four(simd, movers, 4);
            let factor = factors.of_group::<S>(rows.clone(), damping, fades, dt, powers);
            let factor = fades.select(factor, one);
            let faded = before * (factor * factor);
            let (above, thrusts) = (faded.simd_gt(most * ABOVE), !instant & !coasts);
            let velocity = (old.times(factor))
                .or_where(faded.simd_lt(stop_speed * stop_speed), Xy(zero, zero))
                .or_where(thrusts, pushed)
                .or_where(instant & !above, direction.times(max_speed * throttle));
            let scale = clamp(pushed, above.select(faded, most), one);
            (velocity, thrusts.select(scale, one))
        };
        unscaled.put(rows.clone(), vector, moves);
        unscaled.put_scale::<S>(rows, scale);
    }
    for rows in groups::<S>(count) {
        let (Xy(x, y), moves) = unscaled.scaled(simd, rows.clone());
        let x = x.abs().simd_lt(TINY).select(zero, x);
        let y = y.abs().simd_lt(TINY).select(zero, y);
        let (movers, positions) = (&mut movers[rows.clone()], &mut positions[rows.clone()]);
        let velocity = Xy::<S>(x, y).pairs();
        // Added in the order of rows, which spares shuffling the positions there and back.
        let mut total = velocity.reordered();
        if let Some(inherited) = inherited {
            total = total + Pairs::load(simd, &inherited[rows.clone()]).reordered();
        }
        let seconds = match paces {
            Some(paces) => Pairs::both(paced::<S>(splat(simd, dt), &paces[rows])).reordered(),
            None => Pairs::splat(simd, dt),
        };
        let moved = Pairs::load(simd, positions).reordered() + total * seconds;
        // Each `_where` asks this too. Asking once for both takes fewer instructions.
        if moves.all_true() {
            velocity.store_in(movers, 0);
            moved.reordered().store(positions);
        } else {
            velocity.store_in_where(moves, movers);
            moved.reordered().store_where(moves, positions);
        }
    }
    count - count % width::<S>()
}

/// What brings the squared length of each velocity down to `limit`.
#[inline(always)]
fn clamp<S: Simd>(velocity: Xy<S>, limit: Floats<S>, one: Floats<S>) -> Floats<S> {
    let squared = velocity.dot(velocity);
    squared.simd_gt(limit).select((limit / squared).sqrt(), one)
}
