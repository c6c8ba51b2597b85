//! `patrol`: flyers, walkers and moving platforms.

use anyhow::Result;
use ecs_motion::{Block, Easing, Patrol};
use spawn::{Profile, StartPatrol};

use super::document::{Item, Table};

const KEYS: &[&str] = &[
    "from",
    "to",
    "speed",
    "mass",
    "size",
    "acceleration",
    "easing",
    "dwell",
    "platform",
];
pub(super) const EASINGS: &[(&str, Easing)] = &[
    ("linear", Easing::Linear),
    ("smooth", Easing::Smooth),
    ("sine", Easing::Sine),
];

pub(super) fn add(profile: Profile, item: &Item<'_>) -> Result<Profile> {
    let table = item.table(KEYS)?;
    let mut patrol = Patrol::new(
        table.need("from")?.point()?,
        table.need("to")?.point()?,
        table.need("speed")?.amount()?,
    );
    patrol = table.apply(patrol, "mass", Item::number, Patrol::with_mass)?;
    patrol = table.apply(patrol, "size", Item::size, Patrol::with_size)?;
    patrol = table.apply(
        patrol,
        "acceleration",
        Item::amount,
        Patrol::with_acceleration,
    )?;
    patrol = table.apply(
        patrol,
        "easing",
        |item| item.word(EASINGS),
        Patrol::with_easing,
    )?;
    patrol = table.apply(patrol, "dwell", Item::amount, Patrol::with_dwell)?;
    Ok(add_platform(profile, &table)?.with_initializer(StartPatrol::new(patrol)))
}

/// `platform`, with its `size`.
pub(super) fn add_platform(mut profile: Profile, table: &Table<'_>) -> Result<Profile> {
    if table.flag("platform")? {
        profile = profile.with_component(Block::new(table.need("size")?.size()?));
    }
    Ok(profile)
}
