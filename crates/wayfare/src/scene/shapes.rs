//! The shape of a path or an edge: points, a spline, a curve, or paths from a level file.

use anyhow::Result;
use ecs_motion::{Curve, PathError, PathId, PathSet, Vec2};
use path_import::{Level, LevelPath};

use super::Stage;
use super::document::{Item, Table};
use crate::level;
use crate::limits::MAX_SCENE_WAYPOINTS;

/// The keys of a shape that the scene itself draws.
pub(super) const KEYS: &[&str] = &["points", "curve", "closed", "smooth", "tolerance"];
const TOLERANCE: f32 = 0.05;

/// An entry of `[paths]`.
pub(super) fn named_path(item: &Item<'_>, stage: &mut Stage<'_>) -> Result<Vec<PathId>> {
    let table: Table<'_> = item.table(&[KEYS, &["file", "select"]].concat())?;
    let (key, source): (&str, &Item<'_>) = table.one_of(&["points", "curve", "file"])?;
    if key != "file" {
        table.forbid(&["select"], key)?;
        return Ok(vec![drawn(&table, stage)?]);
    }
    let level: Level = read_level(source, stage)?;
    let mut ids: Vec<PathId> = Vec::new();
    for path in selection(&table, &level)? {
        let closed: bool = table
            .read("closed", Item::boolean)?
            .unwrap_or(path.is_closed());
        ids.push(add(&table, source, path.points(), closed, stage)?);
    }
    Ok(ids)
}

/// Reads the level that a `file` key names.
pub(super) fn read_level(file: &Item<'_>, stage: &mut Stage<'_>) -> Result<Level> {
    let level: Level = file.blame(level::read(
        &stage.folder.join(file.text()?),
        stage.warnings,
    ))?;
    stage.simulation.has_map |= level.origin().is_some();
    Ok(level)
}

/// The paths that a table's `select` key picks, or all.
pub(super) fn selection<'a>(table: &Table<'_>, level: &'a Level) -> Result<Vec<&'a LevelPath>> {
    match table.get("select") {
        Some(item) => item.blame(level::select(level, Some(item.text()?))),
        None => level::select(level, None),
    }
}

/// Adds the path that a table's `points` or `curve` describes.
pub(super) fn drawn(table: &Table<'_>, stage: &mut Stage<'_>) -> Result<PathId> {
    let (key, source): (&str, &Item<'_>) = table.one_of(&["points", "curve"])?;
    let points: Vec<Vec2> = if key == "curve" {
        table.forbid(&["smooth"], key)?;
        curve(source, tolerance(table)?)?
    } else {
        source.points()?
    };
    add(table, source, &points, table.flag("closed")?, stage)
}

fn tolerance(table: &Table<'_>) -> Result<f32> {
    Ok(table
        .read("tolerance", Item::positive)?
        .unwrap_or(TOLERANCE))
}

fn add(
    table: &Table<'_>,
    source: &Item<'_>,
    points: &[Vec2],
    closed: bool,
    stage: &mut Stage<'_>,
) -> Result<PathId> {
    let tolerance: f32 = tolerance(table)?;
    let corners = points.iter().copied();
    let points: Result<Vec<Vec2>, PathError> = match (table.flag("smooth")?, closed) {
        (true, true) => Curve::catmull_rom_closed(corners, tolerance).points(),
        (true, false) => Curve::catmull_rom(corners, tolerance).points(),
        (false, _) => Ok(corners.collect()),
    };
    let points: Vec<Vec2> = source.blame(points)?;
    stage.waypoints += points.len();
    source.ensure(
        stage.waypoints <= MAX_SCENE_WAYPOINTS,
        format_args!("the scene is past the limit of {MAX_SCENE_WAYPOINTS} waypoints"),
    )?;
    let paths: &mut PathSet = &mut stage.simulation.paths;
    source.blame(if closed {
        paths.add_closed(points)
    } else {
        paths.add(points)
    })
}

/// A starting point, and then lines, Béziers and arcs.
fn curve(source: &Item<'_>, tolerance: f32) -> Result<Vec<Vec2>> {
    let items: Vec<Item<'_>> = source.list()?;
    let Some((start, pieces)) = items.split_first() else {
        return Err(source.error("a curve needs a starting point"));
    };
    let mut curve: Curve = Curve::new(start.point()?, tolerance);
    for item in pieces {
        curve = if item.value().is_table() {
            bend(curve, &item.table(&["to", "controls", "center", "sweep"])?)?
        } else {
            curve.line_to(item.point()?)
        };
    }
    source.blame(curve.points())
}

fn bend(curve: Curve, piece: &Table<'_>) -> Result<Curve> {
    let (key, item): (&str, &Item<'_>) = piece.one_of(&["controls", "center"])?;
    if key == "center" {
        piece.forbid(&["to"], key)?;
        return Ok(curve.arc(item.point()?, piece.need("sweep")?.angle()?));
    }
    piece.forbid(&["sweep"], key)?;
    let end: Vec2 = piece.need("to")?.point()?;
    match item.points()?[..] {
        [control] => Ok(curve.quad_to(control, end)),
        [first, second] => Ok(curve.cubic_to(first, second, end)),
        _ => Err(item.error("expected one or two control points")),
    }
}

/// The paths that a name stands for.
pub(super) fn several<'a>(name: &Item<'_>, stage: &'a Stage<'_>) -> Result<&'a [PathId]> {
    Ok(name.find(name.text()?, "path", &stage.paths)?)
}

/// The path that a name stands for, where several would make no sense.
pub(super) fn single(name: &Item<'_>, stage: &Stage<'_>) -> Result<PathId> {
    match several(name, stage)? {
        [id] => Ok(*id),
        ids => Err(name.error(format!(
            "this needs one path, and the name stands for {}; narrow its `select`",
            ids.len()
        ))),
    }
}
