//! Fields and ways on the crate `pathfinding`. Its nodes are numbers, which hash fastest.

use std::hint::black_box;

use benches::Workload;
use benches::grids::{Flat, Map};
use pathfinding::prelude::{astar, dijkstra_all};

pub(crate) fn field(map: Map, cells: usize) -> Workload {
    let grid = map.grid(cells);
    let flat = Flat::new(&grid);
    let mut goals = Map::corners(&grid).map(|cell| flat.index(cell));
    Workload::without_world(move || {
        goals.reverse();
        black_box(dijkstra_all(&goals[0], |&at| flat.moves(at)));
    })
}

/// It searches from the end with the octile estimate, as we do, and straightens nothing.
pub(crate) fn ways(map: Map, cells: usize) -> Workload {
    let grid = map.grid(cells);
    let (flat, trips) = (Flat::new(&grid), Map::trips(&grid));
    Workload::without_world(move || {
        for &[from, to] in &trips {
            let estimate = |&at: &u32| {
                let (across, up) = (
                    (at % flat.width).abs_diff(from.x + 1),
                    (at / flat.width).abs_diff(from.y + 1),
                );
                across.max(up) * 1024 + across.min(up) * 424
            };
            let start = flat.index(from);
            black_box(
                astar(
                    &flat.index(to),
                    |&at| flat.moves(at),
                    estimate,
                    |&at| at == start,
                )
                .unwrap(),
            );
        }
    })
}
