//! Reads the routes and grids that a designer drew in a level file.
//!
//! ```
//! # #[cfg(feature = "csv")] {
//! use path_core::PathSet;
//! use path_import::{Format, read_bytes};
//!
//! let level = read_bytes(b"x;y\n0;0\n1,5;2\n", Format::Csv)?;
//! let mut paths = PathSet::new();
//! let id = level.paths()[0].add_to(&mut paths)?;
//! assert_eq!(paths.path(id).length(), 2.5);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each format is a cargo feature, on by default. Importers use the platform's trigonometry, so
//! an imported path may differ in its last bits between targets.

// Each reader uses its own part of the shared code. The default build checks that all is used.
#![cfg_attr(
    not(all(
        feature = "csv",
        feature = "geojson",
        feature = "ldtk",
        feature = "movingai",
        feature = "svg",
        feature = "tiled"
    )),
    allow(dead_code)
)]

#[cfg(feature = "csv")]
mod csv;
mod draft;
mod error;
mod file_text;
mod format;
#[cfg(feature = "geojson")]
mod geojson;
mod grid_draft;
mod grids;
#[cfg(any(feature = "geojson", feature = "ldtk", feature = "tiled"))]
mod json;
#[cfg(feature = "ldtk")]
mod ldtk;
mod level;
mod limits;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod linked_files;
#[cfg(feature = "movingai")]
mod movingai;
mod passed_over;
mod property;
mod read;
mod roads;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "tiled")]
mod tiled;
mod warnings;
#[cfg(any(feature = "svg", feature = "tiled"))]
mod xml;

#[cfg(feature = "csv")]
pub use csv::links::{read_link_bytes, read_link_files};
pub use error::{ErrorKind, ImportError};
pub use format::Format;
pub use grids::{LevelGrid, LevelGrids};
pub use level::{Level, LevelPath};
pub use property::Property;
pub use read::{ReadOptions, read_bytes, read_file, read_grid_bytes, read_grid_file};
pub use roads::RoadNetwork;
