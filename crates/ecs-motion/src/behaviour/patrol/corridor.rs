//! Stretches of a line that no settled block is near, so that a patrol on one need not look.
//!
//! A corridor says which line it is about, so it does no harm once another entity is in its row.

use glam::{DVec2, Vec2};

use super::Patrol;
use super::block::{SKIN, slides_past, stretch_inside};
use super::grid::Grid;
use crate::Position;

/// A survey looks so many of the grid's cells each way, at most.
const CELLS: f64 = 3.0;

/// Where along its line a patrol's move starts, and where it ends.
pub(super) type Stretch = [f64; 2];

/// The line on which a patrol's box moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    origin: Vec2,
    unit: Vec2,
    half: Vec2,
}

impl Line {
    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        let bits = |point: Vec2| bytemuck::cast::<_, u64>(point.to_array());
        let differ = |a, b| bits(a) ^ bits(b);
        let places = differ(self.origin, other.origin) | differ(self.unit, other.unit);
        places | differ(self.half, other.half) == 0
    }

    /// A walker's line is level, at the height that the game has left it at.
    #[inline(always)]
    pub(super) fn of(patrol: &Patrol, position: Position, half: Vec2) -> Self {
        let y = if patrol.walks {
            position.0.y
        } else {
            patrol.from.y
        };
        Self {
            origin: Vec2::new(patrol.from.x, y),
            unit: patrol.unit.as_vec2(),
            half,
        }
    }

    /// A quick test that holds for most patrols: surely no block of a grid is near this stretch.
    #[inline(always)]
    pub(super) fn is_clear_of(&self, [from, to]: Stretch, grid: &Grid) -> bool {
        grid.is_empty() || {
            let (Vec2 { x, y }, along) = (self.half, from as f32);
            let reach = (if x > y { x } else { y }) + (to - from).abs() as f32 * 1.001;
            grid.is_clear(self.origin + self.unit * along, reach + along.abs() * 1e-6)
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corridor {
    line: Line,
    /// From where to where along the line.
    free: [f32; 2],
}

impl Corridor {
    /// Whether a stretch of a line lies inside.
    #[inline(always)]
    pub(super) fn holds(&self, line: &Line, [from, to]: Stretch) -> bool {
        let ([low, high], from, to) = (self.free, from as f32, to as f32);
        self.line.is(line) && from >= low && to >= low && from <= high && to <= high
    }

    /// Finds the free stretch that a patrol is on. It stays as it is for one that is only at its end.
    #[inline(never)]
    pub(super) fn survey(
        &mut self,
        patrol: &Patrol,
        line: Line,
        along: f64,
        dt: f32,
        settled: &Grid,
    ) {
        if self.holds(&line, [along; 2]) {
            return;
        }
        let (pad, most) = (
            4.0 * f64::from(patrol.most_travel(dt)),
            CELLS * settled.cell_width(),
        );
        let mut low = (patrol.ends[0].min(along) - pad).max(along - most);
        let mut high = (patrol.ends[1].max(along) + pad).min(along + most);

        // More than the skin of a contact, with the rounding of all that is kept as an f32.
        let (origin, half) = (line.origin.as_dvec2(), line.half.as_dvec2());
        let far = origin.abs().element_sum() + low.abs() + high.abs();
        let slack = |reach: DVec2| reach + 1e-6 * (far + reach.element_sum()) + 2.0 * SKIN;
        let center = origin + patrol.unit * (0.5 * (low + high));
        let extent = patrol.unit.abs() * (0.5 * (high - low)) + slack(half);
        settled.for_each_near(center, extent, |solid| {
            let (offset, reach) = (
                solid.center.as_dvec2() - origin,
                solid.half.as_dvec2() + half,
            );
            if !slides_past(origin, patrol.unit, offset, reach)
                && let Some([enter, leave]) = stretch_inside(patrol.unit, offset, slack(reach))
            {
                if leave < along {
                    low = low.max(leave);
                } else {
                    high = high.min(enter);
                }
            }
        });
        if along <= high {
            let free = [low as f32, high as f32];
            *self = Self { line, free };
        }
    }
}

/// For each table, a corridor for each row, and the build of the settled grid that they hold for.
#[derive(Clone, Debug, Default)]
pub(super) struct Corridors(Vec<(u64, Vec<Corridor>)>);

impl Corridors {
    #[inline]
    pub(super) fn of(&mut self, table: usize, rows: usize, build: u64) -> &mut [Corridor] {
        if self.0.len() <= table {
            self.0.resize_with(table + 1, Default::default);
        }
        let (built, corridors) = &mut self.0[table];
        if std::mem::replace(built, build) != build {
            corridors.clear();
        }
        if corridors.len() < rows {
            corridors.resize(rows, Corridor::default());
        }
        &mut corridors[..rows]
    }
}
