//! `shuttle`: lifts, trams and all else that stops along a path.

use anyhow::Result;
use ecs_motion::{Shuttle, Timetable};
use spawn::Profile;

use super::document::Item;
use super::follow::{MODES, add_offset};
use super::patrol::{EASINGS, add_platform};
use super::{Stage, shapes};
use crate::limits::MAX_STOPS;

const KEYS: &[&str] = &[
    "path", "stops", "speed", "seconds", "dwell", "easing", "mode", "offset", "size", "platform",
];

pub(super) fn add(profile: Profile, item: &Item<'_>, stage: &mut Stage<'_>) -> Result<Profile> {
    let table = item.table(KEYS)?;
    let path = (stage.simulation.paths).path(shapes::single(table.need("path")?, stage)?);
    let amounts = |item: &Item<'_>| one_or_each(item, Item::amount);
    let mut timetable = match table.one_of(&["speed", "seconds"])? {
        ("speed", speed) => Timetable::by_speed(speed.positive()?),
        (_, seconds) => Timetable::by_time(amounts(seconds)?),
    };
    let stops: Option<Vec<f32>> = table.read("stops", amounts)?;
    stage.stops += stops.as_ref().map_or(path.waypoint_count(), Vec::len);
    item.ensure(
        stage.stops <= MAX_STOPS,
        format_args!("the scene's shuttles have more than the limit of {MAX_STOPS} stops"),
    )?;
    timetable = stops.into_iter().fold(timetable, Timetable::with_stops);
    timetable = table.apply(timetable, "dwell", amounts, Timetable::with_dwells)?;
    let easings = |item: &Item<'_>| one_or_each(item, |item| item.word(EASINGS));
    timetable = table.apply(timetable, "easing", easings, Timetable::with_easings)?;
    timetable = table.apply(
        timetable,
        "mode",
        |item| item.word(MODES),
        Timetable::with_mode,
    )?;
    if let Some(size) = table.get("size") {
        size.ensure(table.flag("platform")?, "this needs `platform = true`")?;
    }
    let shuttle = item.blame(Shuttle::new(path, &timetable))?;
    Ok(add_platform(add_offset(profile, &table)?, &table)?.with_component(shuttle))
}

fn one_or_each<'a, T>(item: &Item<'a>, reader: impl Fn(&Item<'a>) -> Result<T>) -> Result<Vec<T>> {
    if item.value().is_array() {
        item.list()?.iter().map(reader).collect()
    } else {
        Ok(vec![reader(item)?])
    }
}
