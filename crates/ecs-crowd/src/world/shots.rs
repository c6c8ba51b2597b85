//! Hits in a world.

use ecs_motion::hecs::Without;
use ecs_motion::{
    Entity, EventKind, Follow, Lifetime, Motion, Move2D, Patrol, Position, Shuttle, World,
};

use super::columns::{read_or, write};
use super::line::Line;
use super::walled::Walled;
use crate::{Break, Collider, CrowdError, Grid, Hits, Layers, Shot, Walls};

type Shooters<'a> = (&'a Position, &'a Collider, &'a Shot);

/// A shot that has made more hits forgets the dead at each further one.
const FEW_HITS: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Shots {
    pub(super) hits: Hits<Entity>,
    /// They are taken out of the world for a step.
    shots: Vec<Shot>,
    walls: Vec<Walls>,
    /// The rows of those whose lifetime is over, and when it ended.
    expired: Vec<(usize, f32)>,
}

impl Shots {
    pub(super) fn new(hits: Hits<Entity>) -> Self {
        Self {
            hits,
            shots: Vec::new(),
            walls: Vec::new(),
            expired: Vec::new(),
        }
    }

    pub(super) fn step(
        &mut self,
        world: &mut World,
        motion: &mut Motion,
        line: &mut Line,
        walled: Option<(&Grid, &Walled)>,
        dt: f32,
    ) -> Result<(), CrowdError> {
        self.hits.impacts.clear();
        self.take(world, line);
        if self.shots.is_empty() {
            return Ok(());
        }
        line.trace(motion, dt);
        if let Some((_, walled)) = walled {
            walled.amend(world, line);
            self.walls.clear();
            read_or::<Shooters<'_>, _>(world, &mut self.walls, Walls::Slide);
        }
        self.note_expiries(motion, line);
        let moves = match walled {
            Some((grid, _)) => line.moves().with_walls(grid, &self.walls),
            None => line.moves(),
        };
        let swept = self.hits.sweep(moves, &mut self.shots, dt).map(drop);
        self.forget_the_dead(world);
        self.put_back(world, line);
        self.report(world, motion, dt);
        swept
    }

    /// Lines up the shots, and then all other bodies.
    fn take(&mut self, world: &mut World, line: &mut Line) {
        line.clear();
        self.expired.clear();
        let shots = world
            .query_mut::<(&mut Shot, Option<&Lifetime>)>()
            .with::<Shooters<'_>>();
        for (shot, lifetime) in shots {
            if lifetime.is_some_and(Lifetime::is_expired) {
                self.expired.push((self.shots.len(), -1.0));
            }
            self.shots
                .push(std::mem::replace(shot, Shot::single(Layers::NONE)));
        }
        if !self.shots.is_empty() {
            line.add::<&Shot>(world);
            line.add::<Without<(), &Shot>>(world);
        }
    }

    /// A lifetime that is over ended in an earlier step, unless an event says when in this one.
    fn note_expiries(&mut self, motion: &Motion, line: &mut Line) {
        if self.expired.is_empty() {
            return;
        }
        for event in motion
            .events()
            .filter(|event| event.kind == EventKind::Expired)
        {
            let row = line.row(event.entity);
            if let Some(place) = row.and_then(|row| {
                self.expired
                    .binary_search_by_key(&row, |&(row, _)| row)
                    .ok()
            }) {
                self.expired[place].1 = event.time;
            }
        }
        line.breaks.extend(
            self.expired
                .iter()
                .map(|&(row, time)| Break::expiry(row, time)),
        );
    }

    fn forget_the_dead(&mut self, world: &World) {
        for row in self.hits.rows_that_hit() {
            if self.shots[row].hits() > FEW_HITS {
                self.shots[row].forget(|entity| !world.contains(entity));
            }
        }
    }

    fn put_back(&mut self, world: &mut World, line: &Line) {
        write::<Shooters<'_>, _>(world, &line.positions);
        let shots = world.query_mut::<&mut Shot>().with::<Shooters<'_>>();
        for (shot, swept) in shots.into_iter().zip(self.shots.drain(..)) {
            *shot = swept;
        }
    }

    fn report(&self, world: &mut World, motion: &mut Motion, dt: f32) {
        type Movers<'a> = (
            Option<&'a mut Move2D>,
            Option<&'a mut Follow>,
            Option<&'a mut Patrol>,
            Option<&'a mut Shuttle>,
        );
        let impacts = &self.hits.impacts;
        for spent in impacts.iter().filter(|impact| impact.is_last) {
            if let Ok((mover, follow, patrol, shuttle)) =
                world.query_one_mut::<Movers<'_>>(spent.shot)
            {
                mover.into_iter().for_each(|mover| mover.set_paused(true));
                follow
                    .into_iter()
                    .for_each(|follow| follow.set_paused(true));
                patrol
                    .into_iter()
                    .for_each(|patrol| patrol.set_paused(true));
                shuttle
                    .into_iter()
                    .for_each(|shuttle| shuttle.set_paused(true));
            }
        }
        let events = impacts.iter().flat_map(|impact| {
            let kinds = [
                EventKind::Hit {
                    target: impact.target,
                },
                EventKind::Spent,
            ];
            (kinds.into_iter().take(1 + usize::from(impact.is_last)))
                .map(|kind| (impact.shot, impact.time, kind))
        });
        // Its only error is for a dt that `after_step` has refused already.
        _ = motion.add_events(dt, events);
    }
}
