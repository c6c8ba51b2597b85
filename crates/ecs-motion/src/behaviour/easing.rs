//! How a speed varies along a leg.

use std::f64::consts::PI;

use path_core::internal::sin_cos;

/// How the speed of a flying patrol or a shuttle varies along a leg. A leg takes equally long with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    pub(crate) fn covered(self, time: f64) -> f64 {
        match self {
            Self::Linear => time,
            Self::Smooth => time * time * (3.0 - 2.0 * time),
            Self::Sine => 0.5 - 0.5 * sin_cos(PI * time).1,
        }
    }

    /// The speed at this share of the time, as a multiple of the mean.
    pub(crate) fn slope(self, time: f64) -> f64 {
        match self {
            Self::Linear => 1.0,
            Self::Smooth => 6.0 * time * (1.0 - time),
            Self::Sine => 0.5 * PI * sin_cos(PI * time).0,
        }
    }

    /// The inverse of [`covered`](Self::covered), by bisection.
    pub(crate) fn time_to_cover(self, share: f64) -> f64 {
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
