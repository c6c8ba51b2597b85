//! `follow`: entities that walk a path.

use anyhow::Result;
use ecs_motion::{Laps, Mode, NextPath, SideOffset};
use spawn::{Context, Cursor, Draft, FollowPath, InitError, Initializer, Profile, Random};

use super::document::{Item, Table};
use super::{Stage, shapes};

const KEYS: &[&str] = &[
    "path", "speed", "mode", "distance", "spread", "offset", "next", "laps",
];
pub(super) const MODES: &[(&str, Mode)] = &[
    ("once", Mode::Once),
    ("loop", Mode::Loop),
    ("ping-pong", Mode::PingPong),
];

pub(super) fn add(mut profile: Profile, item: &Item<'_>, stage: &Stage<'_>) -> Result<Profile> {
    let table = item.table(KEYS)?;
    let paths = shapes::several(table.need("path")?, stage)?;
    let speed = table.need("speed")?.amount()?;
    let mode = table
        .read("mode", |item| item.word(MODES))?
        .unwrap_or(Mode::Once);
    let mut starts: Vec<FollowPath> = Vec::new();
    for &path in paths {
        let start = FollowPath::new(path, speed).with_mode(mode);
        starts.push(match table.at_most_one(&["distance", "spread"])? {
            Some(("distance", item)) => start.with_distance(item.amount()?),
            Some((_, item)) if item.is_random()? => start.scattered(),
            Some(_) => start.spread(),
            None => start,
        });
    }
    if let Some(next) = table.get("next") {
        next.ensure(
            mode == Mode::Once,
            "only the mode \"once\" goes on to a next path",
        )?;
        profile = profile.with_component(NextPath(Some(shapes::single(next, stage)?)));
    }
    if let Some(laps) = table.get("laps") {
        laps.ensure(
            mode != Mode::Once,
            "this needs the mode \"loop\" or \"ping-pong\"",
        )?;
        profile = profile.with_component(Laps::new(laps.whole(1, u32::MAX.into())? as u32));
    }
    Ok(add_offset(profile, &table)?.with_initializer(InTurn(starts)))
}

/// `offset`: one distance to the side, or a range to draw from.
pub(super) fn add_offset(profile: Profile, table: &Table<'_>) -> Result<Profile> {
    let Some(item) = table.get("offset") else {
        return Ok(profile);
    };
    if !item.value().is_array() {
        return Ok(profile.with_component(SideOffset(item.number()?)));
    }
    let [low, high] = item.pair("a number, or [low, high]", Item::number)?;
    Ok(profile.with_initializer(
        move |draft: &mut Draft<'_>, _, random: &mut Random, _: &Context<'_>| {
            draft.insert(SideOffset(random.range(low, high)));
            Ok(())
        },
    ))
}

/// Deals entities to one or more paths in turn.
struct InTurn(Vec<FollowPath>);

impl Initializer for InTurn {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        random: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        let turn = cursor.number % self.0.len() as u64;
        self.0[turn as usize].initialize(draft, cursor, random, context)
    }
}
