//! From the command line to a simulation at tick 0.

use anyhow::Result;

use crate::cli::Input;
use crate::simulation::Simulation;
use crate::{level, output};

/// Loads what the arguments name, and prints its warnings.
pub(crate) fn load(input: &Input) -> Result<Simulation> {
    let mut warnings: Vec<String> = Vec::new();
    let simulation: Result<Simulation> = level::simulation(input, &mut warnings);
    output::warn(&warnings);
    simulation
}
