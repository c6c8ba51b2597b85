//! Reads a map of the Moving AI benchmarks: a header, the word `map`, and a line for each row.

use std::path::Path;

use path_core::glam::DVec2;

use crate::error::quote;
use crate::grid_draft::{GridDraft, Layout};
use crate::level::Labels;
use crate::{ErrorKind, ImportError, LevelGrids};

pub(crate) fn read(text: &str, file: Option<&Path>) -> Result<LevelGrids, ImportError> {
    let mut lines = (text
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim)
        .zip(1..))
    .filter(|(line, _)| !line.is_empty());
    let size = header(&mut lines)?;
    let stem = file.and_then(Path::file_stem).unwrap_or_default();
    let labels = Labels {
        name: stem.to_string_lossy().into_owned(),
        ..Labels::default()
    };

    let (mut draft, mut at) = (GridDraft::default(), None);
    let added = draft.add(
        labels,
        Layout {
            size,
            tile: [1, 1],
            origin: DVec2::ZERO,
        },
        |cells| {
            for (done, row) in cells.chunks_mut(size[0] as usize).enumerate() {
                let (line, number) = lines
                    .next()
                    .ok_or_else(|| format!("it ends after {done} of its {} rows", size[1]))?;
                read_row(line, row).inspect_err(|_| at = Some(number))?;
            }
            at = lines.next().map(|(_, number)| number);
            at.map_or(Ok(()), |_| {
                Err(format!("it has more than its {} rows", size[1]))
            })
        },
    );
    added.map_err(|error| at.into_iter().fold(error, ImportError::at))?;
    draft.finish()
}

/// Returns the width and height. Any other line above `map`, such as a title, is passed over.
fn header<'a>(lines: impl Iterator<Item = (&'a str, usize)>) -> Result<[u64; 2], ImportError> {
    let mut size = [None; 2];
    for (line, number) in lines {
        let (key, value) = line.split_once([' ', '\t', ':', '=']).unwrap_or((line, ""));
        let value = value.trim_start_matches([' ', '\t', ':', '=']);
        let is = |word: &str| key.eq_ignore_ascii_case(word);
        if let Some(axis) = ["width", "height"].into_iter().position(is) {
            let bad = |_| {
                ImportError::malformed(format!(
                    "{key} is {}, which is not a whole number",
                    quote(value)
                ))
                .at(number)
            };
            size[axis] = Some(value.parse().map_err(bad)?);
        } else if is("type") && value.to_ascii_lowercase().starts_with("hex") {
            return Err(ImportError::new(ErrorKind::NotSquare { shape: "hexagonal" }).at(number));
        } else if let (true, "", [Some(width), Some(height)]) = (is("map"), value, size) {
            return Ok([width, height]);
        }
    }
    Err(ImportError::malformed(
        "not a Moving AI map: expected lines with `height` and `width`, and then the line `map`",
    ))
}

fn read_row(line: &str, row: &mut [u32]) -> Result<(), String> {
    let (count, width) = (line.chars().count(), row.len());
    if count != width {
        return Err(format!(
            "this row has {count} cells, where the width is {width}"
        ));
    }
    for (cell, symbol) in row.iter_mut().zip(line.chars()) {
        *cell = match symbol.to_ascii_uppercase() {
            '.' | 'G' | 'S' => 0,
            '@' | 'O' | 'T' | 'W' => 1,
            _ => {
                return Err(format!(
                    "{symbol:?} is none of the free . G S and the solid @ O T W"
                ));
            }
        };
    }
    Ok(())
}
