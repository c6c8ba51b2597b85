//! A free body in a save.

use path_core::LoadError;
use path_core::internal::{Amount, AnyPoint, Share, saved_as, saved_fields};
use serde::{Deserialize, Serialize};

use super::component::{INSTANT, PAUSED};
use crate::check::flags;
use crate::{InheritedVelocity, Move2D};

saved_fields!(InheritedVelocity(AnyPoint));
saved_as!(Move2D: v1 = Record);

#[derive(Serialize, Deserialize)]
struct Record {
    velocity: AnyPoint,
    throttle: Share,
    max_speed: Amount,
    acceleration: Amount,
    damping: Share,
    stop_speed: Amount,
    instant: bool,
    paused: bool,
}

impl Record {
    fn of(body: &Move2D) -> Self {
        Self {
            velocity: AnyPoint(body.velocity),
            throttle: Share(body.throttle),
            max_speed: Amount(body.max_speed),
            acceleration: Amount(body.acceleration),
            damping: Share(body.damping),
            stop_speed: Amount(body.stop_speed),
            instant: body.flags & INSTANT != 0,
            paused: body.is_paused(),
        }
    }

    fn restore(self) -> Result<Move2D, LoadError> {
        Ok(Move2D {
            velocity: self.velocity.0,
            throttle: self.throttle.0,
            flags: flags([(self.instant, INSTANT), (self.paused, PAUSED)]),
            max_speed: self.max_speed.0,
            acceleration: self.acceleration.0,
            damping: self.damping.0,
            stop_speed: self.stop_speed.0,
        })
    }
}
