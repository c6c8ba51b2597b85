//! An entity before it enters the world.

use std::any::{TypeId, type_name};
use std::fmt;

use ecs_motion::hecs::{Component, EntityBuilder};
use ecs_motion::internal::heading_from_unit;
use ecs_motion::{Direction, Heading, Move2D, Position, Steering, Vec2};

use crate::InitError;
use crate::template::sealed::Slots;

/// The components of an entity that has not entered the world yet.
pub struct Draft<'a> {
    given: &'a mut dyn Slots,
    /// Components of types that the profile's tuple does not have.
    added: &'a mut EntityBuilder,
    has_added: bool,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(given: &'a mut dyn Slots, added: &'a mut EntityBuilder) -> Self {
        Self {
            given,
            added,
            has_added: false,
        }
    }

    pub(crate) fn has_added(&self) -> bool {
        self.has_added
    }

    pub(crate) fn added_types(&self) -> impl Iterator<Item = TypeId> {
        self.added.component_types()
    }

    /// Its component of this type, if it has one.
    #[inline]
    pub fn get<T: Component>(&self) -> Option<&T> {
        match self.given.slot(TypeId::of::<T>()) {
            Some(component) => component.downcast_ref(),
            None => self.has_added.then(|| self.added.get::<&T>())?,
        }
    }

    /// Its component of this type, to change, if it has one.
    #[inline]
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        match self.given.slot_mut(TypeId::of::<T>()) {
            Some(component) => component.downcast_mut(),
            None => self.has_added.then(|| self.added.get_mut::<&mut T>())?,
        }
    }

    /// A component that an initializer cannot do without.
    ///
    /// # Errors
    /// One that names the type, if the draft lacks it.
    #[inline]
    pub fn require<T: Component>(&mut self) -> Result<&mut T, InitError> {
        self.get_mut().ok_or_else(|| {
            let path: &'static str = type_name::<T>();
            let plain: Option<&'static str> =
                path.rsplit("::").next().filter(|_| !path.contains('<'));
            InitError::MissingComponent {
                component: plain.unwrap_or(path),
            }
        })
    }

    /// Adds a component, or replaces the one of its type. Replacing is faster, so put what
    /// every entity gets into the profile's tuple.
    #[inline]
    pub fn insert<T: Component>(&mut self, component: T) {
        match self.get_mut() {
            Some(slot) => *slot = component,
            None => {
                self.added.add(component);
                self.has_added = true;
            }
        }
    }

    /// Where it has been placed.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.get()
            .map_or(Vec2::ZERO, |position: &Position| position.0)
    }

    /// Sends it off: sets its direction, opens its throttle fully, and faces its heading and
    /// its steering that way, if it has them.
    ///
    /// # Errors
    /// If it has no `Direction` or no `Move2D`.
    #[inline]
    pub fn launch(&mut self, direction: Direction) -> Result<(), InitError> {
        *self.require()? = direction;
        self.require::<Move2D>()?.set_throttle(1.0);
        let heading: Heading = heading_from_unit(direction.vector());
        if let Some(steering) = self.get_mut::<Steering>() {
            steering.set_target(direction.vector());
            *self.require()? = heading;
        } else if let Some(own) = self.get_mut() {
            *own = heading;
        }
        Ok(())
    }
}

impl fmt::Debug for Draft<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Draft").finish_non_exhaustive()
    }
}
