//! Axis-aligned boxes.

use glam::{DVec2, Vec2};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest x and y.
    pub max: Vec2,
}

impl Bounds {
    /// Holds nothing, and is infinitely far from every point.
    pub(crate) const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    #[inline]
    pub(crate) fn around(points: &[Vec2]) -> Self {
        points.iter().fold(Self::EMPTY, |all, &point| {
            all.union(Self {
                min: point,
                max: point,
            })
        })
    }

    /// The smallest box that holds both.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::select(other.min.cmplt(self.min), other.min, self.min),
            max: Vec2::select(other.max.cmpgt(self.max), other.max, self.max),
        }
    }

    #[inline]
    pub(crate) fn distance_squared(self, point: DVec2) -> f64 {
        let below = self.min.as_dvec2() - point;
        let above = point - self.max.as_dvec2();
        let gap = DVec2::select(below.cmpgt(above), below, above);
        DVec2::select(gap.cmpgt(DVec2::ZERO), gap, DVec2::ZERO).length_squared()
    }
}
