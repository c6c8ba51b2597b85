//! What names a body.

use std::fmt::Debug;

use ecs_motion::Entity;

use super::build::Ids;

/// What names a body: an [`Entity`], or an engine's own `u64`. Ties go to the lesser.
pub trait BodyId: Copy + Ord + Debug + Send + Sync + sealed::Number {}

impl BodyId for u64 {}
impl BodyId for Entity {}

pub(crate) mod sealed {
    /// To a number that has the same order, and back.
    pub trait Number {
        /// The number.
        fn to_number(self) -> u64;
        /// The id.
        fn from_number(number: u64) -> Self;
    }
}

impl sealed::Number for u64 {
    #[inline(always)]
    fn to_number(self) -> u64 {
        self
    }

    #[inline(always)]
    fn from_number(number: u64) -> Self {
        number
    }
}

/// Entities order by id first, which their bits have in the low half.
impl sealed::Number for Entity {
    #[inline(always)]
    fn to_number(self) -> u64 {
        self.to_bits().get().rotate_left(32)
    }

    #[inline(always)]
    fn from_number(number: u64) -> Self {
        Self::from_bits(number.rotate_right(32)).unwrap_or(Self::DANGLING)
    }
}

impl<Id: BodyId> Ids for &[Id] {
    #[inline(always)]
    fn of(&self, row: u32) -> u64 {
        self[row as usize].to_number()
    }

    fn ascend(&self) -> bool {
        self.is_sorted_by_key(|id| id.to_number())
    }
}

/// Names each row by its number.
pub(crate) struct ByRow;

impl Ids for ByRow {
    fn of(&self, row: u32) -> u64 {
        row.into()
    }

    fn ascend(&self) -> bool {
        true
    }
}
