//! An entity before it enters the world.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::LazyLock;

use ecs_motion::hecs::{Component, EntityBuilder};
use ecs_motion::internal::{Entry, Fit, heading_from_unit, may_have, name_of, sieve_bits};
use ecs_motion::{Behaviours, Direction, Move2D, Position, Steering, Vec2};

use crate::InitError;

/// A component of a profile's tuple, with its type.
pub(crate) type Slot<'a> = (TypeId, &'a mut dyn Any);

/// The components of an entity that has not entered the world yet.
pub struct Draft<'a> {
    given: &'a mut [Slot<'a>],
    /// Components of types that the profile's tuple does not have.
    added: &'a mut EntityBuilder,
    has_added: bool,
    list: &'a Behaviours,
    /// As in a [`Fit`]: the list's behaviours that it has, and a sieve for types that it has not.
    behaviours: u64,
    sieve: u64,
}

impl<'a> Draft<'a> {
    /// A draft of a builder's components, for testing an initializer with no world or registry.
    ///
    /// ```
    /// use ecs_motion::hecs::EntityBuilder;
    /// use ecs_motion::{Direction, Move2D, PathSet};
    /// use spawn::{Context, Cursor, Draft, Initializer, MoveInitializer, Random};
    ///
    /// let (mut components, paths) = (EntityBuilder::new(), PathSet::new());
    /// let mut draft = Draft::of(components.add(Move2D::new()).add(Direction::default()));
    /// MoveInitializer::Left.initialize(&mut draft, Cursor::new(0, 1), &mut Random::new(7), &Context::new(&paths))?;
    /// assert_eq!(draft.get(), Some(&Direction::new([-1.0, 0.0])));
    /// # Ok::<(), spawn::InitError>(())
    /// ```
    pub fn of(components: &'a mut EntityBuilder) -> Self {
        static BUILT_IN: LazyLock<Behaviours> = LazyLock::new(Behaviours::new);
        let mut fit = Fit::default();
        fit.update(&BUILT_IN, &|| components.component_types());
        Self {
            has_added: true,
            ..Self::new(&mut [], components, &BUILT_IN, &fit)
        }
    }

    /// `fit` is that of the `given` components.
    #[inline]
    pub(crate) fn new(
        given: &'a mut [Slot<'a>],
        added: &'a mut EntityBuilder,
        list: &'a Behaviours,
        fit: &Fit,
    ) -> Self {
        Self {
            given,
            added,
            has_added: false,
            list,
            behaviours: fit.behaviours,
            sieve: fit.sieve,
        }
    }

    pub(crate) fn has_added(&self) -> bool {
        self.has_added
    }

    pub(crate) fn added_types(&self) -> impl Iterator<Item = TypeId> {
        self.added.component_types()
    }

    /// Whether any of its behaviours may place it.
    #[inline]
    pub(crate) fn is_placed(&self) -> bool {
        self.list.entries_in(self.behaviours).any(Entry::places)
    }

    /// Visits each of its behaviours, with that one's component.
    #[inline]
    pub(crate) fn for_each_behaviour(&mut self, mut visit: impl FnMut(&Entry, &mut dyn Any)) {
        for entry in self.list.entries_in(self.behaviours) {
            let own = find(self.given, entry.id);
            if let Some(own) = own.or_else(|| (entry.in_builder)(self.added)) {
                visit(entry, own);
            }
        }
    }

    #[inline(always)]
    fn may_have<T: Component>(&self) -> Option<()> {
        may_have(self.sieve, TypeId::of::<T>()).then_some(())
    }

    /// Its component of this type, if it has one.
    #[inline]
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.may_have::<T>()?;
        match self.given.iter().find(|slot| slot.0 == TypeId::of::<T>()) {
            Some((_, component)) => component.downcast_ref(),
            None => self.has_added.then(|| self.added.get::<&T>())?,
        }
    }

    /// Its component of this type, to change, if it has one.
    #[inline]
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.may_have::<T>()?;
        match find(self.given, TypeId::of::<T>()) {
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
        self.get_mut().ok_or_else(|| InitError::MissingComponent {
            component: name_of::<T>(),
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
                self.behaviours |= self.list.bit_of(TypeId::of::<T>());
                self.sieve |= sieve_bits(TypeId::of::<T>());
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
        let heading = heading_from_unit(direction.vector());
        if let Some(steering) = self.get_mut::<Steering>() {
            steering.set_target(direction.vector());
            *self.require()? = heading;
        } else if let Some(own) = self.get_mut() {
            *own = heading;
        }
        Ok(())
    }
}

#[inline(always)]
fn find<'s>(slots: &'s mut [Slot<'_>], id: TypeId) -> Option<&'s mut dyn Any> {
    Some(slots.iter_mut().find(|slot| slot.0 == id)?.1)
}

impl fmt::Debug for Draft<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Draft").finish_non_exhaustive()
    }
}
