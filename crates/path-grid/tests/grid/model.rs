//! Seeded grids, and slow and plain answers about them.

use path_grid::{Grid, Ground, Vec2};
use test_support::Dice;

pub(crate) fn ground(dice: &mut Dice, walls: f32, dearest: usize) -> Ground {
    if dice.chance(walls) {
        Ground::SOLID
    } else if dice.chance(0.7) {
        Ground::FREE
    } else {
        Ground::costing(1 + dice.below(dearest) as u8)
    }
}

pub(crate) fn random_grid(dice: &mut Dice) -> Grid {
    let [columns, rows] = [(); 2].map(|()| 1 + dice.below(24) as u32);
    let (walls, dearest) = (
        [0.0, 0.04, 0.15, 0.35][dice.below(4)],
        [1, 1, 9, 255][dice.below(4)],
    );
    Grid::from_fn(columns, rows, |_| ground(dice, walls, dearest)).unwrap()
}

pub(crate) fn random_cell(dice: &mut Dice, grid: &Grid) -> [u32; 2] {
    grid.size()
        .to_array()
        .map(|count| dice.below(count as usize) as u32)
}

/// Often a centre, a corner or on an edge.
pub(crate) fn random_point(dice: &mut Dice, grid: &Grid) -> Vec2 {
    let within = [(); 2].map(|()| [0.5, 0.5, 0.0, dice.range(0.01, 0.99)][dice.below(4)]);
    grid.center(random_cell(dice, grid)) + (Vec2::from(within) - 0.5) * grid.cell_side()
}

pub(crate) fn cells(grid: &Grid) -> impl Iterator<Item = [u32; 2]> + use<> {
    let size = grid.size();
    (0..size.y).flat_map(move |row| (0..size.x).map(move |column| [column, row]))
}

/// Bellman and Ford's distance from each cell, for a square of an odd number of cells.
pub(crate) fn distances(grid: &Grid, goal: [u32; 2], width: i32) -> Vec<f64> {
    let cost = |x: i32, y: i32| grid.get([x as u32, y as u32]).and_then(Ground::cost);
    let around = || -width / 2..=width / 2;
    let fits = |x, y| around().all(|dx| around().all(|dy| cost(x + dx, y + dy).is_some()));
    let index = |x: i32, y: i32| (y * grid.size().x as i32 + x) as usize;
    let mut moves = Vec::new();
    for [x, y] in cells(grid).map(|cell| cell.map(u32::cast_signed)) {
        for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
            if fits(x, y) && fits(x + dx, y) && fits(x, y + dy) && fits(x + dx, y + dy) {
                let length =
                    f64::from(dx).hypot(dy.into()) * f64::from(cost(x + dx, y + dy).unwrap());
                moves.push((index(x, y), index(x + dx, y + dy), length));
            }
        }
    }
    let mut all = vec![f64::INFINITY; grid.grounds().len()];
    let [x, y] = goal.map(u32::cast_signed);
    if fits(x, y) {
        all[index(x, y)] = 0.0;
    }
    loop {
        let before = all.clone();
        for &(from, to, length) in &moves {
            all[from] = all[from].min(all[to] + length);
        }
        if all == before {
            return all;
        }
    }
}

/// How far a point is from the nearest solid cell.
pub(crate) fn clearance(grid: &Grid, point: Vec2) -> f32 {
    let gap = |cell| {
        ((point - grid.center(cell)).abs() - grid.cell_side() * 0.5)
            .max(Vec2::ZERO)
            .length()
    };
    (cells(grid)
        .filter(|&cell| grid.get(cell) == Some(Ground::SOLID))
        .map(gap))
    .fold(f32::MAX, f32::min)
}

/// The least of that at 200 points of a line.
pub(crate) fn clearance_along(grid: &Grid, from: Vec2, to: Vec2) -> f32 {
    (0..=200)
        .map(|nth| clearance(grid, from.lerp(to, nth as f32 / 200.0)))
        .fold(f32::MAX, f32::min)
}

/// A wall on column 5, open at row 2 and at rows 7 to 9.
pub(crate) fn two_gaps() -> Grid {
    let is_wall = |column, row| column == 5 && row != 2 && !(7..=9).contains(&row);
    Grid::from_fn(11, 12, |cell| {
        if is_wall(cell.x, cell.y) {
            Ground::SOLID
        } else {
            Ground::FREE
        }
    })
    .unwrap()
}
