//! Saves of a game that has every type. They also run on wasm32, so they use no file or clock.

mod fixtures;
mod game;
mod mutations;

use ecs_motion::{Entity, Position, Vec2};

use self::game::Game;
use super::file::Format;

const FORMATS: [Format; 2] = [Format::Binary, Format::Json];

#[test]
fn a_game_that_is_loaded_at_every_tick_goes_on_as_the_unbroken_one() {
    let (mut unbroken, mut broken) = (Game::new(), Game::new());
    for tick in 0..120 {
        let format = FORMATS[tick % 2];
        let bytes = broken.save(format);
        broken = Game::blank();
        broken.load(format, &bytes).unwrap();
        assert_eq!(broken.hash(), unbroken.hash(), "at tick {tick}");
        assert_eq!(broken.step(), unbroken.step(), "at tick {tick}");
        assert_eq!(unbroken.errors, 0);
    }
}

#[test]
fn what_comes_of_positions_that_are_no_numbers_loads_too() {
    for odd in [f32::NAN, f32::INFINITY, f32::MAX] {
        let mut game = Game::at(10);
        for (entity, position) in game.world.query_mut::<(Entity, &mut Position)>() {
            position.0 = [Vec2::splat(odd), position.0][entity.id() as usize % 2];
        }
        for tick in 0..20 {
            game.step();
            let (mut loaded, format) = (Game::blank(), FORMATS[tick % 2]);
            assert_eq!(loaded.load(format, &game.save(format)), Ok(()), "{odd}");
            assert_eq!(loaded.hash(), game.hash());
        }
    }
}

#[test]
fn json_has_no_number_that_a_reader_would_round() {
    let text = Game::at(30).save(Format::Json);
    // A `Value` also sorts the keys.
    let mut value: serde_json::Value = serde_json::from_slice(&text).unwrap();
    for leaf in mutations::leaves(&mut value) {
        assert!(leaf.as_u64().is_none_or(|whole| whole < 1 << 53), "{leaf}");
    }
    let mut loaded = Game::blank();
    loaded
        .load(Format::Json, format!("{value:#}").as_bytes())
        .unwrap();
    assert_eq!(loaded.hash(), Game::at(30).hash());
}
