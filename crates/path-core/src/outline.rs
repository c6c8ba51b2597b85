//! A curve's waypoints before they are sampled, so that too many are refused by their count alone.

use glam::{DVec2, Vec2};

use crate::error::check_point;
use crate::{MAX_WAYPOINTS, PathError, math};

/// One part of a curve, as a function on (0, 1].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stroke {
    Line(DVec2),
    Cubic([DVec2; 4]),
    Arc {
        center: DVec2,
        arm: DVec2,
        sweep: f64,
    },
}

impl Stroke {
    /// A bound on its second derivative.
    fn bend(&self) -> f64 {
        match *self {
            Self::Line(_) => 0.0,
            Self::Cubic([a, b, c, d]) => {
                // The second derivative is linear, so it is greatest at an end.
                let (first, last) = ((a - b * 2.0 + c).length(), (b - c * 2.0 + d).length());
                6.0 * if first > last { first } else { last }
            }
            Self::Arc { arm, sweep, .. } => arm.length() * sweep * sweep,
        }
    }

    /// The end of one of so many even chords, counted from 1.
    fn sample(&self, chord: u32, chords: u32) -> Vec2 {
        let t = f64::from(chord) / f64::from(chords);
        let point = match *self {
            Self::Line(end) => end,
            Self::Cubic([a, b, c, d]) => {
                let u = 1.0 - t;
                a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
            }
            Self::Arc { center, arm, sweep } => {
                let (sin, cos) = math::sin_cos(sweep * t);
                center + arm * cos + DVec2::new(-arm.y, arm.x) * sin
            }
        };
        point.as_vec2()
    }
}

/// The waypoints inside a stroke: the ends of its chords `1..last`.
#[derive(Clone, Debug)]
struct Inside {
    stroke: Stroke,
    chords: u32,
    last: u32,
    /// Which of the outline's `ends` is the end of chord `last`.
    end: usize,
}

impl Inside {
    fn points(&self) -> impl Iterator<Item = Vec2> {
        (1..self.last).map(|chord| self.stroke.sample(chord, self.chords))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    /// The start, and the end of each stroke.
    ends: Vec<Vec2>,
    /// For the strokes of more than one chord.
    insides: Vec<Inside>,
    len: usize,
}

impl Outline {
    pub(crate) fn new(start: Vec2) -> Self {
        Self {
            ends: vec![start],
            insides: Vec::new(),
            len: 1,
        }
    }

    /// The number of waypoints.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Whether any two waypoints differ.
    pub(crate) fn has_length(&self) -> bool {
        let insides = self.insides.iter().flat_map(Inside::points);
        (self.ends.iter().copied().chain(insides)).any(|point| point != self.ends[0])
    }

    pub(crate) fn end(&self) -> Vec2 {
        self.ends[self.ends.len() - 1]
    }

    /// Where `bend` bounds a stroke's second derivative, n even chords stray by at most
    /// bend / (8 n²) (Wang's bound).
    pub(crate) fn with(mut self, stroke: Stroke, tolerance: f64) -> Result<Self, PathError> {
        let chords = (stroke.bend() / (8.0 * tolerance)).sqrt().ceil();
        if !chords.is_finite() {
            let index = self.len;
            return Err(self.first_error(PathError::NotFinite { index }));
        }
        if chords.max(1.0) > (MAX_WAYPOINTS - self.len) as f64 {
            return Err(PathError::TooManyPoints);
        }
        let chords = (chords as u32).max(1);
        if chords > 1 {
            self.insides.push(Inside {
                stroke,
                chords,
                last: chords,
                end: self.ends.len(),
            });
        }
        self.ends.push(stroke.sample(chords, chords));
        self.len += chords as usize;
        match check_point(self.end(), self.len - 1) {
            Ok(()) => Ok(self),
            Err(error) => Err(self.first_error(error)),
        }
    }

    /// A bad waypoint inside a stroke comes before an error at the end.
    fn first_error(self, at_end: PathError) -> PathError {
        self.flatten().err().unwrap_or(at_end)
    }

    /// Drops the last waypoint, of two or more.
    pub(crate) fn leave_out_end(&mut self) {
        self.ends.pop();
        self.len -= 1;
        if let Some(inside) = self.insides.last_mut()
            && inside.end == self.ends.len()
        {
            inside.last -= 1;
            self.ends
                .push(inside.stroke.sample(inside.last, inside.chords));
        }
    }

    pub(crate) fn flatten(self) -> Result<Vec<Vec2>, PathError> {
        if self.insides.is_empty() {
            return Ok(self.ends);
        }
        let mut points = Vec::with_capacity(self.len);
        let mut copied = 0;
        for inside in &self.insides {
            points.extend_from_slice(&self.ends[copied..inside.end]);
            copied = inside.end;
            for point in inside.points() {
                check_point(point, points.len())?;
                points.push(point);
            }
        }
        points.extend_from_slice(&self.ends[copied..]);
        Ok(points)
    }
}
