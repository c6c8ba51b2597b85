//! Saves that were changed, cut and spliced are refused with a cause, or else they run.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use test_support::Dice;

use super::game::Game;
use crate::builtin::SCENES;
use crate::save::file::{Encoded, Format};
use crate::scene::{self, Overrides};

pub(super) fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(entries) => entries.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

fn change_bytes(bytes: &mut Vec<u8>, other: &[u8], dice: &mut Dice) {
    let at = dice.below(bytes.len());
    let end = bytes.len().min(at + 1 + dice.below(60));
    let odd = [
        0.0,
        -0.0,
        1e-45,
        1e-20,
        1e8,
        -1e8,
        1e30,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    match dice.below(12) {
        0 => bytes.truncate(at + 1),
        1 => drop(bytes.drain(at + 1..end.max(at + 1))),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => drop(bytes.splice(at.., other[at.min(other.len() - 1)..].iter().copied())),
        4 => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        5 | 6 => drop(bytes.splice(
            at..bytes.len().min(at + 4),
            odd[dice.below(odd.len())].to_le_bytes(),
        )),
        7 => bytes[at] = bytes[at].wrapping_add([1, 255][dice.below(2)]),
        8 => bytes[at] = dice.below(256) as u8,
        9 => bytes[at] = dice.below(4) as u8,
        _ => bytes[at] ^= 1 << dice.below(8),
    }
}

/// It keeps the shape, and so gets further into the checks than most changes of bytes.
fn change_value(value: &mut Value, other: &Value, dice: &mut Dice) {
    if dice.chance(0.15) {
        // A part of another save: its state, one of its fields, or a table.
        let fields = Vec::from_iter(other[2].as_object().unwrap().keys());
        let places = [
            "/2".to_owned(),
            format!("/2/{}", fields[dice.below(fields.len())]),
            format!("/4/{}", dice.below(20)),
        ];
        let place = &places[dice.below(3)];
        if let (Some(own), Some(other)) = (value.pointer_mut(place), other.pointer(place)) {
            *own = other.clone();
        }
        return;
    }
    let mut leaves = leaves(value);
    let (at, like) = (
        dice.below(leaves.len()),
        leaves[dice.below(leaves.len())].clone(),
    );
    let odd = json!([
        0,
        1,
        2,
        -1,
        1e-45,
        1e-9,
        1e9,
        -1e9,
        3e38,
        1e100,
        u32::MAX,
        i32::MAX,
        (1_u64 << 53) - 1,
        null
    ]);
    *leaves[at] = match (&*leaves[at], dice.below(3)) {
        (Value::Bool(flag), _) => json!(!flag),
        (leaf, 0) if leaf.is_u64() => {
            json!(leaf.as_u64().unwrap().abs_diff(1) + dice.below(3) as u64)
        }
        (_, 1) => like,
        _ => odd[dice.below(14)].clone(),
    };
}

/// Returns how many were refused.
fn try_seeds(seeds: Range<u64>) -> u64 {
    let mut games = [0, 7, 29, 30, 45, 64].map(Game::at);
    let bytes = games.each_mut().map(|game| game.save(Format::Binary));
    let values: [Value; 6] = games
        .each_mut()
        .map(|game| serde_json::from_slice(&game.save(Format::Json)).unwrap());
    let (mut refused, mut panicked, mut game) = (0, Vec::new(), Game::blank());
    for seed in seeds {
        let mut dice = Dice::new(seed);
        let (own, other, changes) = (dice.below(6), dice.below(6), 1 + dice.below(5) / 3);
        let (format, save) = if dice.chance(0.7) {
            let mut save = bytes[own].clone();
            (0..changes).for_each(|_| change_bytes(&mut save, &bytes[other], &mut dice));
            (Format::Binary, save)
        } else {
            let mut save = values[own].clone();
            (0..changes).for_each(|_| change_value(&mut save, &values[other], &mut dice));
            (Format::Json, save.to_string().into_bytes())
        };
        let before = game.hash();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if let Err(error) = game.load(format, &save) {
                assert!(error.to_string().len() > 20 && game.hash() == before);
                refused += 1;
            } else {
                (0..100).for_each(|_| _ = game.step());
                game = Game::blank();
            }
        }));
        if outcome.is_err() {
            panicked.push(seed);
            game = Game::blank();
        }
    }
    assert_eq!(panicked, [0; 0], "these seeds panicked");
    refused
}

/// docs/saves.md has the command for a million.
fn seeds() -> Range<u64> {
    let seeds = std::env::var("WAYFARE_DAMAGED_SAVES").unwrap_or("0..2000".to_owned());
    let (from, to) = seeds.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "slow in an emulator")]
fn damaged_saves_are_refused_or_run() {
    let (count, refused) = (seeds().count() as u64, try_seeds(seeds()));
    println!("{refused} of {count} were refused");
    assert!(count < 100 || (count / 5..count * 9 / 10).contains(&refused));
}

/// Scenes are large, so these take one seed in 50.
#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "slow in an emulator")]
fn damaged_runs_of_the_command_are_refused_or_run() {
    let fresh = |(name, text): (&str, &str)| {
        scene::simulation(name.as_ref(), text, Overrides::default(), &mut Vec::new()).unwrap()
    };
    let saves = SCENES.map(|scene| {
        let mut run = fresh(scene);
        (0..40).for_each(|_| run.step().unwrap());
        serde_json::to_value(run.save().unwrap()).unwrap()
    });
    for seed in seeds().step_by(50) {
        let mut dice = Dice::new(seed);
        let [own, other] = [0; 2].map(|_| dice.below(SCENES.len()));
        let (mut save, mut run) = (saves[own].clone(), fresh(SCENES[own]));
        match save[2].as_object_mut().filter(|_| dice.chance(0.3)) {
            Some(fields) => {
                let name = ["tick", "finished", "named"][dice.below(3)];
                let mut all = leaves(&mut fields[name]);
                let at = dice.below(all.len().max(1));
                let odd = [0, 1, 1000, (1_u64 << 53) - 1][dice.below(4)];
                all.get_mut(at)
                    .into_iter()
                    .for_each(|leaf| **leaf = json!(odd));
            }
            None => change_value(&mut save, &saves[other], &mut dice),
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            run.load(Encoded(Format::Json, save.to_string().as_bytes()))?;
            (0..100).try_for_each(|_| run.step())
        }));
        assert!(outcome.is_ok(), "seed {seed}");
    }
}
