//! `wayfare paths`: what was read from a level file.

use anyhow::{Context, Error, Result, ensure};
use ecs_motion::{Bounds, Path};
use path_import::{ErrorKind, ImportError, Level, LevelGrid, LevelGrids, LevelPath};
use serde_json::{Value, json};

use crate::cli::PathsArgs;
use crate::{level, load, output};

const HEADER: [&str; 8] = [
    "name",
    "id",
    "layer",
    "class",
    "waypoints",
    "closed",
    "length",
    "bounds",
];

const GRID_HEADER: [&str; 8] = [
    "grid", "id", "group", "class", "size", "cell", "marked", "origin",
];

pub(crate) fn list(args: &PathsArgs) -> Result<()> {
    ensure!(
        !load::is_scene(&args.file),
        "{}: not a level file; `wayfare paths` reads CSV, Tiled, SVG, LDtk, GeoJSON and Moving AI maps by their extensions",
        args.file.display()
    );
    let (file, text, mut warnings) = (&args.file, args.select.as_deref(), Vec::new());
    let (level, layers) = both(
        level::read(file, &args.reading, text, &mut warnings),
        level::read_grids(file, &mut warnings),
        &mut warnings,
    )?;
    output::warn(&warnings);
    let name = || file.display().to_string();
    let drawn = level.as_ref().map(|level| level::select(level, text));
    let grids = layers
        .as_ref()
        .map(|layers| level::select_grids(layers, text));
    let (drawn, grids) = match (drawn, grids) {
        (Some(Err(error)), None | Some(Err(_))) | (None, Some(Err(error))) => {
            return Err(error.context(name()));
        }
        (drawn, grids) => (
            drawn.and_then(Result::ok).unwrap_or_default(),
            grids.and_then(Result::ok).unwrap_or_default(),
        ),
    };
    let set = level::path_set(&drawn).with_context(name)?;
    let pairs = drawn.into_iter().zip(set.iter());
    output::print(&if args.json {
        let paths: Vec<Value> = pairs.map(as_json).collect();
        let grids: Vec<Value> = grids.into_iter().map(grid_as_json).collect();
        format!("{}\n", json!({ "paths": paths, "grids": grids }))
    } else {
        let tables = [
            table(HEADER, pairs.map(as_row)),
            table(GRID_HEADER, grids.into_iter().map(grid_as_row)),
        ];
        Vec::from_iter(tables.into_iter().flatten()).join("\n")
    })
}

/// A level needs paths or grids. A fault in its grids is only a warning if it has paths.
fn both(
    level: Result<Level>,
    grids: Result<LevelGrids>,
    warnings: &mut Vec<String>,
) -> Result<(Option<Level>, Option<LevelGrids>)> {
    let has_none = |error: &Error| {
        matches!(
            error.downcast_ref().map(ImportError::kind),
            Some(ErrorKind::NoPaths { .. } | ErrorKind::NoGrids)
        )
    };
    match (level, grids) {
        (Err(error), Ok(grids)) if has_none(&error) => {
            // In brackets, it says what it has passed over.
            warnings.extend(Some(error.to_string()).filter(|text| text.ends_with(')')));
            Ok((None, Some(grids)))
        }
        (Err(error), Err(other)) if has_none(&error) && !has_none(&other) => Err(other),
        (level, grids) => {
            let fault = grids.as_ref().err().filter(|error| !has_none(error));
            warnings.extend(fault.map(|error| format!("{error}; its grids are left out")));
            Ok((Some(level?), grids.ok()))
        }
    }
}

fn as_json((drawn, path): (&LevelPath, Path<'_>)) -> Value {
    let Bounds { min, max, .. } = path.bounds();
    json!({
        "name": drawn.name(),
        "id": drawn.id(),
        "layer": drawn.layer(),
        "class": drawn.class(),
        "waypoints": path.waypoint_count(),
        "closed": path.is_closed(),
        "length": path.length(),
        "bounds": [min.x, min.y, max.x, max.y],
    })
}

fn as_row((drawn, path): (&LevelPath, Path<'_>)) -> [String; 8] {
    let Bounds { min, max, .. } = path.bounds();
    [
        label(Some(drawn.name())),
        label(drawn.id()),
        label(drawn.layer()),
        label(drawn.class()),
        path.waypoint_count().to_string(),
        if path.is_closed() { "yes" } else { "no" }.to_owned(),
        format!("{:.2}", path.length()),
        format!("{min:.2} to {max:.2}"),
    ]
}

fn grid_as_json(grid: &LevelGrid) -> Value {
    json!({
        "name": grid.name(),
        "id": grid.id(),
        "group": grid.group(),
        "class": grid.class(),
        "columns": grid.size().x,
        "rows": grid.size().y,
        "cell": grid.cell_side(),
        "marked": marked(grid),
        "origin": grid.origin().to_array(),
    })
}

fn grid_as_row(grid: &LevelGrid) -> [String; 8] {
    [
        label(Some(grid.name())),
        label(grid.id()),
        label(grid.group()),
        label(grid.class()),
        format!("{} x {}", grid.size().x, grid.size().y),
        grid.cell_side().to_string(),
        marked(grid).to_string(),
        grid.origin().to_string(),
    ]
}

fn marked(grid: &LevelGrid) -> usize {
    grid.values().iter().filter(|&&value| value != 0).count()
}

fn label(text: Option<&str>) -> String {
    text.unwrap_or("-").replace(char::is_control, " ")
}

/// Lines up the columns, if there is a row. One very long name does not widen every row.
fn table(header: [&str; 8], rows: impl Iterator<Item = [String; 8]>) -> Option<String> {
    let rows = Vec::from_iter([header.map(str::to_owned)].into_iter().chain(rows));
    let widths: [usize; 8] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.max().unwrap_or(0).min(48)
    });
    let mut text = String::new();
    for row in &rows {
        let cells = row.iter().zip(widths);
        let line: String = cells
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        text += line.trim_end();
        text.push('\n');
    }
    (rows.len() > 1).then_some(text)
}
