//! Aiming where a target will be.

mod trajectory;

use hecs::Entity;
use path_core::impl_state_hash;
pub use trajectory::{Intercept, Trajectory};

use crate::check::not_negative;
use crate::{
    Behaviour, Description, Direction, Goal, InheritedVelocity, Move2D, Pace, Position, Rows,
    Steering, Step, System, ThrustAlongHeading,
};

/// Makes a [`Goal`] that seeks an entity aim where that will be, by its [`Trajectory`]. Where they
/// cannot meet, it aims at the target as before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lead(Option<f32>);

impl_state_hash!(Lead(speed));

impl Lead {
    /// For a chaser: to meet the target itself, at the maximum speed of its [`Move2D`].
    pub fn new() -> Self {
        Self(None)
    }

    /// For a turret: so that a shot of this speed would meet the target.
    ///
    /// # Panics
    /// If it is negative or not finite.
    #[track_caller]
    pub fn for_shots(speed: f32) -> Self {
        Self(Some(not_negative(speed, "a shot's speed")))
    }

    /// Finds each row's aim. It only reads, since a target may be among the rows.
    fn look(leads: &[Self], rows: Rows<'_>, step: &Step<'_>, aims: &mut Vec<Option<Direction>>) {
        let (goals, positions) = (rows.read::<Goal>(), rows.read::<Position>());
        let (movers, paces) = (rows.try_read::<Move2D>(), rows.try_read());
        let inherited = rows.try_read::<InheritedVelocity>();
        // Neighbours mostly share a target.
        let mut last: (Entity, Option<Trajectory<'_>>) = (Entity::DANGLING, None);
        aims.clear();
        aims.extend(leads.iter().enumerate().map(|(row, lead)| {
            let (target, from) = (goals[row].sought()?, positions[row].0);
            if target != last.0 {
                last = (
                    target,
                    Trajectory::of(step.world, target, step.paths, step.list),
                );
            }
            let (mut trajectory, pace) = (
                last.1.filter(|_| from.is_finite())?,
                Pace::of(paces.as_deref(), row),
            );
            let speed = lead
                .0
                .or_else(|| Some(pace.times(movers.as_ref()?[row].max_speed)))?;
            if let Some(inherited) = inherited.as_ref().filter(|_| lead.0.is_none()) {
                let drift = Some(inherited[row].0 * pace.factor());
                trajectory = trajectory.with_inherited(drift.filter(|drift| drift.is_finite())?);
            }
            let aim = trajectory.intercept(from, speed);
            aim.time.filter(|&time| time > 0.0).map(|_| aim.direction)
        }));
    }
}

impl Behaviour for Lead {
    type Scratch = Vec<Option<Direction>>;

    fn describe() -> Description {
        Description::new("wayfare::Lead")
            .starts_anywhere()
            .needs::<Goal>()
            .in_stage(System::Goals)
    }

    fn step(leads: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, aims: &mut Self::Scratch) {
        Self::look(leads, rows, step, aims);
        let aims = || {
            aims.iter()
                .enumerate()
                .filter_map(|(row, aim)| Some((row, (*aim)?)))
        };
        if let Some(mut steerings) = rows.try_write::<Steering>() {
            aims().for_each(|(row, aim)| steerings[row].set_target_direction(aim));
        }
        if let Some(mut directions) = rows
            .try_write()
            .filter(|_| !rows.has::<ThrustAlongHeading>())
        {
            aims().for_each(|(row, aim)| directions[row] = aim);
        }
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::LoadError;
    use path_core::internal::{Amount, saved_as};
    use serde::{Deserialize, Serialize};

    use super::Lead;

    #[derive(Serialize, Deserialize)]
    struct Record {
        shot_speed: Option<Amount>,
    }

    saved_as!(Lead: v1 = Record);

    impl Record {
        fn of(lead: &Lead) -> Self {
            Self {
                shot_speed: lead.0.map(Amount),
            }
        }

        fn restore(self) -> Result<Lead, LoadError> {
            Ok(Lead(self.shot_speed.map(f32::from)))
        }
    }
}
