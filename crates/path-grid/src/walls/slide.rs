//! Sliding along walls, and getting out of them. All here is counted in cells, as f64.

use glam::DVec2;

use super::sweep::{Contact, Terrain};
use crate::frame::{Spot, Window};

/// A slide ends at its so-manyth wall.
const MOST_TOUCHES: usize = 8;
/// A centre that is more cells than this from free ground stays where it is.
const DEEPEST: i32 = 32;

impl Terrain<'_> {
    /// Returns where a step ends. Each contact is told with its place, and its share of the whole.
    pub(super) fn slide(
        &self,
        mut at: DVec2,
        wish: DVec2,
        radius: f64,
        mut touch: impl FnMut(Contact, DVec2),
    ) -> DVec2 {
        let (mut step, mut done) = (wish, 0.0);
        for _ in 0..MOST_TOUCHES {
            let Some(Contact { share, normal }) = self.first_contact(at, step, radius) else {
                return at + step;
            };
            at += step * share;
            done += (1.0 - done) * share;
            touch(
                Contact {
                    share: done,
                    normal,
                },
                at,
            );
            step = (step - normal * step.dot(normal)) * (1.0 - share);
            if step.dot(wish) <= 0.0 {
                break;
            }
        }
        at
    }

    /// The cells of the box around a stretch.
    #[inline]
    pub(super) fn near(&self, from: DVec2, to: DVec2, radius: f64) -> Window {
        let (low, high) = (from.min(to) - radius, from.max(to) + radius);
        let (columns, rows) = (
            self.covered(0, low.x, high.x),
            self.covered(1, low.y, high.y),
        );
        Window {
            columns: *columns.start()..columns.end() + 1,
            rows: *rows.start()..rows.end() + 1,
        }
    }

    /// Slides a circle out of the solid cells that it overlaps by more than `slack`, as far as there
    /// is room. Its centre is in none. The grid's edge pushes nobody, so that one can walk in.
    pub(super) fn push_out(&self, mut at: DVec2, radius: f64, slack: f64) -> DVec2 {
        // Two walls can meet in a corner.
        for _ in 0..2 {
            let mut nearest = (radius - slack, DVec2::ZERO);
            self.near(at, at, radius).spots().for_each(|cell| {
                if self.frame.has(cell) && self.is_wall(cell) {
                    let away = at - inside(cell, at, 0.0);
                    let gap = away.length();
                    if gap < nearest.0 {
                        nearest = (
                            gap,
                            if gap > 0.0 {
                                away / gap
                            } else {
                                off_the_face(cell, at)
                            },
                        );
                    }
                }
            });
            let (gap, way) = nearest;
            if way == DVec2::ZERO {
                break;
            }
            at = self.slide(at, way * (radius - gap), radius, |_, _| {});
        }
        at
    }

    /// The free cell that is nearest to a centre in a solid one. Of equals, it is the first.
    pub(super) fn nearest_free(&self, own: Spot, at: DVec2) -> Option<Spot> {
        let gap = |&cell: &Spot| at.distance_squared(inside(cell, at, 0.0)).to_bits();
        let within = |reach: i32| {
            (self.frame.around(own, reach).spots())
                .filter(|&cell| !self.is_wall(cell))
                .min_by_key(gap)
        };
        [1, 4, DEEPEST].into_iter().find_map(within)
    }
}

/// The point of a cell that is nearest to another, and `margin` from its edges.
pub(super) fn inside([column, row]: Spot, point: DVec2, margin: f64) -> DVec2 {
    let corner = DVec2::new(column.into(), row.into());
    point.max(corner + margin).min(corner + (1.0 - margin))
}

/// The way out for a centre that lies on one of a cell's upper edges.
fn off_the_face([column, row]: Spot, at: DVec2) -> DVec2 {
    let on = DVec2::new(
        f64::from(at.x > f64::from(column) + 0.999_999),
        f64::from(at.y > f64::from(row) + 0.999_999),
    );
    on.normalize_or_zero()
}
