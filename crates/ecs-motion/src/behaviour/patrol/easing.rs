//! How a flyer's speed varies along a leg.

use std::f64::consts::PI;

use path_core::internal::sin_cos;

/// How a flying patrol's speed varies between its ends. A leg takes equally long with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Easing {
    /// Constant speed.
    #[default]
    Linear,
    /// Starts and stops gently, by smoothstep: 3t² - 2t³.
    Smooth,
    /// Swings like a pendulum: (1 - cos πt) / 2.
    Sine,
}

impl Easing {
    /// The share of a leg's length that is covered in this share of its time.
    #[inline]
    pub(super) fn covered(self, time: f64) -> f64 {
        match self {
            Self::Linear => time,
            Self::Smooth => time * time * (3.0 - 2.0 * time),
            Self::Sine => 0.5 - 0.5 * sin_cos(PI * time).1,
        }
    }

    /// The inverse of [`covered`](Self::covered), by bisection.
    pub(super) fn time_to_cover(self, share: f64) -> f64 {
        if self == Self::Linear {
            return share;
        }
        (1..=40).fold(0.0, |time, halving| {
            let later = time + 1.0 / (1_u64 << halving) as f64;
            if self.covered(later) <= share {
                later
            } else {
                time
            }
        })
    }
}
