//! What hits do to the bodies that they knock back.

use std::collections::BTreeMap;

use ecs_crowd::Crowd;
use ecs_motion::hecs::EntityRef;
use ecs_motion::{Behaviours, Heading, KnockBack, Move2D, Position, Vec2, World};
use spawn::{Spawned, SpawnerId};

/// How long a knock-back takes.
const SECONDS: f32 = 0.25;

/// How far the shots of each spawner push.
#[derive(Debug, Default)]
pub(crate) struct Pushes(pub(crate) BTreeMap<SpawnerId, f32>);

impl Pushes {
    pub(crate) fn apply(&self, world: &World, crowd: &Crowd, list: &Behaviours) {
        for hit in crowd.impacts().iter().filter(|_| !self.0.is_empty()) {
            if let (Ok(shot), Ok(target)) = (world.entity(hit.shot), world.entity(hit.target))
                && let Some(distance) =
                    (shot.get::<&Spawned>()).and_then(|tag| self.0.get(&tag.spawner()))
                && let Some(mut knock) = target.get::<&mut KnockBack>()
            {
                knock.push(way(shot, target, list) * *distance, SECONDS);
            }
        }
    }
}

/// The way that a shot travels, or else away from it.
fn way(shot: EntityRef<'_>, target: EntityRef<'_>, list: &Behaviours) -> Vec2 {
    let position = |entity: EntityRef<'_>| entity.get::<&Position>().map_or(Vec2::ZERO, |at| at.0);
    let facing = shot
        .get::<&Heading>()
        .map_or(Vec2::X, |heading| heading.vector());
    let travel = match shot.get::<&Move2D>() {
        Some(mover) => mover.velocity().try_normalize(),
        None => list.moves(shot).then_some(facing),
    };
    travel.unwrap_or_else(|| (position(target) - position(shot)).normalize_or(facing))
}
