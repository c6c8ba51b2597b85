//! Separation in a world.

use ecs_motion::hecs::Without;
use ecs_motion::{Arena, ArenaEdge, Entity, Motion, Move2D, Pace, Position, World};

use super::columns::{any, read, read_or, write};
use super::line::Line;
use crate::{Collider, CrowdError, Grid, Separate, Separation, Walls};

type Pushed<'a> = (&'a Position, &'a Collider, &'a Separate, &'a Move2D);
type Pushing<'a> = Without<(&'a Position, &'a Collider, &'a Separate), &'a Move2D>;

#[derive(Clone, Debug)]
pub(super) struct Apart {
    pub(super) separation: Separation,
    separates: Vec<Separate>,
    movers: Vec<Move2D>,
    walls: Vec<Walls>,
    paces: Vec<Pace>,
}

impl Apart {
    pub(super) fn new(separation: Separation) -> Self {
        Self {
            separation,
            separates: Vec::new(),
            movers: Vec::new(),
            walls: Vec::new(),
            paces: Vec::new(),
        }
    }

    pub(super) fn step(
        &mut self,
        world: &mut World,
        grid: Option<&Grid>,
        motion: &Motion,
        line: &mut Line,
        dt: f32,
    ) -> Result<(), CrowdError> {
        line.clear();
        self.separates.clear();
        self.movers.clear();
        read::<Pushed<'_>, _>(world, &mut self.movers);
        if self.movers.is_empty() {
            return Ok(());
        }
        line.add::<Pushed<'_>>(world);
        line.add::<Pushing<'_>>(world);
        read::<Pushed<'_>, _>(world, &mut self.separates);
        read::<Pushing<'_>, _>(world, &mut self.separates);
        line.trace(motion, dt);
        self.paces.clear();
        if any::<(Pushed<'_>, &Pace)>(world) {
            read_or::<Pushed<'_>, _>(world, &mut self.paces, Pace::default());
        }
        let mut moves = line.moves().with_paces(&self.paces);
        if let Some(grid) = grid {
            self.walls.clear();
            read_or::<Pushed<'_>, _>(world, &mut self.walls, Walls::Slide);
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
        write::<Pushed<'_>, _>(world, &line.positions);
        write::<Pushed<'_>, _>(world, &self.separates);
        write::<Pushed<'_>, _>(world, &self.movers);
        Ok(())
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
