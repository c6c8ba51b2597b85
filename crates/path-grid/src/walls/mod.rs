//! Solid cells as walls: sight, casts and slides.

mod glance;
mod slide;
mod sweep;

use glam::{DVec2, Vec2};

pub use glance::Glance;
use slide::inside;
use sweep::Contact;
pub(crate) use sweep::Terrain;

use crate::error::{check_radius, finite};
use crate::{Field, Grid};

/// A body that slides counts as at least so many cells in radius.
const LEAST_RADIUS: f64 = 1e-3;
/// And as this share of the furthest coordinate, so that no rounding puts its centre in a wall.
const ROUNDING: f64 = 5e-7;
/// A box of more cells is not worth a look before the sweep.
const QUICK_LOOK: usize = 64;

/// A moving circle's touch with a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// How much of the move's time has passed by then, from 0 to 1.
    pub share: f32,
    /// Where the circle's centre is.
    pub center: Vec2,
    /// The unit vector out of the wall.
    pub normal: Vec2,
}

/// # Panics
/// These panic on a point that is not finite, and on a radius that is negative or not finite.
impl Grid {
    /// Whether no solid cell lies on the line between two points. To graze a corner blocks it.
    /// Nothing outside the grid does.
    #[track_caller]
    pub fn sees(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> bool {
        let (from, to) = (finite(from, "a line's start"), finite(to, "a line's end"));
        self.land().terrain().is_open_wholly(from, to, 0.0)
    }

    /// The first wall that a circle runs into on its way between two points. It leaves a wall that
    /// it starts in unhindered, so a tower can look out from its own cell.
    #[inline]
    #[track_caller]
    pub fn cast(&self, from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32) -> Option<Touch> {
        let sweep = Sweep::new(self, from.into(), to.into(), radius)?;
        let (from, step) = (sweep.from, sweep.to - sweep.from);
        let contact = sweep.terrain.first_contact(from, step, sweep.radius)?;
        Some(sweep.touch(contact, from + step * contact.share))
    }

    /// Moves a circle from one point toward another, sliding along the walls in its way, and returns
    /// where it ends. It passes through none, however long the move. Each touch goes to `touched`.
    ///
    /// One that starts in a wall, or overlaps one, is first moved out the shortest way. One that
    /// meets none ends at `to` exactly.
    #[inline]
    #[track_caller]
    pub fn slide(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        touched: impl FnMut(Touch),
    ) -> Vec2 {
        let to = to.into();
        Sweep::new(self, from.into(), to, radius)
            .and_then(|sweep| sweep.slide(|| None, touched))
            .unwrap_or(to)
    }
}

impl Field<'_> {
    /// As [`Grid::slide`], but one that starts in a wall leaves it on a side that has a way.
    #[inline]
    #[track_caller]
    pub fn slide(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        touched: impl FnMut(Touch),
    ) -> Vec2 {
        let (from, to) = (from.into(), to.into());
        let exit = || Some(self.centre(self.way_in(from)?));
        Sweep::new(self.grid, from, to, radius)
            .and_then(|sweep| sweep.slide(exit, touched))
            .unwrap_or(to)
    }
}

/// A circle's move, counted in cells.
struct Sweep<'a> {
    terrain: Terrain<'a>,
    from: DVec2,
    to: DVec2,
    radius: f64,
    /// The least radius.
    skin: f64,
}

impl<'a> Sweep<'a> {
    /// It is `None` if no wall is near.
    #[inline(always)]
    #[track_caller]
    fn new(grid: &'a Grid, from: Vec2, to: Vec2, radius: f32) -> Option<Self> {
        if Glance::new(grid).is_clear(from, to, radius) {
            return None;
        }
        Self::look_closer(grid, from, to, radius)
    }

    #[track_caller]
    fn look_closer(grid: &'a Grid, from: Vec2, to: Vec2, radius: f32) -> Option<Self> {
        let (frame, side) = (&grid.frame, f64::from(grid.frame.side));
        let (from, to) = (finite(from, "a move's start"), finite(to, "a move's end"));
        let furthest = frame
            .origin
            .abs()
            .max(frame.far_corner().abs())
            .max_element();
        let skin = (f64::from(furthest) / side * ROUNDING).max(LEAST_RADIUS);
        let mut terrain = grid.land().terrain();
        terrain.is_fenced = !grid.has_open_edge && frame.spot_at(from).is_some();
        let (from, to) = (frame.in_cells(from), frame.in_cells(to));
        let radius = (f64::from(check_radius(radius)) / side).max(skin);
        let near = terrain.near(from, to, radius);
        let is_near = near.len() > QUICK_LOOK || near.spots().any(|cell| terrain.is_wall(cell));
        is_near.then_some(Self {
            terrain,
            from,
            to,
            radius,
            skin,
        })
    }

    fn touch(&self, contact: Contact, centre: DVec2) -> Touch {
        Touch {
            share: contact.share as f32,
            center: self.terrain.frame.in_world(centre),
            normal: contact.normal.as_vec2() + 0.0,
        }
    }

    /// It is `None` if nothing came in its way. `exit` may name a point in the cell to leave a wall for.
    fn slide(
        &self,
        exit: impl FnOnce() -> Option<Vec2>,
        mut touched: impl FnMut(Touch),
    ) -> Option<Vec2> {
        let (terrain, frame) = (&self.terrain, self.terrain.frame);
        let (mut start, own) = (
            self.from,
            [
                *terrain.covered(0, self.from.x, 0.0).start(),
                *terrain.covered(1, self.from.y, 0.0).start(),
            ],
        );
        if frame.has(own) && terrain.is_wall(own) {
            let exit = exit().and_then(|point| frame.spot_at(point));
            let Some(cell) = exit.or_else(|| terrain.nearest_free(own, start)) else {
                return Some(frame.in_world(start));
            };
            start = inside(cell, start, self.skin);
        }
        start = terrain.push_out(
            start,
            self.radius,
            (self.skin * 0.5).max(self.radius * 0.002),
        );
        let mut is_moved = start != self.from;
        let end = terrain.slide(
            start,
            self.to - self.from,
            self.radius,
            |contact, centre| {
                is_moved = true;
                touched(self.touch(contact, centre));
            },
        );
        is_moved.then(|| frame.in_world(end))
    }
}
