//! A patrol in a save.

use path_core::LoadError;
use path_core::internal::{Amount, AnyPoint, Point, Size, Wide, ensure, saved_as};
use serde::{Deserialize, Serialize};

use crate::{Easing, Patrol};

saved_as!(Patrol: v1 = Record);

/// Distances are along its unit vector, from its first waypoint.
#[derive(Serialize, Deserialize)]
struct Record {
    from: Point,
    to: Point,
    unit: [Wide; 2],
    ends: [Wide; 2],
    leg_start: Wide,
    progress: Wide,
    at: AnyPoint,
    displacement: AnyPoint,
    half_size: Size,
    speed: Amount,
    pace: Amount,
    acceleration: Option<Amount>,
    dwell: Amount,
    easing: Easing,
    walks: bool,
    returning: bool,
    resting: bool,
    paused: bool,
    reported: u8,
}

impl Record {
    fn of(patrol: &Patrol) -> Self {
        Self {
            from: Point(patrol.from),
            to: Point(patrol.to),
            unit: patrol.unit.to_array().map(Wide),
            ends: patrol.ends.map(Wide),
            leg_start: Wide(patrol.leg_start),
            progress: Wide(patrol.progress),
            at: AnyPoint(patrol.at),
            displacement: AnyPoint(patrol.displacement),
            half_size: Size(patrol.half),
            speed: Amount(patrol.speed),
            pace: Amount(patrol.pace),
            acceleration: patrol.accelerates.then_some(Amount(patrol.acceleration)),
            dwell: Amount(patrol.dwell),
            easing: patrol.easing,
            walks: patrol.walks,
            returning: patrol.returning,
            resting: patrol.resting,
            paused: patrol.paused,
            reported: patrol.reported,
        }
    }

    fn restore(self) -> Result<Patrol, LoadError> {
        let patrol: Patrol = Patrol {
            from: self.from.0,
            to: self.to.0,
            unit: self.unit.map(f64::from).into(),
            line: 0,
            ends: self.ends.map(f64::from),
            leg_start: self.leg_start.0,
            progress: self.progress.0,
            at: self.at.0,
            displacement: self.displacement.0,
            half: self.half_size.0,
            speed: self.speed.0,
            pace: self.pace.0,
            acceleration: self.acceleration.map_or(0.0, f32::from),
            accelerates: self.acceleration.is_some(),
            dwell: self.dwell.0,
            easing: self.easing,
            walks: self.walks,
            returning: self.returning,
            resting: self.resting,
            paused: self.paused,
            reported: self.reported,
        };
        ensure(patrol.unit.is_normalized(), "its line has no direction")?;
        ensure(patrol.ends.is_sorted(), "its ends have changed places")?;
        Ok(patrol.on_new_line())
    }
}
