//! Reads the paths, lines, polylines and polygons that an SVG file draws.

mod element;
mod outline;
mod space;
mod style;

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::{Affine, PathEl, Point};
use path_core::{Curve, Vec2};
use roxmltree::Node;

use crate::draft::{Draft, bad_path};
use crate::error::quote;
use crate::level::{Labels, Properties};
use crate::{ImportError, Level, Property, limits, xml};
use element::{attribute, kind, name};
use space::Space;
use style::Styles;

const XLINK: &str = "http://www.w3.org/1999/xlink";

const SHAPES: [&str; 4] = ["path", "line", "polyline", "polygon"];
/// Attributes that become something other than a property.
const NOT_PROPERTIES: [&str; 10] = [
    "d",
    "points",
    "x1",
    "y1",
    "x2",
    "y2",
    "transform",
    "style",
    "id",
    "class",
];

/// A subpath that has a length.
struct Subpath<'a> {
    node: Node<'a, 'a>,
    labels: Arc<Labels>,
    curve: Curve,
    closed: bool,
}

impl Subpath<'_> {
    fn add_to(self, draft: &mut Draft) -> Result<(), ImportError> {
        (self.curve.points())
            .map_err(|error| bad_path(&self.labels, error))
            .and_then(|points| draft.add(&self.labels, points, self.closed))
            .map_err(|error| error.at(xml::line_of(self.node)))
    }
}

struct Reader<'a> {
    draft: Draft,
    /// They are flattened last, once all are known to fit the limits.
    subpaths: Vec<Subpath<'a>>,
    styles: Styles<'a>,
    ids: BTreeMap<&'a str, Node<'a, 'a>>,
    /// How far, in pixels, a flattened curve may stray.
    tolerance: f32,
    /// The elements around the one being read, through any `use`.
    ancestors: Vec<Node<'a, 'a>>,
    /// The names and ids of the groups among them.
    layers: Vec<Arc<str>>,
    /// What was read so far, counting each copy that `use` makes.
    nodes: usize,
    bytes: usize,
}

pub(crate) fn read(text: &str) -> Result<Level, ImportError> {
    let document = xml::parse(text, "svg")?;
    let root = document.root_element();
    let space = Space::around(root)?;
    let picture = space.inside(root, None)?;
    let [width, _, _, height, ..] = picture.to_pixels.as_coeffs();
    let side = (width * picture.viewport.x).max(height * picture.viewport.y);
    let mut reader: Reader<'_> = Reader {
        draft: Draft::default(),
        subpaths: Vec::new(),
        styles: Styles::of(&document)?,
        // Backwards, since the first element with an id keeps it.
        ids: document
            .descendants()
            .rev()
            .filter_map(|node| Some((attribute(node, "id")?, node)))
            .collect(),
        tolerance: if side > 0.0 {
            (side * 1e-5).clamp(1e-5, 0.01) as f32
        } else {
            0.01
        },
        ancestors: Vec::new(),
        layers: Vec::new(),
        nodes: 0,
        bytes: 0,
    };
    reader.element(root, space)?;
    for subpath in reader.subpaths {
        subpath.add_to(&mut reader.draft)?;
    }
    reader
        .draft
        .finish("a path, line, polyline or polygon; convert rectangles, circles and text to paths")
}

impl<'a> Reader<'a> {
    fn element(&mut self, node: Node<'a, 'a>, space: Space) -> Result<(), ImportError> {
        self.count(node)
            .and_then(|()| self.draw(node, space))
            .map_err(|error| match error.line() {
                Some(_) => error,
                None => error.at(xml::line_of(node)),
            })
    }

    fn count(&mut self, node: Node<'a, 'a>) -> Result<(), ImportError> {
        self.nodes += 1;
        self.bytes += node.children().count() + name(node).map_or(0, str::len);
        self.bytes += node
            .attributes()
            .map(|attribute| 1 + attribute.value().len())
            .sum::<usize>();
        limits::ELEMENTS.check(self.nodes)?;
        limits::BYTES.check(self.bytes)?;
        limits::DEPTH.check(self.ancestors.len() + 1)
    }

    fn draw(&mut self, node: Node<'a, 'a>, space: Space) -> Result<(), ImportError> {
        let user = self
            .ancestors
            .last()
            .copied()
            .filter(|above| kind(*above) == "use");
        let is_shape = SHAPES.contains(&kind(node));
        let is_viewport = kind(node) == "svg" || (kind(node) == "symbol" && user.is_some());
        if !(is_shape || is_viewport || matches!(kind(node), "g" | "a" | "switch" | "use")) {
            return Ok(());
        }
        let style = self.styles.get(node)?;
        let title = || -> String {
            name(node)
                .or(attribute(node, "id"))
                .map_or(format!("a <{}>", kind(node)), quote)
        };
        if style.is_hidden {
            self.draft
                .warn(format!("{} is hidden, so it is left out", title()));
            return Ok(());
        }
        if style.transform.is_some() && style.transform_box.is_some_and(|value| value != "view-box")
        {
            self.draft.warn(format!(
                "{} may be misplaced: transform-box is not read",
                title()
            ));
        }
        let mut space = space.transformed(node, &style)?;
        if is_shape {
            return self.shape(node, space);
        }
        if is_viewport {
            space = space.inside(node, user)?;
        }
        let depth = self.layers.len();
        if !self.ancestors.is_empty() {
            self.layers.extend(
                [attribute(node, "id"), name(node)]
                    .into_iter()
                    .flatten()
                    .map(Arc::from),
            );
        }
        self.ancestors.push(node);
        self.contents(node, space)?;
        self.ancestors.pop();
        self.layers.truncate(depth);
        Ok(())
    }

