//! Walls in a world.

use ecs_motion::hecs::{Or, Without};
use ecs_motion::{Entity, EventKind, Follow, KnockBack, Motion, Move2D, Parent, Position, World};
use path_grid::Grid;

use super::columns::{read, read_or, write};
use super::line::Line;
use crate::{Barriers, Break, Collider, CrowdError, Navigate, Separate, Shot, Walls};

/// Those that keep apart have met the walls already.
type Loose<'a> = Without<(&'a Position, &'a Move2D), (&'a Collider, &'a Separate)>;
type Guided<'a> = (Loose<'a>, &'a Navigate);
type Others<'a> = Without<(Loose<'a>, Or<&'a Collider, &'a Walls>), &'a Navigate>;
/// They are moved by their knock-backs alone, unless by some rarer behaviour.
type Knocked<'a> = Without<&'a KnockBack, Or<&'a Move2D, Or<&'a Follow, &'a Parent>>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Walled {
    pub(super) stops: Stops,
    walls: Vec<Walls>,
    movers: Vec<Move2D>,
    navigates: Vec<Navigate>,
}

/// What the walls have done in this step.
#[derive(Clone, Debug, Default)]
pub(super) struct Stops {
    barriers: Barriers,
    /// The breaks that they have left, for hits.
    breaks: Vec<(Entity, Break)>,
    crashes: Vec<(Entity, f32)>,
}

impl Stops {
    pub(super) fn clear(&mut self) {
        self.breaks.clear();
        self.crashes.clear();
    }

    /// The first rows of the line have the movers.
    pub(super) fn sweep(
        &mut self,
        line: &mut Line,
        (grid, walls): (&Grid, &[Walls]),
        movers: &mut [Move2D],
        navigates: &[Navigate],
        dt: f32,
    ) -> Result<(), CrowdError> {
        let crashes =
            (self.barriers).step(line.moves().with_walls(grid, walls), movers, navigates, dt)?;
        self.crashes.extend(
            crashes
                .iter()
                .map(|crash| (line.ids[crash.row], crash.time)),
        );
        let own = (self.barriers.breaks().iter()).filter(|gap| gap.row < movers.len());
        self.breaks.extend(own.map(|&gap| (line.ids[gap.row], gap)));
        Ok(())
    }
}

impl Walled {
    pub(super) fn step(
        &mut self,
        world: &mut World,
        grid: &Grid,
        motion: &Motion,
        line: &mut Line,
        dt: f32,
    ) -> Result<(), CrowdError> {
        Self::stop_the_knocked(world, grid, motion, line, dt);
        self.take(world, line);
        line.trace(motion, dt);
        (self.stops).sweep(
            line,
            (grid, &self.walls),
            &mut self.movers,
            &self.navigates,
            dt,
        )?;

        let guided = self.navigates.len();
        write::<Guided<'_>, _>(world, &line.positions);
        write::<Guided<'_>, _>(world, &self.movers);
        write::<Others<'_>, _>(world, &line.positions[guided..]);
        write::<Others<'_>, _>(world, &self.movers[guided..]);
        Ok(())
    }

    fn stop_the_knocked(world: &mut World, grid: &Grid, motion: &Motion, line: &mut Line, dt: f32) {
        line.clear();
        line.add::<Knocked<'_>>(world);
        if line.ids.is_empty() {
            return;
        }
        line.trace(motion, dt);
        for (row, &entity) in line.ids.iter().enumerate() {
            let (from, to) = (line.previous[row].0, line.positions[row].0);
            if from != to
                && (from + to).is_finite()
                && let slid = grid.slide(from, to, line.colliders[row].radius(), |_| {})
                && slid != to
                && let Ok(found) = world.entity(entity)
                && !motion.behaviours().moves(found)
                && found
                    .get::<&Walls>()
                    .is_none_or(|walls| *walls != Walls::Ignore)
                && let Some(mut position) = found.get::<&mut Position>()
            {
                position.0 = slid;
            }
        }
    }

    fn take(&mut self, world: &mut World, line: &mut Line) {
        line.clear();
        line.add_with_points::<Guided<'_>>(world);
        line.add_with_points::<Others<'_>>(world);
        self.walls.clear();
        read_or::<Guided<'_>, _>(world, &mut self.walls, Walls::Slide);
        read_or::<Others<'_>, _>(world, &mut self.walls, Walls::Slide);
        self.movers.clear();
        read::<Guided<'_>, _>(world, &mut self.movers);
        read::<Others<'_>, _>(world, &mut self.movers);
        self.navigates.clear();
        read::<Guided<'_>, _>(world, &mut self.navigates);
    }

    /// Gives a line of bodies the ways that the walls have left them. Those were all that have a `Move2D`.
    pub(super) fn amend(&self, world: &World, line: &mut Line) {
        line.amend(&self.stops.breaks, |entity| {
            world.satisfies::<&Move2D>(entity)
        });
    }

    /// Reports those that have finished, but for shots that were spent before they got to the wall.
    pub(super) fn report(&self, world: &mut World, motion: &mut Motion, dt: f32) {
        let events = self.stops.crashes.iter().filter_map(|&(entity, time)| {
            if let Ok(shot) = world.query_one_mut::<&mut Shot>(entity) {
                (!shot.is_spent()).then(|| shot.spend())?;
            }
            Some((entity, time, EventKind::Finished))
        });
        // Its only error is for a dt that `after_step` has refused already.
        _ = motion.add_events(dt, events);
    }
}
