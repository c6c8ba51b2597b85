//! Queries, hits, separation, fields and walls.

mod fields;
mod line;
mod step;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::entity::{EntityGeneration, EntityIndex};
use bevy_ecs::prelude::*;
use bytemuck::TransparentWrapper;
use ecs_crowd::{self as crowd, BodyId, Grid, Index};
use ecs_motion::Vec2;

use crate::components::{Move2D, Position, deref, newtypes};
use crate::step::Engine;
use crate::{WayfareSystems, messages};
use line::Trail;

/// Adds crowds to the step of the [`MotionPlugin`](crate::MotionPlugin).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CrowdPlugin;

impl Plugin for CrowdPlugin {
    fn build(&self, app: &mut App) {
        let prepare = (line::note_starts, fields::follow_beacons, fields::navigate).chain();
        app.init_resource::<BodyIndex>()
            .add_message::<HitMessage>()
            .add_systems(
                FixedUpdate,
                prepare
                    .after(crate::step::aim)
                    .in_set(WayfareSystems::Prepare),
            )
            .add_systems(FixedUpdate, step::step.in_set(WayfareSystems::Crowd));
        app.world_mut()
            .get_resource_or_init::<Engine>()
            .stepper
            .set_keep_jumps(true);
    }
}

newtypes! {
    crowd:
    #[require(Position, Trail)] Collider: Copy;
    /// Without a [`Collider`] of its own, it is a point.
    #[require(Collider(crowd::Collider::new(0.0)))] Shot: ;
    /// It needs a [`Collider`].
    Separate: Copy Default;
    #[require(Move2D, Trail)] Navigate: Copy;
    #[require(Position)] Beacon: ;
    #[require(Position, Trail)] Walls: Copy Default;
}

/// The grid whose fields lead navigators and whose walls stop bodies. Insert it if you have one.
#[derive(Clone, Debug, Resource)]
pub struct Map(pub Grid);

deref!(Map: Grid);

/// The bodies as the last step left them, for queries. One may have been despawned since.
#[derive(Clone, Debug, Default, Resource)]
pub struct BodyIndex(Index<BodyEntity>);

impl std::ops::Deref for BodyIndex {
    type Target = Index<BodyEntity>;

    fn deref(&self) -> &Index<BodyEntity> {
        &self.0
    }
}

/// An entity, as a query or [`Shot::ignoring`](crowd::Shot::ignoring) names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, TransparentWrapper)]
#[repr(transparent)]
pub struct BodyEntity(pub Entity);

impl BodyId for BodyEntity {}

impl crowd::internal::Number for BodyEntity {
    #[inline(always)]
    fn to_number(self) -> u64 {
        messages::rank(self.0)
    }

    #[inline(always)]
    fn from_number(number: u64) -> Self {
        let generation = EntityGeneration::from_bits(number as u32);
        let entity = |index| Entity::from_index_and_generation(index, generation);
        Self(EntityIndex::from_raw_u32((number >> 32) as u32).map_or(Entity::PLACEHOLDER, entity))
    }
}

impl Ord for BodyEntity {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        messages::rank(self.0).cmp(&messages::rank(other.0))
    }
}

impl PartialOrd for BodyEntity {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// A shot touched a body. They come by time, then shot, then target.
#[derive(Clone, Copy, Debug, PartialEq, Message)]
#[non_exhaustive]
pub struct HitMessage {
    /// Who hit.
    pub shot: Entity,
    /// Who was hit.
    pub target: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// Where their edges touched.
    pub point: Vec2,
    /// Whether the shot is now spent.
    pub is_last: bool,
}
