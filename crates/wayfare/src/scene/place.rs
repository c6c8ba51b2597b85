//! `place`: the shape over which a spawner lays out its entities.

use anyhow::Result;
use ecs_motion::Vec2;
use spawn::Placer;

use super::document::{Item, Table};
use super::{Stage, shapes};

const SHAPES: &[&str] = &["points", "line", "ring", "arc", "box", "disc", "path"];

pub(super) fn read(item: &Item<'_>, stage: &Stage<'_>) -> Result<Placer> {
    let table: Table<'_> = item.table(&[SHAPES, &["spread"]].concat())?;
    let (key, shape): (&str, &Item<'_>) = table.one_of(SHAPES)?;
    if matches!(key, "box" | "disc") {
        table.forbid(&["spread"], key)?;
    }
    let placer: Placer = match key {
        "points" => {
            let points: Vec<Vec2> = shape.points()?;
            shape.ensure(!points.is_empty(), "expected at least one point")?;
            Placer::points(points)
        }
        "line" => {
            let [from, to]: [Vec2; 2] = shape.pair("two points, [[x, y], [x, y]]", Item::point)?;
            Placer::line(from, to)
        }
        "ring" => Placer::ring(Vec2::ZERO, shape.amount()?),
        "arc" => {
            let arc: Table<'_> = shape.table(&["radius", "from", "sweep"])?;
            let from: f32 = arc.read("from", Item::angle)?.unwrap_or(0.0);
            let radius: f32 = arc.need("radius")?.amount()?;
            Placer::arc(Vec2::ZERO, radius, from, arc.need("sweep")?.angle()?)
        }
        "box" => Placer::rectangle(Vec2::ZERO, shape.size()?),
        "disc" => Placer::disc(Vec2::ZERO, shape.amount()?),
        _ => Placer::along_path(shapes::single(shape, stage)?),
    };
    Ok(match table.read("spread", Item::is_random)? {
        Some(true) => placer.scattered(),
        _ => placer,
    })
}
