//! Seeded maps.

use path_grid::{Grid, Ground, UVec2};
use test_support::Dice;

/// The side of a room, with its wall.
const ROOM: u32 = 16;
/// So many ways make a tick.
const TRIPS: usize = 4;

/// A kind of map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    /// One cell in five is solid.
    Scattered,
    /// Rooms of 15 x 15. Four walls in five have a door 3 wide.
    Rooms,
    /// One cell in ten is solid, and the others cost 1 to 9.
    Rough,
}

impl Map {
    /// A square of about so many cells, whose [corners](Self::corners) have a way between them.
    pub fn grid(self, cells: usize) -> Grid {
        let is_joined = |grid: &Grid| has_way(grid, Self::corners(grid));
        (0..)
            .map(|seed| self.draw(cells.isqrt() as u32, seed))
            .find(is_joined)
            .unwrap()
    }

    /// Two cells near opposite corners.
    pub fn corners(grid: &Grid) -> [UVec2; 2] {
        [UVec2::splat(4), grid.size() - 5]
    }

    /// Some pairs of random cells that have a way between them.
    pub fn trips(grid: &Grid) -> Vec<[UVec2; 2]> {
        let mut dice = Dice::new(12);
        let mut cell = || grid.size().map(|count| dice.below(count as usize) as u32);
        std::iter::repeat_with(|| [cell(), cell()])
            .filter(|&trip| has_way(grid, trip))
            .take(TRIPS)
            .collect()
    }

    fn draw(self, side: u32, seed: u64) -> Grid {
        let mut dice = Dice::new(seed);
        let is_door = |wall: UVec2, along: u32| {
            let mut dice = Dice::new(seed << 32 | u64::from(wall.x << 16 | wall.y));
            let first = 1 + dice.below(ROOM as usize - 3) as u32;
            dice.chance(0.8) && (first..first + 3).contains(&along)
        };
        let ground = |cell: UVec2| match (self, cell % ROOM) {
            (Self::Scattered, _) if dice.chance(0.2) => Ground::SOLID,
            (Self::Rooms, UVec2 { x: 0, y }) if !is_door(cell.with_y(cell.y - y + 1), y) => {
                Ground::SOLID
            }
            (Self::Rooms, UVec2 { x, y: 0 }) if !is_door(cell.with_x(cell.x - x + 1), x) => {
                Ground::SOLID
            }
            (Self::Rough, _) if dice.chance(0.1) => Ground::SOLID,
            (Self::Rough, _) => Ground::costing(1 + dice.below(9) as u8),
            _ => Ground::FREE,
        };
        Grid::from_fn(side, side, ground).unwrap()
    }
}

fn has_way(grid: &Grid, [from, to]: [UVec2; 2]) -> bool {
    path_grid::Wayfinder::new()
        .find(grid, grid.center(from), grid.center(to))
        .is_ok()
}
