//! Each body's way through a step, as straight legs between its jumps.

use ecs_motion::glam::DVec2;
use ecs_motion::{Position, Vec2};

use crate::index::{FURTHEST, first_touch};
use crate::moves::BreakKind;
use crate::{Collider, Moves};

/// A straight stretch at a steady speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// In seconds from the start of the step.
    start: f32,
    end: f32,
    pub(super) row: u32,
    /// The index of the row's leg before this one, or 0 for none.
    earlier: u32,
}

/// When and where two bodies first touch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub(super) time: f32,
    pub(super) centres: [Vec2; 2],
}

impl Leg {
    /// Whether both ends are in the world, which NaN is not.
    pub(super) fn is_sound(&self) -> bool {
        let is_placed = |point: Vec2| point.abs().cmple(Vec2::splat(FURTHEST)).all();
        is_placed(self.from) && is_placed(self.to)
    }

    /// A circle that holds a body all along it.
    #[inline]
    pub(super) fn around(&self, body: Collider) -> (Position, Collider) {
        let middle = (self.from + self.to) * 0.5;
        let rounding = middle.abs().element_sum() * 2e-7;
        let radius = (body.radius + (self.to - self.from).length() * 0.5) * 1.00001 + rounding;
        (
            Position(middle),
            Collider {
                radius: radius.min(f32::MAX),
                ..body
            },
        )
    }

    /// Its part between two times.
    #[inline]
    fn part(&self, start: f32, end: f32) -> [DVec2; 2] {
        let (from, to) = (self.from.as_dvec2(), self.to.as_dvec2());
        let at = |time: f32| {
            let [time, start, end] = [time, self.start, self.end].map(f64::from);
            from + (to - from) * ((time - start) / (end - start))
        };
        [
            if start > self.start { at(start) } else { from },
            if end < self.end { at(end) } else { to },
        ]
    }

    /// Where it first comes within `reach` of another.
    #[inline]
    pub(super) fn meets(&self, other: &Self, reach: f64) -> Option<Meeting> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        if start > end {
            return None;
        }
        let parts = [self.part(start, end), other.part(start, end)];
        let [before, after] = [0, 1].map(|side| parts[0][side] - parts[1][side]);
        let share = first_touch(before, after - before, reach)?;
        Some(Meeting {
            time: (f64::from(start) + (f64::from(end) - f64::from(start)) * share) as f32,
            centres: parts.map(|[from, to]| (from + (to - from) * share).as_vec2()),
        })
    }
}

/// The last leg of each row, by row, and then all earlier legs.
#[derive(Clone, Debug, Default)]
pub(super) struct Legs(pub(super) Vec<Leg>);

impl Legs {
    pub(super) fn trace<Id>(&mut self, moves: &Moves<'_, Id>, dt: f32) {
        let ends = moves.previous.iter().zip(&*moves.positions).zip(0..);
        self.0.clear();
        self.0.extend(ends.map(|((from, to), row)| Leg {
            from: from.0,
            to: to.0,
            start: 0.0,
            end: dt,
            row,
            earlier: 0,
        }));
        for gap in moves.breaks {
            let BreakKind::Jump { from, to } = gap.kind else {
                continue;
            };
            let mut last = self.0[gap.row];
            let time = gap.time.clamp(last.start, dt);
            if let Some(from) = from {
                self.0.push(Leg {
                    to: from,
                    end: time,
                    ..last
                });
                last.earlier = self.0.len() as u32 - 1;
            }
            self.0[gap.row] = Leg {
                from: to,
                start: time,
                ..last
            };
        }
    }

    /// A row's legs, from the last back.
    pub(super) fn of(&self, row: usize) -> impl Iterator<Item = &Leg> {
        std::iter::successors(Some(&self.0[row]), |leg| {
            (leg.earlier > 0).then(|| &self.0[leg.earlier as usize])
        })
    }
}
