//! `goal`: seeking, fleeing, arriving and intercepting.

use anyhow::Result;
use ecs_motion::{Goal, Lead, Vec2};
use spawn::{Profile, SpawnerId};

use super::document::{Item, Table};
use super::{Stage, target};

const KEYS: &[&str] = &[
    "mode",
    "point",
    "spawner",
    "index",
    "radius",
    "finish",
    "shot_speed",
    "cornering",
];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Seek,
    Flee,
    Arrive,
    Intercept,
}

const MODES: &[(&str, Mode)] = &[
    ("seek", Mode::Seek),
    ("flee", Mode::Flee),
    ("arrive", Mode::Arrive),
    ("intercept", Mode::Intercept),
];

pub(super) fn add(
    mut profile: Profile,
    item: &Item<'_>,
    spawner: &Table<'_>,
    id: SpawnerId,
    stage: &mut Stage<'_>,
) -> Result<Profile> {
    let (table, moves) = (item.table(KEYS)?, spawner.get("move").is_some());
    let mode = table
        .read("mode", |item| item.word(MODES))?
        .unwrap_or(Mode::Seek);
    let mut goal = match mode {
        Mode::Seek | Mode::Intercept => Goal::seek(Vec2::ZERO),
        Mode::Flee => Goal::flee(Vec2::ZERO),
        Mode::Arrive => Goal::arrive(Vec2::ZERO, 0.0),
    };
    goal = table.apply(goal, "radius", Item::amount, Goal::with_radius)?;
    if table.flag("cornering")? {
        let seeks = matches!(mode, Mode::Seek | Mode::Intercept);
        (table.need("cornering")?).ensure(
            seeks && moves,
            "this is for a `move` that seeks or intercepts",
        )?;
        goal = goal.with_cornering();
    }
    if let Some(speed) = table.get("shot_speed") {
        speed.ensure(mode == Mode::Intercept, "this needs the mode \"intercept\"")?;
        profile = profile.with_component(Lead::for_shots(speed.amount()?));
    } else if mode == Mode::Intercept {
        item.ensure(
            moves,
            "to intercept, it needs `move`, or a `shot_speed` to aim for",
        )?;
        profile = profile.with_component(Lead::new());
    }
    if let ("point", point) = table.one_of(&["point", "spawner"])? {
        table.forbid(&["index"], "point")?;
        goal.set_point(point.point()?);
    } else {
        // The script wakes it once its target has spawned.
        goal.set_paused(true);
        let target = target::read(&table, stage)?;
        stage.simulation.script.aim_at(id, target);
    }
    if table.flag("finish")? {
        table.need("radius")?;
        stage.simulation.script.finish_at_goal.insert(id);
    }
    Ok(profile.with_component(goal))
}
