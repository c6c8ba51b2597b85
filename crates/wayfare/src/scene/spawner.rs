//! `[[spawners]]`: puts a profile together from a spawner's keys.

use anyhow::Result;
use ecs_motion::{Entity, Heading, Lifetime, Vec2};
use spawn::{Profile, Source, SpawnerId, VarySpeed};

use super::document::{Item, Table};
use super::{Stage, body, drive, follow, free, navigate, patrol, place, target, waves};
use crate::limits::MAX_SPAWNERS;

const BEHAVIOURS: &[&str] = &["follow", "move", "patrol", "drive"];
const PLACING: &[&str] = &["at", "emitter", "heading", "place"];
const OTHERS: &[&str] = &[
    "name",
    "waves",
    "repeat",
    "lifetime",
    "vary_speed",
    "steer",
    "goal",
    "navigate",
];

/// Learns every name first, so that a spawner can name one that comes later.
pub(super) fn declare<'a>(items: &[Item<'a>], stage: &mut Stage<'_>) -> Result<Vec<Table<'a>>> {
    if let Some(item) = items.get(MAX_SPAWNERS) {
        return Err(item.error(format!("past the limit of {MAX_SPAWNERS} spawners")));
    }
    let keys = [BEHAVIOURS, PLACING, OTHERS, waves::KEYS, body::KEYS].concat();
    let mut tables: Vec<Table<'a>> = Vec::new();
    for item in items {
        let table = item.table(&keys)?;
        let name = table.need("name")?;
        let text = name.text()?;
        name.ensure(!text.is_empty(), "a name cannot be empty")?;
        let taken: Option<SpawnerId> = stage.spawners.insert(text.into(), SpawnerId::named(text));
        name.ensure(taken.is_none(), "another spawner has this name")?;
        tables.push(table);
    }
    Ok(tables)
}

pub(super) fn add(table: &Table<'_>, stage: &mut Stage<'_>) -> Result<()> {
    let name = table.need("name")?.text()?;
    let id = SpawnerId::named(name);
    let mut profile = placed(table, name, stage)?.with_waves(waves::read(table, stage)?);
    let behaviour = table.at_most_one(BEHAVIOURS)?;
    profile = match behaviour {
        Some(("follow", item)) => {
            table.forbid(PLACING, "follow")?;
            follow::add(profile, item, stage)?
        }
        Some(("drive", item)) => {
            table.forbid(PLACING, "drive")?;
            drive::add(profile, item, id, stage)?
        }
        Some(("move", item)) => free::add_move(profile, item)?,
        Some((_, item)) => patrol::add(profile, item)?,
        None => profile,
    };
    profile = free::add_steering(profile, table)?;
    if let Some(item) = table.get("goal") {
        profile = free::add_goal(profile, item, id, stage)?;
    }
    profile = navigate::add(profile, table, id, stage)?;
    profile = body::add(profile, table, stage)?;
    if let Some(item) = table.get("vary_speed") {
        let [low, high] = item.pair("two factors, [low, high]", Item::amount)?;
        item.ensure(low <= high, "the lower factor comes first")?;
        item.ensure(
            behaviour.is_some(),
            "this needs `follow`, `move`, `patrol` or `drive`",
        )?;
        profile = profile.with_initializer(VarySpeed::new(low, high));
    }
    if let Some(seconds) = table.read("lifetime", Item::amount)? {
        profile = profile.with_component(Lifetime::new(seconds));
    }
    table
        .item
        .blame(stage.simulation.registry.add(name, profile))?;
    Ok(())
}

/// A profile with its source, its placer and its first heading.
fn placed(table: &Table<'_>, name: &str, stage: &mut Stage<'_>) -> Result<Profile> {
    let heading = table.read("heading", Item::angle)?.map(Heading::from_angle);
    let source = match table.at_most_one(&["at", "emitter"])? {
        Some(("emitter", item)) => {
            let target = target::read(&item.table(&["spawner", "index"])?, stage)?;
            let is_other = target.spawner != SpawnerId::named(name);
            item.ensure(is_other, "a spawner cannot be its own emitter")?;
            stage.simulation.script.emit_from(name, target, heading);
            // No entity has this id, so the waves wait until the script knows the real one.
            Source::entity(Entity::DANGLING)
        }
        Some((_, item)) => Source::at(item.point()?),
        None => Source::at(Vec2::ZERO),
    };
    let heading = heading.unwrap_or_default();
    let profile = Profile::new((heading,)).with_source(source.with_heading(heading.vector()));
    let placer = |item: &Item<'_>| place::read(item, stage);
    table.apply(profile, "place", placer, Profile::with_placer)
}
