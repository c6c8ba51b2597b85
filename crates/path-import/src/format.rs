//! The formats of level files.

use std::path::Path;

/// The format of a level file. Each needs the cargo feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A table with one waypoint in each row: `.csv`, `.tsv` or `.txt`.
    Csv,
}

pub(crate) const EXTENSIONS: [(&str, Format); 3] = [
    ("csv", Format::Csv),
    ("tsv", Format::Csv),
    ("txt", Format::Csv),
];

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of_file(file: impl AsRef<Path>) -> Option<Self> {
        let extension: &str = file.as_ref().extension()?.to_str()?;
        EXTENSIONS
            .into_iter()
            .find_map(|(known, format): (&str, Self)| {
                known.eq_ignore_ascii_case(extension).then_some(format)
            })
    }
}
