//! Curves, flattened to waypoints.

use glam::{DVec2, Vec2};

use crate::error::{check_point, collect_points};
use crate::{MAX_WAYPOINTS, PathError, math};

/// Draws lines, Béziers, arcs and splines as waypoints, so that speed along them is constant.
///
/// No point of the true curve lies further than the tolerance from the polyline, apart from the
/// rounding of waypoints to f32. The first error is kept, and [`points`](Self::points) returns it.
///
/// ```
/// use path_core::{Curve, PathSet};
///
/// let bend = Curve::new([0.0, 0.0], 0.01)
///     .line_to([100.0, 0.0])
///     .arc([100.0, 50.0], std::f32::consts::PI)
///     .cubic_to([50.0, 100.0], [50.0, 150.0], [0.0, 150.0]);
/// let mut paths = PathSet::new();
/// let id = paths.add(bend.points()?)?;
/// assert_eq!(paths.path(id).end().to_array(), [0.0, 150.0]);
/// # Ok::<(), path_core::PathError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Curve {
    points: Result<Vec<Vec2>, PathError>,
    tolerance: f64,
}

impl Curve {
    /// Starts a curve at a point. The tolerance is in the units of the points.
    pub fn new(start: impl Into<Vec2>, tolerance: f32) -> Self {
        let start: Vec2 = start.into();
        let points: Result<Vec<Vec2>, PathError> = if tolerance > 0.0 && tolerance.is_finite() {
            check_point(start, 0).map(|()| vec![start])
        } else {
            Err(PathError::BadTolerance { tolerance })
        };
        Self {
            points,
            tolerance: f64::from(tolerance),
        }
    }

    /// A centripetal Catmull-Rom spline through the points. It makes no cusp or loop between them.
    pub fn catmull_rom(points: impl IntoIterator<Item = impl Into<Vec2>>, tolerance: f32) -> Self {
        Self::spline(collect_points(points), tolerance, false)
    }

    /// A centripetal Catmull-Rom spline that returns smoothly to its first point. That point is
    /// not repeated at the end: pass the result to [`add_closed`](crate::PathSet::add_closed).
    pub fn catmull_rom_closed(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        tolerance: f32,
    ) -> Self {
        Self::spline(collect_points(points), tolerance, true)
    }

    /// Adds a straight line.
    pub fn line_to(self, end: impl Into<Vec2>) -> Self {
        let end: DVec2 = end.into().as_dvec2();
        self.extend(0.0, |_: f64| end)
    }

    /// Adds a quadratic Bézier.
    pub fn quad_to(self, control: impl Into<Vec2>, end: impl Into<Vec2>) -> Self {
        let [start, control, end]: [DVec2; 3] = [
            self.last(),
            control.into().as_dvec2(),
            end.into().as_dvec2(),
        ];
        self.cubic(
            (start + control * 2.0) / 3.0,
            (end + control * 2.0) / 3.0,
            end,
        )
    }

    /// Adds a cubic Bézier.
    pub fn cubic_to(
        self,
        first_control: impl Into<Vec2>,
        second_control: impl Into<Vec2>,
        end: impl Into<Vec2>,
    ) -> Self {
        self.cubic(
            first_control.into().as_dvec2(),
            second_control.into().as_dvec2(),
            end.into().as_dvec2(),
        )
    }

    /// Adds a circular arc around `center`. The sweep is in radians, positive from +x toward +y.
    pub fn arc(self, center: impl Into<Vec2>, sweep: f32) -> Self {
        let center: DVec2 = center.into().as_dvec2();
        let arm: DVec2 = self.last() - center;
        let sweep: f64 = f64::from(sweep);
        self.extend(arm.length() * sweep * sweep, |t: f64| {
            let (sin, cos): (f64, f64) = math::sin_cos(sweep * t);
            center + arm * cos + DVec2::new(-arm.y, arm.x) * sin
        })
    }

    /// The waypoints, for [`PathSet::add`](crate::PathSet::add).
    ///
    /// # Errors
    /// For a bad tolerance, a value that is not finite, or a size past a limit.
    pub fn points(self) -> Result<Vec<Vec2>, PathError> {
        self.points
    }

    fn last(&self) -> DVec2 {
        let last: Option<&Vec2> = self.points.as_ref().ok().and_then(|points| points.last());
        last.map_or(DVec2::ZERO, |point: &Vec2| point.as_dvec2())
    }

    fn cubic(self, b: DVec2, c: DVec2, d: DVec2) -> Self {
        let a: DVec2 = self.last();
        // The second derivative is linear, so it is greatest at an end.
        let (first, last): (f64, f64) = ((a - b * 2.0 + c).length(), (b - c * 2.0 + d).length());
        self.extend(6.0 * if first > last { first } else { last }, |t: f64| {
            let u: f64 = 1.0 - t;
            a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
        })
    }

    /// Samples `curve` evenly over (0, 1]. Where `bend` bounds its second derivative, n chords
    /// stray by at most bend / (8 n²) (Wang's bound).
    fn extend(mut self, bend: f64, curve: impl Fn(f64) -> DVec2) -> Self {
        let chords: f64 = (bend / (8.0 * self.tolerance)).sqrt().ceil();
        self.points = self.points.and_then(|mut points: Vec<Vec2>| {
            if !chords.is_finite() {
                return Err(PathError::NotFinite {
                    index: points.len(),
                });
            }
            if chords > (MAX_WAYPOINTS - points.len()) as f64 {
                return Err(PathError::TooManyPoints);
            }
            let chords: u32 = (chords as u32).max(1);
            for chord in 1..=chords {
                let point: Vec2 = curve(f64::from(chord) / f64::from(chords)).as_vec2();
                check_point(point, points.len())?;
                points.push(point);
            }
            Ok(points)
        });
        self
    }

    fn spline(knots: Result<Vec<Vec2>, PathError>, tolerance: f32, closed: bool) -> Self {
        let Ok(mut knots) = knots else {
            return Self {
                points: knots,
                tolerance: 1.0,
            };
        };
        knots.dedup();
        if closed && knots.len() > 1 && knots.first() == knots.last() {
            knots.pop();
        }
        let mut curve: Self = Self::new(knots[0], tolerance);
        if let [only] = knots[..] {
            return curve.line_to(only);
        }
        let mut knots: Vec<DVec2> = knots.iter().map(|knot: &Vec2| knot.as_dvec2()).collect();
        let last: usize = knots.len() - 1;
        if closed {
            knots.extend([knots[0], knots[1]]);
            knots.insert(0, knots[last]);
        } else {
            // Mirrored neighbours make the spline leave each end straight.
            knots.push(knots[last] * 2.0 - knots[last - 1]);
            knots.insert(0, knots[0] * 2.0 - knots[1]);
        }
        for k in knots.windows(4) {
            curve = curve.cubic(control(k[0], k[1], k[2]), control(k[3], k[2], k[1]), k[2]);
        }
        if closed && let Ok(points) = &mut curve.points {
            points.pop();
        }
        curve
    }
}

/// The Bézier control point beside `knot`, for the spline's part from there to `next`.
fn control(previous: DVec2, knot: DVec2, next: DVec2) -> DVec2 {
    let before: f64 = (knot - previous).length().sqrt();
    let after: f64 = (next - knot).length().sqrt();
    let tangent: DVec2 =
        (knot - previous) / before - (next - previous) / (before + after) + (next - knot) / after;
    knot + tangent * (after / 3.0)
}
