//! How an arriving body comes to rest: for one body, and for a group with the same bits.
//!
//! It plans to stop half its radius short of the target, so that it never passes it and ends up
//! facing it. It thrusts from where it would stop now, toward where it plans to. Coasting does not
//! move the first of these, so a slow turner has time to line up, and never orbits.

use std::f32::consts::PI;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;

use crate::Move2D;
use crate::batch::lanes::{Floats, Mask, Xy, splat};
use crate::behaviour::move2d::INSTANT;

/// It thrusts only within about 25 degrees of where it wants to.
const ALIGNED: f32 = 0.9;
/// A step of thrust has no drag, so it adds a step's travel to the stop. The plan is met from the
/// middle of that, give or take half of it and a little for rounding.
const STEPS_OF_SLACK: f32 = 0.505;

/// What a body does in a step.
#[derive(Clone, Copy)]
pub(super) struct Plan<Vector, Number, Flag> {
    /// The way to face, of any length. It counts only if it `aims`.
    pub(super) toward: Vector,
    pub(super) aims: Flag,
    /// Its throttle once it faces that way.
    throttle: Number,
    velocity: Vector,
    speed: Number,
    /// Whether drag ends a drift sooner than thrust can, which would switch the drag off.
    drags: Flag,
}

impl Plan<Vec2, f32, bool> {
    /// `rate` is that of a nose which must turn before it can thrust, and `factor` is damping^dt.
    pub(super) fn of_one(
        offset: Vec2,
        reach: f32,
        mover: &Move2D,
        rate: f32,
        factor: f32,
        dt: f32,
    ) -> Self {
        let (velocity, radius) = (mover.velocity, reach.sqrt());
        let (speed, distance) = (velocity.length(), offset.length());
        let instant = mover.flags & INSTANT != 0;

        // How many seconds of its speed it needs to stop. Braking costs a second turn, to face on.
        let (coasting, turning) = (dt * factor / (1.0 - factor), PI / rate);
        let braking = turning + dt + speed / mover.acceleration;
        let coasts = coasting < braking + turning;
        let stopping = if coasts { coasting } else { braking };
        // With too little drag to end its motion, it brakes to a halt once it is near enough.
        let halts = !coasts && distance <= radius * 0.75;
        let goes_on = distance > radius * 0.5 && !halts;
        let stop = offset
            * if goes_on {
                1.0 - radius * 0.5 / distance
            } else {
                0.0
            };
        let slack = if halts {
            mover.stop_speed * (stopping + dt * 0.5)
        } else {
            radius * 0.25 + speed * (dt * STEPS_OF_SLACK)
        };

        // How far it would stop from the plan, as it is and after a step of thrust.
        let (gap, miss, slack, effect) = if instant {
            (offset, offset, radius * 0.5, mover.max_speed * dt)
        } else {
            let (gap, miss) = (
                stop - velocity * (stopping + dt * 0.5),
                stop - velocity * (stopping + dt),
            );
            (gap, miss, slack, mover.acceleration * dt * (stopping + dt))
        };
        let (thrusts, wanted) = (gap.length_squared() > slack * slack, miss.length() / effect);
        let throttle = if wanted < 1.0 { wanted } else { 1.0 };
        Self {
            toward: if thrusts { miss } else { offset },
            aims: thrusts || distance > slack,
            throttle: if thrusts { throttle } else { 0.0 },
            velocity,
            speed,
            drags: !instant && speed > mover.acceleration * stopping,
        }
    }

    /// The throttle, where `aim` is `toward` as a unit vector.
    pub(super) fn throttle(&self, aim: Vec2, nose: Option<Vec2>) -> f32 {
        let drifts = self.drags && self.velocity.dot(aim) < self.speed * ALIGNED;
        let faces = nose.is_none_or(|nose| nose.dot(aim) >= ALIGNED);
        if faces && !drifts { self.throttle } else { 0.0 }
    }
}

/// The [`Move2D`]s of a group.
pub(super) struct Movers<S: Simd> {
    pub(super) velocity: Xy<S>,
    pub(super) instant: Mask<S>,
    pub(super) max_speed: Floats<S>,
    pub(super) acceleration: Floats<S>,
    pub(super) stop_speed: Floats<S>,
    /// Damping^dt.
    pub(super) factor: Floats<S>,
}

/// The twin of [`Plan::of_one`].
#[inline(always)]
pub(super) fn plan_group<S: Simd>(
    offset: Xy<S>,
    reach: Floats<S>,
    movers: &Movers<S>,
    rate: Floats<S>,
    dt: f32,
) -> Plan<Xy<S>, Floats<S>, Mask<S>> {
    let Movers {
        velocity,
        instant,
        acceleration,
        factor,
        ..
    } = *movers;
    let (simd, radius) = (reach.token(), reach.sqrt());
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let (speed, distance) = (velocity.dot(velocity).sqrt(), offset.dot(offset).sqrt());

    let (coasting, turning) = (factor * dt / (one - factor), splat(simd, PI) / rate);
    let braking = turning + dt + speed / acceleration;
    let coasts = coasting.simd_lt(braking + turning);
    let stopping = coasts.select(coasting, braking);
    let halts = !coasts & distance.simd_le(radius * 0.75);
    let goes_on = distance.simd_gt(radius * 0.5) & !halts;
    let stop = offset.times(goes_on.select(one - radius * 0.5 / distance, zero));
    let slack = radius * 0.25 + speed * (dt * STEPS_OF_SLACK);
    let slack = halts.select(movers.stop_speed * (stopping + dt * 0.5), slack);

    let gap = (stop - velocity.times(stopping + dt * 0.5)).or_where(instant, offset);
    let miss = (stop - velocity.times(stopping + dt)).or_where(instant, offset);
    let slack = instant.select(radius * 0.5, slack);
    let effect = instant.select(movers.max_speed * dt, acceleration * dt * (stopping + dt));
    let (thrusts, wanted) = (
        gap.dot(gap).simd_gt(slack * slack),
        miss.dot(miss).sqrt() / effect,
    );
    Plan {
        toward: offset.or_where(thrusts, miss),
        aims: thrusts | distance.simd_gt(slack),
        throttle: thrusts.select(wanted.simd_lt(one).select(wanted, one), zero),
        velocity,
        speed,
        drags: !instant & speed.simd_gt(acceleration * stopping),
    }
}

/// The twin of [`Plan::throttle`].
#[inline(always)]
pub(super) fn throttle_group<S: Simd>(
    plan: &Plan<Xy<S>, Floats<S>, Mask<S>>,
    aim: Xy<S>,
    nose: Option<Xy<S>>,
) -> Floats<S> {
    let drifts = plan.drags & plan.velocity.dot(aim).simd_lt(plan.speed * ALIGNED);
    let mut opens = plan.aims & !drifts;
    if let Some(nose) = nose {
        opens &= nose.dot(aim).simd_ge(ALIGNED);
    }
    opens.select(plan.throttle, splat(plan.speed.token(), 0.0))
}
