//! A whole world in a save.
//!
//! ```text
//! ["wayfare", version, {part: record}, [free entity], [ [[entity], {component: [record]}] ]]
//! ```
//! What must be read in order is in lists, since tools may sort the keys of a map.

mod codecs;
mod column;
mod load;
mod named;
mod shared;
mod state;

use std::fmt;

use hecs::{Entity, World};
use path_core::internal::Who;
use serde::{Serialize, Serializer};

pub(super) use codecs::Codecs;
pub use load::loading;
pub use named::{Named, Written, read_named};
pub use shared::{Shared, Sharer};
pub use state::{Part, SaveState};

use crate::world::Table;
use crate::{PathSet, Schema, SnapshotError};

const TAG: &str = "wayfare";
/// It rises with each release that adds a version of any record.
const VERSION: u32 = 1;

/// Why a game cannot be saved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// A component type is neither registered nor left out.
    #[error(transparent)]
    Unregistered(#[from] SnapshotError),
    /// Something is in use that was not registered for saving.
    #[error("{what} is not registered for saving; see `{remedy}`")]
    #[non_exhaustive]
    NotSaved {
        /// What it is.
        what: String,
        /// The method that registers it.
        remedy: &'static str,
    },
    /// A follower is not on the paths that are saved with it.
    #[error("a follower's path is not in the `PathSet` that is saved with it")]
    OtherPaths,
    /// The world's free ids were set by hand, and leave a gap.
    #[error("the world has an id that is neither in use nor free")]
    MissingIds,
}

impl SaveError {
    /// No part of the API.
    #[doc(hidden)]
    pub fn not_saved(what: String, remedy: &'static str) -> Self {
        Self::NotSaved { what, remedy }
    }
}

/// A copy of all that is saved. Give it to any serde format, on another thread if you like.
pub struct Save(Contents);

#[derive(Serialize)]
#[serde(untagged)]
enum Contents {
    World(&'static str, u32, Named, Vec<Who>, Vec<(Vec<Who>, Named)>),
    Record(Written),
}

impl Save {
    /// No part of the API.
    #[doc(hidden)]
    pub fn of(record: Written) -> Self {
        Self(Contents::Record(record))
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(to)
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Save").finish_non_exhaustive()
    }
}

impl Schema {
    /// All of a world and of `state`, for [`load`](Self::load) in any later process, on any
    /// target. Call it between frames. Reserved entities are flushed first.
    ///
    /// ```
    /// use ecs_motion::{Follow, PathSet, Position, Schema, World, impl_save_state};
    ///
    /// #[derive(Default)]
    /// struct Game { paths: PathSet, gold: u32 }
    /// impl_save_state!(Game { paths, gold });
    ///
    /// let (schema, mut world, mut game) = (Schema::new(), World::new(), Game::default());
    /// let road = game.paths.add([[0.0, 0.0], [100.0, 0.0]])?;
    /// let orc = world.spawn((Position::default(), Follow::new(game.paths.path(road), 30.0)));
    /// let text = serde_json::to_string(&schema.save(&mut world, &game)?)?;
    ///
    /// let (mut world, mut game) = (World::new(), Game::default());
    /// schema.load(&mut serde_json::Deserializer::from_str(&text), &mut world, &mut game)?;
    /// assert_eq!(world.get::<&Follow>(orc)?.path(&game.paths), Some(road));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If something in use is not registered for saving, or a follower's paths are not in `state`.
    pub fn save(&self, world: &mut World, state: &impl SaveState) -> Result<Save, SaveError> {
        self.check(world)?;
        world.flush();
        let (parts, no_paths) = (state.parts(), PathSet::new());
        let paths = (parts.iter()).find_map(|&(_, part)| state::as_paths(part));
        let saved = parts.iter().map(|&(name, part)| Ok((name, part.save()?)));
        let parts: Named = Named(saved.collect::<Result<_, SaveError>>()?);

        let mut tables: Vec<(Vec<Who>, Named)> = Vec::new();
        // A query visits the tables in their order.
        let mut query = world.query::<Entity>();
        let mut entities = query.iter();
        for rows in Table::of(world) {
            let columns = self.kinds_in(rows.archetype()).map(|kind| {
                let column =
                    (self.codecs).write(kind, rows.archetype(), paths.unwrap_or(&no_paths));
                Ok((kind.name, column?))
            });
            tables.push((
                entities.by_ref().take(rows.len()).map(Who).collect(),
                Named(columns.collect::<Result<_, SaveError>>()?),
            ));
        }
        let free = Vec::from_iter(world.freelist().map(Who));
        let mut all = tables.iter().flat_map(|table| &table.0).chain(&free);
        if all.any(|entity| entity.0.id() as usize >= world.len() as usize + free.len()) {
            return Err(SaveError::MissingIds);
        }
        Ok(Save(Contents::World(TAG, VERSION, parts, free, tables)))
    }
}
