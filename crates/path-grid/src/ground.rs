//! What a cell holds.

/// What a cell holds: a wall, or free ground at a cost.
///
/// A step into a cell counts as its length times that cell's cost. Costs steer the choice of way,
/// and slow nobody down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ground(pub(crate) u8);

impl Ground {
    /// A wall.
    pub const SOLID: Self = Self(0);
    /// Free, at cost 1.
    pub const FREE: Self = Self(1);

    /// Free, at this cost.
    ///
    /// # Panics
    /// On 0.
    #[track_caller]
    pub const fn costing(cost: u8) -> Self {
        assert!(cost > 0, "a cell's cost must be from 1 to 255");
        Self(cost)
    }

    /// Whether it is a wall.
    #[inline]
    pub const fn is_solid(self) -> bool {
        self.0 == 0
    }

    /// Its cost, unless it is a wall.
    #[inline]
    pub const fn cost(self) -> Option<u8> {
        if self.is_solid() { None } else { Some(self.0) }
    }
}
