//! Where each body was before the step.

use ecs_motion::hecs::Or;
use ecs_motion::{Entity, Position, Vec2, World};

use crate::{Collider, Navigate, Walls};

#[derive(Clone, Copy, Debug)]
struct Note {
    entity: Entity,
    position: Vec2,
    /// The step that it is from.
    stamp: u32,
    /// Its row when it was last lined up, if it was.
    row: u32,
}

const BLANK: Note = Note {
    entity: Entity::DANGLING,
    position: Vec2::ZERO,
    stamp: 0,
    row: 0,
};

/// A note for each entity id. Spawns and despawns inside a step reorder rows, so those cannot serve.
#[derive(Clone, Debug, Default)]
pub(super) struct Starts {
    notes: Vec<Note>,
    stamp: u32,
}

impl Starts {
    pub(super) fn note(&mut self, world: &mut World) {
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.notes.clear();
            1
        });
        let stamp = self.stamp;
        let bodies = world
            .query_mut::<(Entity, &Position)>()
            .with::<Or<&Collider, Or<&Navigate, &Walls>>>();
        for (entity, position) in bodies {
            *self.of(entity) = Note {
                entity,
                position: position.0,
                stamp,
                row: 0,
            };
        }
    }

    /// Records an entity's row, and returns where it started, if it was a body then.
    #[inline]
    pub(super) fn line_up(&mut self, entity: Entity, row: usize) -> Option<Vec2> {
        let stamp = self.stamp;
        let note = self.of(entity);
        note.row = row as u32;
        (note.entity == entity && note.stamp == stamp).then_some(note.position)
    }

    /// An entity's row in a line.
    pub(super) fn row(&self, entity: Entity, line: &[Entity]) -> Option<usize> {
        let row = self.notes.get(entity.id() as usize)?.row as usize;
        (line.get(row) == Some(&entity)).then_some(row)
    }

    #[inline]
    fn of(&mut self, entity: Entity) -> &mut Note {
        let id = entity.id() as usize;
        if id >= self.notes.len() {
            self.notes.resize(id + 1, BLANK);
        }
        &mut self.notes[id]
    }
}
