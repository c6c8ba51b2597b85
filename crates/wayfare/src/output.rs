//! Standard output, warnings, the progress bar and output files.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::{Builder, NamedTempFile};

/// Prints a result. A reader that has gone, as `head` does, is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out: io::StdoutLock<'_> = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints warnings to standard error.
pub(crate) fn warn(warnings: &[String]) {
    for warning in warnings {
        // A warning that nobody can read is no reason to stop.
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
pub(crate) struct ProgressBar {
    #[cfg(not(target_family = "wasm"))]
    bar: indicatif::ProgressBar,
}

#[cfg_attr(target_family = "wasm", allow(unused_variables))]
impl ProgressBar {
    pub(crate) fn inc(&self, ticks: u64) {
        #[cfg(not(target_family = "wasm"))]
        self.bar.inc(ticks);
    }
}

#[cfg_attr(target_family = "wasm", allow(unused_variables))]
pub(crate) fn progress_bar(ticks: u64) -> ProgressBar {
    ProgressBar {
        #[cfg(not(target_family = "wasm"))]
        bar: indicatif::ProgressBar::new(ticks)
            .with_style(
                indicatif::ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")
                    .expect("the template is valid"),
            )
            .with_finish(indicatif::ProgressFinish::AndClear),
    }
}

/// Writes a file whole or not at all: `fill` writes beside it, and only success replaces it.
pub(crate) fn write_file<T>(
    file: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let failure = || format!("{}: cannot write the file", file.display());
    ensure!(
        file.is_file() || !file.exists(),
        "{}: it is a folder or a device",
        failure()
    );
    // `File::create_new` gives the usual permissions, where a temporary file's own are private.
    let draft: NamedTempFile = Builder::new()
        .prefix(".wayfare-")
        .make_in(file.parent().unwrap_or(Path::new(".")), |name: &Path| {
            std::fs::File::create_new(name)
        })
        .with_context(failure)?;
    let mut writer: BufWriter<&std::fs::File> = BufWriter::new(draft.as_file());
    let value: T = fill(&mut writer)?;
    writer.flush().with_context(failure)?;
    drop(writer);
    draft
        .persist(file)
        .map_err(io::Error::from)
        .with_context(failure)?;
    Ok(value)
}
