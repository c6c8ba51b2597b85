//! Boxes that stop patrols, and the swept test against one.

use glam::{DVec2, Vec2};
use hecs::Entity;
use path_core::impl_state_hash;

use crate::Position;
use crate::check::not_negative_size;

/// Boxes that overlap by no more than this only touch. Far from the origin it grows with the
/// rounding of an f32.
pub(super) const SKIN: f64 = 1e-3;

/// An axis-aligned box around an entity's [`Position`], which stops patrols.
///
/// A block that patrols is a moving platform. Patrols meet blocks where these stood at the start
/// of the step, and may leave one that they already overlap, but not go deeper into it. Two
/// platforms that come toward each other turn where they touch.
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Solid {
    pub(super) center: Vec2,
    pub(super) half: Vec2,
    pub(super) entity: Entity,
}

impl Solid {
    /// It is nowhere, and equals nothing.
    pub(super) const STRUCK_OUT: Self = Self {
        center: Vec2::NAN,
        half: Vec2::ZERO,
        entity: Entity::DANGLING,
    };

    /// A block whose position is not finite is nowhere.
    #[inline]
    pub(crate) fn new(block: Block, position: Position, entity: Entity) -> Option<Self> {
        let (center, half) = (position.0, block.half);
        center.is_finite().then_some(Self {
            center,
            half,
            entity,
        })
    }

    pub(super) fn strike_out(&mut self) {
        self.center = Vec2::NAN;
    }

    pub(super) fn is_struck_out(&self) -> bool {
        self.center.x.is_nan()
    }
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
    /// The centre and half the size of all that it passes over.
    #[inline]
    pub(super) fn bounds(&self) -> (DVec2, DVec2) {
        let travel = self.unit * (0.5 * self.distance);
        (self.start + travel, travel.abs() + self.half.as_dvec2())
    }

    /// How far the box gets before it touches a solid that it would go on to enter.
    pub(super) fn contact(&self, solid: &Solid) -> Option<f64> {
        let offset = solid.center.as_dvec2() - self.start;
        let [reach, core] = hulls(self.start, solid.half.as_dvec2() + self.half.as_dvec2());
        let [touch, _] = stretch_inside(self.unit, offset, reach)?;
        (touch <= self.distance).then_some(())?;
        // Only the core under the skin counts: missing it is sliding along.
        let depth = core - offset.abs();
        if depth.cmpgt(DVec2::ZERO).all() {
            // A block has moved into it. It may leave or slide along, but not go deeper.
            let axis = usize::from(depth.y < depth.x);
            return (self.unit[axis] * offset[axis] > 0.0).then_some(0.0);
        }
        let [enter, _] = stretch_inside(self.unit, offset, core)?;
        (enter >= 0.0).then_some(if touch > 0.0 { touch } else { 0.0 })
    }
}

/// Within which offsets two boxes touch, and within which they overlap by more than the skin.
#[inline]
pub(super) fn hulls(start: DVec2, reach: DVec2) -> [DVec2; 2] {
    let skin = (start.abs() + reach) * (2.0 * f64::from(f32::EPSILON)) + SKIN;
    // Even a line against a point needs a core, or rounding could carry one past the other.
    let reach = DVec2::select(reach.cmpgt(skin * 1.25), reach, skin * 1.25);
    [reach, reach - skin]
}

/// Whether a sweep along an axis makes no contact wherever on its line it starts, as on a floor.
pub(super) fn slides_past(start: DVec2, unit: DVec2, offset: DVec2, reach: DVec2) -> bool {
    let [_, core] = hulls(start, reach);
    (unit.cmpeq(DVec2::ZERO) & offset.abs().cmpge(core)).any()
}

/// The distances at which an endless line enters and leaves a box.
#[inline]
pub(super) fn stretch_inside(unit: DVec2, offset: DVec2, half: DVec2) -> Option<[f64; 2]> {
    let (mut enter, mut leave) = (f64::NEG_INFINITY, f64::INFINITY);
    for axis in 0..2 {
        if unit[axis] == 0.0 {
            (offset[axis].abs() < half[axis]).then_some(())?;
            continue;
        }
        let (middle, width) = (offset[axis] / unit[axis], half[axis] / unit[axis].abs());
        let (near, far) = (middle - width, middle + width);
        enter = if near > enter { near } else { enter };
        leave = if far < leave { far } else { leave };
    }
    (enter <= leave).then_some([enter, leave])
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Size, saved_fields};

    use super::Block;

    saved_fields!(Block { half: Size });
}
