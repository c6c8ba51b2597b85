//! Shuttles, which stop along a path.

mod component;
#[cfg(feature = "serde")]
mod record;
mod slices;
mod timetable;

use glam::Vec2;
use hecs::EntityRef;
use path_core::PathSet;

pub use component::Shuttle;
#[cfg(feature = "serde")]
pub(crate) use record::register;
pub(crate) use slices::Scratch;
pub use slices::Shuttles;
pub use timetable::{ShuttleError, Timetable};

use super::follow::shifted;
use super::scaled;
use crate::{Behaviour, Description, MotionError, Placement, Rows, Step};

impl Behaviour for Shuttle {
    type Scratch = Scratch;

    fn describe() -> Description {
        let description = Description::new("wayfare::Shuttle").moves();
        description.keeps_previous().keeps_pace()
    }

    fn step(shuttles: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let (mut previous, mut headings) = (rows.try_write(), rows.travel_headings());
        let (offsets, paces, roundings) = (rows.try_read(), rows.try_read(), rows.try_read());
        let shuttles = Shuttles {
            shuttles,
            positions: &mut rows.write(),
            previous: previous.as_deref_mut(),
            headings: headings.as_deref_mut(),
            offsets: offsets.as_deref(),
            paces: paces.as_deref(),
            roundings: roundings.as_deref(),
        };
        shuttles.step(step.paths, step.dt, step.batch, scratch);
    }

    fn velocity(&self, _: EntityRef<'_>, paths: &PathSet) -> Option<Vec2> {
        Self::velocity(self, paths)
    }

    /// Its whole clock runs faster, dwells too.
    fn scale_speed(&mut self, factor: f32) -> bool {
        self.rate = scaled(self.rate, factor);
        true
    }

    fn place(&self, placement: &mut Placement<'_>) -> Result<(), MotionError> {
        let path = (placement.paths.get(self.path())).ok_or(MotionError::PathRemoved)?;
        let (point, segment) = self.point(path);
        let heading = self.heading(path, segment, placement.rounding);
        placement.position = shifted(point, heading, placement.offset);
        placement.heading = Some(heading);
        Ok(())
    }
}
