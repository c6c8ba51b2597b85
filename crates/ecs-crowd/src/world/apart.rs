//! Separation in a world. Those that it pushes meet the walls while they are lined up for it.

use ecs_motion::hecs::{Query, Without};
use ecs_motion::{Arena, ArenaEdge, Entity, Motion, Move2D, Pace, Position, World};

use super::columns::{any, read, read_or, write};
use super::line::Line;
use super::walled::Stops;
use crate::{Collider, CrowdError, Grid, Navigate, Separate, Separation, Walls};

type Pushed<'a> = (&'a Position, &'a Collider, &'a Separate, &'a Move2D);
type Guided<'a> = (Pushed<'a>, &'a Navigate);
type Unguided<'a> = Without<Pushed<'a>, &'a Navigate>;
type Pushing<'a> = Without<(&'a Position, &'a Collider, &'a Separate), &'a Move2D>;

#[derive(Clone, Debug)]
pub(super) struct Apart {
    pub(super) separation: Separation,
    separates: Vec<Separate>,
    movers: Vec<Move2D>,
    walls: Vec<Walls>,
    paces: Vec<Pace>,
    navigates: Vec<Navigate>,
}

impl Apart {
    pub(super) fn new(separation: Separation) -> Self {
        Self {
            separation,
            separates: Vec::new(),
            movers: Vec::new(),
            walls: Vec::new(),
            paces: Vec::new(),
            navigates: Vec::new(),
        }
    }

    pub(super) fn step(
        &mut self,
        world: &mut World,
        walled: Option<(&Grid, &mut Stops)>,
        motion: &Motion,
        line: &mut Line,
        dt: f32,
    ) -> Result<(), CrowdError> {
        line.clear();
        self.separates.clear();
        self.movers.clear();
        read::<Guided<'_>, _>(world, &mut self.movers);
        let guided = self.movers.len();
        read::<Unguided<'_>, _>(world, &mut self.movers);
        if self.movers.is_empty() {
            return Ok(());
        }
        line.add::<Guided<'_>>(world);
        line.add::<Unguided<'_>>(world);
        line.add::<Pushing<'_>>(world);
        read::<Guided<'_>, _>(world, &mut self.separates);
        read::<Unguided<'_>, _>(world, &mut self.separates);
        read::<Pushing<'_>, _>(world, &mut self.separates);
        line.trace(motion, dt);
        self.paces.clear();
        if any::<(Pushed<'_>, &Pace)>(world) {
            read_or::<Guided<'_>, _>(world, &mut self.paces, Pace::default());
            read_or::<Unguided<'_>, _>(world, &mut self.paces, Pace::default());
        }
        let mut moves = line.moves().with_paces(&self.paces);
        if let Some((grid, _)) = &walled {
            self.walls.clear();
            read_or::<Guided<'_>, _>(world, &mut self.walls, Walls::Slide);
            read_or::<Unguided<'_>, _>(world, &mut self.walls, Walls::Slide);
            moves = moves.with_walls(grid, &self.walls);
        }
        (self.separation).step(moves, &mut self.separates, &mut self.movers, dt)?;

        let in_arenas = world
            .query_mut::<(Entity, &Position, &Arena)>()
            .with::<Pushed<'_>>();
        for (entity, &before, arena) in in_arenas {
            if let Some(row) = line.row(entity) {
                line.positions[row] = confined(arena, before, line.positions[row]);
            }
        }
        if let Some((grid, stops)) = walled {
            self.navigates.clear();
            read::<Guided<'_>, _>(world, &mut self.navigates);
            stops.sweep(
                line,
                (grid, &self.walls),
                &mut self.movers,
                &self.navigates,
                dt,
            )?;
        }
        self.put_back::<Guided<'_>>(world, line, 0);
        self.put_back::<Unguided<'_>>(world, line, guided);
        Ok(())
    }

    fn put_back<Q: Query>(&self, world: &mut World, line: &Line, first: usize) {
        write::<Q, _>(world, &line.positions[first..]);
        write::<Q, _>(world, &self.separates[first..]);
        write::<Q, _>(world, &self.movers[first..]);
    }
}

/// No push takes a body out of an arena that would have kept it in.
fn confined(arena: &Arena, before: Position, pushed: Position) -> Position {
    let bounds = arena.bounds();
    if arena.edge() == ArenaEdge::Report || !before.0.is_finite() {
        return pushed;
    }
    Position(
        pushed
            .0
            .max(bounds.min.min(before.0))
            .min(bounds.max.max(before.0))
            + 0.0,
    )
}
