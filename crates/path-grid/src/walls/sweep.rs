//! A circle swept against solid cells, exactly. All here is counted in cells, as f64.
//!
//! Only the faces and corners that stick out are met, so nothing snags on the seam between two
//! cells. And only by a circle that moves toward them, so one that overlaps can always leave.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};

use crate::frame::{Frame, Spot};

/// The radius of a line of sight. It keeps one from slipping between two corners.
const HAIR: f64 = 1e-9;
/// Against a corner a circle counts as this much of itself, so that it enters a gap of its own width.
const AT_CORNERS: f64 = 0.999;

/// The cells, as walls.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(super) frame: &'a Frame,
    costs: &'a [u8],
    /// Dearer cells count as walls too.
    dearest: u8,
    /// Whether all outside the grid is wall.
    pub(super) is_fenced: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// How much of the step is taken by then.
    pub(super) share: f64,
    pub(super) normal: DVec2,
}

impl<'a> Terrain<'a> {
    #[inline]
    pub(crate) fn new(frame: &'a Frame, costs: &'a [u8]) -> Self {
        Self {
            frame,
            costs,
            dearest: u8::MAX,
            is_fenced: false,
        }
    }

    pub(crate) fn no_dearer_than(self, dearest: u8) -> Self {
        Self { dearest, ..self }
    }

    #[inline]
    pub(super) fn is_wall(&self, cell: Spot) -> bool {
        if self.frame.has(cell) {
            self.costs[self.frame.index(cell)].wrapping_sub(1) >= self.dearest
        } else {
            self.is_fenced
        }
    }

    /// Whether a circle goes from one point of the world to another, and meets no wall.
    pub(crate) fn is_open(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let [from, to] = [from, to].map(|point| self.frame.in_cells(point));
        let radius = f64::from(radius) / f64::from(self.frame.side);
        self.first_contact(from, to - from, radius).is_none()
    }

    /// The same, if it must not start in one either.
    pub(crate) fn is_open_wholly(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let is_free = self
            .frame
            .spot_at(from)
            .is_none_or(|cell| !self.is_wall(cell));
        is_free && self.is_open(from, to, radius)
    }

    /// The columns or rows that a stretch lies in, as far as one beyond the grid.
    #[inline]
    pub(super) fn covered(&self, axis: usize, low: f64, high: f64) -> RangeInclusive<i32> {
        let end = [self.frame.columns, self.frame.rows][axis];
        let floor = |place: f64| ((place + 1.0) as i32).clamp(0, end + 1) - 1;
        floor(low)..=floor(high)
    }

    /// Goes through strips of cells across the longer axis, until they start after the best so far.
    pub(super) fn first_contact(&self, from: DVec2, step: DVec2, radius: f64) -> Option<Contact> {
        let along = usize::from(step.y.abs() > step.x.abs());
        let (across, radius, to) = (1 - along, radius.max(HAIR), from + step);
        if step[along] == 0.0 {
            return None;
        }
        let (low, high) = (from.min(to) - radius, from.max(to) + radius);
        let mut strips = self.covered(along, low[along], high[along]);
        let mut best: Option<Contact> = None;
        while let Some(strip) = if step[along] > 0.0 {
            strips.next()
        } else {
            strips.next_back()
        } {
            let edges = [f64::from(strip) - radius, f64::from(strip + 1) + radius];
            let [enters, leaves] = shares_between(from[along], step[along], edges);
            if best.is_some_and(|best| best.share < enters) {
                break;
            }
            let [a, b] =
                [enters, leaves].map(|share| from[across] + step[across] * share.clamp(0.0, 1.0));
            for other in self.covered(across, a.min(b) - radius, a.max(b) + radius) {
                let cell = if along == 0 {
                    [strip, other]
                } else {
                    [other, strip]
                };
                if self.is_wall(cell) {
                    self.meet(cell, from, step, radius, &mut best);
                }
            }
        }
        best
    }

    fn meet(&self, cell: Spot, from: DVec2, step: DVec2, radius: f64, best: &mut Option<Contact>) {
        let mut offer = |contact: Option<Contact>| {
            if contact.is_some_and(|new| best.is_none_or(|old| new.share < old.share)) {
                *best = contact;
            }
        };
        let from = from - DVec2::new(cell[0].into(), cell[1].into()) - 0.5;
        let is_bare = |[across, up]: Spot| !self.is_wall([cell[0] + across, cell[1] + up]);
        let [sides, ends] =
            [[1, 0], [0, 1]].map(|[x, y]| [-1, 1].map(|sign| is_bare([x * sign, y * sign])));
        for (axis, bare) in [sides, ends].into_iter().enumerate() {
            if step[axis] != 0.0 && bare[usize::from(step[axis] < 0.0)] {
                offer(meet_face(axis, from, step, radius));
            }
        }
        for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            if sides[x] && ends[y] {
                let corner = DVec2::new(x as f64, y as f64) - 0.5;
                offer(meet_corner(corner, from, step, radius * AT_CORNERS));
            }
        }
    }
}

/// The shares of a step between which it lies between two edges, on one axis.
#[inline]
fn shares_between(from: f64, step: f64, [low, high]: [f64; 2]) -> [f64; 2] {
    match [(low - from) / step, (high - from) / step] {
        _ if step == 0.0 && (low..=high).contains(&from) => [0.0, 1.0],
        _ if step == 0.0 => [1.0, 0.0],
        [first, second] if step > 0.0 => [first, second],
        [first, second] => [second, first],
    }
}

/// When the centre enters the band in front of the face that it moves toward. The cell is around (0, 0).
fn meet_face(axis: usize, from: DVec2, step: DVec2, radius: f64) -> Option<Contact> {
    let outward = -step[axis].signum();
    let front = shares_between(
        from[axis] * outward,
        step[axis] * outward,
        [0.5, 0.5 + radius],
    );
    let beside = shares_between(from[1 - axis], step[1 - axis], [-0.5, 0.5]);
    let share = front[0].max(beside[0]).max(0.0) + 0.0;
    let mut normal = DVec2::ZERO;
    normal[axis] = outward;
    (share <= front[1].min(beside[1]).min(1.0)).then_some(Contact { share, normal })
}

/// When the centre enters the quarter circle outside a corner.
fn meet_corner(corner: DVec2, from: DVec2, step: DVec2, radius: f64) -> Option<Contact> {
    let (length, offset) = (step.length(), from - corner);
    let way = step / length;
    let (ahead, aside) = (-offset.dot(way), way.perp_dot(offset));
    if ahead <= radius * HAIR || aside.abs() >= radius {
        return None;
    }
    let half_chord = (radius * radius - aside * aside).sqrt();
    let (travel, touch) = match ahead - half_chord {
        travel if travel > 0.0 => (travel, way.perp() * aside - way * half_chord),
        _ => (0.0, offset),
    };
    let is_outside = (touch * corner).cmpge(DVec2::ZERO).all();
    (travel <= length && is_outside).then(|| Contact {
        share: travel / length,
        normal: touch / touch.length(),
    })
}
