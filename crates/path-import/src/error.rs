//! Why a level could not be read, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use path_core::{GraphError, PathError};
use path_grid::GridError;

/// Why a level could not be read. It displays as `file: line 3: cause`.
#[derive(Debug)]
pub struct ImportError {
    file: Option<PathBuf>,
    line: Option<usize>,
    kind: ErrorKind,
}

/// The cause of an [`ImportError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be opened or read.
    #[error("cannot read the file: {error}")]
    #[non_exhaustive]
    Io {
        /// What the system reported.
        error: std::io::Error,
    },
    /// The file's extension, or the contents of a JSON file, belong to no known format.
    #[error("unknown format: {detail}")]
    #[non_exhaustive]
    UnknownFormat {
        /// What was expected.
        detail: String,
    },
    /// The format's cargo feature is off.
    #[error("this format needs a feature of path-import that is off: {feature}")]
    #[non_exhaustive]
    FeatureOff {
        /// The feature's name.
        feature: &'static str,
    },
    /// The file breaks the rules of its format.
    #[error("{detail}")]
    #[non_exhaustive]
    Malformed {
        /// What is wrong.
        detail: String,
    },
    /// The file can be read in more than one way.
    #[error("ambiguous: {detail}")]
    #[non_exhaustive]
    Ambiguous {
        /// The readings, and how to settle it.
        detail: String,
    },
    /// The file holds no path.
    #[error("no paths found: {detail}")]
    #[non_exhaustive]
    NoPaths {
        /// What would count as a path, and what was passed over.
        detail: String,
    },
    /// The level is too large or too deeply nested.
    #[error("the level is past the limit of {limit} {what}")]
    #[non_exhaustive]
    PastLimit {
        /// What was counted, such as `bytes`.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// A path's points break one of `path-core`'s limits.
    #[error("path {name:?}: {error}")]
    #[non_exhaustive]
    BadPath {
        /// The path's name.
        name: String,
        /// The limit that it breaks.
        error: PathError,
    },
    /// Roads cannot become a graph.
    #[error("{error}")]
    #[non_exhaustive]
    BadNetwork {
        /// Why not.
        error: GraphError,
    },
    /// The file holds no grid.
    #[error(
        "no grids found: expected a tile layer of Tiled, an IntGrid layer of LDtk or a Moving AI map"
    )]
    NoGrids,
    /// A grid breaks one of `path-grid`'s limits.
    #[error("grid {name:?}: {error}")]
    #[non_exhaustive]
    BadGrid {
        /// The grid's name.
        name: String,
        /// The limit that it breaks.
        error: GridError,
    },
    /// The map's cells do not lie in rows and columns.
    #[error("the map is {shape}, and only an orthogonal or isometric one can become a grid")]
    #[non_exhaustive]
    NotSquare {
        /// `hexagonal` or `staggered`.
        shape: &'static str,
    },
}

impl ImportError {
    /// The file at fault. There is none for a level read from bytes.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1, where there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    pub(crate) fn new(kind: ErrorKind) -> Self {
        Self {
            file: None,
            line: None,
            kind,
        }
    }

    pub(crate) fn malformed(detail: impl Into<String>) -> Self {
        let detail: String = detail.into();
        Self::new(ErrorKind::Malformed { detail })
    }

    pub(crate) fn ambiguous(detail: String) -> Self {
        Self::new(ErrorKind::Ambiguous { detail })
    }

    /// An error from a parser whose message gives the place as `marker`. Line 0 is no line.
    pub(crate) fn syntax(language: &str, message: &str, marker: &str, line: usize) -> Self {
        let cause: String = message.replace(marker, "").chars().take(200).collect();
        let error = Self::malformed(format!("bad {language}: {cause}"));
        if line > 0 { error.at(line) } else { error }
    }

    /// Names the line, unless the error already has a place.
    pub(crate) fn at(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }

    /// Names the file, unless the error came from a file that the level names.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(formatter, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
        self.kind.fmt(formatter)
    }
}

impl std::error::Error for ImportError {}

/// A value from a file, quoted and cut to fit a message.
pub(crate) fn quote(value: &str) -> String {
    match value.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &value[..end]),
        None => format!("{value:?}"),
    }
}
