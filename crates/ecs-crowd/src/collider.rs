//! What makes an entity a body.

use std::ops::{BitAnd, BitOr, Not};

use ecs_motion::impl_state_hash;

use crate::check::size;

/// A set out of 32 layers, which the game gives meaning to.
///
/// ```
/// use ecs_crowd::Layers;
///
/// const WALKERS: Layers = Layers::nth(1);
/// const FLYERS: Layers = Layers::nth(2);
/// const ENEMIES: Layers = WALKERS.with(FLYERS);
/// assert!(ENEMIES.meets(FLYERS) && !WALKERS.meets(FLYERS));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(pub(crate) u32);

impl Layers {
    /// No layer. Nothing finds a body that is on none.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// One layer, counted from 0.
    ///
    /// # Panics
    /// From 32 on.
    #[track_caller]
    pub const fn nth(index: u32) -> Self {
        assert!(index < u32::BITS, "layers are numbered from 0 to 31");
        Self(1 << index)
    }

    /// Those of both. It is `|` for constants.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two have a layer in common.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl BitAnd for Layers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Makes an entity a body: a circle around its [`Position`](ecs_motion::Position), which queries
/// find and shots hit. It changes nothing in how the entity moves.
///
/// # Panics
/// Every method panics on a radius that is negative or not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Collider {
    pub(crate) radius: f32,
    pub(crate) layers: Layers,
}

impl Collider {
    /// With this radius, on layer 0. A radius of 0 makes a point.
    #[track_caller]
    pub fn new(radius: f32) -> Self {
        Self {
            radius: size(radius, "a body's radius"),
            layers: Layers::nth(0),
        }
    }

    /// On these layers in place of layer 0.
    #[must_use]
    pub fn on(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Its radius.
    #[inline]
    pub fn radius(self) -> f32 {
        self.radius
    }

    /// Changes its radius.
    #[track_caller]
    pub fn set_radius(&mut self, radius: f32) {
        *self = Self::new(radius).on(self.layers);
    }

    /// The layers that it is on.
    #[inline]
    pub fn layers(self) -> Layers {
        self.layers
    }

    /// Moves it to other layers.
    pub fn set_layers(&mut self, layers: Layers) {
        self.layers = layers;
    }
}

impl_state_hash!(Layers(bits));
impl_state_hash!(Collider { radius, layers });

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, saved_fields};

    use super::{Collider, Layers};

    saved_fields!(Layers(u32));
    saved_fields!(Collider {
        radius: Amount,
        layers: Layers
    });
}
