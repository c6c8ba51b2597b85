//! Which component types are state, and the hash of a world.

use std::any::TypeId;

use hecs::{Archetype, Component, Entity, World};
use path_core::{StateHash, StateHasher};

use super::column::Kind;
use crate::world::Table;
use crate::{Behaviours, Heading, Pace, Position, PreviousPosition, Rounding, SideOffset};

/// The rows that are hashed together.
const CHUNK: usize = 256;

/// Why a world cannot be saved or hashed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// A component type is neither registered nor left out. hecs keeps no names of types, so
    /// this names an entity that has it, and that entity's known components.
    #[error("entity {entity:?} has a component whose type is not in the schema, beside {known:?}")]
    #[non_exhaustive]
    Unregistered {
        /// The entity; of several, the least.
        entity: Entity,
        /// The names of its registered components.
        known: Vec<&'static str>,
    },
}

/// The component types that a simulation's state consists of. It takes
/// [snapshots](crate::Snapshot) and hashes.
///
/// Beside the world, each takes a `state` of your own: a struct or tuple with the paths, spawners,
/// traffic and whatever else decides the future.
///
/// ```
/// use ecs_motion::{PathSet, Position, Schema, World, impl_state_hash};
///
/// #[derive(Clone)]
/// struct Health(i32);
/// impl_state_hash!(Health(points));
/// struct Sprite;
///
/// let schema = Schema::new().with::<Health>("Health").without::<Sprite>();
/// let (mut world, mut paths) = (World::new(), PathSet::new());
/// let orc = world.spawn((Position::default(), Health(10), Sprite));
///
/// let (snapshot, hash) = (schema.snapshot(&mut world, &paths)?, schema.hash(&world, &paths)?);
/// world.despawn(orc)?;
/// snapshot.restore(&mut world, &mut paths);
///
/// assert_eq!(world.get::<&Health>(orc)?.0, 10);
/// assert_eq!(schema.hash(&world, &paths)?, hash);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema {
    /// Sorted by name, since the order of `TypeId`s differs between builds.
    kinds: Vec<Kind>,
    left_out: Vec<TypeId>,
    #[cfg(feature = "serde")]
    pub(super) codecs: super::save::Codecs,
}

impl Default for Schema {
    fn default() -> Self {
        Self::new()
    }
}

impl Schema {
    /// With all of this crate's components. `spawn` and `ecs-traffic` each have a `register`
    /// function that adds theirs.
    pub fn new() -> Self {
        let empty = Self {
            kinds: Vec::new(),
            left_out: Vec::new(),
            #[cfg(feature = "serde")]
            codecs: Default::default(),
        };
        #[cfg(feature = "serde")]
        let empty = empty.with_saved_built_ins();
        empty
            .with::<Position>("wayfare::Position")
            .with::<PreviousPosition>("wayfare::PreviousPosition")
            .with::<Heading>("wayfare::Heading")
            .with::<SideOffset>("wayfare::SideOffset")
            .with::<Pace>("wayfare::Pace")
            .with::<Rounding>("wayfare::Rounding")
            .with_behaviours(&Behaviours::new())
    }

    /// With the components of these behaviours, but for any that it has left out.
    ///
    /// # Panics
    /// As for [`with`](Self::with).
    #[must_use]
    #[track_caller]
    pub fn with_behaviours(mut self, behaviours: &Behaviours) -> Self {
        for kind in behaviours.state() {
            if !self.left_out.contains(&kind.id) {
                self.add(kind.clone());
            }
        }
        self
    }

    /// With a component type, under a name that is the same in every build.
    ///
    /// # Panics
    /// If another type has the name, or this type has another.
    #[must_use]
    #[track_caller]
    pub fn with<T: Component + Clone + StateHash>(mut self, name: &'static str) -> Self {
        self.add(Kind::of::<T>(name));
        self
    }

    #[track_caller]
    fn add(&mut self, kind: Kind) {
        let clashes = |other: &&Kind| other.name == kind.name || other.id == kind.id;
        if let Some(other) = self.kinds.iter().find(clashes) {
            assert!(
                other.name == kind.name && other.id == kind.id,
                "{} as {:?} clashes with the schema's {:?}",
                kind.type_name,
                kind.name,
                other.name
            );
            return;
        }
        let place = self.kinds.partition_point(|other| other.name < kind.name);
        self.kinds.insert(place, kind);
    }

    /// Leaves a component type out on purpose. It is not hashed, and a restore drops it.
    #[must_use]
    pub fn without<T: Component>(mut self) -> Self {
        self.kinds.retain(|kind| kind.id != TypeId::of::<T>());
        self.left_out.push(TypeId::of::<T>());
        self
    }

    /// A hash of every entity with its id and components, of the ids that later spawns will get,
    /// and of `state`. It is the same on every target and build, whatever the order of the rows.
    /// If you reserve entities, flush the world first.
    ///
    /// # Errors
    /// If an entity has a component that is neither registered nor left out.
    pub fn hash(&self, world: &World, state: &impl StateHash) -> Result<u64, SnapshotError> {
        self.check(world)?;
        // A sum, so that the order of entities does not matter.
        let entities =
            Table::of(world).fold(0, |sum: u64, rows| sum.wrapping_add(self.hash_rows(rows)));
        let mut hasher = StateHasher::new();
        (entities, world.len(), world.freelist().len() as u64).hash_state(&mut hasher);
        world
            .freelist()
            .for_each(|free| free.to_bits().hash_state(&mut hasher));
        state.hash_state(&mut hasher);
        Ok(hasher.finish())
    }

    fn hash_rows(&self, rows: Table<'_>) -> u64 {
        let mut names = StateHasher::new();
        self.kinds_in(rows.archetype())
            .for_each(|kind| kind.name.hash_state(&mut names));
        let mut sum: u64 = 0;
        for first in (0..rows.len()).step_by(CHUNK) {
            let mut all: [StateHasher; CHUNK] = std::array::from_fn(|_| names.clone());
            let hashers = &mut all[..CHUNK.min(rows.len() - first)];
            for (hasher, row) in hashers.iter_mut().zip(first..) {
                rows.entity(row).to_bits().hash_state(hasher);
            }
            self.kinds_in(rows.archetype())
                .for_each(|kind| (kind.hash)(rows.archetype(), first, hashers));
            sum = hashers
                .iter()
                .fold(sum, |sum, hasher| sum.wrapping_add(hasher.finish()));
        }
        sum
    }

    pub(super) fn kinds_in<'a>(
        &'a self,
        archetype: &'a Archetype,
    ) -> impl Iterator<Item = &'a Kind> {
        self.kinds
            .iter()
            .filter(|kind| archetype.has_dynamic(kind.id))
    }

    pub(super) fn check(&self, world: &World) -> Result<(), SnapshotError> {
        let is_known =
            |id| self.left_out.contains(&id) || self.kinds.iter().any(|kind| kind.id == id);
        let least = Table::of(world)
            .filter(|rows| !rows.archetype().component_types().all(is_known))
            .flat_map(|rows| (0..rows.len()).map(move |row| (rows.entity(row), rows)))
            .min_by_key(|&(entity, _)| entity);
        least.map_or(Ok(()), |(entity, rows)| {
            let known: Vec<&'static str> = self
                .kinds_in(rows.archetype())
                .map(|kind| kind.name)
                .collect();
            Err(SnapshotError::Unregistered { entity, known })
        })
    }
}
