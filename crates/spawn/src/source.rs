//! What entities are spawned from.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ecs_motion::hecs::EntityRef;
use ecs_motion::internal::finite_point;
use ecs_motion::{
    Behaviours, Direction, Entity, Heading, PathSet, Position, StateHash, StateHasher, Vec2, World,
    impl_state_hash,
};

use crate::InitError;

trait Payload: Any + StateHash + Send + Sync {}

impl<T: Any + StateHash + Send + Sync> Payload for T {}

/// Where a spawner stands and faces: at a point, or on an entity. Its placer's shape moves and
/// turns with it, and initializers see it as the [`Emitter`].
///
/// # Panics
/// Every method panics on a vector that is not finite, and on a heading that is zero.
#[derive(Clone, Debug, Default)]
pub struct Source {
    entity: Option<Entity>,
    position: Vec2,
    heading: Option<Heading>,
    velocity: Option<Vec2>,
    payload: Option<Arc<dyn Payload>>,
}

impl_state_hash!(Source { entity => entity.map(Entity::to_bits), position, heading, velocity, payload });

impl Source {
    /// At a point, at rest, facing +x.
    #[track_caller]
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            position: finite_point(position, "a source's position"),
            ..Self::default()
        }
    }

    /// On an entity, with its position, its heading or else its direction, and the velocity of
    /// whichever behaviour moves it. Once it is gone, waves stay pending.
    pub fn entity(entity: Entity) -> Self {
        Self {
            entity: Some(entity),
            ..Self::default()
        }
    }

    /// Facing along a vector of any length, whichever way its entity faces.
    #[must_use]
    #[track_caller]
    pub fn with_heading(mut self, direction: impl Into<Vec2>) -> Self {
        self.heading = Some(Heading::new(direction));
        self
    }

    /// With this velocity to pass on, however its entity moves.
    #[must_use]
    #[track_caller]
    pub fn with_velocity(mut self, velocity: impl Into<Vec2>) -> Self {
        self.velocity = Some(finite_point(velocity, "a source's velocity"));
        self
    }

    /// With a value of your own, for [`Context::payload`](crate::Context::payload).
    #[must_use]
    pub fn with_payload(mut self, payload: impl Any + StateHash + Send + Sync) -> Self {
        self.payload = Some(Arc::new(payload));
        self
    }

    pub(crate) fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_deref().map(|payload| payload as &dyn Any)
    }

    pub(crate) fn emitter(
        &self,
        world: &World,
        paths: &PathSet,
        list: &Behaviours,
    ) -> Result<Emitter, InitError> {
        let mut emitter = Emitter {
            entity: self.entity,
            position: self.position,
            heading: Heading::default(),
            velocity: Vec2::ZERO,
        };
        if let Some(entity) = self.entity {
            let found = world.entity(entity).ok();
            found
                .and_then(|found| emitter.read(found, paths, list))
                .ok_or(InitError::Gone { entity })?;
        }
        emitter.heading = self.heading.unwrap_or(emitter.heading);
        emitter.velocity = self.velocity.unwrap_or(emitter.velocity);
        Ok(emitter)
    }
}

impl fmt::Debug for dyn Payload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Payload({:016x})", StateHasher::hash(self))
    }
}

/// A [`Source`] at the moment of a spawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// The entity that it is on, if any.
    pub entity: Option<Entity>,
    /// Where it is.
    pub position: Vec2,
    /// Which way it faces.
    pub heading: Heading,
    /// Its velocity in units a second.
    pub velocity: Vec2,
}

impl Emitter {
    fn read(&mut self, entity: EntityRef<'_>, paths: &PathSet, list: &Behaviours) -> Option<()> {
        self.position = Some(entity.get::<&Position>()?.0).filter(|at| at.is_finite())?;
        if let Some(heading) = entity.get::<&Heading>() {
            self.heading = *heading;
        } else if let Some(direction) = entity.get::<&Direction>() {
            self.heading = Heading::new(direction.vector());
        }
        self.velocity = list.velocity(entity, paths);
        Some(())
    }

    /// Where it was so many seconds ago. Only an entity has moved.
    pub(crate) fn before(mut self, seconds: f32) -> Self {
        if self.entity.is_some() {
            self.position -= self.velocity * seconds;
        }
        self
    }

    /// A point of its own frame, in the world.
    #[inline]
    pub(crate) fn to_world(self, local: Vec2) -> Vec2 {
        self.position + turned(local, self.heading)
    }
}

/// A vector, turned by the angle of a heading.
#[inline]
pub(crate) fn turned(vector: Vec2, by: Heading) -> Vec2 {
    let by = by.vector();
    by * vector.x + Vec2::new(-by.y, by.x) * vector.y
}
