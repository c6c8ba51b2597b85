//! `[grid]`: its cells, and the changes to them.

use anyhow::Result;
use ecs_motion::Vec2;
use path_grid::{Grid, Ground, UVec2};

use super::Stage;
use super::document::{Item, Table};
use crate::landscape::Change;
use crate::level;

const KEYS: &[&str] = &[
    "rows",
    "file",
    "select",
    "marks",
    "cell",
    "origin",
    "edge",
    "changes",
    "unless_blocking",
];

pub(super) fn read(item: &Item<'_>, stage: &mut Stage<'_>) -> Result<(Grid, Vec<Change>)> {
    let table = item.table(KEYS)?;
    let (grid, origin, side) = match table.one_of(&["rows", "file"])? {
        ("rows", rows) => {
            table.forbid(&["select", "marks"], "rows")?;
            (from_rows(rows)?, Vec2::ZERO, 1.0)
        }
        (_, file) => from_file(file, &table, stage)?,
    };
    let origin = table.read("origin", Item::point)?.unwrap_or(origin);
    let side = table.read("cell", Item::positive)?.unwrap_or(side);
    let mut grid = item.blame(grid.placed(origin, side))?;
    if table.read("edge", |edge| {
        edge.word(&[("solid", false), ("open", true)])
    })? == Some(true)
    {
        grid = grid.with_open_edge();
    }
    let unless_blocking = table.flag("unless_blocking")?;
    let changes = (table
        .list("changes")?
        .iter()
        .map(|item| change(item, grid.size(), unless_blocking)))
    .collect::<Result<_>>()?;
    Ok((grid, changes))
}

/// A list of rows, or one text with a line for each.
fn from_rows(item: &Item<'_>) -> Result<Grid> {
    let texts: Vec<&str> = match item.value().as_str() {
        Some(text) => vec![text],
        None => item.list()?.iter().map(Item::text).collect::<Result<_>>()?,
    };
    let rows =
        (texts.into_iter().flat_map(str::lines).map(str::trim)).filter(|row| !row.is_empty());
    item.blame(Grid::from_rows(&Vec::from_iter(rows)))
}

/// A layer's cells, and the origin and the side that the file gives them.
fn from_file(
    file: &Item<'_>,
    table: &Table<'_>,
    stage: &mut Stage<'_>,
) -> Result<(Grid, Vec2, f32)> {
    let level = file.blame(level::read_grids(&stage.level_file(file)?, stage.warnings))?;
    stage
        .simulation
        .levels
        .extend_from_slice(level.linked_files());
    let chosen = level::single_grid(&level, table.read("select", Item::text)?);
    let layer = table.get("select").unwrap_or(file).blame(chosen)?;
    let marks_free = table.read("marks", |marks| {
        marks.word(&[("solid", false), ("free", true)])
    })? == Some(true);
    let (size, values) = (layer.size(), layer.values());
    let ground = |cell: UVec2| match values[(cell.y * size.x + cell.x) as usize] != 0 {
        is_marked if is_marked == marks_free => Ground::FREE,
        _ => Ground::SOLID,
    };
    Ok((
        file.blame(Grid::from_fn(size.x, size.y, ground))?,
        layer.origin(),
        layer.cell_side(),
    ))
}

fn change(item: &Item<'_>, size: UVec2, unless_blocking: bool) -> Result<Change> {
    let table = item.table(&["time", "cell", "solid", "cost", "unless_blocking"])?;
    let place = table.need("cell")?;
    let cell = UVec2::from(place.pair("[column, row]", |number| number.count(0))?);
    place.ensure(
        cell.cmplt(size).all(),
        format_args!(
            "there is no such cell in a grid of {} x {}; they count from 0",
            size.x, size.y
        ),
    )?;
    let ground = match (table.read("solid", Item::boolean)?, table.get("cost")) {
        (Some(true), _) => table
            .forbid(&["cost"], "solid = true")
            .map(|()| Ground::SOLID)?,
        (_, Some(cost)) => Ground::costing(cost.whole(1, 255)? as u8),
        (Some(false), None) => Ground::FREE,
        (None, None) => return Err(item.error("one of `solid`, `cost` is missing")),
    };
    Ok(Change {
        time: table.need("time")?.seconds()?,
        cell,
        ground,
        unless_blocking: table
            .read("unless_blocking", Item::boolean)?
            .unwrap_or(unless_blocking),
    })
}
