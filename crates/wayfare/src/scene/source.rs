//! `at`, `emitter`, `parent`, `heading` and `place`: where a spawner's entities start.

use std::collections::BTreeMap;

use anyhow::Result;
use ecs_motion::Heading;
use spawn::{Profile, SpawnerId};

use super::document::{Item, Table};
use super::{Stage, free, place, target};
use crate::mounts::{Footing, Mount};

const PARENT_KEYS: &[&str] = &["spawner", "index", "turn"];

/// A profile with its source, its placer and its first heading.
pub(super) fn profile(table: &Table<'_>, name: &str, stage: &mut Stage<'_>) -> Result<Profile> {
    let heading = table.read("heading", Item::angle)?.map(Heading::from_angle);
    let place = table.read("at", Item::point)?.unwrap_or_default();
    table.at_most_one(&["at", "emitter"])?;
    let footing = match table.at_most_one(&["emitter", "parent"])? {
        Some(("emitter", item)) => {
            let target = target::read(&item.table(&["spawner", "index"])?, stage)?;
            let is_other = target.spawner != SpawnerId::named(name);
            item.ensure(is_other, "a spawner cannot be its own emitter")?;
            Footing::Emitter(target)
        }
        Some((_, item)) => {
            table.forbid(&["move", "patrol", "drive"], "parent")?;
            let parent = item.table(PARENT_KEYS)?;
            let turns = parent.read("turn", Item::boolean)?.unwrap_or(true);
            // The player must know of each jump that carries a child along.
            stage.simulation.motion.set_keep_jumps(true);
            Footing::Parent {
                parent: target::read(&parent, stage)?,
                place,
                turns,
            }
        }
        None => Footing::Point(place),
    };
    let lead = free::lead(table, name, stage)?;
    let source = stage.simulation.script.mount(
        name,
        Mount {
            footing,
            heading,
            lead,
        },
    );
    let profile = Profile::new((heading.unwrap_or_default(),)).with_source(source);
    let placer = |item: &Item<'_>| place::read(item, stage);
    table.apply(profile, "place", placer, Profile::with_placer)
}

/// Refuses spawners that would each wait for the other to be their parent.
pub(super) fn check_parents(spawners: &[Table<'_>]) -> Result<()> {
    let mut parents: BTreeMap<&str, (&str, &Item<'_>)> = BTreeMap::new();
    for spawner in spawners {
        if let Some(item) = spawner.get("parent") {
            let parent = item.table(PARENT_KEYS)?.need("spawner")?.text()?;
            parents.insert(spawner.need("name")?.text()?, (parent, item));
        }
    }
    while let Some((&first, _)) = parents.first_key_value() {
        let (mut chain, mut name): (Vec<(&str, &Item<'_>)>, &str) = (Vec::new(), first);
        while let Some((parent, item)) = parents.remove(name) {
            chain.push((name, item));
            name = parent;
        }
        if let Some(start) = chain.iter().position(|&(passed, _)| passed == name) {
            let (item, length) = (chain[start].1, chain.len() - start);
            return Err(item.error(match chain.get(start + 1) {
                None => "this is a cycle of parents: a spawner cannot be its own parent".to_owned(),
                Some((next, _)) => format!(
                    "this is a cycle of {length} parents: {next:?} descends from {name:?} in turn"
                ),
            }));
        }
    }
    Ok(())
}
