//! The vector twin of [`Goal::pursue`](crate::Goal).

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Aiming;
use super::component::{ENTITY, FLEE, FURTHEST, INSIDE, NEAREST, PAUSED};
use crate::batch::lanes::{Floats, Xy, groups, has};
use crate::batch::{Picked, Picks};
use crate::behaviour::move2d::{Factors, Powers};

/// Aims the rows to which nothing new happens. Goals on entities are left unless they are `located`.
#[inline(always)]
pub(super) fn aim<'a, S: Simd>(
    simd: S,
    aiming: &mut Aiming<'_>,
    located: bool,
    _dt: f32,
    _factors: &mut Factors<'_>,
    _powers: &mut Powers,
    picks: &'a mut Picks,
) -> Picked<'a> {
    let (goals, mut left) = (&*aiming.goals, picks.start::<S>());
    let positions = &aiming.positions[..goals.len()];
    let (mut steerings, mut directions) = (
        aiming.steerings.as_deref_mut(),
        aiming.directions.as_deref_mut(),
    );
    let watched = !(FLEE | if located { ENTITY } else { 0 });
    for rows in groups::<S>(goals.len()) {
        let [point, Xy(reach, flags)] = Xy::load_four(simd, &goals[rows.clone()], 0);
        let (flags, offset) = (
            flags.to_bits(),
            point - Xy::load(simd, &positions[rows.clone()]),
        );
        let squared = offset.dot(offset);
        let inside = squared.simd_le(reach).to_vector().cast_unsigned() & INSIDE;
        let aims = (flags & watched).simd_eq(inside)
            & squared.simd_gt(NEAREST)
            & squared.simd_lt(FURTHEST);
        left.add(rows.start, (!aims & !has::<S>(flags, PAUSED)).to_bitmask());
        let sign: Floats<S> = (flags & FLEE | 1.0_f32.to_bits()).bitcast();
        let aim = offset.times(sign / squared.sqrt()).pairs();
        if let Some(steerings) = &mut steerings {
            aim.store_in_where(aims, &mut steerings[rows.clone()]);
        }
        if let Some(directions) = &mut directions {
            aim.store_where(aims, &mut directions[rows]);
        }
    }
    left.with_rest(simd, goals.len())
}
