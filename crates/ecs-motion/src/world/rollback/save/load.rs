//! Reading a save, checking it, and only then putting it in place.

use std::any::Any;
use std::fmt;

use hecs::{Entity, World};
use path_core::internal::{Who, ensure, refuse, take_refusal};
use path_core::{LoadError, PathSet};
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};

use super::state::as_paths;
use super::{Codecs, Part, SaveState, TAG, VERSION, read_named};
use crate::Schema;
use crate::world::rollback::snapshot::{SavedTable, put_back};

/// A part's name, its present value, and its new one.
type Field<'a> = (&'static str, &'a dyn Part, Option<Box<dyn Any>>);

/// What has been read so far.
struct Reading<'a> {
    codecs: &'a Codecs,
    has_tag: bool,
    parts: Vec<Field<'a>>,
    paths: PathSet,
    free: Vec<Who>,
    /// Those of each table in turn.
    entities: Vec<Entity>,
    tables: Vec<SavedTable>,
}

/// Each is a list.
#[derive(Clone, Copy)]
enum Layer {
    Save,
    Tables,
    Table,
}

struct List<'r, 'a>(Layer, &'r mut Reading<'a>);

/// Runs a reader, and gives the cause of its error even where the format drops that.
pub fn loading<T, E: fmt::Display>(read: impl FnOnce() -> Result<T, E>) -> Result<T, LoadError> {
    take_refusal();
    read().map_err(|error| take_refusal().unwrap_or_else(|| LoadError::unreadable(error)))
}

impl Schema {
    /// Replaces the whole world, and what is saved of `state`, by a [save](Self::save). The same
    /// inputs then give the same ids, events and bits as they would have then.
    ///
    /// # Errors
    /// If the save is damaged, is from a later release, or has a name that the game has not.
    /// Nothing has then changed.
    pub fn load<'de>(
        &self,
        from: impl Deserializer<'de>,
        world: &mut World,
        state: &mut impl SaveState,
    ) -> Result<(), LoadError> {
        let mut reading: Reading<'_> = Reading {
            codecs: &self.codecs,
            has_tag: false,
            parts: (state.parts().into_iter())
                .map(|(name, part)| (name, part, None))
                .collect(),
            paths: PathSet::new(),
            free: Vec::new(),
            entities: Vec::new(),
            tables: Vec::new(),
        };
        let read = loading(|| List(Layer::Save, &mut reading).deserialize(from));
        reading
            .has_tag
            .then_some(read)
            .ok_or(LoadError::NotASave)??;
        let free = Vec::from_iter(reading.free.iter().map(|entity| entity.0));
        check_ids(&reading.entities, &free)?;

        put_back(world, &reading.tables, &reading.entities, &free);
        let new = Vec::from_iter(reading.parts.into_iter().map(|(_, _, new)| new));
        for (part, new) in state.parts_mut().into_iter().zip(new) {
            let Some(mut new) = new else { continue };
            (self.codecs.bequests.iter()).for_each(|bequest| bequest(part, &mut *new));
            part.replace(new);
        }
        Ok(())
    }
}

/// hecs keeps a place for each id up to the highest. So every one must be listed, once.
fn check_ids(live: &[Entity], free: &[Entity]) -> Result<(), LoadError> {
    let mut is_listed: Vec<bool> = vec![false; live.len() + free.len()];
    live.iter().chain(free).try_for_each(|entity| {
        let place = is_listed.get_mut(entity.id() as usize);
        ensure(
            place.is_some_and(|place| !std::mem::replace(place, true)),
            format_args!("the id of the entity {entity:?} comes twice, or is past all others"),
        )
    })
}

fn needed<T, E: Error>(item: Result<Option<T>, E>) -> Result<T, E> {
    item?.ok_or_else(|| refuse(LoadError::unreadable("a list ends early")))
}

impl<'de> Reading<'_> {
    fn save<A: SeqAccess<'de>>(&mut self, mut list: A) -> Result<(), A::Error> {
        self.has_tag = needed(list.next_element::<String>())? == TAG;
        let version: u32 = needed(list.next_element())?;
        if !self.has_tag || version == 0 {
            return Err(refuse(LoadError::NotASave));
        } else if version > VERSION {
            return Err(refuse(LoadError::later(version, VERSION)));
        }
        needed(list.next_element_seed(read_named(|name, from| {
            let Some((_, part, new)) = self.parts.iter_mut().find(|part| part.0 == name) else {
                return self.codecs.skip_part(name, from);
            };
            *new = Some(part.read(from)?);
            Ok(())
        })))?;
        let mut values = (self.parts.iter()).map(|(_, part, new)| new.as_deref().unwrap_or(*part));
        self.paths = values.find_map(as_paths).cloned().unwrap_or_default();
        self.free = needed(list.next_element())?;
        needed(list.next_element_seed(List(Layer::Tables, self)))
    }

    fn table<A: SeqAccess<'de>>(&mut self, mut list: A) -> Result<(), A::Error> {
        let entities: Vec<Who> = needed(list.next_element())?;
        ensure(!entities.is_empty(), "a table has no entities").map_err(refuse)?;
        let mut table: SavedTable = SavedTable {
            rows: entities.len() as u32,
            columns: Vec::new(),
        };
        needed(list.next_element_seed(read_named(|name, from| {
            if let Some(new) = self.codecs.read(name, from, entities.len(), &self.paths)? {
                let is_first = table
                    .columns
                    .iter()
                    .all(|old| old.component() != new.component());
                ensure(is_first, "an entity has it twice")
                    .map_err(refuse::<erased_serde::Error>)?;
                table.columns.push(new);
            }
            Ok(())
        })))?;
        self.entities.extend(entities.iter().map(|entity| entity.0));
        self.tables.push(table);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for List<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self.0 {
            Layer::Save => from.deserialize_tuple(5, self),
            Layer::Tables => from.deserialize_seq(self),
            Layer::Table => from.deserialize_tuple(2, self),
        }
    }
}

impl<'de> Visitor<'de> for List<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        match self.0 {
            Layer::Save => self.1.save(list),
            Layer::Table => self.1.table(list),
            Layer::Tables => {
                while list
                    .next_element_seed(List(Layer::Table, self.1))?
                    .is_some()
                {}
                Ok(())
            }
        }
    }
}
