//! Followers on paths.

mod component;
mod hop;
mod kernel;
mod slices;
mod state;
mod walk;

use std::any::TypeId;

use glam::Vec2;
use hecs::EntityRef;
use path_core::PathSet;

pub use component::{Follow, Mode, NextPath};
pub(crate) use hop::{Common, glide, hop};
pub use slices::Followers;
pub(crate) use slices::{DENSE_FROM, Scratch};
pub use walk::Pose;

use super::scaled;
use crate::{
    Behaviour, Description, Heading, MotionError, Placement, PreviousPosition, Rows, SideOffset,
    Step,
};

/// The optional components that a follower's step takes.
pub(crate) const EXTRAS: [TypeId; 4] = [
    TypeId::of::<PreviousPosition>(),
    TypeId::of::<Heading>(),
    TypeId::of::<SideOffset>(),
    TypeId::of::<NextPath>(),
];

impl Behaviour for Follow {
    type Scratch = Scratch;

    fn describe() -> Description {
        let description = Description::new("wayfare::Follow").moves().keeps_previous();
        description.with_state::<NextPath>("wayfare::NextPath")
    }

    #[inline]
    fn step(follows: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let (mut previous, mut headings) = (rows.try_write(), rows.travel_headings());
        let (offsets, mut next) = (rows.try_read(), rows.try_write());
        let followers = Followers {
            follows,
            positions: &mut rows.write(),
            previous: previous.as_deref_mut(),
            headings: headings.as_deref_mut(),
            offsets: offsets.as_deref(),
            next: next.as_deref_mut(),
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
        let pose = { *self }.walk(placement.paths, 0.0, None, |_, _| {});
        let pose = pose.ok_or(MotionError::PathRemoved)?;
        placement.position = slices::shifted(pose.position, pose.heading, placement.offset);
        placement.heading = Some(pose.heading);
        Ok(())
    }
}
