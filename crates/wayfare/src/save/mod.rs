//! `--save` and `--resume`.

pub(crate) mod file;
mod state;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ecs_motion::StateHasher;
use path_core::internal::Bits;
use serde::{Deserialize, Serialize};

use self::file::{Format, Opened};
use crate::cli::Input;
use crate::draft::{Draft, cannot_write};
use crate::load;
use crate::simulation::Simulation;

/// What was run. Spawners, gates and changes are not saved, so a resumed run must have the same.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) seed: Bits,
    fingerprint: Bits,
    /// The name and text of a built-in scene, which a later release may have changed.
    pub(crate) built_in: Option<(String, String)>,
}

impl Origin {
    fn of(simulation: &Simulation) -> Result<Self> {
        let mut fingerprint = simulation.fingerprint;
        for level in &simulation.levels {
            let bytes = fs::read(level).with_context(|| level.display().to_string())?;
            fingerprint = StateHasher::hash(&(fingerprint, without_layout(&bytes)));
        }
        Ok(Self {
            seed: Bits(simulation.registry.seed()),
            fingerprint: Bits(fingerprint),
            built_in: simulation.built_in.clone(),
        })
    }
}

/// Keeps only the white space that parts two numbers or words, as one space.
fn without_layout(bytes: &[u8]) -> Vec<u8> {
    let is_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || b".-".contains(byte);
    let mut kept: Vec<u8> = Vec::new();
    for word in bytes
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
    {
        kept.extend((kept.last().is_some_and(is_of_word) && is_of_word(&word[0])).then_some(b' '));
        kept.extend(word);
    }
    kept
}

/// Replaces `out` by a whole save, or leaves it as it was.
pub(crate) fn write(simulation: &mut Simulation, draft: Draft, out: &Path) -> Result<()> {
    let bytes = Format::of_name(out).write(&Origin::of(simulation)?, &simulation.save()?)?;
    (draft.file().write_all(&bytes)).with_context(|| cannot_write(out))?;
    draft.commit_durably()
}

/// The simulation that `input` names, at the tick of a save.
pub(crate) fn resume(input: &Input, save: &Path) -> Result<Simulation> {
    let name = || save.display().to_string();
    let bytes = read(save).with_context(|| format!("{}: cannot read the file", name()))?;
    let opened = Opened::new(&bytes).with_context(name)?;
    let mut simulation = load::load(input, Some(&opened.origin))?;
    go_on(&mut simulation, &opened).with_context(name)?;
    Ok(simulation)
}

fn read(save: &Path) -> Result<Vec<u8>> {
    ensure!(fs::metadata(save)?.is_file(), "it is a folder or a device");
    Ok(fs::read(save)?)
}

fn go_on(simulation: &mut Simulation, opened: &Opened<'_>) -> Result<()> {
    let (now, then) = (Origin::of(simulation)?, &opened.origin);
    ensure!(
        now.fingerprint.0 == then.fingerprint.0,
        "it is not a save of {} as that is now; of a scene only comments, `title` and `seconds` may \
         differ, and of a level neither its contents nor --count, --select or how it is read",
        simulation.file
    );
    ensure!(
        now.seed.0 == then.seed.0,
        "it was saved with the seed {}; leave out --seed",
        then.seed.0
    );
    simulation.load(opened.state)?;
    ensure!(
        simulation.tick <= simulation.ticks,
        "it was saved after {} seconds, which is past the end of this run; give more --seconds",
        simulation.tick as f64 / simulation.tick_rate
    );
    Ok(())
}
