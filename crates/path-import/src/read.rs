//! From a file or bytes to the reader of its format.

use std::path::Path;

use crate::file_text::{decode, load};
use crate::format::EXTENSIONS;
use crate::{ErrorKind, Format, ImportError, Level, LevelGrids, limits};

/// How to read a level, where [`read_file`] will not do.
///
/// ```
/// # #[cfg(feature = "svg")] {
/// use path_import::{Format, ReadOptions};
///
/// let drawing = r#"<svg><rect id="track" width="30" height="20"/></svg>"#;
/// let level = ReadOptions::new().with_all_shapes(true).read_bytes(drawing, Format::Svg)?;
/// assert!(level.paths()[0].is_closed());
/// # }
/// # Ok::<(), path_import::ImportError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub(crate) all_shapes: bool,
    pub(crate) on_screen: bool,
}

impl ReadOptions {
    /// As [`read_file`] reads.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also reads what is more often scenery than a route: rectangles, circles and ellipses,
    /// Tiled's points in order or by their links, LDtk's single points, and polygons beside GeoJSON's lines.
    #[must_use]
    pub fn with_all_shapes(mut self, all_shapes: bool) -> Self {
        self.all_shapes = all_shapes;
        self
    }

    /// Gives an isometric Tiled map's paths in pixels of the screen, and not along its two axes.
    #[must_use]
    pub fn with_on_screen(mut self, on_screen: bool) -> Self {
        self.on_screen = on_screen;
        self
    }

    /// [`read_file`], with these options.
    ///
    /// # Errors
    /// As for that.
    pub fn read_file(self, file: impl AsRef<Path>) -> Result<Level, ImportError> {
        from_file(file.as_ref(), |text, format, file| {
            read_text(text, format, file, self)
        })
    }

    /// [`read_bytes`], with these options.
    ///
    /// # Errors
    /// As for that.
    pub fn read_bytes(self, bytes: impl AsRef<[u8]>, format: Format) -> Result<Level, ImportError> {
        from_bytes(bytes.as_ref(), format, None, |text, format, file| {
            read_text(text, format, file, self)
        })
    }
}

/// Reads a level file. Its extension tells the [`Format`].
///
/// # Errors
/// If the file cannot be read, is malformed or ambiguous, holds no path or is past a limit.
pub fn read_file(file: impl AsRef<Path>) -> Result<Level, ImportError> {
    ReadOptions::new().read_file(file)
}

/// Reads a level from memory: UTF-8, or UTF-16 with a byte order mark. It opens no file,
/// so Tiled's templates are missing and LDtk's separate level files are refused.
///
/// # Errors
/// If the level is malformed or ambiguous, holds no path or is past a limit.
pub fn read_bytes(bytes: impl AsRef<[u8]>, format: Format) -> Result<Level, ImportError> {
    ReadOptions::new().read_bytes(bytes, format)
}

/// Reads the grids of a level file: Tiled's tile layers, LDtk's IntGrid layers, or a Moving AI map.
///
/// # Errors
/// If the file cannot be read, is malformed, holds no grid, is hexagonal or staggered, or is past a
/// limit. A grid that is too large is refused before it is inflated.
pub fn read_grid_file(file: impl AsRef<Path>) -> Result<LevelGrids, ImportError> {
    from_file(file.as_ref(), read_grid_text)
}

/// The same from memory, as [`read_bytes`] reads paths.
///
/// # Errors
/// As for [`read_grid_file`].
pub fn read_grid_bytes(bytes: impl AsRef<[u8]>, format: Format) -> Result<LevelGrids, ImportError> {
    from_bytes(bytes.as_ref(), format, None, read_grid_text)
}

fn from_file<T>(
    file: &Path,
    read: impl FnOnce(&str, Format, Option<&Path>) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    Format::of_file(file)
        .ok_or_else(unknown_extension)
        .and_then(|format| from_bytes(&load(file)?, format, Some(file), read))
        .map_err(|error| error.in_file(file))
}

fn from_bytes<T>(
    bytes: &[u8],
    format: Format,
    file: Option<&Path>,
    read: impl FnOnce(&str, Format, Option<&Path>) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    limits::BYTES.check(bytes.len())?;
    #[cfg(feature = "svg")]
    let bytes = &*crate::svg::inflate(bytes, format)?;
    let text = decode(bytes);
    #[cfg(any(feature = "geojson", feature = "ldtk", feature = "tiled"))]
    let format = match format {
        Format::Json => crate::json::format_of(&text)?,
        known => known,
    };
    read(&text, format, file)
}

#[allow(unused_variables, reason = "the arms depend on the features")]
fn read_text(
    text: &str,
    format: Format,
    file: Option<&Path>,
    options: ReadOptions,
) -> Result<Level, ImportError> {
    match format {
        #[cfg(feature = "csv")]
        Format::Csv => crate::csv::read(text, file),
        #[cfg(feature = "tiled")]
        Format::Tiled => crate::tiled::read(text, file, options),
        #[cfg(feature = "svg")]
        Format::Svg => crate::svg::read(text, options),
        #[cfg(feature = "ldtk")]
        Format::Ldtk => crate::ldtk::read(text, file, options),
        #[cfg(feature = "geojson")]
        Format::GeoJson => crate::geojson::read(text, options),
        Format::MovingAi => Err(ImportError::new(ErrorKind::NoPaths {
            detail: "a Moving AI map is a grid".to_owned(),
        })),
        _ => Err(feature_off(format)),
    }
}

#[allow(unused_variables, reason = "the arms depend on the features")]
fn read_grid_text(
    text: &str,
    format: Format,
    file: Option<&Path>,
) -> Result<LevelGrids, ImportError> {
    match format {
        #[cfg(feature = "tiled")]
        Format::Tiled => crate::tiled::read_grids(text),
        #[cfg(feature = "ldtk")]
        Format::Ldtk => crate::ldtk::read_grids(text, file),
        #[cfg(feature = "movingai")]
        Format::MovingAi => crate::movingai::read(text, file),
        Format::Csv | Format::Svg | Format::GeoJson => Err(ImportError::new(ErrorKind::NoGrids)),
        _ => Err(feature_off(format)),
    }
}

fn feature_off(format: Format) -> ImportError {
    ImportError::new(ErrorKind::FeatureOff {
        feature: format.feature(),
    })
}

fn unknown_extension() -> ImportError {
    let known = EXTENSIONS.map(|(known, _)| known).join(", .");
    let detail = format!("the name should end in one of .{known}");
    ImportError::new(ErrorKind::UnknownFormat { detail })
}
