//! Boxes that stop patrols, and the swept test against one.

use glam::{DVec2, Vec2};
use hecs::Entity;
use path_core::impl_state_hash;

use crate::check::not_negative_size;

/// Boxes that overlap by no more than this only touch. Far from the origin it grows with the
/// rounding of an f32.
pub(super) const SKIN: f64 = 1e-3;

/// An axis-aligned box around an entity's [`Position`](crate::Position), which stops patrols.
///
/// A block that patrols is a moving platform. Patrols meet blocks where these stood at the start
/// of the step, and may leave one that they already overlap, but not go deeper into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub(super) half: Vec2,
}

impl_state_hash!(Block { half });

impl Block {
    /// A box of this full width and height.
    ///
    /// # Panics
    /// If either is negative or not finite.
    #[track_caller]
    pub fn new(size: impl Into<Vec2>) -> Self {
        Self {
            half: not_negative_size(size, "a block's size") * 0.5,
        }
    }

    /// The full width and height.
    pub fn size(&self) -> Vec2 {
        self.half * 2.0
    }
}

/// A block where it stood at the start of the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solid {
    pub(super) center: Vec2,
    pub(super) half: Vec2,
    pub(super) entity: Entity,
}

/// A box that moves in a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub(super) start: DVec2,
    pub(super) unit: DVec2,
    pub(super) distance: f64,
    pub(super) half: Vec2,
}

impl Sweep {
    /// How far the box gets before it touches a solid that it would go on to enter.
    pub(super) fn contact(&self, solid: &Solid) -> Option<f64> {
        let offset: DVec2 = solid.center.as_dvec2() - self.start;
        let reach: DVec2 = solid.half.as_dvec2() + self.half.as_dvec2();
        let skin: DVec2 = (self.start.abs() + reach) * (2.0 * f64::from(f32::EPSILON)) + SKIN;
        // Even a line against a point needs a core, or rounding could carry one past the other.
        let reach: DVec2 = DVec2::select(reach.cmpgt(skin * 1.25), reach, skin * 1.25);
        let touch: f64 = self
            .entry(offset, reach)
            .filter(|&touch: &f64| touch <= self.distance)?;
        // Only the core under the skin counts: missing it is sliding along.
        let depth: DVec2 = reach - skin - offset.abs();
        if depth.cmpgt(DVec2::ZERO).all() {
            // A block has moved into it. It may leave or slide along, but not go deeper.
            let axis: usize = usize::from(depth.y < depth.x);
            return (self.unit[axis] * offset[axis] > 0.0).then_some(0.0);
        }
        let enter: f64 = self.entry(offset, reach - skin)?;
        (enter >= 0.0).then_some(if touch > 0.0 { touch } else { 0.0 })
    }

    /// The distance at which the endless line enters a box.
    fn entry(&self, offset: DVec2, half: DVec2) -> Option<f64> {
        let (mut enter, mut leave): (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in 0..2 {
            if self.unit[axis] == 0.0 {
                (offset[axis].abs() < half[axis]).then_some(())?;
                continue;
            }
            let middle: f64 = offset[axis] / self.unit[axis];
            let width: f64 = half[axis] / self.unit[axis].abs();
            enter = if middle - width > enter {
                middle - width
            } else {
                enter
            };
            leave = if middle + width < leave {
                middle + width
            } else {
                leave
            };
        }
        (enter <= leave).then_some(enter)
    }
}
