//! Blocks in a flat grid.

use ecs_motion::Vec2;

use super::baseline::{Grid, drive};
use super::cast::{HALF, Rect, TOP_SPEED, cast};
use crate::{DT, Workload};

const CELL: f32 = 16.0;
/// A cell lists every block this near to it, so that a patrol reads only the cell that it is in.
const MARGIN: f32 = HALF + TOP_SPEED * DT;

/// A square around the origin that holds every route.
struct Flat {
    reach: f32,
    side: usize,
    /// Where each cell's blocks start, and where the last cell's end.
    starts: Vec<u32>,
    blocks: Vec<Rect>,
}

impl Flat {
    fn new(blocks: &[Rect], reach: f32) -> Self {
        let side = (2.0 * reach / CELL) as usize + 1;
        let mut grid = Self {
            reach,
            side,
            starts: vec![0; side * side + 1],
            blocks: Vec::new(),
        };
        let mut entries = Vec::new();
        for &block in blocks {
            let [left, top] = grid.cell(block.center - block.half - MARGIN);
            let [right, bottom] = grid.cell(block.center + block.half + MARGIN);
            for y in top..=bottom.min(side - 1) {
                entries.extend((left..=right.min(side - 1)).map(|x| (y * side + x, block)));
            }
        }
        entries.sort_by_key(|&(cell, _)| cell);
        for (cell, block) in entries {
            grid.starts[cell + 1] += 1;
            grid.blocks.push(block);
        }
        (0..side * side).for_each(|cell| grid.starts[cell + 1] += grid.starts[cell]);
        grid
    }

    #[inline(always)]
    fn cell(&self, point: Vec2) -> [usize; 2] {
        let scaled = (point + self.reach) / CELL;
        [scaled.x as u32 as usize, scaled.y as u32 as usize]
    }
}

impl Grid for Flat {
    #[inline(always)]
    fn near(&self, from: Vec2, _: Vec2, visit: impl FnMut(&Rect)) {
        let [x, y] = self.cell(from);
        let span = &self.starts[y * self.side + x..][..2];
        if span[0] != span[1] {
            self.blocks[span[0] as usize..span[1] as usize]
                .iter()
                .for_each(visit);
        }
    }
}

/// Patrols that read one cell of a grid which is built once.
pub fn careful(count: usize) -> Workload {
    let (blocks, routes) = cast(count);
    let reach = (routes.iter())
        .map(|route| route.from.abs().max(route.to.abs()).max_element())
        .fold(0.0, f32::max);
    drive(routes, Flat::new(&blocks, reach + CELL))
}
