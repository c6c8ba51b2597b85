//! One factor on all that an entity covers.

use path_core::impl_state_hash;

use crate::batch::made_of_numbers;
use crate::check::not_negative;

/// Multiplies the distance that an entity covers, whichever behaviour moves it. Optional.
///
/// At 0 it is frozen. Its own speed is left as it is, so a slow ends with `Pace::default()`.
/// Turning, lifetimes and a [`KnockBack`](crate::KnockBack) go on as before.
///
/// ```
/// use ecs_motion::*;
///
/// let (mut world, paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
/// let patrol = Patrol::new([0.0, 0.0], [100.0, 0.0], 40.0);
/// let bat = world.spawn((Position::default(), patrol, Pace::new(0.25)));
/// motion.step(&mut world, &paths, 1.0)?;
/// assert_eq!(world.get::<&Position>(bat).unwrap().0.x, 10.0);
/// # Ok::<(), MotionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Pace(pub(crate) f32);

impl_state_hash!(Pace(factor));
made_of_numbers!(Pace: 0);

impl Default for Pace {
    #[inline]
    fn default() -> Self {
        Self(1.0)
    }
}

impl Pace {
    /// With this factor.
    ///
    /// # Panics
    /// If it is negative or not finite.
    #[inline]
    #[track_caller]
    pub fn new(factor: f32) -> Self {
        Self(not_negative(factor, "a pace"))
    }

    /// The factor.
    #[inline]
    pub fn factor(self) -> f32 {
        self.0
    }

    /// A speed or a time, multiplied by the factor and kept finite.
    #[inline(always)]
    pub fn times(self, value: f32) -> f32 {
        let product = value * self.0;
        if product < f32::MAX {
            product
        } else {
            f32::MAX
        }
    }

    /// The pace of a row, in a column that may be missing.
    #[inline(always)]
    pub(crate) fn of(column: Option<&[Self]>, row: usize) -> Self {
        column.map_or(Self(1.0), |column| column[row])
    }

    /// From a time in a step that was multiplied by the factor, back to one in the step of `dt`.
    #[inline]
    pub(crate) fn time_in(self, dt: f32, time: f32) -> f32 {
        crate::time::within(time / self.0, dt)
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, saved_fields};

    use super::Pace;

    saved_fields!(Pace(Amount));
}
