//! Quick looks at the few cells around a small body, which spare most the exact sweep.

use glam::{DVec2, Vec2};

use super::{LEAST_RADIUS, ROUNDING, Sweep};
use crate::Grid;

/// Added to a number from 0 to 2^22, it leaves the nearest whole number in the low bits. A cast
/// would spend more on saturating than all the rest takes.
const ROUNDER: f32 = (3 << 22) as f32;

/// A grid's cells, with what each look needs worked out once.
#[derive(Clone, Copy, Debug)]
pub struct Glance<'a> {
    grid: &'a Grid,
    costs: &'a [u8],
    origin: Vec2,
    scale: f32,
    size: Vec2,
    columns: usize,
    /// More cells than the least radius and the rounding of an f32 can add to a radius.
    margin: f32,
}

/// The cell of a coordinate that is within the grid. One on a border may be given either.
#[inline(always)]
fn cell_of(place: f32) -> usize {
    ((place - 0.5 + ROUNDER).to_bits() & 0x3f_ffff) as usize
}

impl<'a> Glance<'a> {
    /// For many looks at one grid.
    #[inline(always)]
    pub fn new(grid: &'a Grid) -> Self {
        let (frame, scale) = (&grid.frame, 1.0 / grid.frame.side);
        let size = Vec2::new(frame.columns as f32, frame.rows as f32);
        let furthest =
            frame.origin.x.abs() * scale + frame.origin.y.abs() * scale + size.x + size.y;
        Self {
            grid,
            costs: &grid.cells.costs,
            origin: frame.origin,
            scale,
            size,
            columns: frame.columns as usize,
            margin: 2.0 * LEAST_RADIUS as f32 + 2.0 * ROUNDING as f32 * furthest,
        }
    }

    /// The usual case, with one branch: the move and a margin lie in two by two cells, and those are free.
    #[inline(always)]
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let middle = ((from - self.origin) + (to - self.origin)) * (0.5 * self.scale);
        let reach = (from - to).abs() * (0.5 * self.scale) + (radius * self.scale + self.margin);
        let (low, high) = (middle - reach, middle + reach);
        let is_inside =
            (low.x > 0.0) & (low.y > 0.0) & (high.x < self.size.x) & (high.y < self.size.y);
        if !(is_inside & (radius >= 0.0)) {
            return false;
        }
        let (left, right, bottom, top) = (
            cell_of(low.x),
            cell_of(high.x),
            cell_of(low.y),
            cell_of(high.y),
        );
        let is_free = |column: usize, row: usize| self.costs[row * self.columns + column] != 0;
        (right - left < 2)
            & (top - bottom < 2)
            & is_free(left, bottom)
            & is_free(right, bottom)
            & is_free(left, top)
            & is_free(right, top)
    }

    /// Whether a corner of a wall sticks out less than `reach` from a point, as a door's post does.
    #[inline(always)]
    pub fn is_near_a_corner(&self, point: Vec2, reach: f32) -> bool {
        // The corners that near are among those of the four by four cells around the nearest.
        let (place, cells) = ((point - self.origin) * self.scale, reach * self.scale);
        let is_inside = (place.x > 2.0)
            & (place.y > 2.0)
            & (place.x < self.size.x - 2.0)
            & (place.y < self.size.y - 2.0);
        if !(is_inside & (cells > self.margin) & (cells + self.margin < 1.5)) {
            return is_near_a_corner(self.grid, point, reach);
        }
        let (left, bottom) = (cell_of(place.x - 1.5), cell_of(place.y - 1.5));
        let (first, columns) = (bottom * self.columns + left, self.columns);
        let window = &self.costs[first..][..3 * columns + 4];
        // A row's solid cells, as the high bits of four bytes.
        let solid = |row: usize| {
            let costs = u32::from_le_bytes(
                *window[row * columns..]
                    .first_chunk()
                    .expect("it is in the window"),
            );
            !(((costs & 0x7f7f_7f7f) + 0x7f7f_7f7f) | costs) & 0x8080_8080
        };
        let rows = [solid(0), solid(1), solid(2), solid(3)];
        // Of the four cells around a post, just one is solid.
        let posts = |below: u32, above: u32| {
            let (a, b, c, d) = (below, below >> 8, above, above >> 8);
            (a ^ b ^ c ^ d) & !(a & b | c & d)
        };
        let first = Vec2::new((left + 1) as u32 as f32, (bottom + 1) as u32 as f32) - place;
        let squares = |first: f32| {
            [
                first * first,
                (first + 1.0) * (first + 1.0),
                (first + 2.0) * (first + 2.0),
            ]
        };
        let ([a, b, c], ups) = (squares(first.x), squares(first.y));
        let near = |row: usize| {
            let room = cells * cells - ups[row];
            let within =
                u32::from(a < room) << 7 | u32::from(b < room) << 15 | u32::from(c < room) << 23;
            posts(rows[row], rows[row + 1]) & within
        };
        near(0) | near(1) | near(2) != 0
    }
}

/// The same for any point and reach.
#[inline(never)]
fn is_near_a_corner(grid: &Grid, point: Vec2, reach: f32) -> bool {
    let Some(Sweep {
        terrain,
        from,
        radius,
        ..
    }) = Sweep::new(grid, point, point, reach)
    else {
        return false;
    };
    let corners = terrain.near(from + 0.5, from + 0.5, (radius - 0.5).max(0.0));
    corners.spots().any(|[x, y]| {
        let cells = [[x, y], [x - 1, y], [x, y - 1], [x - 1, y - 1]];
        from.distance_squared(DVec2::new(x.into(), y.into())) < radius * radius
            && cells
                .into_iter()
                .filter(|&cell| terrain.is_wall(cell))
                .count()
                == 1
    })
}

#[cfg(test)]
mod tests {
    use test_support::Dice;

    use super::*;
    use crate::Ground;

    #[test]
    fn a_glance_agrees_with_the_exact_look() {
        let (mut dice, mut seen) = (Dice::new(4), [0; 2]);
        for (origin, side) in [(0.0, 1.0), (-37.3, 0.7), (9e4, 1.0), (64.0, 16.0)] {
            let ground = |_| {
                if dice.chance(0.2) {
                    Ground::SOLID
                } else {
                    Ground::FREE
                }
            };
            let grid = Grid::from_fn(17, 12, ground)
                .unwrap()
                .placed([origin; 2], side)
                .unwrap();
            let glance = Glance::new(&grid);
            for round in 0..20_000 {
                let mut any = |low, high| match dice.range(low, high) {
                    any if round % 2 == 0 => side * (4.0 * any).round() / 4.0,
                    any => side * any,
                };
                let (from, reach) = (
                    Vec2::new(any(-1.0, 18.0), any(-1.0, 13.0)) + origin,
                    any(0.0, 1.7),
                );
                let to = from + Vec2::new(any(-0.3, 0.3), any(-0.3, 0.3));
                let is_near = glance.is_near_a_corner(from, reach);
                // At a tie, rounding decides.
                let exact =
                    |more: f32| is_near_a_corner(&grid, from, (reach + more * side).max(0.0));
                assert!(
                    [exact(-0.02), exact(0.02)].contains(&is_near),
                    "{from} {reach}"
                );
                let is_clear = glance.is_clear(from, to, reach / 3.0);
                assert!(!is_clear || Sweep::look_closer(&grid, from, to, reach / 3.0).is_none());
                seen = [seen[0] + u32::from(is_near), seen[1] + u32::from(is_clear)];
            }
        }
        assert!(seen[0] > 5000 && seen[1] > 5000);
    }
}
