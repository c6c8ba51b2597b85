//! `wayfare run`: steps a simulation to its end, and reports on it.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use crate::cli::{Misuse, RunArgs};
use crate::draft::{Draft, is_same_file};
use crate::sheet::{Sheet, is_stdout};
use crate::simulation::Simulation;
use crate::{events, load, output, save, trace};

/// Writes one tick's rows.
type Record = fn(&Simulation, &mut Sheet) -> Result<()>;

/// What the steps cost, without loading, tracing and hashing.
#[derive(Default)]
struct Cost {
    time: Duration,
    ticks: u64,
    /// The entities alive at the start of each step, summed.
    entity_ticks: u64,
}

pub(crate) fn run(args: &RunArgs) -> Result<()> {
    check_outputs(args)?;
    let streams = args
        .trace
        .iter()
        .chain(&args.events)
        .any(|out| is_stdout(out));
    let mut simulation = match &args.resume {
        Some(file) => save::resume(&args.input, file)?,
        None => load::load(&args.input, None)?,
    };
    let inputs = simulation.inputs();
    let save = (args.save.as_deref().map(|out| Draft::new(out, &inputs))).transpose()?;
    let mut sheets: Vec<(Sheet, Record)> = Vec::new();
    if let Some(out) = &args.trace {
        sheets.push((Sheet::create(out, trace::COLUMNS, &inputs)?, trace::record));
    }
    if let Some(out) = &args.events {
        sheets.push((
            Sheet::create(out, events::COLUMNS, &inputs)?,
            events::record,
        ));
    }
    // A bar would draw over rows on the same terminal.
    let with_bar = !(streams && io::stdout().is_terminal());
    let mut watch = |now: &Simulation| {
        let mut open = sheets.iter_mut().filter(|(sheet, _)| sheet.is_open());
        open.try_for_each(|(sheet, record)| record(now, sheet))
    };
    // The run that was saved has written its last tick.
    if args.resume.is_none() {
        watch(&simulation)?;
    }
    let cost = play(&mut simulation, with_bar, watch)?;
    let summary = if args.json {
        format!("{}\n", as_json(&simulation, &cost)?)
    } else {
        as_text(&simulation, &cost)
    };
    // No file is replaced until all are whole.
    sheets.iter_mut().try_for_each(|(sheet, _)| sheet.close())?;
    if let Some((draft, out)) = save.zip(args.save.as_deref()) {
        save::write(&mut simulation, draft, out)?;
    }
    sheets
        .into_iter()
        .try_for_each(|(sheet, _)| sheet.commit())?;
    if streams {
        output::print_aside(&summary);
        return Ok(());
    }
    output::print(&summary)
}

/// Refuses two outputs in one place, and one in the place of the save that is resumed.
fn check_outputs(args: &RunArgs) -> Result<()> {
    let [trace, events, save, resume] = [
        ("--trace", &args.trace),
        ("--events", &args.events),
        ("--save", &args.save),
        ("--resume", &args.resume),
    ];
    ensure!(
        !args
            .save
            .iter()
            .chain(&args.resume)
            .any(|file| is_stdout(file)),
        Misuse("a save needs a file; one named - is ./-".to_owned())
    );
    for pair in [
        [trace, events],
        [trace, save],
        [events, save],
        [trace, resume],
        [events, resume],
    ] {
        let [(first, Some(a)), (second, Some(b))] = pair else {
            continue;
        };
        let place = match (is_stdout(a), is_stdout(b)) {
            (true, true) => "standard output".to_owned(),
            (false, false) if is_same_file(a, b) => a.display().to_string(),
            _ => continue,
        };
        bail!(Misuse(format!(
            "{first} and {second} cannot both go to {place}; give one of them another file"
        )));
    }
    Ok(())
}

/// Runs to the end, and shows `watch` each new tick.
fn play(
    simulation: &mut Simulation,
    with_bar: bool,
    mut watch: impl FnMut(&Simulation) -> Result<()>,
) -> Result<Cost> {
    let bar = with_bar.then(|| output::progress_bar(simulation.ticks - simulation.tick));
    let mut cost = Cost::default();
    while simulation.tick < simulation.ticks {
        cost.ticks += 1;
        cost.entity_ticks = cost.entity_ticks.saturating_add(simulation.alive());
        let start = Instant::now();
        simulation.step()?;
        cost.time += start.elapsed();
        watch(simulation)?;
        if let Some(bar) = &bar {
            bar.inc(1);
        }
    }
    Ok(cost)
}

fn as_json(simulation: &Simulation, cost: &Cost) -> Result<Value> {
    Ok(json!({
        "ticks": simulation.tick,
        "tick_rate": simulation.tick_rate,
        "seed": simulation.registry.seed(),
        "spawned": simulation.spawned(),
        "finished": simulation.finished,
        "alive": simulation.alive(),
        "pending": simulation.pending(),
        "hash": format!("{:016x}", simulation.hash()?),
        "seconds_per_tick": cost.time.as_secs_f64() / cost.ticks.max(1) as f64,
    }))
}

fn as_text(simulation: &Simulation, cost: &Cost) -> String {
    let mut text = format!(
        "{}: {} ticks at {} a second\nspawned {}, finished {}, alive {}, pending {}\n",
        simulation.title,
        simulation.tick,
        simulation.tick_rate,
        simulation.spawned(),
        simulation.finished,
        simulation.alive(),
        simulation.pending(),
    );
    if cost.ticks > 0 {
        let per_tick = cost.time.div_f64(cost.ticks as f64);
        text += &format!("{per_tick:.2?} per tick");
        if cost.entity_ticks > 0 {
            let each = cost.time.as_nanos() as f64 / cost.entity_ticks as f64;
            text += &format!(", {each:.2} ns per entity");
        }
        text.push('\n');
    }
    text
}
