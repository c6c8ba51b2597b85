//! Damaged files give a level or an error, never a panic or a hang.

mod common;

use path_core::PathSet;
use path_import::{ErrorKind, Format, read_bytes, read_grid_bytes};
use test_support::Dice;

const FIXTURES: [(&str, bool); 7] = [
    ("track.csv", cfg!(feature = "csv")),
    ("keep.tmx", cfg!(feature = "tiled")),
    ("keep.tmj", cfg!(feature = "tiled")),
    ("park.svg", cfg!(feature = "svg")),
    ("caves.ldtk", cfg!(feature = "ldtk")),
    ("parts/deep.ldtkl", cfg!(feature = "ldtk")),
    ("town.geojson", cfg!(feature = "geojson")),
];

const NUMBERS: [&str; 10] = [
    "0", "-1", "1e308", "1e-308", "1e999", "1e-25", "1e29", "99999", "NaN", "null",
];
const MARKS: [&str; 16] = [
    "\"", ",", ";", "\n", " ", "#", "[]", "{}", "<g>", "&a;", "é", "\0", "z", "%", "(", "\r",
];

fn mutate(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let start = dice.below(bytes.len());
    let end = bytes.len().min(start + 1 + dice.below(20));
    let (range, new) = match dice.below(8) {
        0 => (start..end, Vec::new()),
        1 => (start..start, bytes[start..end].to_vec()),
        2 => (start..start + 1, vec![dice.below(256) as u8]),
        3 | 4 => (start..start, MARKS[dice.below(MARKS.len())].into()),
        _ => {
            let digit = (start..bytes.len()).find(|&at| bytes[at].is_ascii_digit());
            let at = digit.unwrap_or(start);
            (at..at + 1, NUMBERS[dice.below(NUMBERS.len())].into())
        }
    };
    bytes.splice(range, new);
}

#[test]
fn mutated_fixtures_give_valid_paths_or_an_error() {
    for (name, enabled) in FIXTURES {
        let format = Format::of_file(name).unwrap();
        // Bytes have no level files beside them.
        let text = std::fs::read_to_string(common::fixture(name))
            .unwrap()
            .replace("\"parts/deep.ldtkl\"", "null");
        if !enabled {
            let error = read_bytes(&text, format).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::FeatureOff { .. }));
            continue;
        }
        let (mut dice, mut read, mut refused) = (Dice::new(7), 0, 0);
        for _ in 0..3000 {
            let mut bytes = text.clone().into_bytes();
            (0..=dice.below(3)).for_each(|_| mutate(&mut bytes, &mut dice));
            match read_bytes(&bytes, format) {
                Ok(level) => {
                    read += 1;
                    assert!(!level.paths().is_empty());
                    for path in level.paths() {
                        path.add_to(&mut PathSet::new()).unwrap();
                    }
                    if let Err(error) = level.road_network(&mut PathSet::new()) {
                        assert!(matches!(error.kind(), ErrorKind::NoPaths { .. }), "{error}");
                    }
                }
                Err(error) => {
                    refused += 1;
                    let lines = bytes.split(|byte| b"\r\n".contains(byte)).count();
                    assert!(
                        error.line().is_none_or(|line| (1..=lines).contains(&line)),
                        "{error}"
                    );
                }
            }
        }
        assert!(
            read > 100 && refused > 100,
            "{name}: {read} read, {refused} refused"
        );
    }
}

#[test]
fn mutated_fixtures_give_valid_grids_or_an_error() {
    for (name, enabled) in [
        ("cellar.map", cfg!(feature = "movingai")),
        ("moat.tmx", cfg!(feature = "tiled")),
        ("moat.tmj", cfg!(feature = "tiled")),
        ("moat.ldtk", cfg!(feature = "ldtk")),
    ] {
        let (format, clean) = (
            Format::of_file(name).unwrap(),
            std::fs::read(common::fixture(name)).unwrap(),
        );
        assert_eq!(read_grid_bytes(&clean, format).is_ok(), enabled);
        let (mut dice, mut read) = (Dice::new(8), 0);
        for _ in 0..2000 {
            let mut bytes = clean.clone();
            (0..=dice.below(2)).for_each(|_| mutate(&mut bytes, &mut dice));
            for grid in read_grid_bytes(&bytes, format)
                .iter()
                .flat_map(|level| level.grids())
            {
                read += 1;
                assert_eq!(grid.values().len(), grid.size().element_product() as usize);
                assert!(
                    grid.to_grid()
                        .ok()
                        .is_none_or(|built| built.size() == grid.size())
                );
            }
        }
        assert_eq!(read > 20, enabled, "{name}: {read}");
    }
}
