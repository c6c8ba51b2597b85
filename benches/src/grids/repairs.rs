//! What a repair costs when a player builds on the way that the enemies take.

use std::time::Instant;

use path_grid::{Grid, Ground, UVec2, Wayfinder};
use test_support::Dice;

use super::{CASES, Map, SIZES};

const TOWERS: usize = 200;
/// A repair that takes over this share of a build is set against a build timed right after it,
/// since a shared machine's speed drifts.
const DEAR: f64 = 0.5;
/// Each change is made so often, and the fastest counts.
const TRIES: usize = 3;

/// Prints a Markdown table.
pub fn print() {
    println!("\nRepairs, as a share of a build: the median, the ninth decile and the worst.\n");
    println!(
        "| Map | Closing at 256 x 256 | At 1,024 x 1,024 | Opening at 256 x 256 | At 1,024 x 1,024 |"
    );
    println!("|---|---|---|---|---|");
    for (map, ..) in CASES {
        let [[closing, opening], [closing_large, opening_large]] =
            SIZES.map(|cells| shares(map, cells).map(summary));
        println!("| {map:?} | {closing} | {closing_large} | {opening} | {opening_large} |");
    }
    let mut grid = Map::Scattered.grid(SIZES[0]);
    let [slim, wide] = [0.5, 1.5].map(|radius| {
        let field = grid.add_field([[9.0, 9.0]], radius).unwrap();
        path_grid::internal::bytes_of(grid.field(field)) as f64 / SIZES[0] as f64
    });
    println!("\nA field takes {slim} bytes a cell, or {wide} for a body that is wider than one.");
}

/// Closes one random cell after another of the shortest way between the corners, but none that
/// would block it. Returns each one's cost over a build's, and that of opening it again.
fn shares(map: Map, cells: usize) -> [Vec<f64>; 2] {
    let (mut grid, mut dice) = (map.grid(cells), Dice::new(13));
    let [from, to] = Map::corners(&grid).map(|cell| grid.center(cell));
    let (field, mut finder) = (
        grid.add_field([to], 0.0).unwrap(),
        Wayfinder::new().unstraightened(),
    );
    let (mut shares, mut build) = ([Vec::new(), Vec::new()], 0.0);
    while shares[0].len() < TOWERS {
        let way: Vec<_> = finder.find(&grid, from, to).unwrap().collect();
        let cell = grid.cell_at(way[1 + dice.below(way.len() - 2)]).unwrap();
        if grid.field(field).would_block([cell], [from]) {
            continue;
        }
        let times = close_and_open(&mut grid, cell);
        if times.iter().any(|&time| time > DEAR * build) {
            [_, build] = fastest(&mut grid, |grid, nth| {
                grid.set_goals(field, [[from, to][nth]]).unwrap()
            });
        }
        for (shares, time) in shares.iter_mut().zip(times) {
            shares.push(time / build);
        }
        grid.set(cell, Ground::SOLID).unwrap();
    }
    shares
}

fn close_and_open(grid: &mut Grid, cell: UVec2) -> [f64; 2] {
    let grounds = [Ground::SOLID, grid.get(cell).unwrap()];
    fastest(grid, |grid, nth| grid.set(cell, grounds[nth]).unwrap())
}

/// The seconds of a change, and of the one that undoes it.
fn fastest(grid: &mut Grid, mut change: impl FnMut(&mut Grid, usize)) -> [f64; 2] {
    let mut least = [f64::MAX; 2];
    for nth in [0, 1].repeat(TRIES) {
        let start = Instant::now();
        change(grid, nth);
        least[nth] = least[nth].min(start.elapsed().as_secs_f64());
    }
    least
}

fn summary(mut shares: Vec<f64>) -> String {
    shares.sort_by(f64::total_cmp);
    let [median, decile, worst] = [TOWERS / 2, TOWERS * 9 / 10, TOWERS - 1].map(|nth| shares[nth]);
    format!("{median:.3}, {decile:.2}, {worst:.2}")
}
