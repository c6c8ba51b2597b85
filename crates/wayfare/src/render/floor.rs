//! A scene's grid, as it changes during a run.

use ecs_motion::glam::DVec2;
use ecs_motion::{Bounds, Vec2};
use path_grid::{Grid, Ground, UVec2};

use crate::simulation::Simulation;

/// Shades are places in [`CELLS`](super::colors::CELLS). From this one on, they are walls.
pub(super) const WALL: u8 = 4;
pub(super) const BUILT: u8 = 5;

#[derive(Debug)]
pub(super) struct Floor {
    pub(super) bounds: Bounds,
    pub(super) size: UVec2,
    /// Each cell's shade at tick 0, row by row.
    pub(super) shades: Vec<u8>,
    /// Each change's tick, cell and new shade, in order.
    pub(super) changes: Vec<(u64, u32, u8)>,
    /// Those that stand still.
    pub(super) goals: Vec<Vec2>,
}

impl Floor {
    pub(super) fn of(start: &Simulation) -> Option<Self> {
        let grid = start
            .world
            .get::<&Grid>(start.landscape.as_ref()?.holder)
            .ok()?;
        Some(Self {
            bounds: grid.bounds(),
            size: grid.size(),
            shades: grid.grounds().map(|ground| shade(ground, WALL)).collect(),
            changes: Vec::new(),
            goals: grid
                .fields()
                .flat_map(|field| grid.field(field).goals())
                .copied()
                .collect(),
        })
    }

    /// Adds the changes of this tick.
    pub(super) fn note(&mut self, now: &Simulation) {
        for change in now.landscape.iter().flat_map(|landscape| &landscape.made) {
            let cell = change.cell.y * self.size.x + change.cell.x;
            self.changes
                .push((now.tick, cell, shade(change.ground, BUILT)));
        }
    }

    /// How many changes have been made by a tick.
    pub(super) fn made_by(&self, tick: u64) -> usize {
        self.changes.partition_point(|&(made, ..)| made <= tick)
    }

    pub(super) fn shades_at(&self, tick: u64) -> Vec<u8> {
        let mut shades = self.shades.clone();
        for &(_, cell, shade) in &self.changes[..self.made_by(tick)] {
            shades[cell as usize] = shade;
        }
        shades
    }

    /// The column or row that a coordinate lies in, if any.
    pub(super) fn line_at(&self, axis: usize, coordinate: f64) -> Option<usize> {
        let [min, max]: [DVec2; 2] = [self.bounds.min, self.bounds.max].map(Vec2::as_dvec2);
        let share = (coordinate - min[axis]) / (max[axis] - min[axis]);
        (0.0..1.0)
            .contains(&share)
            .then(|| (share * f64::from(self.size[axis])) as usize)
    }
}

fn shade(ground: Ground, solid: u8) -> u8 {
    match ground.cost() {
        None => solid,
        Some(1) => 0,
        Some(2..=3) => 1,
        Some(4..=6) => 2,
        Some(_) => 3,
    }
}