    fn contents(&mut self, node: Node<'a, 'a>, space: Space) -> Result<(), ImportError> {
        let mut children = node.children().filter(Node::is_element);
        match kind(node) {
            "use" => self.copy(node, space),
            "switch" => children
                .find(is_choice)
                .map_or(Ok(()), |child| self.element(child, space)),
            _ => children.try_for_each(|child| self.element(child, space)),
        }
    }

    fn copy(&mut self, node: Node<'a, 'a>, space: Space) -> Result<(), ImportError> {
        let link = attribute(node, "href")
            .or(node.attribute((XLINK, "href")))
            .unwrap_or_default()
            .trim();
        let Some(&target) = link.strip_prefix('#').and_then(|id| self.ids.get(id)) else {
            self.draft.warn(format!(
                "a <use> is left out: {} is not in this file",
                quote(link)
            ));
            return Ok(());
        };
        if self.ancestors.contains(&target) {
            return Err(ImportError::malformed(format!(
                "{} uses itself",
                quote(link)
            )));
        }
        self.element(
            target,
            space.then(Affine::translate(space.point(node, ["x", "y"])?)),
        )
    }

    fn shape(&mut self, node: Node<'a, 'a>, space: Space) -> Result<(), ImportError> {
        let labels: Arc<Labels> = self.draft.label(Labels {
            name: name(node).unwrap_or_default().to_owned(),
            id: attribute(node, "id").unwrap_or_default().to_owned(),
            layers: self.layers.clone(),
            classes: attribute(node, "class")
                .unwrap_or_default()
                .split_whitespace()
                .map(str::to_owned)
                .collect(),
            properties: properties(node),
            is_geographic: false,
        })?;
        let outline = space.to_pixels * outline::outline(node, space)?;
        let subpaths = outline
            .elements()
            .chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        for subpath in subpaths {
            let curve = curve(subpath, self.tolerance);
            let waypoints = (curve.waypoint_count()).map_err(|error| bad_path(&labels, error))?;
            if curve.has_length() {
                let closed = subpath.last() == Some(&PathEl::ClosePath);
                // A closed path drops a last point that repeats its first.
                self.draft.announce(waypoints - usize::from(closed))?;
                self.subpaths.push(Subpath {
                    node,
                    labels: Arc::clone(&labels),
                    curve,
                    closed,
                });
            }
        }
        Ok(())
    }
}

/// Whether a `switch` may draw this child: it needs no extension, and no language but English.
fn is_choice(node: &Node<'_, '_>) -> bool {
    let is_english = |list: &str| {
        list.split(',')
            .any(|language| language.trim().starts_with("en"))
    };
    !matches!(
        kind(*node),
        "" | "title" | "desc" | "metadata" | "foreignObject"
    ) && attribute(*node, "requiredExtensions").is_none()
        && attribute(*node, "systemLanguage").is_none_or(is_english)
}

/// The shape's plain attributes. `data-speed` becomes `speed`.
fn properties(node: Node<'_, '_>) -> Properties {
    node.attributes()
        .filter(|attribute| {
            attribute.namespace().is_none() && !NOT_PROPERTIES.contains(&attribute.name())
        })
        .map(|attribute| {
            let name = attribute
                .name()
                .strip_prefix("data-")
                .unwrap_or(attribute.name());
            (
                name.to_owned(),
                Property::Text(attribute.value().to_owned()),
            )
        })
        .collect()
}

fn curve(subpath: &[PathEl], tolerance: f32) -> Curve {
    let at = |point: Point| -> Vec2 { Vec2::new(point.x as f32, point.y as f32) };
    let start = Curve::new(Vec2::ZERO, tolerance);
    let draw = |curve: Curve, element: &PathEl| match *element {
        PathEl::MoveTo(point) => Curve::new(at(point), tolerance),
        PathEl::LineTo(end) => curve.line_to(at(end)),
        PathEl::QuadTo(control, end) => curve.quad_to(at(control), at(end)),
        PathEl::CurveTo(first, second, end) => curve.cubic_to(at(first), at(second), at(end)),
        PathEl::ClosePath => curve,
    };
    subpath.iter().fold(start, draw)
}
