//! The rules of a mazing tower defense. They need no window, and hold no motion, search or save
//! code: all of that is Wayfare's. A cell is one unit wide.

mod game;
mod pieces;

pub use game::{DT, Game, Refusal, Setup, State};
pub use pieces::{Creep, Kind, RADIUS, SHOT_RADIUS, SHOT_SPEED, Stats, Tower};
