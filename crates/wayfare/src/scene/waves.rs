//! When a spawner spawns, and how many.

use anyhow::Result;
use spawn::{Wave, Waves};

use super::Stage;
use super::document::{Item, Table};
use crate::limits::{MAX_ENTITIES, MAX_SPAWN_RATE};

/// The keys of one wave, which a spawner with no `waves` has itself.
pub(super) const KEYS: &[&str] = &["count", "start", "every", "batch", "cap", "backlog"];

/// What one round of a spawner's waves adds up to.
#[derive(Default)]
struct Round {
    entities: f64,
    seconds: f64,
    /// Whether some wave waits for the living to go.
    waits: bool,
}

pub(super) fn read(spawner: &Table<'_>, stage: &mut Stage<'_>) -> Result<Waves> {
    let mut round = Round::default();
    let mut list: Vec<Wave> = Vec::new();
    if let ("waves", items) = spawner.one_of(&["count", "waves"])? {
        spawner.forbid(KEYS, "waves")?;
        for item in items.list()? {
            let table = item.table(&[KEYS, &["after_clear"]].concat())?;
            list.push(wave(&table, &mut round, stage)?);
        }
        items.ensure(!list.is_empty(), "expected at least one wave")?;
    } else {
        list.push(wave(spawner, &mut round, stage)?);
    }
    let waves = Waves::new(list);
    match spawner.get("repeat") {
        Some(item) if item.value().is_table() || item.boolean()? => repeat(waves, item, &round),
        _ => Ok(waves),
    }
}

fn wave(table: &Table<'_>, round: &mut Round, stage: &mut Stage<'_>) -> Result<Wave> {
    let count = table.need("count")?;
    let start = table.read("start", Item::amount)?.unwrap_or(0.0);
    let every = table.read("every", Item::amount)?.unwrap_or(0.0);
    let batch = table.read("batch", |item| item.count(1))?;
    let size = batch.unwrap_or(1);
    let mut wave = if count.is_word("endless")? {
        check_rate(table.need("every")?, f64::from(size), f64::from(every))?;
        round.waits = true;
        Wave::endless(every)
    } else {
        let total = count.count(0)?;
        stage.entities += u64::from(total);
        count.ensure(
            stage.entities <= u64::from(MAX_ENTITIES),
            format_args!("the scene's counts add up to more than the limit of {MAX_ENTITIES}"),
        )?;
        round.entities += f64::from(total);
        round.seconds += f64::from(every) * f64::from(total.saturating_sub(1) / size);
        Wave::new(total).with_interval(every)
    };
    round.seconds += f64::from(start);
    if table.flag("after_clear")? {
        round.waits = true;
        wave = wave.after_clear();
    }
    if table.read("backlog", Item::boolean)? == Some(false) {
        wave = wave.without_backlog();
    }
    wave = batch
        .into_iter()
        .fold(wave.with_start(start), Wave::with_batch);
    table.apply(wave, "cap", |item| item.count(0), Wave::with_cap)
}

fn repeat(waves: Waves, item: &Item<'_>, round: &Round) -> Result<Waves> {
    if !round.waits {
        item.ensure(
            round.seconds > 0.0,
            "these waves take no time, so all repeats would fall at once; `every` counts only between \
             the batches of one wave, so give a `start`, an `after_clear` or `count = \"endless\"`",
        )?;
        check_rate(item, round.entities.max(1.0), round.seconds)?;
    }
    if !item.value().is_table() {
        return Ok(waves.repeating());
    }
    let growth = item.table(&["extra", "factor"])?;
    let extra = growth.read("extra", |item| item.count(0))?;
    let factor = growth.read("factor", |item| item.within(1.0, 100.0))?;
    Ok(waves
        .repeating()
        .with_growth(extra.unwrap_or(0), factor.unwrap_or(1.0) as f32))
}

fn check_rate(item: &Item<'_>, entities: f64, seconds: f64) -> Result<()> {
    item.ensure(
        entities <= MAX_SPAWN_RATE * seconds,
        format_args!("a spawner without end is limited to {MAX_SPAWN_RATE} entities a second"),
    )
}
