//! `wayfare run`: steps a simulation to its end, and reports on it.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::RunArgs;
use crate::output::ProgressBar;
use crate::simulation::Simulation;
use crate::trace::Trace;
use crate::{load, output};

/// What the steps cost, without loading, tracing and hashing.
#[derive(Default)]
struct Cost {
    time: Duration,
    /// The entities alive at the start of each step, summed.
    entity_ticks: u64,
}

pub(crate) fn run(args: &RunArgs) -> Result<()> {
    let mut simulation: Simulation = load::load(&args.input)?;
    let cost: Cost = match &args.trace {
        Some(file) => output::write_file(file, |writer| {
            let mut trace: Trace<'_> = Trace::new(file, writer)?;
            let cost: Cost = play(&mut simulation, |now: &Simulation| trace.record(now))?;
            trace.finish()?;
            Ok(cost)
        })?,
        None => play(&mut simulation, |_: &Simulation| Ok(()))?,
    };
    output::print(&if args.json {
        format!("{}\n", as_json(&simulation, &cost)?)
    } else {
        as_text(&simulation, &cost)
    })
}

/// Runs to the end, and shows `watch` every tick from 0.
fn play(
    simulation: &mut Simulation,
    mut watch: impl FnMut(&Simulation) -> Result<()>,
) -> Result<Cost> {
    let bar: ProgressBar = output::progress_bar(simulation.ticks);
    let mut cost: Cost = Cost::default();
    watch(simulation)?;
    while simulation.tick < simulation.ticks {
        cost.entity_ticks += simulation.alive();
        let start: Instant = Instant::now();
        simulation.step()?;
        cost.time += start.elapsed();
        watch(simulation)?;
        bar.inc(1);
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
        "seconds_per_tick": cost.time.as_secs_f64() / simulation.tick.max(1) as f64,
    }))
}

fn as_text(simulation: &Simulation, cost: &Cost) -> String {
    let mut text: String = format!(
        "{}: {} ticks at {} a second\nspawned {}, finished {}, alive {}, pending {}\n",
        simulation.title,
        simulation.tick,
        simulation.tick_rate,
        simulation.spawned(),
        simulation.finished,
        simulation.alive(),
        simulation.pending(),
    );
    if simulation.tick > 0 {
        let per_tick: Duration = cost.time.div_f64(simulation.tick as f64);
        text += &format!("{per_tick:.2?} per tick");
        if cost.entity_ticks > 0 {
            let each: f64 = cost.time.as_nanos() as f64 / cost.entity_ticks as f64;
            text += &format!(", {each:.2} ns per entity");
        }
        text.push('\n');
    }
    text
}
