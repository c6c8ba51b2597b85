//! `--events`: what happened in motion, hits, traffic and spawning, as CSV.

use std::collections::HashMap;

use anyhow::{Result, bail};
use ecs_motion::{Entity, Event, EventKind};
use ecs_traffic::{Traffic, TrafficEvent, TrafficEventKind};
use spawn::{SpawnEvent, SpawnEventKind, SpawnerId};

use crate::journal::identify;
use crate::sheet::{Sheet, as_text};
use crate::simulation::Simulation;

pub(crate) const COLUMNS: &[&str] = &[
    "tick",
    "time",
    "spawner",
    "index",
    "event",
    "other_spawner",
    "other_index",
    "value",
];

/// Whom a pair of columns names.
#[derive(Clone, Copy)]
enum Party {
    Nobody,
    Entity(Entity),
    Spawner(SpawnerId),
}

struct Row {
    /// In seconds from the start of the step.
    time: f32,
    subject: Party,
    event: &'static str,
    other: Party,
    value: Option<u32>,
}

/// Writes one tick's events, by time.
pub(crate) fn record(now: &Simulation, sheet: &mut Sheet) -> Result<()> {
    // Spawns lead and the sort is stable, so nothing happens to an entity before it spawns.
    let mut rows = (now.journal.spawns.iter().map(of_spawning))
        .chain(now.motion.events().map(|event| of_motion(event, now)))
        .chain(now.traffic.iter().flat_map(Traffic::events).map(of_traffic))
        .collect::<Result<Vec<_>>>()?;
    // The libraries move an entity to the end of the step in which a hit has ended it.
    let ends: HashMap<_, _> = now.journal.struck.iter().rev().copied().collect();
    rows.retain(|row| match row.subject {
        Party::Entity(entity) => ends.get(&entity).is_none_or(|&end| row.time <= end),
        _ => true,
    });
    // `abs` ties -0 with 0.
    rows.sort_by(|a, b| a.time.abs().total_cmp(&b.time.abs()));

    let gone: HashMap<_, _> = now.journal.gone.iter().copied().collect();
    let name = |id| {
        now.registry
            .by_id(id)
            .map(|spawner| as_text(spawner.name()))
    };
    let columns = |party| match party {
        Party::Nobody => (None, None),
        Party::Spawner(id) => (name(id), None),
        Party::Entity(entity) => identify(&now.world, entity)
            .or_else(|| gone.get(&entity).copied())
            .map_or((None, None), |who| (name(who.spawner), Some(who.index))),
    };
    sheet.write(|csv| {
        rows.iter().try_for_each(|row| {
            let time = format!("{:.6}", time_in_run(now, row.time));
            let (subject, other) = (columns(row.subject), columns(row.other));
            csv.serialize((now.tick, time, subject, row.event, other, row.value))
        })
    })
}

/// Goes by the share of the step, so that the rounding of its f32 length puts no event after one of
/// the next tick.
fn time_in_run(now: &Simulation, time_in_step: f32) -> f64 {
    let Some(steps_before) = now.tick.checked_sub(1) else {
        return 0.0;
    };
    let share = (f64::from(time_in_step) / f64::from(now.dt())).min(1.0);
    (steps_before as f64 + share) / now.tick_rate
}

fn of_spawning(event: &SpawnEvent) -> Result<Row> {
    let (name, subject) = match event.kind {
        SpawnEventKind::Spawned => ("spawned", Party::Entity(event.entity)),
        SpawnEventKind::Cleared => ("cleared", Party::Spawner(event.spawner)),
        kind => bail!("--events has no name for {kind:?}"),
    };
    Ok(Row {
        time: event.time,
        subject,
        event: name,
        other: Party::Nobody,
        value: Some(event.wave),
    })
}

fn of_motion(event: Event, now: &Simulation) -> Result<Row> {
    let mut other = Party::Nobody;
    let (name, value) = match event.kind {
        EventKind::Finished => ("finished", None),
        EventKind::Lap { count } => ("lap", Some(count)),
        EventKind::Turned { count } => ("turned", Some(count)),
        EventKind::Waypoint { index } => ("waypoint", Some(index)),
        EventKind::Switched => ("switched", None),
        EventKind::PathLost => ("path-lost", None),
        EventKind::Arrived => ("arrived", None),
        EventKind::TargetLost => ("target-lost", None),
        EventKind::Expired => ("expired", None),
        EventKind::Wrapped => ("wrapped", None),
        EventKind::Bounced => ("bounced", None),
        EventKind::LeftArena => ("left-arena", None),
        EventKind::Hit { target } => {
            other = Party::Entity(target);
            ("hit", None)
        }
        EventKind::Spent => ("spent", None),
        EventKind::NoWay => ("no-way", None),
        EventKind::Stopped { index } => ("stopped", Some(index)),
        EventKind::ParentLost => ("parent-lost", None),
        EventKind::Blocked { block } => {
            other = block.map_or(Party::Nobody, Party::Entity);
            (
                "blocked",
                block.and_then(|block| now.blocks.get(&block).copied()),
            )
        }
        kind => bail!("--events has no name for {kind:?}"),
    };
    Ok(Row {
        time: event.time,
        subject: Party::Entity(event.entity),
        event: name,
        other,
        value,
    })
}

fn of_traffic(event: TrafficEvent) -> Result<Row> {
    let (name, value) = match event.kind {
        TrafficEventKind::Entered { edge, .. } => ("entered", Some(edge.index() as u32)),
        TrafficEventKind::Arrived => ("arrived", None),
        TrafficEventKind::Blocked => ("blocked", None),
        TrafficEventKind::Released => ("released", None),
        TrafficEventKind::Stranded => ("stranded", None),
        TrafficEventKind::RouteLost { destination, .. } => {
            ("route-lost", Some(destination.index() as u32))
        }
        TrafficEventKind::BrakedHard => ("braked-hard", None),
        TrafficEventKind::Squeezed => ("squeezed", None),
        kind => bail!("--events has no name for {kind:?}"),
    };
    Ok(Row {
        time: event.time,
        subject: Party::Entity(event.entity),
        event: name,
        other: Party::Nobody,
        value,
    })
}
