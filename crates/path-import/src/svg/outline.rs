//! The outline of a shape element, as absolute lines and Béziers.

use std::f64::consts::SQRT_2;

use kurbo::{Arc, BezPath, Point, SvgArc, Vec2};
use svgtypes::{NumberListParser, PathParser, PathSegment};

use super::element::attribute;
use super::space::{Space, parse_length};
use super::style::Style;
use crate::xml::bad_attribute;
use crate::{ImportError, limits};

/// How far, as a share of its radius, an arc's Béziers may stray.
const ARC_ERROR: f64 = 1e-7;

pub(super) fn outline(style: &mut Style<'_>, space: Space) -> Result<BezPath, ImportError> {
    let (node, mut path) = (style.node, BezPath::new());
    match node.tag_name().name() {
        "path" => {
            let text = style.get("d").unwrap_or_default();
            let called = text
                .strip_prefix("path(")
                .and_then(|rest| rest.strip_suffix(')'));
            return path_data(called.map_or(text, |data| data.trim().trim_matches(['"', '\''])));
        }
        "rect" | "circle" | "ellipse" => return round_box(style, space),
        "line" => {
            path.move_to(space.point(node, ["x1", "y1"])?.to_point());
            path.line_to(space.point(node, ["x2", "y2"])?.to_point());
        }
        name => {
            let text = attribute(node, "points").unwrap_or_default().trim();
            let numbers = NumberListParser::from(text)
                .collect::<Result<Vec<f64>, _>>()
                .map_err(|_| bad_attribute(node, "points", text, "a list of x, y pairs"))?;
            let (pairs, odd) = numbers.as_chunks::<2>();
            style.ignored.extend(
                odd.first()
                    .map(|x| format!("{x}, the last of an odd count of points")),
            );
            if let [first, rest @ ..] = pairs {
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

/// A rectangle, circle or ellipse, clockwise from where SVG starts it.
fn round_box(style: &Style<'_>, space: Space) -> Result<BezPath, ImportError> {
    let (node, Vec2 { x: across, y: down }) = (style.node, space.viewport);
    let get = |name: &str, whole: f64| parse_length(node, name, style.get(name), whole);
    let pair = |x: &str, y: &str| -> Result<Vec2, ImportError> {
        Ok(Vec2::new(
            get(x, across)?.unwrap_or(0.0),
            get(y, down)?.unwrap_or(0.0),
        ))
    };
    let radii = match node.tag_name().name() {
        "circle" => [get("r", across.hypot(down) / SQRT_2)?; 2],
        _ => [get("rx", across)?, get("ry", down)?],
    };
    let [rx, ry] =
        [radii[0].or(radii[1]), radii[1].or(radii[0])].map(|radius| radius.unwrap_or(0.0).max(0.0));
    let is_rect = node.has_tag_name("rect");
    let (corner, size) = match is_rect {
        true => (pair("x", "y")?, pair("width", "height")?),
        false => (
            pair("cx", "cy")? - Vec2::new(rx, ry),
            Vec2::new(2.0 * rx, 2.0 * ry),
        ),
    };
    if size.x <= 0.0 || size.y <= 0.0 {
        return Ok(BezPath::new());
    }
    let (rx, ry) = if rx * ry > 0.0 {
        (rx.min(size.x / 2.0), ry.min(size.y / 2.0))
    } else {
        (0.0, 0.0)
    };
    let (left, top, right, bottom) = (corner.x, corner.y, corner.x + size.x, corner.y + size.y);
    // The start and the end of each side, with a corner's arc after it.
    let mut sides: [[Point; 2]; 4] = [
        [(left + rx, top), (right - rx, top)],
        [(right, top + ry), (right, bottom - ry)],
        [(right - rx, bottom), (left + rx, bottom)],
        [(left, bottom - ry), (left, top + ry)],
    ]
    .map(|side| side.map(Point::from));
    sides.rotate_left(usize::from(!is_rect));
    let mut pen = Pen {
        at: sides[0][0],
        ..Pen::default()
    };
    pen.path.move_to(pen.at);
    for (index, [_, end]) in sides.into_iter().enumerate() {
        if is_rect && end != pen.at {
            pen.line(end);
        }
        let (from, to, radii) = (pen.at, sides[(index + 1) % 4][0], Vec2::new(rx, ry));
        if from != to {
            (pen.arc(SvgArc {
                from,
                to,
                radii,
                x_rotation: 0.0,
                large_arc: false,
                sweep: true,
            }))
            .ok_or_else(|| ImportError::malformed("the shape is too large"))?;
        }
    }
    pen.path.close_path();
    Ok(pen.path)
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
