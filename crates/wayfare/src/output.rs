//! Standard output, warnings, the progress bar and output files.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::{Builder, NamedTempFile};

/// Prints a result. A reader that has gone, as `head` does, is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a result to standard error, for when standard output carries data.
pub(crate) fn print_aside(text: &str) {
    // The data is written, so a summary that nobody can read is no reason to fail.
    let _ = io::stderr().write_all(text.as_bytes());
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
    let draft = Draft::beside(file)?;
    let mut writer = BufWriter::new(draft.file());
    let value = fill(&mut writer)?;
    writer.flush().with_context(|| cannot_write(file))?;
    drop(writer);
    draft.commit()?;
    Ok(value)
}

/// The same for a file that must outlast a power cut too.
pub(crate) fn write_durably(file: &Path, bytes: &[u8]) -> Result<()> {
    let draft = Draft::beside(file)?;
    (draft
        .file()
        .write_all(bytes)
        .and_then(|()| draft.file().sync_all()))
    .with_context(|| cannot_write(file))?;
    draft.commit()
}

/// A file that is being written beside its place. Dropped, it leaves nothing behind.
pub(crate) struct Draft {
    temporary: NamedTempFile,
    place: PathBuf,
}

impl Draft {
    pub(crate) fn beside(place: &Path) -> Result<Self> {
        ensure!(
            place.is_file() || !place.exists(),
            "{}: it is a folder or a device",
            cannot_write(place)
        );
        // `File::create_new` gives the usual permissions, where a temporary file's own are private.
        let temporary = Builder::new()
            .prefix(".wayfare-")
            .make_in(place.parent().unwrap_or(Path::new(".")), |name| {
                File::create_new(name)
            })
            .with_context(|| cannot_write(place))?;
        Ok(Self {
            temporary,
            place: place.to_owned(),
        })
    }

    pub(crate) fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Replaces whatever is in its place.
    pub(crate) fn commit(self) -> Result<()> {
        self.temporary
            .persist(&self.place)
            .map_err(io::Error::from)
            .with_context(|| cannot_write(&self.place))?;
        Ok(())
    }
}

/// The start of an error about an output file.
pub(crate) fn cannot_write(file: &Path) -> String {
    format!("{}: cannot write the file", file.display())
}

/// Whether two names lead to one file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolve = |file: &Path| {
        file.canonicalize().ok().or_else(|| {
            let file = std::path::absolute(file).ok()?;
            Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
        })
    };
    a == b || resolve(a).is_some_and(|a| Some(a) == resolve(b))
}
