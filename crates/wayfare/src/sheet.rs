//! A CSV that a run writes, to a file or to standard output.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::draft::{Draft, cannot_write};

type Csv = csv::Writer<Box<dyn Write>>;

pub(crate) struct Sheet {
    /// `None` once the reader of standard output has gone.
    csv: Option<Csv>,
    /// `None` for standard output.
    draft: Option<Draft>,
    /// What an error starts with.
    failure: String,
}

/// Whether a flag's OUT stands for standard output.
pub(crate) fn is_stdout(out: &Path) -> bool {
    out.as_os_str() == "-"
}

impl Sheet {
    /// Writes the header. A file stays as it was until [`commit`](Self::commit).
    pub(crate) fn create(out: &Path, columns: &[&str], inputs: &[PathBuf]) -> Result<Self> {
        let (writer, draft, failure): (Box<dyn Write>, _, _) = if is_stdout(out) {
            (
                Box::new(io::stdout()),
                None,
                "cannot write to standard output".to_owned(),
            )
        } else {
            let (draft, failure) = (Draft::new(out, inputs)?, cannot_write(out));
            let file = draft.file().try_clone().context(failure.clone())?;
            (Box::new(file), Some(draft), failure)
        };
        let mut sheet = Self {
            csv: Some(Csv::from_writer(writer)),
            draft,
            failure,
        };
        sheet.write(|csv| csv.write_record(columns))?;
        Ok(sheet)
    }

    /// Whether more rows would reach anybody.
    pub(crate) fn is_open(&self) -> bool {
        self.csv.is_some()
    }

    /// Lets `rows` write. A reader that has gone, as `head` does, is no error, and closes the sheet.
    pub(crate) fn write(&mut self, rows: impl FnOnce(&mut Csv) -> csv::Result<()>) -> Result<()> {
        match self.csv.as_mut().map_or(Ok(()), rows) {
            Err(error) if is_broken_pipe(&error) => {
                self.csv = None;
                Ok(())
            }
            result => result.with_context(|| self.failure.clone()),
        }
    }

    /// Writes the last rows out. The sheet takes no more.
    pub(crate) fn close(&mut self) -> Result<()> {
        self.write(|csv| Ok(csv.flush()?))?;
        self.csv = None;
        Ok(())
    }

    /// Moves a closed sheet's file into its place.
    pub(crate) fn commit(self) -> Result<()> {
        self.draft.map_or(Ok(()), Draft::commit)
    }
}

fn is_broken_pipe(error: &csv::Error) -> bool {
    matches!(error.kind(), csv::ErrorKind::Io(error) if error.kind() == ErrorKind::BrokenPipe)
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula, or turn into a
/// number or a date.
pub(crate) fn as_text(name: &str) -> Cow<'_, str> {
    let formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
    let number = name.contains(|letter: char| letter.is_ascii_digit())
        && !name.trim_start().starts_with(['e', 'E'])
        && !name.contains(|letter: char| letter.is_alphabetic() && !matches!(letter, 'e' | 'E'));
    if formula || number {
        Cow::Owned(format!("'{name}"))
    } else {
        Cow::Borrowed(name)
    }
}
