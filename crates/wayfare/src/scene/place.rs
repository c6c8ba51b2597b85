//! `place`: the shape over which a spawner lays out its entities.

use anyhow::Result;
use ecs_motion::Vec2;
use spawn::Placer;

use super::document::Item;
use super::{Stage, shapes};

const SHAPES: &[&str] = &["points", "line", "ring", "arc", "box", "disc", "path"];

pub(super) fn read(item: &Item<'_>, stage: &Stage<'_>) -> Result<Placer> {
    let table = item.table(&[SHAPES, &["spread"]].concat())?;
    let (key, shape) = table.one_of(SHAPES)?;
    if matches!(key, "box" | "disc") {
        table.forbid(&["spread"], key)?;
    }
    let placer = match key {
        "points" => {
            let points = shape.points()?;
            shape.ensure(!points.is_empty(), "expected at least one point")?;
            Placer::points(points)
        }
        "line" => {
            let [from, to] = shape.pair("two points, [[x, y], [x, y]]", Item::point)?;
            Placer::line(from, to)
        }
        "ring" => Placer::ring(Vec2::ZERO, shape.amount()?),
        "arc" => {
            let arc = shape.table(&["radius", "from", "sweep"])?;
            let from = arc.read("from", Item::angle)?.unwrap_or(0.0);
            let radius = arc.need("radius")?.amount()?;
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
