//! Separation in a world.

use ecs_motion::{Arena, ArenaEdge, Entity, Motion, Move2D, Position, World};

use super::line::Line;
use crate::{Collider, CrowdError, Separate, Separation};

#[derive(Clone, Debug)]
pub(super) struct Apart {
    pub(super) separation: Separation,
    separates: Vec<Separate>,
    movers: Vec<Move2D>,
}

impl Apart {
    pub(super) fn new(separation: Separation) -> Self {
        Self {
            separation,
            separates: Vec::new(),
            movers: Vec::new(),
        }
    }

    pub(super) fn step(
        &mut self,
        world: &mut World,
        motion: &Motion,
        line: &mut Line,
        dt: f32,
    ) -> Result<(), CrowdError> {
        type Body<'a> = (Entity, &'a Position, &'a Collider, &'a Separate);
        line.clear();
        self.separates.clear();
        self.movers.clear();
        let mut add = |(entity, position, collider, separate): Body<'_>| {
            line.push(entity, *position, *collider);
            self.separates.push(*separate);
        };
        world
            .query_mut::<(Body<'_>, &Move2D)>()
            .into_iter()
            .for_each(|(body, mover)| {
                add(body);
                self.movers.push(*mover);
            });
        if self.movers.is_empty() {
            return Ok(());
        }
        world
            .query_mut::<Body<'_>>()
            .without::<&Move2D>()
            .into_iter()
            .for_each(add);
        line.trace(motion, dt);
        self.separation
            .step(line.moves(), &mut self.separates, &mut self.movers, dt)?;

        let bodies =
            world.query_mut::<(&mut Position, &mut Separate, &mut Move2D, Option<&Arena>)>();
        let mut row = 0;
        bodies
            .with::<&Collider>()
            .into_iter()
            .for_each(|(position, separate, mover, arena)| {
                *position = arena.map_or(line.positions[row], |arena| {
                    confined(arena, *position, line.positions[row])
                });
                (*separate, *mover) = (self.separates[row], self.movers[row]);
                row += 1;
            });
        Ok(())
    }
}

/// No push takes a body out of an arena that would have kept it in.
fn confined(arena: &Arena, before: Position, pushed: Position) -> Position {
    let bounds = arena.bounds();
    if arena.edge() == ArenaEdge::Report || pushed == before || !before.0.is_finite() {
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
