//! From a file or bytes to the reader of its format.

use std::path::Path;

use crate::file_text::{decode, load};
use crate::format::EXTENSIONS;
use crate::{ErrorKind, Format, ImportError, Level, limits};

/// Reads a level file. Its extension tells the [`Format`].
///
/// # Errors
/// If the file cannot be read, is malformed or ambiguous, holds no path or is past a limit.
pub fn read_file(file: impl AsRef<Path>) -> Result<Level, ImportError> {
    let file = file.as_ref();
    Format::of_file(file)
        .ok_or_else(unknown_extension)
        .and_then(|format| read(&load(file)?, format, Some(file)))
        .map_err(|error| error.in_file(file))
}

/// Reads a level from memory: UTF-8, or UTF-16 with a byte order mark. It opens no file,
/// so Tiled's templates are missing and LDtk's separate level files are refused.
///
/// # Errors
/// If the level is malformed or ambiguous, holds no path or is past a limit.
pub fn read_bytes(bytes: impl AsRef<[u8]>, format: Format) -> Result<Level, ImportError> {
    read(bytes.as_ref(), format, None)
}

fn read(bytes: &[u8], format: Format, file: Option<&Path>) -> Result<Level, ImportError> {
    limits::BYTES.check(bytes.len())?;
    let text = decode(bytes);
    #[cfg(any(feature = "geojson", feature = "ldtk", feature = "tiled"))]
    let format = match format {
        Format::Json => crate::json::format_of(&text)?,
        known => known,
    };
    read_text(&text, format, file)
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
        _ => Err(ImportError::new(ErrorKind::FeatureOff {
            feature: format.feature(),
        })),
    }
}

fn unknown_extension() -> ImportError {
    let known = EXTENSIONS.map(|(known, _)| known).join(", .");
    let detail = format!("the name should end in one of .{known}");
    ImportError::new(ErrorKind::UnknownFormat { detail })
}
