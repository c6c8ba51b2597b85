//! How fast an entity goes and turns in the world, with all that adds to it.

use glam::Vec2;
use hecs::{Entity, EntityRef, World};
use path_core::PathSet;

use crate::{Behaviours, Heading, KnockBack, Move2D, Pace, Parent, Position, Steering, TurnArc};

impl Behaviours {
    /// An entity's velocity in units a second: that of whichever behaviour moves it, times its
    /// [`Pace`], with a body's knock-back and with what its parents add. It is zero if nothing does.
    pub fn velocity(&self, world: &World, entity: Entity, paths: &PathSet) -> Vec2 {
        // A spin swings the child around by `arm`, which ends at the last to face by itself.
        let (mut sum, mut arm) = (Vec2::ZERO, Vec2::ZERO);
        for (found, parent) in lineage(world, entity) {
            let steering = found.get::<&Steering>().map(|steering| *steering);
            let own = self.own_velocity(found, paths);
            sum += arm.perp() * steering.map_or(0.0, |steering| steering.spin());
            let Some(parent) = parent else {
                return if sum == Vec2::ZERO { own } else { sum + own };
            };
            sum += parent.frame().vector(own);
            if !parent.turns() || steering.is_some_and(|steering| steering.aims()) {
                arm = Vec2::ZERO;
            }
            if let Some(position) = found.get::<&Position>().filter(|_| parent.turns()) {
                arm += position.0 - parent.frame().origin;
            }
        }
        sum
    }

    fn own_velocity(&self, entity: EntityRef<'_>, paths: &PathSet) -> Vec2 {
        let mut movers = self.entries().filter(|entry| entry.moves());
        let found = movers.find_map(|entry| Some((entry, (entry.velocity)(entity, paths)?)));
        let mut own = found.map_or(Vec2::ZERO, |(_, velocity)| velocity);
        // Traffic, which is stepped elsewhere, tells how fast it really went.
        let is_stepped = found.is_some_and(|(entry, _)| entry.description.stage.is_some());
        if let Some(pace) = entity.get::<&Pace>().filter(|_| is_stepped) {
            own = (own * pace.factor()).clamp(Vec2::MIN, Vec2::MAX);
        }
        match entity
            .get::<&KnockBack>()
            .filter(|_| entity.has::<Move2D>())
        {
            Some(knock) => own + knock.velocity(),
            None => own,
        }
    }
}

/// The radians a second by which steering turns an entity's heading: its own, and its parents'.
pub fn turn_rate(world: &World, entity: Entity) -> f32 {
    let mut sum = 0.0;
    for (found, parent) in lineage(world, entity) {
        if let Some((steering, heading)) = found.get::<&Steering>().zip(found.get::<&Heading>()) {
            // One that is held by an arc may only seem to turn.
            if !found.has::<TurnArc>() {
                sum += steering.rate_at(*heading);
            }
            if steering.aims() {
                break;
            }
        }
        if !parent.is_some_and(|parent| parent.turns()) {
            break;
        }
    }
    sum
}

/// An entity and then its ancestors, each with its link to the next. A cycle ends too.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = (EntityRef<'_>, Option<Parent>)> {
    let find = |entity| {
        let found = world.entity(entity).ok()?;
        Some((found, found.get::<&Parent>().map(|parent| *parent)))
    };
    let next = move |(_, parent): &(_, Option<Parent>)| find((*parent)?.entity());
    std::iter::successors(find(entity), next).take(world.len() as usize)
}
