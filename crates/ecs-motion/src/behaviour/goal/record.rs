//! A goal in a save.

use path_core::LoadError;
use path_core::internal::{AnyPoint, Real, Who, ensure, saved_as};
use serde::{Deserialize, Serialize};

use super::component::{ARRIVE, CORNERS, FLEE, FRESH, INSIDE, LOST, PAUSED};
use crate::check::flags;
use crate::{Goal, Vec2};

saved_as!(Goal: v1 = Record);

#[derive(Serialize, Deserialize)]
struct Record {
    aim: Aim,
    point: AnyPoint,
    entity: Option<Who>,
    radius_squared: Option<Real>,
    corners: bool,
    /// It has not had a step yet.
    fresh: bool,
    arrived: bool,
    lost: bool,
    paused: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Aim {
    Seek,
    Flee,
    Arrive,
}

impl Record {
    fn of(goal: &Goal) -> Self {
        Self {
            aim: match goal.flags & (FLEE | ARRIVE) {
                FLEE => Aim::Flee,
                ARRIVE => Aim::Arrive,
                _ => Aim::Seek,
            },
            point: AnyPoint(goal.point),
            entity: goal.entity().map(Who),
            radius_squared: (goal.reach >= 0.0).then_some(Real(goal.reach)),
            corners: goal.flags & CORNERS != 0,
            fresh: goal.flags & FRESH != 0,
            arrived: goal.has_arrived(),
            lost: goal.is_lost(),
            paused: goal.is_paused(),
        }
    }

    fn restore(self) -> Result<Goal, LoadError> {
        let (mut goal, reach) = (Goal::seek(Vec2::ZERO), self.radius_squared.map(f32::from));
        ensure(
            reach.is_none_or(|reach| reach >= 0.0),
            "its radius is negative",
        )?;
        (goal.point, goal.reach, goal.flags) = (self.point.0, reach.unwrap_or(goal.reach), 0);
        self.entity
            .iter()
            .for_each(|entity| goal.set_entity(entity.0));
        goal.flags |= flags([
            (self.aim == Aim::Flee, FLEE),
            (self.aim == Aim::Arrive, ARRIVE),
            (self.corners, CORNERS),
            (self.fresh, FRESH),
            (self.arrived, INSIDE),
            (self.lost, LOST),
            (self.paused, PAUSED),
        ]);
        Ok(goal)
    }
}
