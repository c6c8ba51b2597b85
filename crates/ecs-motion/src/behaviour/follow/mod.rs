//! Followers on paths.

mod component;
mod hop;
mod kernel;
#[cfg(feature = "serde")]
mod record;
mod round;
mod slices;
mod state;
mod stretches;
mod walk;

use std::any::TypeId;

use glam::Vec2;
use hecs::EntityRef;
use path_core::PathSet;

pub use component::{Follow, Laps, Mode, NextPath};
pub(crate) use hop::{Common, glide, hop};
#[cfg(feature = "serde")]
pub use record::FollowRecord;
pub use slices::Followers;
pub(crate) use slices::{DENSE_FROM, Scratch, shifted};
pub(crate) use stretches::Stretch;
pub use walk::Pose;

use super::scaled;
use crate::{
    Behaviour, Description, Heading, MotionError, Pace, Parent, Placement, PreviousPosition,
    Rounding, Rows, SideOffset, Step,
};

/// The optional components that a follower's step takes.
pub(crate) const EXTRAS: [TypeId; 7] = [
    TypeId::of::<PreviousPosition>(),
    TypeId::of::<Heading>(),
    TypeId::of::<SideOffset>(),
    TypeId::of::<NextPath>(),
    TypeId::of::<Laps>(),
    TypeId::of::<Pace>(),
    TypeId::of::<Parent>(),
];

impl Behaviour for Follow {
    type Scratch = Scratch;

    fn describe() -> Description {
        Description::new("wayfare::Follow")
            .moves()
            .keeps_previous()
            .keeps_pace()
            .with_state::<NextPath>("wayfare::NextPath")
            .with_state::<Laps>("wayfare::Laps")
    }

    #[inline]
    fn step(follows: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        if rows.bare {
            let positions = &mut rows.write();
            return Followers::new(follows, positions)
                .step(step.paths, step.dt, step.batch, scratch);
        }
        let (mut previous, mut headings) = (rows.try_write(), rows.travel_headings());
        let (offsets, mut next) = (rows.try_read(), rows.try_write());
        let (mut laps, paces, roundings) = (rows.try_write(), rows.try_read(), rows.try_read());
        let followers = Followers {
            follows,
            positions: &mut rows.write(),
            previous: previous.as_deref_mut(),
            headings: headings.as_deref_mut(),
            offsets: offsets.as_deref(),
            next: next.as_deref_mut(),
            laps: laps.as_deref_mut(),
            paces: paces.as_deref(),
            roundings: roundings.as_deref(),
            knocks: None,
        };
        followers.step(step.paths, step.dt, step.batch, scratch);
    }

    fn velocity(&self, _: EntityRef<'_>, paths: &PathSet) -> Option<Vec2> {
        Self::velocity(self, paths)
    }

    fn scale_speed(&mut self, factor: f32) -> bool {
        self.set_speed(scaled(self.speed(), factor));
        true
    }

    fn place(&self, placement: &mut Placement<'_>) -> Result<(), MotionError> {
        let paths = placement.paths;
        let pose = self.pose_in(paths, 0.0).ok_or(MotionError::PathRemoved)?;
        let round = |rounding: Rounding| self.rounded(paths, rounding);
        let heading = placement.rounding.and_then(round).unwrap_or(pose.heading);
        placement.position = shifted(pose.position, heading, placement.offset);
        placement.heading = Some(heading);
        Ok(())
    }
}
