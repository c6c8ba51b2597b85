//! Changes to a grid's cells and fields. Each happens whole or not at all.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use crate::error::{check_radius, finite};
use crate::field::{Land, Plan, Work};
use crate::lattice::Span;
use crate::{FieldId, Grid, GridError, Ground};

/// Memory that changes use again. A clone starts with none.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Option<Box<Buffers>>);

#[derive(Debug, Default)]
struct Buffers {
    /// The number of each cell that changes, and the cost that it does not have just now.
    swaps: Vec<(usize, u8)>,
    changed: Vec<usize>,
    goals: Vec<Vec2>,
    work: Work,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Grid {
    /// Changes a cell, and repairs every field.
    ///
    /// # Errors
    /// If there is no such cell, or a field's way would get [too long](GridError::TooLong).
    pub fn set(&mut self, cell: impl Into<UVec2>, ground: Ground) -> Result<(), GridError> {
        self.set_all([(cell, ground)])
    }

    /// Changes many cells in order, with one repair of each field.
    ///
    /// # Errors
    /// As for [`set`](Self::set). No cell has changed then.
    pub fn set_all(
        &mut self,
        changes: impl IntoIterator<Item = (impl Into<UVec2>, Ground)>,
    ) -> Result<(), GridError> {
        self.with_buffers(|grid, buffers| {
            buffers.swaps.clear();
            for (cell, ground) in changes {
                buffers
                    .swaps
                    .push((grid.frame.index_of(cell.into())?, ground.0));
            }
            if (buffers.swaps.iter()).all(|&(index, cost)| grid.cells.costs[index] == cost) {
                return Ok(());
            }
            grid.swap_cells(buffers);
            let repaired = grid
                .for_each_plan(|plan, land| plan.repair(land, &buffers.changed, &mut buffers.work));
            if repaired.is_err() {
                buffers.swaps.reverse();
                grid.swap_cells(buffers);
                grid.rebuild_fields()?;
            }
            repaired
        })
    }

    /// Adds a field that leads bodies of this radius to the nearest of some points. A point that is
    /// in a wall, or outside the grid, draws nobody while it is so.
    ///
    /// # Errors
    /// If a way would be [too long](GridError::TooLong).
    ///
    /// # Panics
    /// On a point that is not finite, and on a radius that is negative or not finite.
    #[track_caller]
    pub fn add_field(
        &mut self,
        goals: impl IntoIterator<Item = impl Into<Vec2>>,
        radius: f32,
    ) -> Result<FieldId, GridError> {
        let (mut points, radius) = (Vec::new(), check_radius(radius));
        collect_goals(goals, &mut points);
        let plan = self.with_buffers(|grid, buffers| {
            Plan::new(grid.land(), points, radius, &mut buffers.work)
        })?;
        Arc::make_mut(&mut self.plans).push(Some(plan));
        Ok(FieldId(self.plans.len() as u32 - 1))
    }

    /// Replaces a field's goals. That costs next to nothing while they stay in their cells, so a
    /// game can call it in every step for a goal that moves.
    ///
    /// # Errors
    /// If there is no such field, or a way would be [too long](GridError::TooLong).
    ///
    /// # Panics
    /// On a point that is not finite.
    #[track_caller]
    pub fn set_goals(
        &mut self,
        field: FieldId,
        goals: impl IntoIterator<Item = impl Into<Vec2>>,
    ) -> Result<(), GridError> {
        let Buffers {
            goals: points,
            work,
            ..
        } = &mut **self.scratch.0.get_or_insert_default();
        collect_goals(goals, points);
        let slot = field.0 as usize;
        let old = (self.plans.get(slot).and_then(Option::as_ref)).ok_or(GridError::NoSuchField)?;
        if old.goals() == points {
            return Ok(());
        }
        let land = Land::new(&self.frame, &self.cells, &self.strides);
        let plan = (Arc::make_mut(&mut self.plans)[slot].as_mut()).ok_or(GridError::NoSuchField)?;
        plan.swap_goals(land, points, work)
    }

    /// Removes a field, and returns whether it was there.
    pub fn remove_field(&mut self, field: FieldId) -> bool {
        self.get_field(field).is_some()
            && Arc::make_mut(&mut self.plans)[field.0 as usize]
                .take()
                .is_some()
    }

    pub(crate) fn rebuild_fields(&mut self) -> Result<(), GridError> {
        let mut work = Work::default();
        self.for_each_plan(|plan, land| {
            *plan = Plan::new(land, plan.goals().to_vec(), plan.radius(), &mut work)?;
            Ok(())
        })
    }

    pub(crate) fn land(&self) -> Land<'_> {
        Land::new(&self.frame, &self.cells, &self.strides)
    }

    fn for_each_plan(
        &mut self,
        mut change: impl FnMut(&mut Plan, Land<'_>) -> Result<(), GridError>,
    ) -> Result<(), GridError> {
        let land = Land::new(&self.frame, &self.cells, &self.strides);
        (Arc::make_mut(&mut self.plans).iter_mut().flatten())
            .try_for_each(|plan| change(plan, land))
    }

    fn swap_cells(&mut self, buffers: &mut Buffers) {
        let cells = Arc::make_mut(&mut self.cells);
        buffers.changed.clear();
        for (index, cost) in &mut buffers.swaps {
            *cost = cells.replace(*index, *cost);
            if *cost != cells.costs[*index] {
                buffers.changed.push(*index);
            }
        }
        (buffers.work).refresh_moves(
            &self.frame,
            &cells.costs,
            Span::ONE,
            &buffers.changed,
            &mut cells.moves,
        );
    }

    fn with_buffers<T>(&mut self, change: impl FnOnce(&mut Self, &mut Buffers) -> T) -> T {
        let mut buffers = self.scratch.0.take().unwrap_or_default();
        let result = change(self, &mut buffers);
        self.scratch.0 = Some(buffers);
        result
    }
}

/// With -0 turned into 0, so that goals that are equal hash alike.
#[track_caller]
fn collect_goals(goals: impl IntoIterator<Item = impl Into<Vec2>>, points: &mut Vec<Vec2>) {
    points.clear();
    for goal in goals {
        points.push(finite(goal, "a goal") + 0.0);
    }
}
