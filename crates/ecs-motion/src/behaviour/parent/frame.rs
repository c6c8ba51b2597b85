//! A place and the way that it faces.

use glam::Vec2;
use hecs::EntityRef;
use path_core::impl_state_hash;

use crate::{Direction, Heading, Parent, Position};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) origin: Vec2,
    /// Its +x in the world, a unit vector.
    pub(crate) axis: Vec2,
}

impl_state_hash!(Frame { origin, axis });

impl Frame {
    pub(crate) const WORLD: Self = Self {
        origin: Vec2::ZERO,
        axis: Vec2::X,
    };

    /// That of an entity which is no child.
    #[inline]
    pub(crate) fn new(
        position: Position,
        heading: Option<&Heading>,
        direction: Option<&Direction>,
    ) -> Self {
        let axis = heading
            .map(|heading| heading.0)
            .or(direction.map(|direction| direction.0));
        Self {
            origin: position.0,
            axis: axis.unwrap_or(Vec2::X),
        }
    }

    /// That of any entity as it stands, if it has a finite position.
    pub(crate) fn of(entity: EntityRef<'_>) -> Option<Self> {
        let (heading, direction) = (entity.get::<&Heading>(), entity.get::<&Direction>());
        let position = *entity.get::<&Position>()?;
        let mut frame = Self::new(position, heading.as_deref(), direction.as_deref());
        if let Some(parent) = entity.get::<&Parent>().filter(|_| heading.is_none()) {
            frame.axis = parent.frame().vector(parent.facing);
        }
        frame.origin.is_finite().then_some(frame)
    }

    /// A vector of this frame, in the world.
    #[inline]
    pub(crate) fn vector(self, own: Vec2) -> Vec2 {
        self.axis.rotate(own)
    }

    /// A point of this frame, in the world.
    #[inline]
    pub(crate) fn point(self, own: Vec2) -> Vec2 {
        self.origin + self.vector(own)
    }

    /// A vector of the world, in this frame.
    #[inline]
    pub(crate) fn own_vector(self, vector: Vec2) -> Vec2 {
        Vec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }
}
