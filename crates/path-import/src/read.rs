//! From a file or bytes to the reader of its format.

use std::path::Path;

use crate::file_text::{decode, load};
use crate::format::EXTENSIONS;
use crate::{ErrorKind, Format, ImportError, Level, LevelGrids, limits};

/// Reads a level file. Its extension tells the [`Format`].
///
/// # Errors
/// If the file cannot be read, is malformed or ambiguous, holds no path or is past a limit.
pub fn read_file(file: impl AsRef<Path>) -> Result<Level, ImportError> {
    from_file(file.as_ref(), read_text)
}

/// Reads a level from memory: UTF-8, or UTF-16 with a byte order mark. It opens no file,
/// so Tiled's templates are missing and LDtk's separate level files are refused.
///
/// # Errors
/// If the level is malformed or ambiguous, holds no path or is past a limit.
pub fn read_bytes(bytes: impl AsRef<[u8]>, format: Format) -> Result<Level, ImportError> {
    from_bytes(bytes.as_ref(), format, None, read_text)
}

/// Reads the grids of a level file: Tiled's tile layers, LDtk's IntGrid layers, or a Moving AI map.
///
/// # Errors
/// If the file cannot be read, is malformed, holds no grid, is hexagonal or staggered, or is past a
/// limit. A grid that is too large is refused before it is inflated.
pub fn read_grids(file: impl AsRef<Path>) -> Result<LevelGrids, ImportError> {
    from_file(file.as_ref(), read_grid_text)
}

/// The same from memory, as [`read_bytes`] reads paths.
///
/// # Errors
/// As for [`read_grids`].
pub fn read_grid_bytes(bytes: impl AsRef<[u8]>, format: Format) -> Result<LevelGrids, ImportError> {
    from_bytes(bytes.as_ref(), format, None, read_grid_text)
}

type Reader<T> = fn(&str, Format, Option<&Path>) -> Result<T, ImportError>;

fn from_file<T>(file: &Path, read: Reader<T>) -> Result<T, ImportError> {
    Format::of_file(file)
        .ok_or_else(unknown_extension)
        .and_then(|format| from_bytes(&load(file)?, format, Some(file), read))
        .map_err(|error| error.in_file(file))
}

fn from_bytes<T>(
    bytes: &[u8],
    format: Format,
    file: Option<&Path>,
    read: Reader<T>,
) -> Result<T, ImportError> {
    limits::BYTES.check(bytes.len())?;
    let text = decode(bytes);
    #[cfg(any(feature = "geojson", feature = "ldtk", feature = "tiled"))]
    let format = match format {
        Format::Json => crate::json::format_of(&text)?,
        known => known,
    };
    read(&text, format, file)
}

#[allow(unused_variables, reason = "the arms depend on the features")]
fn read_text(text: &str, format: Format, file: Option<&Path>) -> Result<Level, ImportError> {
    match format {
        #[cfg(feature = "csv")]
        Format::Csv => crate::csv::read(text, file),
        #[cfg(feature = "tiled")]
        Format::Tiled => crate::tiled::read(text, file),
        #[cfg(feature = "svg")]
        Format::Svg => crate::svg::read(text),
        #[cfg(feature = "ldtk")]
        Format::Ldtk => crate::ldtk::read(text, file),
        #[cfg(feature = "geojson")]
        Format::GeoJson => crate::geojson::read(text),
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
