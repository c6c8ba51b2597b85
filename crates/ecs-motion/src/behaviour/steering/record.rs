//! A steering in a save.

use path_core::LoadError;
use path_core::internal::{Finite, Unit, ensure, saved_as};
use serde::{Deserialize, Serialize};

use super::component::{INSTANT, PAUSED, SPINNING};
use crate::check::flags;
use crate::{Steering, Vec2};

saved_as!(Steering: v1 = Record);

#[derive(Serialize, Deserialize)]
struct Record {
    target: Option<Unit>,
    rate: Finite,
    turn: Turn,
    paused: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Turn {
    Limited,
    Instant,
    Spin,
}

impl Record {
    fn of(steering: &Steering) -> Self {
        Self {
            target: steering.target().map(Unit),
            rate: Finite(steering.rate),
            turn: match steering.flags & !PAUSED {
                INSTANT => Turn::Instant,
                SPINNING => Turn::Spin,
                _ => Turn::Limited,
            },
            paused: steering.is_paused(),
        }
    }

    fn restore(self) -> Result<Steering, LoadError> {
        let Self {
            target,
            rate,
            turn,
            paused,
        } = self;
        ensure(
            turn != Turn::Limited || rate.0 >= 0.0,
            "its turn rate is negative",
        )?;
        Ok(Steering {
            target: target.map_or(Vec2::ZERO, Vec2::from),
            rate: rate.0,
            flags: flags([
                (turn == Turn::Instant, INSTANT),
                (turn == Turn::Spin, SPINNING),
                (paused, PAUSED),
            ]),
        })
    }
}
