//! Queries, hits, separation and flocking.

pub mod horde;
pub mod neighbours;
pub mod shots;

use ecs_crowd::Crowd;
use ecs_motion::{Motion, PathSet, World};

use crate::DT;

/// A whole tick of a world with a crowd.
pub fn tick(mut crowd: Crowd) -> impl FnMut(&mut World) {
    let (mut motion, paths) = (Motion::new(), PathSet::new());
    move |world| {
        crowd.before_step(world, &mut motion).unwrap();
        motion.step(world, &paths, DT).unwrap();
        crowd.after_step(world, &mut motion, DT).unwrap();
    }
}
