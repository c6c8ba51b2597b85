//! Bodies of many archetypes, lined up as slices.

use ecs_motion::hecs::Query;
use ecs_motion::{Entity, Jump, Motion, Position, PreviousPosition, World};

use super::columns::{read, read_or};
use super::starts::Starts;
use crate::moves::BreakKind;
use crate::{Break, Collider, Moves};

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub(super) starts: Starts,
    pub(super) ids: Vec<Entity>,
    pub(super) colliders: Vec<Collider>,
    pub(super) positions: Vec<Position>,
    pub(super) previous: Vec<PreviousPosition>,
    pub(super) breaks: Vec<Break>,
    /// The rows whose start is not known, and whether a jump has told of their birth.
    new: Vec<(usize, bool)>,
}

impl Line {
    pub(super) fn clear(&mut self) {
        self.ids.clear();
        self.colliders.clear();
        self.positions.clear();
    }

    /// Appends the bodies that satisfy a query.
    pub(super) fn add<Q: Query>(&mut self, world: &mut World) {
        self.add_with_points::<(&Collider, Q)>(world);
    }

    /// The same, where one that has no collider counts as a point.
    pub(super) fn add_with_points<Q: Query>(&mut self, world: &mut World) {
        type Placed<'a, Q> = (&'a Position, Q);
        self.ids
            .extend(world.query_mut::<Entity>().with::<Placed<'_, Q>>());
        read::<Placed<'_, Q>, _>(world, &mut self.positions);
        read_or::<Placed<'_, Q>, _>(world, &mut self.colliders, Collider::new(0.0));
    }

    /// Works out the way that each took. One that nobody saw come appears as the step ends.
    pub(super) fn trace(&mut self, motion: &Motion, dt: f32) {
        self.previous.clear();
        self.breaks.clear();
        self.new.clear();
        let rows = self.ids.iter().zip(&self.positions).enumerate();
        self.previous.extend(rows.map(|(row, (&entity, position))| {
            PreviousPosition(self.starts.line_up(entity, row).unwrap_or_else(|| {
                self.new.push((row, false));
                position.0
            }))
        }));
        for Jump {
            entity,
            time,
            from,
            to,
            ..
        } in motion.jumps()
        {
            let Some(row) = self.row(entity) else {
                continue;
            };
            if let Ok(place) = self.new.binary_search_by_key(&row, |&(row, _)| row) {
                self.new[place].1 |= from.is_none();
                if !self.new[place].1 {
                    continue;
                }
            }
            self.breaks.push(Break {
                row,
                time,
                kind: BreakKind::Jump { from, to },
            });
        }
        for &(row, _) in self.new.iter().filter(|&&(_, is_born)| !is_born) {
            let kind = BreakKind::Jump {
                from: None,
                to: self.positions[row].0,
            };
            self.breaks.push(Break {
                row,
                time: dt,
                kind,
            });
        }
    }

    /// Replaces the breaks of the entities that walls have dealt with, by what those have left.
    pub(super) fn amend(
        &mut self,
        amended: &[(Entity, Break)],
        is_amended: impl Fn(Entity) -> bool,
    ) {
        self.breaks.retain(|gap| !is_amended(self.ids[gap.row]));
        for &(entity, gap) in amended {
            self.breaks
                .extend(self.row(entity).map(|row| Break { row, ..gap }));
        }
    }

    pub(super) fn row(&self, entity: Entity) -> Option<usize> {
        self.starts.row(entity, &self.ids)
    }

    pub(super) fn moves(&mut self) -> Moves<'_, Entity> {
        Moves::new(
            &self.ids,
            &self.colliders,
            &self.previous,
            &mut self.positions,
        )
        .with_breaks(&self.breaks)
    }
}
