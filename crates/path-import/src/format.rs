//! The formats of level files.

use std::path::Path;

/// The format of a level file. Each needs a cargo feature: `csv`, `tiled`, `svg`, `ldtk`,
/// `geojson` or `movingai`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A table with one waypoint in each row: `.csv`, `.tsv` or `.txt`.
    Csv,
    /// A Tiled map in XML or JSON: `.tmx` or `.tmj`.
    Tiled,
    /// A drawing: `.svg` or `.svgz`.
    Svg,
    /// An LDtk project, or one of its levels: `.ldtk` or `.ldtkl`.
    Ldtk,
    /// Lines in longitude and latitude: `.geojson`.
    GeoJson,
    /// Tiled, LDtk or GeoJSON, as the contents decide: `.json`.
    Json,
    /// A grid of the Moving AI benchmarks: `.map`. It has no paths.
    MovingAi,
}

pub(crate) const EXTENSIONS: [(&str, Format); 12] = [
    ("csv", Format::Csv),
    ("tsv", Format::Csv),
    ("txt", Format::Csv),
    ("tmx", Format::Tiled),
    ("tmj", Format::Tiled),
    ("svg", Format::Svg),
    ("svgz", Format::Svg),
    ("ldtk", Format::Ldtk),
    ("ldtkl", Format::Ldtk),
    ("geojson", Format::GeoJson),
    ("json", Format::Json),
    ("map", Format::MovingAi),
];

impl Format {
    pub(crate) fn feature(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tiled => "tiled",
            Self::Svg => "svg",
            Self::Ldtk => "ldtk",
            Self::GeoJson => "geojson",
            Self::Json => "tiled, ldtk or geojson",
            Self::MovingAi => "movingai",
        }
    }

    /// The format that a file's extension stands for, in any letter case.
    pub fn of_file(file: impl AsRef<Path>) -> Option<Self> {
        let extension = file.as_ref().extension()?.to_str()?;
        EXTENSIONS
            .into_iter()
            .find_map(|(known, format)| known.eq_ignore_ascii_case(extension).then_some(format))
    }
}
