//! `spawner` and `index`: how one part of a scene names an entity of another.

use anyhow::Result;

use super::Stage;
use super::document::Table;
use crate::script::Target;

/// The entity that a table's `spawner` and `index` keys name.
pub(super) fn read(table: &Table<'_>, stage: &Stage<'_>) -> Result<Target> {
    let name = table.need("spawner")?;
    Ok(Target {
        spawner: *name.find(name.text()?, "spawner", &stage.spawners)?,
        index: u64::from(table.read("index", |item| item.count(0))?.unwrap_or(0)),
    })
}
