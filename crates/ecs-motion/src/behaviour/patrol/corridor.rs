//! Stretches of a line that no settled block is near, so that a patrol on one need not look.
//!
//! A corridor says which line it is about, so it does no harm once another entity is in its row.

use glam::{DVec2, Vec2};

use super::Patrol;
use super::block::{SKIN, hulls, slides_past, stretch_inside};
use super::grid::Grid;

/// A survey looks so many of the grid's cells each way, at most.
const CELLS: f64 = 3.0;

/// Where along its line a patrol's move starts, and where it ends.
pub(super) type Stretch = [f64; 2];

/// The line on which a patrol's box moves.
#[derive(Clone, Copy)]
pub(super) struct Line {
    origin: Vec2,
    unit: DVec2,
    half: Vec2,
    /// A hash of the three. Comparing them for every patrol would cost a quarter of its step.
    key: u64,
}

impl Line {
    /// A walker's line is level, at the height that the game has left it at.
    #[inline(always)]
    pub(super) fn of(patrol: &Patrol, height: Option<f32>, half: Vec2) -> Self {
        let bits = |size: Vec2| bytemuck::cast::<_, u64>(size.to_array());
        let size = (bits(half) ^ bits(patrol.half)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self {
            origin: Vec2::new(patrol.from.x, height.unwrap_or(patrol.from.y)),
            unit: patrol.unit,
            half,
            key: patrol.line ^ u64::from(height.map_or(0, f32::to_bits)) ^ size,
        }
    }

    /// A quick test that holds for most patrols: surely no block of a grid is near this stretch.
    #[inline(always)]
    pub(super) fn is_clear_of(&self, [from, to]: Stretch, grid: &Grid) -> bool {
        grid.is_empty() || {
            let (Vec2 { x, y }, along) = (self.half, from as f32);
            let reach = (if x > y { x } else { y }) + (to - from).abs() as f32 * 1.001;
            grid.is_clear(
                self.origin + self.unit.as_vec2() * along,
                reach + along.abs() * 1e-6,
            )
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corridor {
    /// The key of its line.
    line: u64,
    /// From where to where along the line.
    free: [f64; 2],
}

impl Corridor {
    #[inline(always)]
    pub(super) fn is_on(&self, line: &Line) -> bool {
        self.line == line.key
    }

    /// Whether a stretch of a line lies inside.
    #[inline(always)]
    pub(super) fn holds(&self, line: &Line, [from, to]: Stretch) -> bool {
        let [low, high] = self.free;
        let least = if from < to { from } else { to };
        let most = if from > to { from } else { to };
        self.is_on(line) && least >= low && most <= high
    }

    /// Whether a patrol on its line meets no block within `travel`, wherever it turns. One that
    /// only touches an end of the patrol's is not met.
    #[inline]
    pub(super) fn holds_turns(&self, ends: [f64; 2], along: f64, travel: f64) -> bool {
        let ([low, high], give) = (self.free, 0.5 * SKIN);
        (along - travel >= low || ends[0] >= low - give && along >= low - give)
            && (along + travel <= high || ends[1] <= high + give && along <= high + give)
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

        // Where boxes touch, at most, with the rounding of an f64.
        let (origin, half) = (line.origin.as_dvec2(), line.half.as_dvec2());
        let far = origin.abs().element_sum() + low.abs() + high.abs();
        let slack =
            |reach| hulls(DVec2::splat(far), reach)[0] + 1e-13 * (far + reach.element_sum());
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
            (self.line, self.free) = (line.key, [low, high]);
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
