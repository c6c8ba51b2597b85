//! What the tests of the readers share.
#![allow(dead_code)]

use path_import::{Format, Level, LevelGrids, LevelPath, ReadOptions, read_bytes, read_grid_bytes};

#[track_caller]
pub(crate) fn read(text: &str, format: Format) -> Level {
    read_bytes(text, format).unwrap_or_else(|error| panic!("{error}\n{text:.600}"))
}

#[track_caller]
pub(crate) fn read_all(text: &str, format: Format) -> Level {
    let options = ReadOptions::new().with_all_shapes(true);
    options
        .read_bytes(text, format)
        .unwrap_or_else(|error| panic!("{error}\n{text:.600}"))
}

/// Asserts that there is a warning for each of `parts`, and no other.
#[track_caller]
pub(crate) fn assert_warns(warnings: &[String], parts: &[&str]) {
    let mut pairs = warnings.iter().zip(parts);
    let is_so = warnings.len() == parts.len() && pairs.all(|(said, part)| said.contains(part));
    assert!(is_so, "{warnings:?}, not {parts:?}");
}

pub(crate) fn all_points(level: &Level) -> Vec<Vec<[f32; 2]>> {
    level.paths().iter().map(points).collect()
}

/// Asserts that the text is refused with a message that holds `expected`.
#[track_caller]
pub(crate) fn assert_refused(text: &str, format: Format, expected: &str) {
    match read_bytes(text, format) {
        Ok(level) => panic!("{text:.600} gave {:?}", level.paths()[0]),
        Err(error) => assert!(error.to_string().contains(expected), "{error}\n{text:.600}"),
    }
}

pub(crate) fn points(path: &LevelPath) -> Vec<[f32; 2]> {
    path.points().iter().map(|point| point.to_array()).collect()
}

pub(crate) fn utf16(text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

pub(crate) fn fixture(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

pub(crate) fn length(path: &LevelPath) -> f64 {
    let mut paths = path_core::PathSet::new();
    let id = path.add_to(&mut paths).unwrap();
    paths.path(id).length().into()
}

/// The path's properties as `name=value`, in order.
pub(crate) fn properties(path: &LevelPath) -> Vec<String> {
    path.properties()
        .map(|(name, value)| format!("{name}={value}"))
        .collect()
}

#[track_caller]
pub(crate) fn grids(text: impl AsRef<[u8]>, format: Format) -> LevelGrids {
    read_grid_bytes(text, format).unwrap_or_else(|error| panic!("{error}"))
}

/// The message with which a text's grids are refused.
#[track_caller]
pub(crate) fn grid_fault(text: &str, format: Format) -> String {
    read_grid_bytes(text, format).unwrap_err().to_string()
}

/// The folder of other projects' level files. `WAYFARE_LEVELS` names it if it is not the usual one.
pub(crate) fn levels() -> std::path::PathBuf {
    let usual = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/levels");
    std::env::var_os("WAYFARE_LEVELS").map_or(usual, Into::into)
}
