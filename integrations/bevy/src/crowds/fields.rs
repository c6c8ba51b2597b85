//! Steering by the map's fields.

use bevy_ecs::prelude::*;
use bevy_time::Time;
use ecs_crowd::{CrowdError, FieldId, Navigators};
use ecs_motion::Vec2;

use super::{Beacon, BodyEntity, Map, Navigate};
use crate::MotionMessage;
use crate::components::*;
use crate::step::Engine;

/// Gives each field that has beacons their positions as goals, in the order of the entities.
pub(super) fn follow_beacons(
    map: Option<ResMut<Map>>,
    beacons: Query<(Entity, &Beacon, &Position)>,
    mut goals: Local<Vec<(FieldId, BodyEntity, Vec2)>>,
) -> Result {
    let Some(mut map) = map else { return Ok(()) };
    goals.clear();
    for (entity, beacon, position) in &beacons {
        goals.extend(
            beacon
                .fields()
                .iter()
                .map(|&field| (field, BodyEntity(entity), position.0.0)),
        );
    }
    goals.sort_unstable_by_key(|&(field, body, _)| (field, body));
    for own in goals.chunk_by(|a, b| a.0 == b.0) {
        map.set_goals(
            own[0].0,
            own.iter()
                .map(|goal| goal.2)
                .filter(|point| point.is_finite()),
        )?;
    }
    Ok(())
}

type Navigating<'a> = (
    (
        Entity,
        &'a mut Navigate,
        &'a Position,
        &'a mut Move2D,
        &'a mut Direction,
    ),
    (
        Option<(&'a mut Steering, &'a Heading)>,
        Has<ThrustAlongHeading>,
        Option<&'a Pace>,
    ),
);

pub(super) fn navigate(
    mut engine: ResMut<Engine>,
    time: Res<Time>,
    map: Option<Res<Map>>,
    mut query: Query<Navigating>,
) -> Result {
    if query.is_empty() {
        return Ok(());
    }
    let map = map.ok_or(CrowdError::NoGrid)?;
    for (core, (steerings, by_nose, paces)) in query.contiguous_iter_mut()? {
        let (entities, navigates, positions, movers, directions) = core;
        let mut all = Navigators::new(unmarked(navigates), peeled(positions), unmarked(movers));
        if !by_nose {
            all = all.with_directions(unmarked(directions));
        }
        if let Some((steerings, headings)) = steerings {
            all = all.with_steerings(unmarked(steerings), peeled(headings));
        }
        if let Some(paces) = paces {
            all = all.with_paces(peeled(paces));
        }
        all.steer(&map, time.delta_secs(), |row, kind| {
            engine
                .messages
                .push(MotionMessage::new(entities[row], 0.0, kind));
        })?;
    }
    Ok(())
}
