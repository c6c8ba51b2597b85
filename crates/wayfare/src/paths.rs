//! `wayfare paths`: what was read from a level file.

use anyhow::{Context, Result, ensure};
use ecs_motion::{Bounds, Path};
use path_import::LevelPath;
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

pub(crate) fn list(args: &PathsArgs) -> Result<()> {
    ensure!(
        !load::is_scene(&args.file),
        "{}: not a level file; `wayfare paths` reads CSV, Tiled, SVG, LDtk and GeoJSON by their extensions",
        args.file.display()
    );
    let mut warnings: Vec<String> = Vec::new();
    let level = level::read(&args.file, &mut warnings)?;
    output::warn(&warnings);
    let file = || args.file.display().to_string();
    let drawn = level::select(&level, args.select.as_deref()).with_context(file)?;
    let set = level::path_set(&drawn).with_context(file)?;
    let pairs = drawn.into_iter().zip(set.iter());
    output::print(&if args.json {
        let paths: Vec<Value> = pairs.map(as_json).collect();
        format!("{}\n", json!({ "paths": paths }))
    } else {
        let header = HEADER.map(str::to_owned);
        table(&Vec::from_iter(
            [header].into_iter().chain(pairs.map(as_row)),
        ))
    })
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
    let label = |text: Option<&str>| text.unwrap_or("-").replace(char::is_control, " ");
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

/// Lines up the columns. One very long name does not widen every row.
fn table(rows: &[[String; 8]]) -> String {
    let widths: [usize; 8] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.max().unwrap_or(0).min(48)
    });
    let mut text = String::new();
    for row in rows {
        let cells = row.iter().zip(widths);
        let line: String = cells
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}
