//! What leads over the grid: `[fields]`, a spawner's `navigate`, and a path's `across`.

use std::collections::BTreeMap;

use anyhow::Result;
use ecs_crowd::Navigate;
use ecs_motion::Vec2;
use path_grid::{FieldId, Grid, Wayfinder};
use spawn::{Profile, SpawnerId};

use super::document::{Item, Table};
use super::{Stage, target};
use crate::limits::{MAX_FIELD_CELLS, MAX_FIELDS};
use crate::script::Target;

pub(super) const NEEDS_GRID: &str = "this needs a `[grid]`";

/// Adds the fields to the grid, and returns those of each goal that moves.
pub(super) fn add_fields(
    scene: &Table<'_>,
    stage: &mut Stage<'_>,
) -> Result<BTreeMap<Target, Vec<FieldId>>> {
    let mut beacons: BTreeMap<Target, Vec<FieldId>> = BTreeMap::new();
    let fields = scene.read("fields", Item::entries)?.unwrap_or_default();
    let cells = (stage.grid.as_ref()).map_or(1, |grid| u64::from(grid.size().element_product()));
    if let Some((_, item)) = fields.get(MAX_FIELDS.min((MAX_FIELD_CELLS / cells) as usize)) {
        return Err(item.error(format!(
            "past the limit of {MAX_FIELDS} fields, or of {MAX_FIELD_CELLS} cells in all"
        )));
    }
    for (name, item) in fields {
        let table = item.table(&["goals", "spawner", "index", "radius"])?;
        let (key, source) = table.one_of(&["goals", "spawner"])?;
        let target = (key == "spawner")
            .then(|| target::read(&table, stage))
            .transpose()?;
        let grid = stage.grid.as_mut().ok_or_else(|| item.error(NEEDS_GRID))?;
        let mut points = Vec::new();
        if target.is_none() {
            table.forbid(&["index"], key)?;
            points = goals(source, grid)?;
        }
        let field =
            item.blame(grid.add_field(points, table.read("radius", Item::amount)?.unwrap_or(0.0)))?;
        stage.fields.insert(name.to_owned(), field);
        if let Some(target) = target {
            stage.simulation.script.watch(target);
            beacons.entry(target).or_default().push(field);
        }
    }
    Ok(beacons)
}

fn goals(list: &Item<'_>, grid: &Grid) -> Result<Vec<Vec2>> {
    let (items, bounds) = (list.list()?, grid.bounds());
    list.ensure(
        items.first().is_some_and(|first| first.value().is_array()),
        "expected a list of points, [[x, y]]",
    )?;
    let goal = |item: &Item<'_>| {
        let point = item.point()?;
        item.ensure(
            grid.cell_at(point).is_some(),
            format_args!(
                "this is outside the grid, which runs from {} to just short of {}",
                bounds.min, bounds.max
            ),
        )?;
        Ok(point)
    };
    items.iter().map(goal).collect()
}

pub(super) fn add(
    profile: Profile,
    spawner: &Table<'_>,
    id: SpawnerId,
    stage: &mut Stage<'_>,
) -> Result<Profile> {
    let Some(("navigate", item)) = spawner.at_most_one(&["goal", "navigate"])? else {
        return Ok(profile);
    };
    item.ensure(spawner.get("move").is_some(), "this needs `move`")?;
    item.ensure(stage.grid.is_some(), NEEDS_GRID)?;
    let table = item.table(&["field", "finish"])?;
    let name = table.need("field")?;
    let field = *name.find(name.text()?, "field", &stage.fields)?;
    if table.flag("finish")? {
        stage.simulation.script.finish_at_goal.insert(id);
    }
    stage.simulation.crowd.get_or_insert_default();
    Ok(profile.with_component(Navigate::new(field)))
}

/// The points of a way over the grid, as it is at the start.
pub(super) fn across(item: &Item<'_>, stage: &Stage<'_>) -> Result<Vec<Vec2>> {
    let table = item.table(&["from", "to", "radius", "straighten"])?;
    let grid = stage.grid.as_ref().ok_or_else(|| item.error(NEEDS_GRID))?;
    let mut finder = table.apply(
        Wayfinder::new(),
        "radius",
        Item::amount,
        Wayfinder::with_radius,
    )?;
    if table.read("straighten", Item::boolean)? == Some(false) {
        finder = finder.unstraightened();
    }
    let (from, to) = (table.need("from")?.point()?, table.need("to")?.point()?);
    item.blame(finder.find(grid, from, to).map(Vec::from_iter))
}
