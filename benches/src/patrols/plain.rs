//! Blocks in a `HashMap` of cells.

use std::collections::HashMap;

use ecs_motion::Vec2;

use super::baseline::{Grid, drive};
use super::cast::{HALF, Rect, cast};
use crate::Workload;

const CELL: f32 = 64.0;

struct Hashed(HashMap<(i32, i32), Vec<Rect>>);

impl Grid for Hashed {
    fn near(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(&Rect)) {
        for_cells(from.min(to) - HALF, from.max(to) + HALF, |cell| {
            self.0.get(&cell).into_iter().flatten().for_each(&mut visit);
        });
    }
}

/// Calls `visit` with each cell that a box overlaps.
fn for_cells(low: Vec2, high: Vec2, mut visit: impl FnMut((i32, i32))) {
    let (low, high) = ((low / CELL).floor(), (high / CELL).floor());
    for y in low.y as i32..=high.y as i32 {
        for x in low.x as i32..=high.x as i32 {
            visit((x, y));
        }
    }
}

/// Patrols that look up every cell which their step overlaps. The map is built once.
pub fn plain(count: usize) -> Workload {
    let (blocks, routes) = cast(count);
    let mut grid = Hashed(HashMap::new());
    for block in blocks {
        for_cells(
            block.center - block.half,
            block.center + block.half,
            |cell| {
                grid.0.entry(cell).or_default().push(block);
            },
        );
    }
    drive(routes, grid)
}
