//! From an archetype's rows to entities.

use std::fmt;

use hecs::{Archetype, Entity, World};

/// An archetype, with the world that it belongs to.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    world: &'a World,
    archetype: &'a Archetype,
}

impl<'a> Table<'a> {
    /// The world's archetypes, without the emptied ones that it keeps.
    pub fn of(world: &'a World) -> impl Iterator<Item = Self> {
        Self::with_empty(world).filter(|table| table.len() > 0)
    }

    #[inline]
    pub(crate) fn with_empty(world: &'a World) -> impl Iterator<Item = Self> {
        (world.archetypes()).map(move |archetype| Self { world, archetype })
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.archetype.len() as usize
    }

    /// The archetype, for its columns.
    #[inline]
    pub fn archetype(self) -> &'a Archetype {
        self.archetype
    }

    /// The entity in a row.
    #[inline]
    #[allow(unsafe_code)]
    pub fn entity(self, row: usize) -> Entity {
        // SAFETY: the id is in a row of one of this world's archetypes, so it names a live entity.
        unsafe { self.world.find_entity_from_id(self.archetype.ids()[row]) }
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} rows", self.len())
    }
}
