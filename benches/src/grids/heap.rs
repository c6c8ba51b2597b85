//! The careful baseline for a field: Dijkstra's search on a `BinaryHeap` and flat arrays.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use path_grid::{Grid, UVec2};

use super::Map;
use crate::Workload;

/// A grid's costs with a solid border, so that no move needs a test of bounds. 0 is solid.
#[derive(Clone, Debug)]
pub struct Flat {
    costs: Vec<u8>,
    /// The length of a row.
    pub width: u32,
}

impl Flat {
    /// A copy of a grid.
    pub fn new(grid: &Grid) -> Self {
        let size = grid.size() + 2;
        let cost = |index: u32| {
            grid.get(UVec2::new(index % size.x, index / size.x).wrapping_sub(UVec2::ONE))?
                .cost()
        };
        Self {
            costs: (0..size.x * size.y)
                .map(|index| cost(index).unwrap_or(0))
                .collect(),
            width: size.x,
        }
    }

    /// The number of a cell.
    pub fn index(&self, cell: UVec2) -> u32 {
        (cell.y + 1) * self.width + cell.x + 1
    }

    /// The cells from which one move leads to this one, each with that move's cost.
    #[inline]
    pub fn moves(&self, at: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let cost = u32::from(self.costs[at as usize]);
        let free = |cell: u32| self.costs[cell as usize] != 0;
        let (up, down) = (at + self.width, at - self.width);
        let [east, north, west, south] = [at + 1, up, at - 1, down].map(free);
        let moves = [
            (east, at + 1, 1024),
            (north, up, 1024),
            (west, at - 1, 1024),
            (south, down, 1024),
            (east & north & free(up + 1), up + 1, 1448),
            (west & north & free(up - 1), up - 1, 1448),
            (west & south & free(down - 1), down - 1, 1448),
            (east & south & free(down + 1), down + 1, 1448),
        ];
        (moves.into_iter())
            .filter_map(move |(is_legal, cell, length)| is_legal.then_some((cell, length * cost)))
    }

    /// Fills in each cell's distance to a goal. The heap's keys have a distance above a cell.
    pub fn search(&self, goal: u32, distances: &mut Vec<u32>, heap: &mut BinaryHeap<Reverse<u64>>) {
        distances.clear();
        distances.resize(self.costs.len(), u32::MAX);
        distances[goal as usize] = 0;
        heap.push(Reverse(goal.into()));
        while let Some(Reverse(key)) = heap.pop() {
            let (distance, at) = ((key >> 32) as u32, key as u32);
            if distance > distances[at as usize] {
                continue;
            }
            self.moves(at).for_each(|(next, cost)| {
                if distance + cost < distances[next as usize] {
                    distances[next as usize] = distance + cost;
                    heap.push(Reverse(u64::from(distance + cost) << 32 | u64::from(next)));
                }
            });
        }
    }
}

/// As [`build`](super::build), with its memory used again too.
pub fn careful(map: Map, cells: usize) -> Workload {
    let grid = map.grid(cells);
    let (flat, mut distances, mut heap) = (Flat::new(&grid), Vec::new(), BinaryHeap::new());
    let mut goals = Map::corners(&grid).map(|cell| flat.index(cell));
    Workload::without_world(move || {
        goals.reverse();
        flat.search(goals[0], &mut distances, &mut heap);
    })
}
