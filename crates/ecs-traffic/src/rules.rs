//! The settings that are fixed when a network is built.

use path_core::impl_state_hash;

use crate::NetworkError;
use crate::units::{Milli, to_milli};

/// The greatest radius, clearance and zone length, in units.
const MAX_SIZE: f32 = 100_000.0;

/// Whom a junction lets through first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Merge {
    /// The mover that would reach its node soonest, until another's patience has run out.
    #[default]
    Soonest,
    /// The mover that reached its hold line first.
    FirstCome,
}

/// The side of the road that traffic keeps to, where +x is to the right and +y is up. If +y is
/// down, the two swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// That of a negative `SideOffset`.
    Right,
    /// That of a positive `SideOffset`.
    Left,
}

/// How movers keep their distance and merge. [`Traffic::new`](crate::Traffic::new) checks them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub(crate) max_radius: f32,
    pub(crate) clearance: f32,
    pub(crate) merge: Merge,
    pub(crate) patience: f32,
    pub(crate) max_zone: f32,
    /// `None` while junctions are single file.
    pub(crate) side: Option<Side>,
}

impl_state_hash!(Rules { max_radius, clearance, merge => *merge as u8, patience, max_zone, side => side.map(|side| side as u8) });

impl Rules {
    /// Rules for movers of at most `max_radius` that keep `clearance` between their bodies, both
    /// in units. Junctions grow with the radius, so give the least that will do.
    pub fn new(max_radius: f32, clearance: f32) -> Self {
        Self {
            max_radius,
            clearance,
            merge: Merge::Soonest,
            patience: 5.0,
            max_zone: 0.0,
            side: None,
        }
    }

    /// Sets the merge policy: [`Merge::Soonest`] by default.
    #[must_use]
    pub fn with_merge(mut self, merge: Merge) -> Self {
        self.merge = merge;
        self
    }

    /// Sets how many seconds a mover gives way, to sooner ones or to a higher priority: 5 by default.
    #[must_use]
    pub fn with_patience(mut self, seconds: f32) -> Self {
        self.patience = seconds;
        self
    }

    /// Lengthens the zones around all junctions, up to `max_length` units, until movers on the
    /// two branches that meet at the sharpest angle stay a gap apart on screen too.
    #[must_use]
    pub fn with_wide_zones(mut self, max_length: f32) -> Self {
        self.max_zone = max_length;
        self
    }

    /// Lets movers cross a junction together unless their ways cross, or share a way in or out.
    /// The side decides which turns cross. A junction of several nodes stays single file.
    #[must_use]
    pub fn with_shared_junctions(mut self, side: Side) -> Self {
        self.side = Some(side);
        self
    }

    /// The gap between two movers of the largest radius.
    pub(crate) fn max_gap(self) -> Milli {
        2 * to_milli(self.max_radius) + to_milli(self.clearance)
    }

    pub(crate) fn check(self) -> Result<(), NetworkError> {
        let settings = [
            ("largest radius", self.max_radius, 0.001, MAX_SIZE),
            ("clearance", self.clearance, 0.0, MAX_SIZE),
            ("zone length", self.max_zone, 0.0, MAX_SIZE),
            ("patience", self.patience, 0.0, 1e9),
        ];
        for (rule, value, least, most) in settings {
            if !(least..=most).contains(&value) {
                return Err(NetworkError::BadRule {
                    rule,
                    value,
                    least,
                    most,
                });
            }
        }
        Ok(())
    }
}
