//! Limits on how far a heading turns.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use path_core::impl_state_hash;
use path_core::internal::atan2;

use crate::behaviour::parent::Frame;
use crate::check::{finite, not_negative};
use crate::components::unit_at;
use crate::{Heading, Steering};

/// Keeps the heading of an entity with a [`Steering`] within an arc, as a turret's mount does. Optional.
///
/// It turns only through the arc, the long way if need be. It waits at the nearer edge for a target
/// outside, and a spin stops at an edge. A child's arc turns with its [`Parent`](crate::Parent).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnArc {
    middle: Vec2,
    half: f32,
    /// The unit vector at the angle `half`.
    edge: Vec2,
}

impl_state_hash!(TurnArc { middle, half, edge });

impl TurnArc {
    /// So many radians wide in all, around the angle `middle`. A full turn or more is no limit.
    ///
    /// # Panics
    /// If either is not finite, or the width is negative.
    #[track_caller]
    pub fn new(middle: f32, width: f32) -> Self {
        let half = 0.5 * not_negative(width, "an arc's width").min(TAU);
        Self {
            middle: unit_at(finite(middle, "an angle")),
            half,
            edge: unit_at(half),
        }
    }

    /// With +x in its middle.
    fn frame(&self, mount: Frame) -> Frame {
        Frame {
            axis: mount.vector(self.middle),
            ..mount
        }
    }

    /// A unit vector, or the nearer edge if it is outside.
    pub(crate) fn hold(&self, vector: Vec2, mount: Frame) -> Vec2 {
        let frame = self.frame(mount);
        let own = frame.own_vector(vector);
        // The sine of the angle by which it is past the edge. A hair is only rounding.
        let past = self.edge.perp_dot(Vec2::new(own.x, own.y.abs()));
        if self.half < PI && (past > 1e-6 || own.x < self.edge.x - 0.5) {
            frame.vector(Vec2::new(self.edge.x, self.edge.y.copysign(own.y)))
        } else {
            vector
        }
    }

    pub(super) fn turn(&self, steering: &Steering, heading: &mut Heading, mount: Frame, dt: f32) {
        if self.half >= PI {
            return steering.turn(heading, dt);
        }
        heading.0 = self.hold(heading.0, mount);
        let (frame, target) = (self.frame(mount), self.hold(steering.target, mount));
        let (aims, spin) = (steering.aims(), steering.spin());
        if if aims {
            heading.0 == target
        } else {
            spin == 0.0
        } {
            return;
        }
        let angle_of = |vector| {
            let own = frame.own_vector(vector);
            atan2(own.y, own.x)
        };
        let from = angle_of(heading.0);
        let (to, rate) = match aims {
            true => (angle_of(target), steering.turn_rate()),
            false => (self.half.copysign(spin), spin.abs()),
        };
        let is_short = (to - from).abs() > rate * dt;
        heading.0 = match is_short {
            true => frame.vector(unit_at(from + (rate * dt).copysign(to - from))),
            false if aims => target,
            false => frame.vector(unit_at(to)),
        };
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, Unit, saved_fields};

    use super::TurnArc;

    saved_fields!(TurnArc {
        middle: Unit,
        half: Amount,
        edge: Unit
    });
}
