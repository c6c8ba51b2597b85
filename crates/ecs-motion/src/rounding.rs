//! Headings that come round a corner.

use glam::DVec2;
use path_core::{Path, impl_state_hash};

use crate::Heading;
use crate::check::not_negative;

/// Brings the [`Heading`] of a follower, a shuttle or a traffic mover round each corner over a
/// distance, and its [`SideOffset`](crate::SideOffset) with it. Optional.
///
/// The heading is that of the line from half the distance behind to half of it ahead, as of a
/// carriage on two axles. So it depends on the place alone. The entity stays on its path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Rounding(f32);

impl_state_hash!(Rounding(distance));

impl Rounding {
    /// Over this distance along the path, half before the corner and half after.
    ///
    /// # Panics
    /// If it is negative or not finite.
    #[track_caller]
    pub fn new(distance: f32) -> Self {
        Self(not_negative(distance, "a rounding"))
    }

    /// The distance.
    #[inline]
    pub fn distance(self) -> f32 {
        self.0
    }

    /// The heading at a distance along a path, unless the two axles meet there.
    pub(crate) fn heading(self, path: Path<'_>, along: f64, reversed: bool) -> Option<Heading> {
        let mut half = 0.5 * f64::from(self.0);
        if path.is_closed() {
            // The axles must not meet on the far side.
            half = half.min(0.45 * path.track().length);
        }
        let half = if reversed { -half } else { half };
        heading_between(
            path.exact_position(along - half),
            path.exact_position(along + half),
        )
    }
}

/// The way from one point to another, unless they differ only by rounding.
pub fn heading_between(from: DVec2, to: DVec2) -> Option<Heading> {
    let length = from.distance(to);
    let differ = length > 1e-12 * (1.0 + from.abs().max_element());
    differ.then(|| Heading(((to - from) / length + 0.0).as_vec2()))
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, saved_fields};

    use super::Rounding;

    saved_fields!(Rounding(Amount));
}
