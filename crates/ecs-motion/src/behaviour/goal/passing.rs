//! Bodies that go right through their goal's radius in one step.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;

use crate::batch::lanes::{Floats, Xy, paced};
use crate::{Direction, Grip, InheritedVelocity, Move2D, Pace, Position};

/// A bound on a step's travel is widened by this, for rounding.
const MARGIN: f32 = 1.001;

/// What moves a body, beside its own values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carry {
    pub(super) pace: Pace,
    pub(super) inherited: Option<InheritedVelocity>,
    pub(super) grips: bool,
}

impl Carry {
    /// When a body that starts outside the radius enters it, if it will also leave it in this step.
    /// `direction` gives that of its thrust.
    pub(super) fn passage(
        self,
        offset: Vec2,
        reach: f32,
        mut mover: Move2D,
        direction: impl FnOnce() -> Direction,
        dt: f32,
        pow: impl FnOnce(f32, f32) -> f32,
    ) -> Option<f32> {
        let drift = self
            .inherited
            .map_or(0.0, |from| from.0.abs().element_sum());
        let speed = mover.velocity.abs().element_sum().max(mover.max_speed) + drift;
        let near = reach.sqrt() + speed * self.pace.times(dt) * MARGIN;
        (offset.length_squared() <= near * near).then_some(())?;

        let (direction, mut moved) = (direction(), Position::default());
        if self.grips {
            Grip::apply(std::slice::from_mut(&mut mover), &[direction]);
        }
        mover.travel(
            &mut moved,
            direction,
            self.inherited,
            [dt, self.pace.times(dt)],
            pow,
        );
        let (offset, way, reach) = (offset.as_dvec2(), moved.0.as_dvec2(), f64::from(reach));
        let (squared, ahead, aside) = (way.length_squared(), way.dot(offset), way.perp_dot(offset));
        let half_chord = (reach * squared - aside * aside).sqrt();
        let passes = ahead > 0.0
            && ahead < squared
            && offset.distance_squared(way) > reach
            && half_chord >= 0.0;
        passes.then(|| {
            crate::time::within(((ahead - half_chord) / squared * f64::from(dt)) as f32, dt)
        })
    }
}

/// How far from the target a group's bodies can be and still pass its radius. It is the twin of
/// the bound in [`Carry::passage`].
#[inline(always)]
pub(super) fn near_group<S: Simd>(
    reach: Floats<S>,
    movers: &[Move2D],
    paces: Option<&[Pace]>,
    inherited: Option<&[InheritedVelocity]>,
    dt: f32,
) -> Floats<S> {
    let simd = reach.token();
    let [velocity, _] = Xy::load_four(simd, movers, 0);
    let [Xy(max_speed, _), _] = Xy::load_four(simd, movers, 4);
    let own = velocity.0.abs() + velocity.1.abs();
    let mut speed = own.simd_gt(max_speed).select(own, max_speed);
    if let Some(inherited) = inherited {
        let Xy(x, y) = Xy::load(simd, inherited);
        speed += x.abs() + y.abs();
    }
    let mut seconds = Floats::<S>::splat(simd, dt);
    if let Some(paces) = paces {
        seconds = paced::<S>(seconds, paces);
    }
    reach.sqrt() + speed * seconds * MARGIN
}
