//! Standard output, warnings and the progress bar.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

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
