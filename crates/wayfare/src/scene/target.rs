//! `spawner` and `index`: how one part of a scene names an entity of another.

use anyhow::Result;

use super::Stage;
use super::document::{Item, Table};
use crate::script::Target;

/// The entity that a table's `spawner` and `index` keys name.
pub(super) fn read(table: &Table<'_>, stage: &Stage<'_>) -> Result<Target> {
    named(table.need("spawner")?, table, stage)
}

/// The same, where another key has the spawner's name.
pub(super) fn named(name: &Item<'_>, table: &Table<'_>, stage: &Stage<'_>) -> Result<Target> {
    Ok(Target {
        spawner: *name.find(name.text()?, "spawner", &stage.spawners)?,
        index: u64::from(table.read("index", |item| item.count(0))?.unwrap_or(0)),
    })
}
