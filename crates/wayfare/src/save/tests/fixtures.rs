//! Saves that were written on x86-64 by the release of each version, and are never written again.

use super::game::Game;
use crate::save::file::{Format, Opened};
use crate::scene::{self, Overrides};

/// Each is `Game::at(TICK)`.
const GAMES: [(Format, &[u8]); 2] = [
    (Format::Binary, include_bytes!("fixtures/game-v1.bin")),
    (Format::Json, include_bytes!("fixtures/game-v1.json")),
];
const TICK: u16 = 31;

/// Each is `wayfare run factory --seconds 9 --save`, and holds the scene as it was then.
const RUNS: [&[u8]; 2] = [
    include_bytes!("fixtures/run-v1.save"),
    include_bytes!("fixtures/run-v1.json"),
];

#[test]
fn every_fixture_goes_on_as_the_unbroken_game() {
    for (format, bytes) in GAMES {
        let (mut unbroken, mut loaded) = (Game::at(TICK), Game::blank());
        loaded.load(format, bytes).unwrap();
        for _ in 0..100 {
            assert_eq!(loaded.hash(), unbroken.hash());
            assert_eq!(loaded.step(), unbroken.step());
        }
    }
}

#[test]
fn every_type_that_can_be_saved_is_in_a_fixture() {
    let all = String::from_iter(GAMES.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
    let schema = format!("{:?}", Game::blank().schema);
    let mut names = Vec::from_iter(
        schema
            .split('"')
            .filter(|word| word.matches("::").count() == 1 && word.starts_with("wayfare::")),
    );
    assert!(names.len() > 30, "{schema}");
    names.retain(|name| !all.contains(&format!("\"{name}\"")));
    assert_eq!(names, [""; 0]);
}

#[test]
fn every_fixture_of_the_command_goes_on_as_the_unbroken_run() {
    for bytes in RUNS {
        let opened = Opened::new(bytes).unwrap();
        let (name, text) = opened.origin.built_in.as_ref().unwrap();
        let [mut unbroken, mut resumed] = [0; 2].map(|_| {
            scene::simulation(name.as_ref(), text, Overrides::default(), &mut Vec::new()).unwrap()
        });
        crate::save::go_on(&mut resumed, &opened).unwrap();
        assert_eq!(resumed.tick, 9 * 30);
        for run in [&mut unbroken, &mut resumed] {
            while run.tick < run.ticks {
                run.step().unwrap();
            }
        }
        assert_eq!(resumed.hash().unwrap(), unbroken.hash().unwrap());
    }
}
