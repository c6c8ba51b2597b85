//! `[[spawners]]`: puts a profile together from a spawner's keys.

use anyhow::Result;
use ecs_motion::{Lifetime, Pace, Rounding};
use spawn::{Profile, SpawnerId, VarySpeed};

use super::document::{Item, Table};
use super::{Stage, body, drive, follow, free, goal, navigate, patrol, shuttle, source, waves};
use crate::limits::MAX_SPAWNERS;

const BEHAVIOURS: &[&str] = &["follow", "move", "patrol", "drive", "shuttle"];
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
    "parent",
    "pace",
    "rounding",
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
    let mut profile = source::profile(table, name, stage)?.with_waves(waves::read(table, stage)?);
    let behaviour = table.at_most_one(BEHAVIOURS)?;
    let needs_behaviour = "this needs `follow`, `move`, `patrol`, `drive` or `shuttle`";
    let mut vary = table.read("vary_speed", |item| {
        let [low, high] = item.pair("two factors, [low, high]", Item::amount)?;
        item.ensure(low <= high, "the lower factor comes first")?;
        item.ensure(behaviour.is_some(), needs_behaviour)?;
        Ok(VarySpeed::new(low, high))
    })?;
    profile = match behaviour {
        Some(("follow", item)) => {
            table.forbid(PLACING, "follow")?;
            follow::add(profile, item, stage)?
        }
        Some(("drive", item)) => {
            table.forbid(PLACING, "drive")?;
            drive::add(profile, item, id, stage)?
        }
        Some(("shuttle", item)) => {
            table.forbid(PLACING, "shuttle")?;
            shuttle::add(profile, item, stage)?
        }
        Some(("move", item)) => free::add_move(profile, item, &mut vary, stage)?,
        Some((_, item)) => patrol::add(profile, item)?,
        None => profile,
    };
    profile = free::add_steering(profile, table)?;
    if let Some(item) = table.get("goal") {
        profile = goal::add(profile, item, table, id, stage)?;
    }
    profile = navigate::add(profile, table, id, stage)?;
    profile = body::add(profile, table, id, stage)?;
    profile = vary.into_iter().fold(profile, Profile::with_initializer);
    if let Some(item) = table.get("pace") {
        item.ensure(behaviour.is_some(), needs_behaviour)?;
        profile = profile.with_component(Pace::new(item.amount()?));
    }
    if let Some(item) = table.get("rounding") {
        let is_on_path = matches!(behaviour, Some(("follow" | "drive" | "shuttle", _)));
        item.ensure(is_on_path, "this needs `follow`, `drive` or `shuttle`")?;
        profile = profile.with_component(Rounding::new(item.amount()?));
    }
    if let Some(seconds) = table.read("lifetime", Item::amount)? {
        profile = profile.with_component(Lifetime::new(seconds));
    }
    table
        .item
        .blame(stage.simulation.registry.add(name, profile))?;
    Ok(())
}
