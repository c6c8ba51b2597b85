//! The window: the mouse, the keys and the clock.

mod draw;

use std::error::Error;
use std::fs;
use std::io::Write;

use draw::View;
use ecs_motion::Clock;
use macroquad::prelude::*;
use tower_defense::{DT, Game, Kind, Refusal, Setup};

const SAVE: &str = "tower-defense.save";
/// How long a message hides the help.
const NOTE_SECONDS: f64 = 3.0;

fn window() -> Conf {
    Conf {
        window_title: "Tower defense".to_owned(),
        window_width: 1080,
        window_height: 680,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = play().await {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

async fn play() -> Result<(), Box<dyn Error>> {
    let (mut game, mut clock) = (Game::new(Setup::default())?, Clock::new(1.0 / DT));
    let (mut kind, mut is_paused, mut note) = (Kind::Arrow, false, String::new());
    let mut noted_at: f64 = 0.0;
    loop {
        let view = View::of(&game);
        if is_mouse_button_pressed(MouseButton::Left) || !get_keys_pressed().is_empty() {
            noted_at = get_time();
        } else if get_time() > noted_at + NOTE_SECONDS {
            note.clear();
        }
        let cell = game
            .grid()
            .cell_at(view.point(mouse_position()))
            .map(|cell| cell.to_array());
        if is_mouse_button_pressed(MouseButton::Left) {
            kind = view.button_at(mouse_position()).unwrap_or(kind);
            note = match cell.map(|cell| game.build(cell, kind)) {
                Some(Err(Refusal::Blocks)) => "That would close the last way.",
                Some(Err(Refusal::TooDear)) => "Not enough gold.",
                Some(Err(Refusal::Taken)) => "No room there.",
                Some(Ok(_)) | None => "",
            }
            .to_owned();
        }
        if is_mouse_button_pressed(MouseButton::Right) {
            cell.and_then(|cell| game.sell(cell));
        }
        match get_last_key_pressed() {
            Some(KeyCode::Key1) => kind = Kind::Arrow,
            Some(KeyCode::Key2) => kind = Kind::Frost,
            Some(KeyCode::Key3) => kind = Kind::Cannon,
            Some(KeyCode::Space) => is_paused = !is_paused,
            Some(KeyCode::S) => note = outcome(save(&mut game), "Saved.", "Cannot save"),
            Some(KeyCode::L) => note = outcome(load(&mut game), "Loaded.", "Cannot load"),
            Some(KeyCode::N) => (game, note) = (Game::new(Setup::default())?, String::new()),
            Some(KeyCode::Escape) => return Ok(()),
            _ => {}
        }

        if !is_paused && game.state.lives > 0 {
            let haste = if is_key_down(KeyCode::F) { 4.0 } else { 1.0 };
            for _ in 0..clock.advance(haste * get_frame_time().min(0.1))? {
                game.tick()?;
            }
        }
        let status = match () {
            () if game.state.lives == 0 => "The keep has fallen. N starts anew.",
            () if is_paused && note.is_empty() => "Paused.",
            () => &note,
        };
        view.draw_map(&game, clock.fraction(), cell.map(|cell| (cell, kind)));
        view.draw_bars(&game, kind, status);
        next_frame().await;
    }
}

fn outcome(result: Result<(), Box<dyn Error>>, success: &str, failure: &str) -> String {
    result.map_or_else(
        |error| format!("{failure}: {error}"),
        |()| success.to_owned(),
    )
}

/// The old save stays whole until the new one is on the disk.
fn save(game: &mut Game) -> Result<(), Box<dyn Error>> {
    let draft = format!("{SAVE}.new");
    let mut file = fs::File::create(&draft)?;
    file.write_all(&game.save()?)?;
    file.sync_all()?;
    Ok(fs::rename(draft, SAVE)?)
}

fn load(game: &mut Game) -> Result<(), Box<dyn Error>> {
    game.load(&fs::read(SAVE)?)
}
