//! `--trace`: every entity at every tick, as CSV.

use anyhow::Result;
use ecs_motion::{Follow, Heading, PathSet, Position, Vec2};
use spawn::{Spawned, Spawner};

use crate::sheet::{Sheet, as_text};
use crate::simulation::Simulation;

pub(crate) const COLUMNS: &[&str] = &["tick", "spawner", "index", "x", "y", "heading"];

/// Writes one tick, by spawner's name and then index.
pub(crate) fn record(now: &Simulation, sheet: &mut Sheet) -> Result<()> {
    let mut rows = Vec::new();
    let mut query = now
        .world
        .query::<(&Spawned, &Position, Option<&Heading>, Option<&Follow>)>();
    for (tag, position, heading, follow) in &mut query {
        let name = now.registry.by_id(tag.spawner()).map_or("", Spawner::name);
        let heading = heading.copied().or_else(|| along(follow?, &now.paths));
        rows.push((name, tag.number(), position.0, heading.unwrap_or_default()));
    }
    rows.sort_unstable_by_key(|&(name, index, ..)| (name, index));
    sheet.write(|csv| {
        rows.into_iter()
            .try_for_each(|(name, index, Vec2 { x, y }, heading)| {
                let degrees = heading.angle().to_degrees();
                csv.serialize((now.tick, as_text(name), index, x, y, degrees))
            })
    })
}

/// The heading of a level's follower, which has no component for it.
fn along(follow: &Follow, paths: &PathSet) -> Option<Heading> {
    let path = paths.get(follow.path(paths)?)?;
    Some(Heading::new(path.direction_at(follow.distance(paths)?)))
}
