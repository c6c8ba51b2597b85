//! From the command line to a simulation at tick 0.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::{Input, Misuse};
use crate::save::Origin;
use crate::scene::{self, Overrides};
use crate::simulation::Simulation;
use crate::{builtin, level, output};

/// Loads what the arguments name, and prints its warnings. A save has its own seed and built-in scene.
pub(crate) fn load(input: &Input, saved: Option<&Origin>) -> Result<Simulation> {
    let mut warnings: Vec<String> = Vec::new();
    let seed = input.seed.or(saved.map(|saved| saved.seed.0));
    let simulation = if is_scene(&input.file) {
        load_scene(input, seed, saved, &mut warnings)
    } else {
        level::simulation(input, seed, &mut warnings)
    };
    output::warn(&warnings);
    #[cfg(feature = "parallel")]
    if input.threads > 1 {
        return with_threads(simulation?, input.threads);
    }
    simulation
}

#[cfg(feature = "parallel")]
fn with_threads(mut simulation: Simulation, threads: u16) -> Result<Simulation> {
    let pool: rayon::ThreadPoolBuilder =
        rayon::ThreadPoolBuilder::new().num_threads(threads.into());
    pool.use_current_thread()
        .build_global()
        .with_context(|| format!("cannot start {threads} threads"))?;
    simulation.motion = simulation.motion.with_parallel(true);
    simulation.crowd = simulation.crowd.map(|crowd| crowd.with_parallel(true));
    Ok(simulation)
}

/// Whether a name is a scene's, and not a level's.
pub(crate) fn is_scene(file: &Path) -> bool {
    let extension = file.extension();
    extension.is_none_or(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn load_scene(
    input: &Input,
    seed: Option<u64>,
    saved: Option<&Origin>,
    warnings: &mut Vec<String>,
) -> Result<Simulation> {
    let file = &input.file;
    for (flag, given) in [
        ("count", input.count.is_some()),
        ("select", input.select.is_some()),
        ("all-shapes", input.reading.all_shapes),
        ("on-screen", input.reading.on_screen),
        ("links", input.reading.links.is_some()),
    ] {
        ensure!(
            !given,
            Misuse(format!(
                "--{flag} is for level files; the scene {} has its own `{}` keys",
                file.display(),
                flag.replace('-', "_")
            ))
        );
    }
    let overrides = Overrides {
        seed,
        seconds: input.seconds,
    };
    if file.extension().is_some() || file.exists() && !file.is_dir() {
        let mut simulation = scene::simulation(file, &scene::read(file)?, overrides, warnings)?;
        simulation.scene_file = Some(file.clone());
        return Ok(simulation);
    }
    let name = file.to_string_lossy();
    let text = match saved.and_then(|saved| saved.built_in.as_ref()) {
        Some((saved, text)) if *saved == name => text,
        _ => builtin::find(&name).with_context(|| format!("{name}: no such file"))?,
    };
    let mut simulation = scene::simulation(file, text, overrides, warnings)?;
    simulation.built_in = Some((name.into_owned(), text.to_owned()));
    Ok(simulation)
}
