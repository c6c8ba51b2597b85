//! What makes a body keep apart from others.

use ecs_motion::{Vec2, impl_state_hash};

use crate::Layers;

/// A mass counts as at least this, and at most its inverse.
const LEAST_MASS: f32 = 1e-30;

/// Keeps a body apart from the others that have this component. It needs a
/// [`Collider`](crate::Collider), and a point of radius 0 takes no part.
///
/// A body with a [`Move2D`](ecs_motion::Move2D) slides along those in its way, stops behind them,
/// and is pushed. Any other, such as a follower, pushes but is not pushed, and so does one whose
/// `Move2D` is paused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separate {
    /// 0 for the square of the radius, and infinite for one that is not pushed.
    mass: f32,
    pub(super) among: Layers,
    /// It grows up to 1 as the body gets on, and fades while it is held up. Below 0 it is weary.
    pub(super) eagerness: f32,
    /// The last move that it made.
    pub(super) last: Vec2,
}

impl_state_hash!(Separate {
    mass,
    among,
    eagerness,
    last
});

impl Default for Separate {
    fn default() -> Self {
        Self::new()
    }
}

impl Separate {
    /// With the square of its radius as its mass.
    pub fn new() -> Self {
        Self {
            mass: 0.0,
            among: Layers::ALL,
            eagerness: 0.0,
            last: Vec2::ZERO,
        }
    }

    /// It pushes others aside, and nothing holds it up or pushes it, as may suit a player.
    pub fn unpushed() -> Self {
        Self {
            mass: f32::INFINITY,
            ..Self::new()
        }
    }

    /// With this mass. Of two that overlap, the heavier gives way less.
    ///
    /// # Panics
    /// Unless it is finite and above 0.
    #[must_use]
    #[track_caller]
    pub fn with_mass(self, mass: f32) -> Self {
        assert!(
            mass > 0.0 && mass.is_finite(),
            "a mass must be finite and above 0, not {mass}"
        );
        Self { mass, ..self }
    }

    /// Keeps apart only from those that are among one of these layers too, so that flyers can pass
    /// over walkers. By default it is among all. A collider's layers do not matter here.
    #[must_use]
    pub fn among(self, layers: Layers) -> Self {
        Self {
            among: layers,
            ..self
        }
    }

    #[inline]
    pub(super) fn is_pushed(&self) -> bool {
        self.mass < f32::INFINITY
    }

    /// The inverse of its mass.
    #[inline]
    pub(super) fn give(&self, radius: f32) -> f32 {
        let mass = if self.mass > 0.0 {
            self.mass
        } else {
            radius * radius
        };
        1.0 / mass.clamp(LEAST_MASS, 1.0 / LEAST_MASS)
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{AnyPoint, Finite, Real, ensure, saved_fields};

    use crate::{Layers, Separate};

    saved_fields!(
        Separate {
            mass: Real,
            among: Layers,
            eagerness: Finite,
            last: AnyPoint
        },
        |own: &Separate| ensure(own.mass >= 0.0, "its mass is below 0")
    );
}
