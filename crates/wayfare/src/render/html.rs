//! The player: one page that holds its script, its style and the run.

use std::io::Write;

use anyhow::{Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ecs_motion::{Bounds, Vec2};
use serde_json::{Value, json};

use super::capture::{Frame, Group, Shape};
use super::colors::{self, Rgb};
use super::framing::{self, Area};
use super::layout::Timed;
use super::legend;
use super::pack::{in_units, pack};
use super::recording::{Budget, Recording};
use crate::simulation::Simulation;

/// The size limit of the page, in millions of bytes.
const MEGABYTES: usize = 25;

pub(super) fn budget(_: &Simulation) -> Budget {
    Budget {
        stride: 1,
        most_frames: 20_000,
        few_frames: 200,
        crowd: 25_000,
        only_the_end: false,
    }
}

pub(super) fn write(mut recording: Recording, out: &mut dyn Write) -> Result<Option<String>> {
    let view = framing::view(&recording);
    // A power of ten, so that an entity's details show plain decimals.
    let unit = 10_f64.powf((view.span() / 10_000.0).log10().floor());
    loop {
        let samples = BASE64_STANDARD.encode(pack(&recording, unit)?);
        let page = page(&header(&recording, view, unit), &samples);
        if page.len() <= MEGABYTES * 1_000_000 {
            out.write_all(page.as_bytes())?;
            return Ok(note(&recording));
        }
        // The last megabyte is for the least of runs, so that thinning always comes to an end.
        ensure!(
            page.len() - samples.len() < (MEGABYTES - 1) * 1_000_000,
            "the paths, blocks, grid and names alone pass the player's limit of {MEGABYTES} MB; \
             use fewer, or write a .png or a .gif"
        );
        recording.thin();
    }
}

fn note(recording: &Recording) -> Option<String> {
    let ticks = (recording.stride > 1).then(|| format!("1 in {} ticks", recording.stride));
    let kept: Vec<String> = ticks.into_iter().chain(recording.share_kept()).collect();
    (!kept.is_empty()).then(|| {
        let kept = kept.join(" and ");
        format!("thinned to {kept}, to stay smooth and within {MEGABYTES} MB")
    })
}

fn page(header: &Value, samples: &str) -> String {
    format!(
        include_str!("player/page.html"),
        style = include_str!("player/style.css"),
        // With no `<` in it, no name can end the element that holds it.
        header = header.to_string().replace('<', "\\u003c"),
        samples = samples,
        script = concat!(
            include_str!("player/run.js"),
            include_str!("player/camera.js"),
            include_str!("player/floor.js"),
            include_str!("player/scenery.js"),
            include_str!("player/dots.js"),
            include_str!("player/painter.js"),
            include_str!("player/panels.js"),
            include_str!("player/details.js"),
            include_str!("player/clock.js"),
            include_str!("player/controls.js"),
            include_str!("player/pointer.js"),
            include_str!("player/player.js"),
        ),
    )
}

/// The `Header` of player/run.js.
fn header(recording: &Recording, view: Area, unit: f64) -> Value {
    let scenery = &recording.scenery;
    let corners = |at: Bounds| json!([at.min.x, at.min.y, at.max.x, at.max.y]);
    let frame = |at: &Frame| json!({"tick": at.tick, "alive": at.alive, "count": at.samples.len(), "closed": at.closed});
    let hit = |&(tick, at): &(u64, Vec2)| json!([tick, in_units(at.x, unit), in_units(at.y, unit)]);
    json!({
        "title": recording.title,
        "note": note(recording).map(|note| format!("This run is {note}.")),
        "tickRate": recording.tick_rate,
        "unit": unit,
        "yUp": recording.y_up,
        "view": [view.min.x, view.min.y, view.max.x, view.max.y],
        "frames": Value::from_iter(recording.frames.iter().map(frame)),
        "groups": Value::from_iter(recording.groups.iter().enumerate().map(group)),
        "hits": Value::from_iter(recording.sparks.all.iter().map(hit)),
        "hitTicks": recording.spark_life(),
        "legend": Value::from_iter(legend::entries(recording).iter().map(|entry| json!({
            "name": entry.name,
            "color": css(entry.color),
            "shape": format!("{:?}", entry.mark).to_lowercase(),
        }))),
        "floor": scenery.floor.as_ref().map(|floor| json!({
            "box": corners(floor.bounds),
            "size": floor.size.to_array(),
            "runs": Value::from_iter(floor.shades.chunk_by(u8::eq).map(|run| run.len() * 8 + usize::from(run[0]))),
            "changes": floor.changes,
            "goals": points(&floor.goals),
            "colors": colors::CELLS.map(css),
        })),
        "paths": Value::from_iter(scenery.layout.paths.iter().map(|path| points(&path.shape))),
        "pathTicks": spans(&scenery.layout.paths),
        "routes": Value::from_iter(scenery.routes().map(|ends| points(&ends))),
        "blocks": Value::from_iter(scenery.blocks.iter().copied().map(corners)),
        "arenas": Value::from_iter(scenery.arenas().map(corners)),
        "roadWidth": scenery.road_width(),
        "breadth": scenery.breadth,
        "gates": Value::from_iter(scenery.layout.gates.iter().map(|gate| points(gate))),
        "merges": Value::from_iter(scenery.layout.merges.iter().map(|merge| json!(merge.shape.to_array()))),
        "mergeTicks": spans(&scenery.layout.merges),
        "rebuilt": scenery.layout.changes,
        "colors": {
            "background": css(colors::BACKGROUND),
            "grid": css(colors::GRID),
            "road": css(colors::ROAD),
            "line": css(colors::LINE),
            "block": css(colors::BLOCK),
            "outline": css(colors::OUTLINE),
            "hit": css(colors::HIT),
            "waiting": css(colors::WAITING),
        },
    })
}

fn group((index, group): (usize, &Group)) -> Value {
    let shape = match group.shape {
        Shape::Dart => "dart",
        Shape::Disc(_) => "disc",
        Shape::Box(_) => "box",
    };
    json!({
        "name": group.name,
        "color": css(colors::of_group(index)),
        "leads": group.leads,
        "shape": shape,
        "size": group.shape.size().to_array(),
    })
}

fn points(points: &[Vec2]) -> Value {
    points.iter().map(|at| json!([at.x, at.y])).collect()
}

/// By their places, the ticks of those that are not there throughout.
fn spans<T>(all: &[Timed<T>]) -> Value {
    let passing = (all.iter().enumerate()).filter(|(_, one)| one.ticks != (0..u64::MAX));
    passing
        .map(|(place, one)| (place.to_string(), json!([one.ticks.start, one.ticks.end])))
        .collect()
}

fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
