//! The shape of a path or an edge: points, a spline, a curve, a way over the grid, or paths from a level file.

use std::ops::Range;

use anyhow::Result;
use ecs_motion::{Curve, PathId, PathSet, Vec2};
use path_import::{Level, LevelPath};

use super::document::{Item, Table};
use super::{Stage, navigate};
use crate::cli::Reading;
use crate::level;
use crate::limits::{MAX_SCENE_WAYPOINTS, PieceCount};

/// The keys of a shape that the scene itself draws.
pub(super) const KEYS: &[&str] = &["points", "curve", "closed", "smooth", "tolerance"];
/// The keys that go with `file`.
pub(super) const LEVEL_KEYS: &[&str] = &["select", "all_shapes", "on_screen", "links"];
const TOLERANCE: f32 = 0.05;

/// A scene's shapes. All are read and counted before any becomes a path, so that a scene past a
/// limit is refused before it takes the memory.
#[derive(Default)]
pub(super) struct Shapes<'a> {
    list: Vec<Shape<'a>>,
    waypoints: usize,
    pieces: PieceCount,
}

struct Shape<'a> {
    source: Item<'a>,
    outline: Outline,
    closed: bool,
}

enum Outline {
    Points(Vec<Vec2>),
    Curve(Curve),
}

impl<'a> Shapes<'a> {
    /// Reads an entry of `[paths]`, and returns the indices of its shapes.
    pub(super) fn named(&mut self, item: &Item<'a>, stage: &mut Stage<'_>) -> Result<Range<usize>> {
        let table = item.table(&[KEYS, LEVEL_KEYS, &["file", "across"]].concat())?;
        let (key, source) = table.one_of(&["points", "curve", "file", "across"])?;
        let first = self.list.len();
        if key == "file" {
            let level = read_level(&table, source, stage)?;
            for path in selection(&table, &level)? {
                let closed = table
                    .read("closed", Item::boolean)?
                    .unwrap_or(path.is_closed());
                self.push(
                    source,
                    through(path.points().to_vec(), closed, &table)?,
                    closed,
                )?;
            }
        } else if key == "across" {
            table.forbid(
                &[LEVEL_KEYS, &["closed", "smooth", "tolerance"]].concat(),
                key,
            )?;
            self.push(
                source,
                Outline::Points(navigate::across(source, stage)?),
                false,
            )?;
        } else {
            table.forbid(LEVEL_KEYS, key)?;
            self.drawn(&table)?;
        }
        Ok(first..self.list.len())
    }

    /// Reads the shape that a table's `points` or `curve` describes, and returns its index.
    pub(super) fn drawn(&mut self, table: &Table<'a>) -> Result<usize> {
        let (key, source) = table.one_of(&["points", "curve"])?;
        let closed = table.flag("closed")?;
        let outline = if key == "curve" {
            table.forbid(&["smooth"], key)?;
            Outline::Curve(curve(source, tolerance(table)?)?)
        } else {
            through(source.points()?, closed, table)?
        };
        self.push(source, outline, closed)?;
        Ok(self.list.len() - 1)
    }

    /// Counts the roads that a network will add from a level.
    pub(super) fn count_roads(&mut self, file: &Item<'_>, roads: &[&LevelPath]) -> Result<()> {
        let mut roads = roads.iter();
        file.blame(roads.try_for_each(|road| self.pieces.add(road.points(), road.is_closed())))
    }

    fn push(&mut self, source: &Item<'a>, outline: Outline, closed: bool) -> Result<()> {
        self.waypoints += match &outline {
            Outline::Points(points) => points.len(),
            Outline::Curve(curve) => source.blame(curve.waypoint_count())?,
        };
        source.ensure(
            self.waypoints <= MAX_SCENE_WAYPOINTS,
            format_args!("the scene is past the limit of {MAX_SCENE_WAYPOINTS} waypoints"),
        )?;
        self.list.push(Shape {
            source: source.clone(),
            outline,
            closed,
        });
        Ok(())
    }

    /// Makes a path of each shape, and returns their ids by index.
    pub(super) fn add_to(mut self, paths: &mut PathSet) -> Result<Vec<PathId>> {
        let mut polylines = Vec::new();
        for Shape {
            source,
            outline,
            closed,
        } in self.list
        {
            let points = match outline {
                Outline::Points(points) => points,
                Outline::Curve(curve) => source.blame(curve.points())?,
            };
            source.blame(self.pieces.add(&points, closed))?;
            polylines.push((source, points, closed));
        }
        let add = |(source, points, closed): (Item<'_>, Vec<Vec2>, bool)| {
            source.blame(if closed {
                paths.add_closed(points)
            } else {
                paths.add(points)
            })
        };
        polylines.into_iter().map(add).collect()
    }
}

/// Reads the level that a `file` key names.
pub(super) fn read_level(
    table: &Table<'_>,
    file: &Item<'_>,
    stage: &mut Stage<'_>,
) -> Result<Level> {
    let reading = Reading {
        all_shapes: table.flag("all_shapes")?,
        on_screen: table.flag("on_screen")?,
        links: (table.read("links", Item::text)?).map(|name| stage.folder.join(name)),
    };
    let (name, select) = (stage.level_file(file)?, table.read("select", Item::text)?);
    let level = file.blame(level::read(&name, &reading, select, stage.warnings))?;
    stage
        .simulation
        .levels
        .extend_from_slice(level.linked_files());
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

fn tolerance(table: &Table<'_>) -> Result<f32> {
    Ok(table
        .read("tolerance", Item::positive)?
        .unwrap_or(TOLERANCE))
}

/// Straight lines through the points, or a spline if the table says `smooth`.
fn through(points: Vec<Vec2>, closed: bool, table: &Table<'_>) -> Result<Outline> {
    let tolerance = tolerance(table)?;
    Ok(match (table.flag("smooth")?, closed) {
        (true, true) => Outline::Curve(Curve::catmull_rom_closed(points, tolerance)),
        (true, false) => Outline::Curve(Curve::catmull_rom(points, tolerance)),
        (false, _) => Outline::Points(points),
    })
}

/// A starting point, and then lines, Béziers and arcs.
fn curve(source: &Item<'_>, tolerance: f32) -> Result<Curve> {
    let items = source.list()?;
    let Some((start, pieces)) = items.split_first() else {
        return Err(source.error("a curve needs a starting point"));
    };
    let mut curve = Curve::new(start.point()?, tolerance);
    for item in pieces {
        curve = if item.value().is_table() {
            bend(curve, &item.table(&["to", "controls", "center", "sweep"])?)?
        } else {
            curve.line_to(item.point()?)
        };
    }
    Ok(curve)
}

fn bend(curve: Curve, piece: &Table<'_>) -> Result<Curve> {
    let (key, item) = piece.one_of(&["controls", "center"])?;
    if key == "center" {
        piece.forbid(&["to"], key)?;
        return Ok(curve.arc(item.point()?, piece.need("sweep")?.angle()?));
    }
    piece.forbid(&["sweep"], key)?;
    let end = piece.need("to")?.point()?;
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
