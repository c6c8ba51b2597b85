//! The one list of behaviours.

use std::any::TypeId;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use hecs::{Entity, EntityRef};

use super::{Behaviour, Entry};
use crate::world::Kind;
use crate::{
    Arena, Block, Follow, Goal, Grip, KnockBack, Lead, Lifetime, MotionError, Move2D, Parent,
    Patrol, Shuttle, Steering, ThrustAlongHeading,
};

/// An error names the first of these that is at fault.
static BUILT_IN: LazyLock<Arc<[Entry]>> = LazyLock::new(|| {
    Arc::new([
        Entry::of::<Follow>(),
        Entry::of::<Parent>(),
        Entry::of::<Move2D>(),
        Entry::of::<Patrol>(),
        Entry::of::<Block>(),
        Entry::of::<Steering>(),
        Entry::of::<ThrustAlongHeading>(),
        Entry::of::<Goal>(),
        Entry::of::<Arena>(),
        Entry::of::<Lifetime>(),
        Entry::of::<Shuttle>(),
        Entry::of::<KnockBack>(),
        Entry::of::<Grip>(),
        Entry::of::<Lead>(),
    ])
});

/// The bit of [`Follow`] in a set of any list's behaviours.
pub(crate) const FOLLOW: u64 = 1;
/// The same for [`Parent`].
pub(crate) const PARENT: u64 = 2;

/// The behaviours of `ecs-traffic`, which depends on this crate. Every list has them, so that a
/// game that makes no list still has its movers known.
static TRAFFIC: OnceLock<[Entry; 2]> = OnceLock::new();

/// A set of a list's behaviours is one bit for each in a `u64`, with two left for traffic.
const MOST: usize = 62;

/// Adds traffic's two behaviours to every list. Call it before a component of either exists.
pub fn declare_traffic<Mover: Behaviour, Drive: Behaviour>() {
    TRAFFIC.get_or_init(|| [Entry::of::<Mover>(), Entry::of::<Drive>()]);
}

/// The behaviours that a game uses: Wayfare's, and its own. A clone is cheap.
///
/// Give the same list to `with_behaviours` of [`Motion`](crate::Motion) and of
/// [`Schema`](crate::Schema), and of a spawn registry and traffic if you have them.
#[derive(Clone)]
pub struct Behaviours(Arc<[Entry]>);

impl Default for Behaviours {
    fn default() -> Self {
        Self::new()
    }
}

impl Behaviours {
    /// Wayfare's own behaviours.
    pub fn new() -> Self {
        Self(BUILT_IN.clone())
    }

    /// With one more behaviour, unless it has that already.
    ///
    /// # Panics
    /// If the list would then hold more than 62.
    #[must_use]
    #[track_caller]
    pub fn with<B: Behaviour>(self) -> Self {
        let entry = Entry::of::<B>();
        // Those that are not stepped are built in, or traffic's.
        if entry.description.stage.is_none() || self.has::<B>() {
            return self;
        }
        assert!(
            self.0.len() < MOST,
            "a list holds at most {MOST} behaviours"
        );
        Self(self.0.iter().cloned().chain([entry]).collect())
    }

    /// Whether it has this behaviour.
    pub fn has<B: Behaviour>(&self) -> bool {
        self.bit_of(TypeId::of::<B>()) != 0
    }

    /// Whether one of them owns this entity's position.
    pub fn moves(&self, entity: EntityRef<'_>) -> bool {
        let has = |entry: &Entry| entity.component_types().any(|id| id == entry.id);
        self.entries().any(|entry| entry.moves() && has(entry))
    }

    /// No part of the API.
    #[doc(hidden)]
    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().chain(TRAFFIC.get().into_iter().flatten())
    }

    /// No part of the API. The bit of the behaviour that has this type, or 0.
    #[doc(hidden)]
    pub fn bit_of(&self, id: TypeId) -> u64 {
        let index = self.entries().position(|entry| entry.id == id);
        index.map_or(0, |index| 1 << index)
    }

    /// No part of the API. The entries whose bits are set.
    #[doc(hidden)]
    #[inline]
    pub fn entries_in(&self, mut set: u64) -> impl Iterator<Item = &Entry> {
        std::iter::from_fn(move || {
            let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
            set &= set - 1;
            (self.0.get(index)).or_else(|| TRAFFIC.get()?.get(index - self.0.len()))
        })
    }

    /// The components that snapshots must hold. Traffic registers its own.
    pub(crate) fn state(&self) -> impl Iterator<Item = &Kind> {
        self.0.iter().flat_map(|entry| &entry.description.state)
    }

    /// What is wrong with an entity that has these components, if anything.
    pub(crate) fn check(
        &self,
        entity: Entity,
        has: impl Fn(TypeId) -> bool,
    ) -> Result<(), MotionError> {
        let present = || self.entries().filter(|entry| has(entry.id));
        let mut movers = present().filter(|entry| entry.moves());
        let (first, second) = (movers.next(), movers.next());
        let is_misplaced = first.is_some_and(|first| !first.description.in_any_frame);
        let parent = || present().find(|entry| is_misplaced && entry.id == TypeId::of::<Parent>());
        if let (Some(first), Some(second)) = (first, second.or_else(parent)) {
            return Err(MotionError::ConflictingComponents {
                entity,
                first: first.name(),
                second: second.name(),
            });
        }
        present().try_for_each(|entry| match entry.missing(&has) {
            None => Ok(()),
            Some(component) => Err(MotionError::MissingComponent {
                entity,
                component,
                needed_by: entry.name(),
            }),
        })
    }
}

impl fmt::Debug for Behaviours {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.iter().map(Entry::name);
        formatter.debug_list().entries(names).finish()
    }
}
