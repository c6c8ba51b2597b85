//! Seek, flee and arrive.

mod arrive;
mod component;
mod corner;
mod kernel;
mod passing;
#[cfg(feature = "serde")]
mod record;
mod slices;
mod targets;

pub use component::Goal;
pub(crate) use slices::{Aiming, Scratch};
use targets::Targets;

use crate::{
    Behaviour, Description, Direction, Grip, Position, Rows, Steering, Step, System,
    ThrustAlongHeading,
};

/// What aiming in a world keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct WorldScratch(Scratch, Targets);

impl Behaviour for Goal {
    type Scratch = WorldScratch;

    fn describe() -> Description {
        Description::new("wayfare::Goal")
            .starts_anywhere()
            .needs::<Position>()
            .needs_either::<Steering, Direction>()
            // A direction that follows the heading leaves a goal only the steering to work with.
            .needs_beside::<Steering, ThrustAlongHeading>()
            .in_stage(System::Goals)
    }

    /// Nothing moves before or in this stage, so all see the positions of the step's start.
    fn step(goals: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut WorldScratch) {
        let (headings, mut steerings) = (rows.try_read(), rows.try_write());
        let is_free = !rows.has::<ThrustAlongHeading>();
        let mut directions = is_free.then(|| rows.try_write()).flatten();
        let mut movers = rows.try_write();
        let (paces, inherited) = (rows.try_read(), rows.try_read());
        scratch.1.lend(step.world, goals, |goals, locate| {
            let aiming = Aiming {
                goals,
                positions: &rows.read(),
                headings: headings.as_deref(),
                steerings: steerings.as_deref_mut(),
                directions: directions.as_deref_mut(),
                movers: movers.as_deref_mut(),
                paces: paces.as_deref(),
                inherited: inherited.as_deref(),
                grips: rows.has::<Grip>(),
            };
            aiming.step(
                Some(locate),
                step.dt,
                rows.index,
                step.batch,
                &mut scratch.0,
            );
        });
    }
}
