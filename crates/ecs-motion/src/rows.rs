//! From an archetype's rows to entities.

use hecs::{Archetype, Entity, World};

/// An archetype that holds entities, with the world that it belongs to.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    world: &'a World,
    archetype: &'a Archetype,
}

impl<'a> Rows<'a> {
    /// The world's archetypes, without the emptied ones that it keeps.
    pub fn of(world: &'a World) -> impl Iterator<Item = Self> {
        (world.archetypes())
            .filter(|archetype| !archetype.is_empty())
            .map(move |archetype: &'a Archetype| Self { world, archetype })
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
        // SAFETY: the id is in a row of this world's archetype, so it names a live entity.
        unsafe { self.world.find_entity_from_id(self.archetype.ids()[row]) }
    }
}

impl std::fmt::Debug for Rows<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} rows", self.archetype.len())
    }
}
