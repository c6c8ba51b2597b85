//! The vector twin of [`Steering::turn`].

use std::f32::consts::PI;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::component::{HALF_TURN_SINE, INSTANT, PAUSED, SMALL_TURN, rotated, series, to_unit};
use crate::batch::lanes::{Xy, groups, has, is_negative, splat};
use crate::batch::{Picked, Picks, Unscaled};
use crate::{Heading, Steering};

/// Turns the headings, and leaves the rows that turn by a large angle in one step.
#[inline(always)]
pub(super) fn turn<'a, S: Simd>(
    simd: S,
    steerings: &[Steering],
    headings: &mut [Heading],
    dt: f32,
    unscaled: &mut Unscaled,
    picks: &'a mut Picks,
) -> Picked<'a> {
    let (count, mut left) = (steerings.len().min(Picks::ROWS), picks.start::<S>());
    let headings = &mut headings[..count];
    for rows in groups::<S>(count) {
        let [to, Xy(rate, flags)] = Xy::load_four(simd, &steerings[rows.clone()], 0);
        let from = Xy::load(simd, &headings[rows.clone()]);
        let (flags, angle) = (flags.to_bits(), rate * dt);
        let spinning = is_negative::<S>(flags);

        let (sin, cos) = series!(angle);
        let (dot, cross) = (from.dot(to), from.0 * to.1 - from.1 * to.0);
        let reached = dot.simd_gt(0.0) & cross.abs().simd_le(sin) & !spinning;
        let edge = (dot.simd_lt(0.0)).select(splat(simd, -HALF_TURN_SINE), splat(simd, 0.0));
        let sin = (cross.simd_lt(edge) & !spinning).select(-sin, sin);
        let (x, y) = rotated!(from.0, from.1, sin, cos);
        let (mut heading, mut exact) = (Xy(x, y).or_where(reached, to), reached);

        let aimless = ((to.0.to_bits() | to.1.to_bits()) << 1).simd_eq(0);
        let large = !angle.abs().simd_le(SMALL_TURN);
        if (has::<S>(flags, PAUSED | INSTANT) | aimless | large).any_true() {
            let holds = has::<S>(flags, PAUSED) | aimless & !spinning;
            let snaps = has::<S>(flags, INSTANT) | angle.simd_ge(PI) & !spinning;
            let is_left = large & !snaps & !holds;
            left.add(rows.start, is_left.to_bitmask());
            heading = heading.or_where(snaps, to).or_where(holds | is_left, from);
            exact |= snaps | holds | is_left;
        }
        unscaled.put(rows, heading, exact);
    }
    for rows in groups::<S>(count) {
        let (heading, exact) = unscaled.get(simd, rows.clone());
        let scale = exact.select(splat(simd, 1.0), to_unit!(heading.dot(heading)));
        heading.times(scale).pairs().store(&mut headings[rows]);
    }
    left.with_rest(simd, steerings.len())
}
