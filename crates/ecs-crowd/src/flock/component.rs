//! What makes a body steer with those around it.

use ecs_motion::{
    Behaviour, Description, Direction, Goal, Move2D, Rows, Steering, Step, System,
    ThrustAlongHeading, Vec2, impl_state_hash,
};

use crate::check::size;
use crate::{Collider, Navigate};

/// A weight counts as at most this, so that a pull stays finite.
const MOST_WEIGHT: f32 = 1e12;

/// Steers a [`Move2D`] body with the other flockers that share a layer of its [`Collider`].
///
/// It adds two pulls to the way that the body would go alone, which has length 1: the way to its
/// [`Goal`] or by its [`Navigate`], or else that of its velocity. The sum becomes its [`Direction`] and its [`Steering`]'s
/// target. It leaves the throttle alone, and keeping apart to [`Separate`](crate::Separate).
///
/// # Panics
/// Every method panics on a number that is negative or not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flock {
    pub(super) range: f32,
    pub(super) align: f32,
    pub(super) cohere: f32,
    pub(super) pull: Vec2,
}

impl_state_hash!(Flock {
    range,
    align,
    cohere,
    pull
});

impl Flock {
    /// Heeds those whose centres are within this range. Both weights are 1.
    #[track_caller]
    pub fn new(range: f32) -> Self {
        Self {
            range: size(range, "a flock's range"),
            align: 1.0,
            cohere: 1.0,
            pull: Vec2::ZERO,
        }
    }

    /// With this weight on the mean of the others' [`Direction`]s.
    #[must_use]
    #[track_caller]
    pub fn with_alignment(self, weight: f32) -> Self {
        Self {
            align: size(weight, "a flock's alignment").min(MOST_WEIGHT),
            ..self
        }
    }

    /// With this weight on the way to the others' centre, counted in ranges.
    #[must_use]
    #[track_caller]
    pub fn with_cohesion(self, weight: f32) -> Self {
        Self {
            cohere: size(weight, "a flock's cohesion").min(MOST_WEIGHT),
            ..self
        }
    }

    /// The sum of its two pulls, when the flock was last looked at.
    pub fn pull(&self) -> Vec2 {
        self.pull
    }

    /// The way to go, for engines that keep it in another ECS. `aim` is the unit vector that its
    /// goal has just set, if it has one. It is `None` if nothing pulls, or all cancels out.
    #[inline]
    pub fn blend(&self, aim: Option<Vec2>, mover: &Move2D) -> Option<Direction> {
        let sum = aim.unwrap_or_else(|| mover.velocity().normalize_or_zero()) + self.pull;
        (self.pull != Vec2::ZERO && sum != Vec2::ZERO && sum.is_finite())
            .then(|| Direction::new(sum))
    }
}

impl Behaviour for Flock {
    type Scratch = ();

    fn describe() -> Description {
        (Description::new("wayfare::Flock").needs::<Move2D>())
            .needs::<Collider>()
            .in_stage(System::Goals)
    }

    fn step(flocks: &mut [Self], rows: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {
        let (movers, goals) = (rows.read::<Move2D>(), rows.try_read::<Goal>());
        let (mut directions, mut steerings) =
            (rows.write::<Direction>(), rows.try_write::<Steering>());
        let navigates = rows.try_read::<Navigate>();
        let is_free = !rows.has::<ThrustAlongHeading>();
        for (row, (flock, mover)) in flocks.iter().zip(movers.iter()).enumerate() {
            let steering = steerings.as_mut().map(|steerings| &mut steerings[row]);
            let aims = |goals: &[Goal]| !goals[row].is_paused() && !goals[row].is_lost();
            let navigates =
                (navigates.as_deref()).is_some_and(|all: &[Navigate]| all[row].steers());
            let aim = (navigates || goals.as_deref().is_some_and(aims)).then(|| {
                (steering.as_ref().and_then(|steering| steering.target()))
                    .unwrap_or(directions[row].vector())
            });
            let Some(blend) = flock.blend(aim, mover) else {
                continue;
            };
            if let Some(steering) = steering {
                steering.set_target(blend.vector());
            }
            if is_free {
                directions[row] = blend;
            }
        }
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, AnyPoint, ensure, saved_fields};

    use super::{Flock, MOST_WEIGHT};

    saved_fields!(
        Flock {
            range: Amount,
            align: Amount,
            cohere: Amount,
            pull: AnyPoint
        },
        |flock: &Flock| ensure(
            flock.align.max(flock.cohere) <= MOST_WEIGHT,
            "a weight is too great"
        )
    );
}
