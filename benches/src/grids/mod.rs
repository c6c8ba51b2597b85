//! Fields and ways on square grids, and bodies that cross them.

pub mod bodies;
mod heap;
mod maps;
pub mod repairs;

use std::hint::black_box;

use path_grid::Wayfinder;

pub use heap::{Flat, careful};
pub use maps::Map;

use crate::Workload;

/// The cells of the two sizes of grid.
pub const SIZES: [usize; 2] = [256 * 256, 1024 * 1024];

/// The names of each map's rows for a build and for ways.
pub const CASES: [(Map, &str, &str); 3] = [
    (Map::Scattered, "field", "ways"),
    (Map::Rooms, "field, rooms", "ways, rooms"),
    (Map::Rough, "field, rough ground", "ways, rough ground"),
];

/// Builds a field anew, for a goal that moves between the two corners.
pub fn build(map: Map, cells: usize) -> Workload {
    let mut grid = map.grid(cells);
    let mut goals = Map::corners(&grid).map(|cell| grid.center(cell));
    let field = grid.add_field([goals[0]], 0.0).unwrap();
    Workload::without_world(move || {
        goals.reverse();
        grid.set_goals(field, [goals[0]]).unwrap();
    })
}

/// Finds and straightens some ways.
pub fn ways(map: Map, cells: usize) -> Workload {
    let (grid, mut finder) = (map.grid(cells), Wayfinder::new());
    let trips = Map::trips(&grid);
    Workload::without_world(move || {
        for &[from, to] in &trips {
            black_box(
                finder
                    .find(&grid, grid.center(from), grid.center(to))
                    .unwrap()
                    .len(),
            );
        }
    })
}
