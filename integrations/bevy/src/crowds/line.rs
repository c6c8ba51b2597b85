//! The bodies of many tables, lined up as slices in the order that a part of the step asks for.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bytemuck::TransparentWrapper;
use ecs_crowd::{self as crowd, Break, Moves};
use ecs_motion::{self as motion, PreviousPosition};

use super::{BodyEntity, Collider, Navigate, Separate, Shot, Walls};
use crate::components::{Lifetime, Move2D, Pace, Position, peeled, unmarked};

/// Where a body started the step. A `PreviousPosition` will not do, since a jump shifts it.
#[derive(Clone, Copy, Debug, Default, Component, TransparentWrapper)]
#[repr(transparent)]
pub(crate) struct Trail(PreviousPosition);

pub(super) fn note_starts(mut query: Query<(&mut Trail, &Position)>) -> Result {
    for (trails, positions) in query.contiguous_iter_mut()? {
        for (start, position) in unmarked(trails).iter_mut().zip(positions) {
            *start = PreviousPosition(position.0.0);
        }
    }
    Ok(())
}

pub(super) type Columns<'a> = (
    (Entity, &'a mut Position, &'a Trail, Option<&'a Collider>),
    (
        Option<&'a mut Move2D>,
        Option<&'a mut Separate>,
        Option<&'a mut Shot>,
    ),
    (
        Option<&'a Pace>,
        Option<&'a Walls>,
        Option<&'a Navigate>,
        Option<&'a Lifetime>,
    ),
);

/// One table's columns. Those that it lacks are empty.
pub(super) struct Table<'a> {
    pub(super) entities: &'a [Entity],
    pub(super) positions: &'a mut [motion::Position],
    starts: &'a [PreviousPosition],
    pub(super) colliders: &'a [crowd::Collider],
    pub(super) movers: &'a mut [motion::Move2D],
    pub(super) separates: &'a mut [crowd::Separate],
    pub(super) shots: &'a mut [crowd::Shot],
    paces: &'a [motion::Pace],
    walls: &'a [crowd::Walls],
    pub(super) navigates: &'a [crowd::Navigate],
    pub(super) lifetimes: &'a [motion::Lifetime],
}

pub(super) fn tables<'a>(query: &'a mut Query<Columns>) -> Result<Vec<Table<'a>>> {
    let mut tables: Vec<Table<'a>> = Vec::new();
    for (core, (movers, separates, shots), (paces, walls, navigates, lifetimes)) in
        query.contiguous_iter_mut()?
    {
        let (entities, positions, trails, colliders) = core;
        tables.push(Table {
            entities,
            positions: unmarked(positions),
            starts: peeled(trails),
            colliders: peeled(colliders.unwrap_or_default()),
            movers: movers.map(unmarked).unwrap_or_default(),
            separates: separates.map(unmarked).unwrap_or_default(),
            shots: shots.map(unmarked).unwrap_or_default(),
            paces: peeled(paces.unwrap_or_default()),
            walls: peeled(walls.unwrap_or_default()),
            navigates: peeled(navigates.unwrap_or_default()),
            lifetimes: peeled(lifetimes.unwrap_or_default()),
        });
    }
    Ok(tables)
}

#[derive(Debug, Default)]
pub(super) struct Line {
    pub(super) ids: Vec<BodyEntity>,
    pub(super) colliders: Vec<crowd::Collider>,
    starts: Vec<PreviousPosition>,
    pub(super) positions: Vec<motion::Position>,
    paces: Vec<motion::Pace>,
    walls: Vec<crowd::Walls>,
    pub(super) breaks: Vec<Break>,
    /// The row of each entity that has a break.
    rows: EntityHashMap<Option<usize>>,
}

impl Line {
    /// Lines up the tables that have a rank, by that, and returns them.
    pub(super) fn fill<'t, 'a>(
        &mut self,
        tables: &'t mut [Table<'a>],
        rank: impl Fn(&Table<'a>) -> Option<bool>,
        breaks: &[(Entity, Break)],
    ) -> &'t mut [Table<'a>] {
        tables.sort_by_key(|table| (rank(table).is_none(), rank(table)));
        let count = tables.partition_point(|table| rank(table).is_some());
        let tables = &mut tables[..count];
        gather(&mut self.ids, tables, |table| {
            BodyEntity::wrap_slice(table.entities)
        });
        gather(&mut self.starts, tables, |table| table.starts);
        gather(&mut self.positions, tables, |table| table.positions);
        gather_or(
            &mut self.colliders,
            tables,
            |table| table.colliders,
            crowd::Collider::new(0.0),
        );
        gather_or(
            &mut self.paces,
            tables,
            |table| table.paces,
            motion::Pace::default(),
        );
        gather_or(
            &mut self.walls,
            tables,
            |table| table.walls,
            crowd::Walls::Slide,
        );

        self.rows.clear();
        self.rows
            .extend(breaks.iter().map(|&(entity, _)| (entity, None)));
        for (row, id) in self
            .ids
            .iter()
            .enumerate()
            .take_while(|_| !breaks.is_empty())
        {
            self.rows
                .get_mut(&id.0)
                .into_iter()
                .for_each(|own| *own = Some(row));
        }
        self.breaks.clear();
        self.breaks.extend(
            breaks
                .iter()
                .filter_map(|(entity, gap)| Some(gap.in_row(self.rows[entity]?))),
        );
        tables
    }

    /// Whether an entity is in the line, and was given a break.
    pub(super) fn has_break(&self, entity: Entity) -> bool {
        self.rows.get(&entity).is_some_and(Option::is_some)
    }

    pub(super) fn moves<'a>(&'a mut self, grid: Option<&'a crowd::Grid>) -> Moves<'a, BodyEntity> {
        let moves = Moves::new(
            &self.ids,
            &self.colliders,
            &self.starts,
            &mut self.positions,
        )
        .with_breaks(&self.breaks)
        .with_paces(&self.paces);
        match grid {
            Some(grid) => moves.with_walls(grid, &self.walls),
            None => moves,
        }
    }
}

/// Makes one column of those that the tables have.
pub(super) fn gather<'a, T: Clone>(
    all: &mut Vec<T>,
    tables: &[Table<'a>],
    column: impl for<'t> Fn(&'t Table<'a>) -> &'t [T],
) {
    all.clear();
    tables
        .iter()
        .for_each(|table| all.extend_from_slice(column(table)));
}

fn gather_or<'a, T: Copy>(
    all: &mut Vec<T>,
    tables: &[Table<'a>],
    column: impl for<'t> Fn(&'t Table<'a>) -> &'t [T],
    stand_in: T,
) {
    all.clear();
    for table in tables {
        let end = all.len() + table.entities.len();
        all.extend_from_slice(column(table));
        all.resize(end, stand_in);
    }
}

/// Undoes [`gather`].
pub(super) fn scatter<'a, T: Clone>(
    mut all: &[T],
    tables: &mut [Table<'a>],
    column: impl for<'t> Fn(&'t mut Table<'a>) -> &'t mut [T],
) {
    for own in tables.iter_mut().map(column) {
        own.clone_from_slice(all.split_off(..own.len()).expect("they were gathered"));
    }
}
