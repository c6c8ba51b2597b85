//! The outline of a shape element, as absolute lines and Béziers.

use kurbo::{Arc, BezPath, Point, SvgArc, Vec2};
use roxmltree::Node;
use svgtypes::{NumberListParser, PathParser, PathSegment};

use super::element::attribute;
use super::space::Space;
use crate::xml::bad_attribute;
use crate::{ImportError, limits};

/// How far, as a share of its radius, an arc's Béziers may stray.
const ARC_ERROR: f64 = 1e-7;

pub(super) fn outline(node: Node<'_, '_>, space: Space) -> Result<BezPath, ImportError> {
    let mut path = BezPath::new();
    match node.tag_name().name() {
        "path" => return path_data(attribute(node, "d").unwrap_or_default()),
        "line" => {
            path.move_to(space.point(node, ["x1", "y1"])?.to_point());
            path.line_to(space.point(node, ["x2", "y2"])?.to_point());
        }
        name => {
            let text = attribute(node, "points").unwrap_or_default().trim();
            let numbers = NumberListParser::from(text)
                .collect::<Result<Vec<f64>, _>>()
                .ok()
                .filter(|numbers| numbers.len().is_multiple_of(2))
                .ok_or_else(|| bad_attribute(node, "points", text, "a list of x, y pairs"))?;
            if let [first, rest @ ..] = numbers.as_chunks::<2>().0 {
                path.move_to((first[0], first[1]));
                rest.iter().for_each(|[x, y]| path.line_to((*x, *y)));
                if name == "polygon" {
                    path.close_path();
                }
            }
        }
    }
    Ok(path)
}

fn path_data(text: &str) -> Result<BezPath, ImportError> {
    let mut pen = Pen::default();
    if text.trim() == "none" {
        return Ok(pen.path);
    }
    for (segment, number) in PathParser::from(text).zip(1_usize..) {
        let bad = |cause: &dyn std::fmt::Display| -> ImportError {
            ImportError::malformed(format!("bad path data in segment {number}: {cause}"))
        };
        pen.draw(segment.map_err(|error| bad(&error))?)
            .ok_or_else(|| bad(&"the arc's numbers are too large"))?;
        limits::WAYPOINTS.check(pen.path.elements().len())?;
    }
    Ok(pen.path)
}

/// Resolves relative and smooth commands. svgtypes has its own, but that one approximates arcs
/// to a fixed 0.1 user units, which is coarse in a small viewBox and unbounded for a huge radius.
#[derive(Default)]
struct Pen {
    path: BezPath,
    at: Point,
    start: Point,
    /// The last control point, if the last segment was a cubic, and likewise for a quadratic.
    cubic: Option<Point>,
    quadratic: Option<Point>,
}

impl Pen {
    fn draw(&mut self, segment: PathSegment) -> Option<()> {
        let at = self.at;
        let base = if segment.is_abs() { Point::ZERO } else { at };
        let point = |x, y| -> Point { base + Vec2::new(x, y) };
        let mirror = |control: Option<Point>| -> Point { at + (at - control.unwrap_or(at)) };
        let smooth = [self.cubic.take(), self.quadratic.take()].map(mirror);
        match segment {
            PathSegment::MoveTo { x, y, .. } => {
                (self.start, self.at) = (point(x, y), point(x, y));
                self.path.move_to(self.at);
            }
            PathSegment::LineTo { x, y, .. } => self.line(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => self.line(Point::new(base.x + x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => self.line(Point::new(at.x, base.y + y)),
            PathSegment::CurveTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
                ..
            } => self.cubic(point(x1, y1), point(x2, y2), point(x, y)),
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.cubic(smooth[0], point(x2, y2), point(x, y))
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => self.quad(point(x1, y1), point(x, y)),
            PathSegment::SmoothQuadratic { x, y, .. } => self.quad(smooth[1], point(x, y)),
            PathSegment::EllipticalArc {
                rx,
                ry,
                x_axis_rotation,
                large_arc,
                sweep,
                x,
                y,
                ..
            } => self.arc(SvgArc {
                from: at,
                to: point(x, y),
                radii: Vec2::new(rx, ry),
                x_rotation: x_axis_rotation.to_radians(),
                large_arc,
                sweep,
            })?,
            PathSegment::ClosePath { .. } => {
                self.path.close_path();
                self.at = self.start;
                self.path.move_to(self.at);
            }
        }
        Some(())
    }

    fn line(&mut self, end: Point) {
        self.path.line_to(end);
        self.at = end;
    }

    fn cubic(&mut self, first: Point, second: Point, end: Point) {
        self.path.curve_to(first, second, end);
        (self.cubic, self.at) = (Some(second), end);
    }

    fn quad(&mut self, control: Point, end: Point) {
        self.path.quad_to(control, end);
        (self.quadratic, self.at) = (Some(control), end);
    }

    fn arc(&mut self, arc: SvgArc) -> Option<()> {
        let chord = arc.from.distance(arc.to);
        if !(chord + arc.radii.length() < 1e30 && arc.x_rotation.is_finite()) {
            return None;
        }
        match (chord > 1e-30).then(|| Arc::from_svg_arc(&arc)).flatten() {
            Some(ellipse) => {
                let tolerance = ellipse.radii.x.max(ellipse.radii.y) * ARC_ERROR;
                let mut cubics: Vec<[Point; 3]> = Vec::new();
                ellipse.to_cubic_beziers(tolerance, |a, b, end| cubics.push([a, b, end]));
                // The end must be exact, for the path to close and to meet others.
                let [first, second, _] = cubics.pop().unwrap_or([arc.from, arc.to, arc.to]);
                for [first, second, end] in cubics {
                    self.path.curve_to(first, second, end);
                }
                self.path.curve_to(first, second, arc.to);
                self.at = arc.to;
            }
            None => self.line(arc.to),
        }
        Some(())
    }
}
