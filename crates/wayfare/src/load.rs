//! From the command line to a simulation at tick 0.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::{Input, Misuse};
use crate::scene::{self, Overrides};
use crate::simulation::Simulation;
use crate::{builtin, level, output};

/// Loads what the arguments name, and prints its warnings.
pub(crate) fn load(input: &Input) -> Result<Simulation> {
    let mut warnings: Vec<String> = Vec::new();
    let simulation = if is_scene(&input.file) {
        load_scene(input, &mut warnings)
    } else {
        level::simulation(input, &mut warnings)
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

fn load_scene(input: &Input, warnings: &mut Vec<String>) -> Result<Simulation> {
    let file = &input.file;
    for (flag, given) in [
        ("count", input.count.is_some()),
        ("select", input.select.is_some()),
    ] {
        ensure!(
            !given,
            Misuse(format!(
                "--{flag} is for level files; the scene {} has its own `{flag}` keys",
                file.display()
            ))
        );
    }
    let text = if file.extension().is_some() || file.exists() && !file.is_dir() {
        scene::read(file)?
    } else {
        builtin::find(&file.to_string_lossy())
            .with_context(|| format!("{}: no such file", file.display()))?
            .to_owned()
    };
    let overrides = Overrides {
        seed: input.seed,
        seconds: input.seconds,
    };
    scene::simulation(file, &text, overrides, warnings)
}
