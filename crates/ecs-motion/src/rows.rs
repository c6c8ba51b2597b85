//! From an archetype's rows to entities.

use hecs::{Archetype, Entity, World};

use crate::columns::Column;

/// An archetype that holds entities, with the world that it belongs to.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    world: &'a World,
    archetype: &'a Archetype,
}

impl<'a> Rows<'a> {
    /// The world's archetypes, without the emptied ones that it keeps.
    pub fn of(world: &'a World) -> impl Iterator<Item = Self> {
        Self::with_empty(world).filter(|rows: &Self| rows.len() > 0)
    }

    pub(crate) fn with_empty(world: &'a World) -> impl Iterator<Item = Self> {
        (world.archetypes()).map(move |archetype: &'a Archetype| Self { world, archetype })
    }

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
    pub fn entity(self, row: usize) -> Entity {
        self.entities().get(row)
    }

    #[inline]
    pub(crate) fn entities(self) -> Entities<'a> {
        Entities {
            world: self.world,
            ids: self.archetype.ids(),
        }
    }
}

impl std::fmt::Debug for Rows<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} rows", self.len())
    }
}

/// The entities of a run of rows, as a column.
#[derive(Clone, Copy)]
pub(crate) struct Entities<'a> {
    world: &'a World,
    ids: &'a [u32],
}

impl Entities<'_> {
    #[inline]
    #[allow(unsafe_code)]
    pub(crate) fn get(self, row: usize) -> Entity {
        // SAFETY: the id is in a row of one of this world's archetypes, so it names a live entity.
        unsafe { self.world.find_entity_from_id(self.ids[row]) }
    }
}

impl Column for Entities<'_> {
    #[inline]
    fn take_front(&mut self, rows: usize) -> Self {
        Self {
            world: self.world,
            ids: self.ids.take_front(rows),
        }
    }
}
