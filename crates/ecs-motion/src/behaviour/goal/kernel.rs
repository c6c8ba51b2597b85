//! The vector twin of [`Goal::pursue`](crate::Goal).

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Aiming;
use super::arrive::{Movers, plan_group, throttle_group};
use super::component::{ARRIVE, ENTITY, FLEE, FURTHEST, INSIDE, NEAREST, PAUSED};
use super::passing::near_group;
use crate::Move2D;
use crate::batch::lanes::{Floats, Mask, Xy, groups, has, load_one, splat};
use crate::batch::{Picked, Picks, Unscaled};
use crate::behaviour::move2d::{self, Factors, Powers};
use crate::behaviour::steering;

/// A group of goals.
struct Group<S: Simd> {
    offset: Xy<S>,
    reach: Floats<S>,
    /// -1 for those that flee, and otherwise 1.
    sign: Floats<S>,
    arrives: Mask<S>,
    paused: Mask<S>,
    /// Those to which nothing new happens.
    usual: Mask<S>,
}

impl<S: Simd> Group<S> {
    /// It is not `usual` to have a flag of `watched`, nor to cross the radius.
    #[inline(always)]
    fn load(simd: S, aiming: &Aiming<'_>, rows: Range<usize>, watched: u32) -> Self {
        let [point, Xy(reach, flags)] = Xy::load_four(simd, &aiming.goals[rows.clone()], 0);
        let (flags, offset) = (
            flags.to_bits(),
            point - Xy::load(simd, &aiming.positions[rows]),
        );
        let inside = offset
            .dot(offset)
            .simd_le(reach)
            .to_vector()
            .cast_unsigned()
            & INSIDE;
        Self {
            offset,
            reach,
            sign: (flags & FLEE | 1.0_f32.to_bits()).bitcast(),
            arrives: has::<S>(flags, ARRIVE),
            paused: has::<S>(flags, PAUSED),
            usual: (flags & watched).simd_eq(inside),
        }
    }

    /// Nor is it for a body that could go right through its radius in this step.
    #[inline(always)]
    fn watch_passing(
        &mut self,
        aiming: &Aiming<'_>,
        movers: &[Move2D],
        rows: Range<usize>,
        dt: f32,
    ) {
        let has_radius = self.reach.simd_ge(0.0) & !self.arrives;
        if has_radius.any_true() {
            let paces = aiming.paces.map(|column| &column[rows.clone()]);
            let inherited = aiming.inherited.map(|column| &column[rows]);
            let near = near_group::<S>(self.reach, movers, paces, inherited, dt);
            let squared = self.offset.dot(self.offset);
            self.usual &=
                !(has_radius & squared.simd_gt(self.reach) & squared.simd_le(near * near));
        }
    }
}

/// Aims the rows that seek or flee. Goals on entities are left unless they are `located`.
#[inline(always)]
pub(super) fn seek<'a, S: Simd>(
    simd: S,
    aiming: &mut Aiming<'_>,
    located: bool,
    dt: f32,
    unscaled: &mut Unscaled,
    picks: &'a mut Picks,
) -> Picked<'a> {
    let (count, mut left) = (aiming.goals.len().min(Picks::ROWS), picks.start::<S>());
    // Without a body, an arriving goal only aims.
    let watched = watched(located) & !if aiming.movers.is_none() { ARRIVE } else { 0 };
    let aiming = &mut aiming.reborrow();
    for rows in groups::<S>(count) {
        let mut group = Group::load(simd, aiming, rows.clone(), watched);
        if let Some(movers) = &aiming.movers {
            group.watch_passing(aiming, &movers[rows.clone()], rows.clone(), dt);
        }
        let squared = group.offset.dot(group.offset);
        let aims = group.usual & is_normal::<S>(squared);
        left.add(rows.start, (!aims & !group.paused).to_bitmask());
        unscaled.put(rows.clone(), group.offset, aims);
        unscaled.put_scale::<S>(rows, group.sign / squared.sqrt());
    }
    for rows in groups::<S>(count) {
        let (aim, aims) = unscaled.scaled(simd, rows.clone());
        write(aiming, rows, aim, aims);
    }
    left.with_rest(simd, count)
}

