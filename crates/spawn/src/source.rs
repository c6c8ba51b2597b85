//! What entities are spawned from.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ecs_motion::internal::{finite_point, heading_from_unit, turn_rate};
use ecs_motion::{
    Behaviours, Direction, Entity, Heading, Parent, PathSet, Position, StateHash, StateHasher,
    Trajectory, Vec2, World, impl_state_hash,
};

use crate::InitError;
use crate::hashing::IfAny;

pub(crate) trait Payload: Any + StateHash + Send + Sync {}

impl<T: Any + StateHash + Send + Sync> Payload for T {}

/// Where a spawner stands and faces: at a point, or on an entity. Its placer's shape moves and
/// turns with it, and initializers see it as the [`Emitter`].
///
/// # Panics
/// Every method panics on a vector that is not finite, and on a heading that is zero.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub(crate) entity: Option<Entity>,
    pub(crate) position: Vec2,
    pub(crate) heading: Option<Heading>,
    pub(crate) velocity: Option<Vec2>,
    pub(crate) payload: Option<Arc<dyn Payload>>,
    pub(crate) parent: Option<Parent>,
    pub(crate) target: Option<Entity>,
}

impl_state_hash!(Source {
    entity, position, heading, velocity, payload, parent => IfAny(0, *parent), target => IfAny(1, *target),
});

impl Source {
    /// At a point, at rest, facing +x.
    #[track_caller]
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            position: finite_point(position, "a source's position"),
            ..Self::default()
        }
    }

    /// On an entity, with its position, its heading or else its direction, and its
    /// [velocity](Behaviours::velocity). Once it is gone, waves stay pending.
    pub fn entity(entity: Entity) -> Self {
        Self {
            entity: Some(entity),
            ..Self::default()
        }
    }

    /// In the frame of a parent, at that one's place and facing. What it spawns is that entity's
    /// child, and placers and paths are in its frame. Once it is gone, waves stay pending.
    pub fn in_frame_of(parent: impl Into<Parent>) -> Self {
        let parent: Parent = parent.into();
        Self {
            position: parent.place(),
            heading: Some(heading_from_unit(parent.facing())),
            parent: Some(parent),
            ..Self::default()
        }
    }

    /// With an entity for [`AimAhead`](crate::AimAhead) to aim at.
    #[must_use]
    pub fn with_target(mut self, target: Entity) -> Self {
        self.target = Some(target);
        self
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

    /// The trajectory of its target, while that is there.
    pub(crate) fn trajectory<'a>(
        &self,
        world: &World,
        paths: &'a PathSet,
        list: &Behaviours,
    ) -> Option<Trajectory<'a>> {
        Trajectory::of(world, self.target?, paths, list)
    }

    pub(crate) fn emitter(
        &self,
        world: &World,
        paths: &PathSet,
        list: &Behaviours,
    ) -> Result<Emitter, InitError> {
        if let Some(entity) = self.parent.map(|parent| parent.entity()) {
            position_of(world, entity)?;
        }
        let mut emitter = match self.entity {
            Some(entity) => Emitter::on(entity, world, paths, list)?,
            None => Emitter::at(self.position),
        };
        if let Some(heading) = self.heading {
            (emitter.heading, emitter.turn_rate) = (heading, 0.0);
        }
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
    /// In radians a second.
    turn_rate: f32,
}

fn position_of(world: &World, entity: Entity) -> Result<Vec2, InitError> {
    let position = world
        .get::<&Position>(entity)
        .ok()
        .map(|position| position.0);
    position
        .filter(|at| at.is_finite())
        .ok_or(InitError::Gone { entity })
}

impl Emitter {
    /// At a point, at rest and facing +x, for testing an initializer.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            entity: None,
            position: position.into(),
            heading: Heading::default(),
            velocity: Vec2::ZERO,
            turn_rate: 0.0,
        }
    }

    fn on(
        entity: Entity,
        world: &World,
        paths: &PathSet,
        list: &Behaviours,
    ) -> Result<Self, InitError> {
        let direction = || Some(Heading::new(world.get::<&Direction>(entity).ok()?.vector()));
        let heading = world.get::<&Heading>(entity).ok().map(|heading| *heading);
        Ok(Self {
            entity: Some(entity),
            position: position_of(world, entity)?,
            heading: heading.or_else(direction).unwrap_or_default(),
            velocity: list.velocity(world, entity, paths),
            turn_rate: turn_rate(world, entity),
        })
    }

    /// As it was so many seconds ago. Only an entity has moved and turned.
    pub(crate) fn before(mut self, seconds: f32) -> Self {
        if self.entity.is_some() {
            self.position -= self.velocity * seconds;
        }
        let angle = -self.turn_rate * seconds;
        if angle != 0.0 && angle.is_finite() {
            self.heading = Heading::new(turned(self.heading.vector(), Heading::from_angle(angle)));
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
