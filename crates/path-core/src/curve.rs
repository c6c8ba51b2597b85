//! Curves, flattened to waypoints.

use glam::{DVec2, Vec2};

use crate::PathError;
use crate::error::{check_point, collect_points};
use crate::outline::{Outline, Stroke};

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
    outline: Result<Outline, PathError>,
    tolerance: f64,
}

impl Curve {
    /// Starts a curve at a point. The tolerance is in the units of the points.
    pub fn new(start: impl Into<Vec2>, tolerance: f32) -> Self {
        let start: Vec2 = start.into();
        let outline = if tolerance > 0.0 && tolerance.is_finite() {
            check_point(start, 0).map(|()| Outline::new(start))
        } else {
            Err(PathError::BadTolerance { tolerance })
        };
        Self {
            outline,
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
        self.extend(Stroke::Line(end.into().as_dvec2()))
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
        let arm = self.last() - center;
        let sweep = f64::from(sweep);
        self.extend(Stroke::Arc { center, arm, sweep })
    }

    /// The waypoints, for [`PathSet::add`](crate::PathSet::add).
    ///
    /// # Errors
    /// For a bad tolerance, a value that is not finite, or a size past a limit.
    pub fn points(self) -> Result<Vec<Vec2>, PathError> {
        self.outline?.flatten()
    }

    /// No part of the API.
    #[doc(hidden)]
    pub fn waypoint_count(&self) -> Result<usize, PathError> {
        self.outline
            .as_ref()
            .map(Outline::len)
            .map_err(|&error| error)
    }

    /// No part of the API.
    #[doc(hidden)]
    pub fn has_length(&self) -> bool {
        self.outline.as_ref().is_ok_and(Outline::has_length)
    }

    fn last(&self) -> DVec2 {
        (self.outline.as_ref()).map_or(DVec2::ZERO, |outline| outline.end().as_dvec2())
    }

    fn cubic(self, b: DVec2, c: DVec2, d: DVec2) -> Self {
        let a = self.last();
        self.extend(Stroke::Cubic([a, b, c, d]))
    }

    fn extend(mut self, stroke: Stroke) -> Self {
        self.outline = (self.outline).and_then(|outline| outline.with(stroke, self.tolerance));
        self
    }

    fn spline(knots: Result<Vec<Vec2>, PathError>, tolerance: f32, closed: bool) -> Self {
        let mut knots = match knots {
            Ok(knots) => knots,
            Err(error) => {
                return Self {
                    outline: Err(error),
                    tolerance: 1.0,
                };
            }
        };
        knots.dedup();
        if closed && knots.len() > 1 && knots.first() == knots.last() {
            knots.pop();
        }
        let mut curve = Self::new(knots[0], tolerance);
        if let [only] = knots[..] {
            return curve.line_to(only);
        }
        let mut knots: Vec<DVec2> = knots.iter().map(|knot| knot.as_dvec2()).collect();
        let last = knots.len() - 1;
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
        if closed && let Ok(outline) = &mut curve.outline {
            outline.leave_out_end();
        }
        curve
    }
}

/// The Bézier control point beside `knot`, for the spline's part from there to `next`.
fn control(previous: DVec2, knot: DVec2, next: DVec2) -> DVec2 {
    let before = (knot - previous).length().sqrt();
    let after = (next - knot).length().sqrt();
    let tangent =
        (knot - previous) / before - (next - previous) / (before + after) + (next - knot) / after;
    knot + tangent * (after / 3.0)
}
