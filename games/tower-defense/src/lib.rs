//! The rules of a mazing tower defense. They need no window, and hold no motion, search or save
//! code: all of that is Wayfare's. A cell is one unit wide.

mod game;
mod pieces;
mod saves;
mod setup;

pub use game::{DT, Game, Refusal, State};
pub use pieces::{Creep, Kind, RADIUS, SHOT_RADIUS, SHOT_SPEED, Stats, Tower};
pub use setup::Setup;
