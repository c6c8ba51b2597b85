//! `wayfare render`: records a run, and writes it as a player, a GIF or a PNG.

mod animation;
mod canvas;
mod caption;
mod capture;
mod colors;
mod floor;
mod framing;
mod html;
mod layout;
mod legend;
mod pack;
mod palette;
mod recording;
mod scenery;
mod sparks;
mod still;
mod trails;

use std::ffi::OsStr;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use path_import::Format;

use crate::cli::{Misuse, RenderArgs};
use crate::draft::{Draft, cannot_write};
use crate::simulation::Simulation;
use crate::{load, output};
use recording::{Budget, Recording};

/// One kind of output.
struct Kind {
    budget: fn(&Simulation) -> Budget,
    /// Writes the file, and returns a warning if it shows less than the whole run.
    write: fn(Recording, &mut dyn Write) -> Result<Option<String>>,
}

pub(crate) fn render(args: &RenderArgs) -> Result<()> {
    let kind = kind_of(&args.output)?;
    let mut simulation = load::load(&args.input, None)?;
    let y_up = simulation.has_map || Format::of_file(&args.input.file) == Some(Format::Csv);
    let draft = Draft::new(&args.output, &simulation.inputs())?;
    let budget = (kind.budget)(&simulation);
    let recording = Recording::of(&mut simulation, budget, y_up)?;
    let mut out = BufWriter::new(draft.file());
    let note = (kind.write)(recording, &mut out)
        .and_then(|note| Ok(out.flush().map(|()| note)?))
        .with_context(|| cannot_write(&args.output))?;
    drop(out);
    draft.commit()?;
    let warning = note.map(|note| format!("{}: {note}", args.output.display()));
    output::warn(warning.as_slice());
    Ok(())
}

fn kind_of(file: &Path) -> Result<Kind, Misuse> {
    let extension = file.extension().and_then(OsStr::to_str).unwrap_or("");
    match extension.to_ascii_lowercase().as_str() {
        "html" => Ok(Kind {
            budget: html::budget,
            write: html::write,
        }),
        "gif" => Ok(Kind {
            budget: animation::budget,
            write: animation::write,
        }),
        "png" => Ok(Kind {
            budget: still::budget,
            write: still::write,
        }),
        _ => Err(Misuse(format!(
            "{}: the output's name must end in .html, .gif or .png",
            file.display()
        ))),
    }
}