/// As [`seek`], for bodies of which some arrive. Returns also whether any does.
#[inline(always)]
pub(super) fn arrive<'a, S: Simd>(
    simd: S,
    aiming: &mut Aiming<'_>,
    located: bool,
    dt: f32,
    factors: &mut Factors<'_>,
    powers: &mut Powers,
    picks: &'a mut Picks,
) -> (Picked<'a>, bool) {
    let (count, mut left, mut any) = (aiming.goals.len(), picks.start::<S>(), false);
    let (aiming, watched) = (&mut aiming.reborrow(), watched(located) & !ARRIVE);
    let Some(bodies) = aiming.movers.take() else {
        unreachable!("only bodies arrive");
    };
    for rows in groups::<S>(count) {
        let mut group = Group::load(simd, aiming, rows.clone(), watched);
        let bodies = &mut bodies[rows.clone()];
        group.watch_passing(aiming, bodies, rows.clone(), dt);
        if let Some(paces) = aiming.paces {
            let pace = load_one(simd, &paces[rows.clone()]);
            let hurry = (pace.simd_gt(1.0) & group.arrives).select(pace, splat(simd, 1.0));
            group.offset = Xy(group.offset.0 / hurry, group.offset.1 / hurry);
            group.reach = group.reach / hurry / hurry;
        }
        let [velocity, Xy(throttle, flags)] = Xy::load_four(simd, bodies, 0);
        let [Xy(max_speed, acceleration), Xy(damping, stop_speed)] = Xy::load_four(simd, bodies, 4);
        let movers = Movers {
            velocity,
            instant: has::<S>(flags.to_bits(), move2d::INSTANT),
            max_speed,
            acceleration,
            stop_speed,
            factor: factors.of_group::<S>(rows.clone(), damping, group.arrives, dt, powers),
        };
        let (mut rate, mut nose) = (splat(simd, f32::INFINITY), None);
        if let (Some(steerings), Some(headings), None) =
            (&aiming.steerings, aiming.headings, &aiming.directions)
        {
            let [_, Xy(own, flags)] = Xy::load_four(simd, &steerings[rows.clone()], 0);
            rate = has::<S>(flags.to_bits(), steering::INSTANT).select(rate, own);
            nose = Some(Xy::load(simd, &headings[rows.clone()]));
        }
        let plan = plan_group(group.offset, group.reach, &movers, rate, dt);

        let toward = group.offset.or_where(group.arrives, plan.toward);
        let (squared, aims) = (toward.dot(toward), plan.aims | !group.arrives);
        let done = group.usual & (is_normal::<S>(squared) | !aims);
        left.add(rows.start, (!done & !group.paused).to_bitmask());
        any |= group.arrives.any_true();
        let aim = toward.times(group.sign / squared.sqrt());
        let throttle = (done & group.arrives).select(throttle_group(&plan, aim, nose), throttle);
        Xy::<S>(throttle, flags).pairs().store_in(bodies, 2);
        write(aiming, rows, aim, done & aims);
    }
    (left.with_rest(simd, count), any)
}

/// The flags that send a goal to the scalar code.
#[inline(always)]
fn watched(located: bool) -> u32 {
    !(FLEE | if located { ENTITY } else { 0 })
}

#[inline(always)]
fn is_normal<S: Simd>(squared: Floats<S>) -> Mask<S> {
    squared.simd_gt(NEAREST) & squared.simd_lt(FURTHEST)
}

#[inline(always)]
fn write<S: Simd>(aiming: &mut Aiming<'_>, rows: Range<usize>, aim: Xy<S>, lanes: Mask<S>) {
    let aim = aim.pairs();
    if let Some(steerings) = &mut aiming.steerings {
        aim.store_in_where(lanes, &mut steerings[rows.clone()]);
    }
    if let Some(directions) = &mut aiming.directions {
        aim.store_where(lanes, &mut directions[rows]);
    }
}
