//! Reads the shapes that an SVG file draws.

mod element;
mod length;
mod outline;
mod sheet;
mod space;
mod style;
mod transform;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use kurbo::{Affine, BezPath, PathEl, Point};
use path_core::{Curve, Vec2};
use roxmltree::Node;

use crate::draft::{Draft, bad_path};
use crate::error::quote;
use crate::level::Labels;
use crate::{Format, ImportError, Level, ReadOptions, limits, xml};
use element::{attribute, is_choice, kind, name, properties, title};
use space::Space;
use style::Styles;

const XLINK: &str = "http://www.w3.org/1999/xlink";

const SHAPES: [&str; 4] = ["path", "line", "polyline", "polygon"];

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

/// The contents of an `.svgz`. Any other bytes stay as they are.
pub(crate) fn inflate(bytes: &[u8], format: Format) -> Result<Cow<'_, [u8]>, ImportError> {
    if format != Format::Svg || !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let (mut contents, most): (Vec<u8>, u64) = (Vec::new(), limits::BYTES.most as u64 + 1);
    (MultiGzDecoder::new(bytes)
        .take(most)
        .read_to_end(&mut contents))
    .map_err(|error| ImportError::malformed(format!("bad gzip data: {error}")))?;
    limits::BYTES.check(contents.len())?;
    Ok(contents.into())
}

pub(crate) fn read(text: &str, options: ReadOptions) -> Result<Level, ImportError> {
    let document = xml::parse(text, "svg")?;
    let root = document.root_element();
    let mut draft = Draft::new(options);
    let sheets = sheet::sheets(&document, &mut draft);
    let styles = Styles::of(&sheets, &mut draft)?;
    let space = Space::around(&mut styles.get(root)?)?;
    let picture = space.inside(root, None)?;
    let [width, _, _, height, ..] = picture.to_pixels.as_coeffs();
    let side = (width * picture.viewport.x).max(height * picture.viewport.y);
    let mut reader: Reader<'_> = Reader {
        draft,
        subpaths: Vec::new(),
        styles,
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
    if reader.subpaths.is_empty() {
        let is_defined = |node: &Node<'_, '_>| {
            node.ancestors()
                .any(|above| matches!(kind(above), "defs" | "symbol"))
        };
        let undrawn = root
            .descendants()
            .filter(|node| SHAPES.contains(&kind(*node)))
            .filter(is_defined);
        undrawn.for_each(|_| reader.draft.leave_out("undrawn definition"));
    }
    for subpath in reader.subpaths {
        subpath.add_to(&mut reader.draft)?;
    }
    reader.draft.finish("a path, line, polyline or polygon")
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

    /// Whether to read an element that is no path unless that is asked for.
    fn wants(&mut self, node: Node<'a, 'a>) -> bool {
        let own = name(node).or(attribute(node, "id"));
        let label = own
            .or(self.layers.last().map(|layer| &**layer))
            .unwrap_or_default();
        match kind(node) {
            "rect" => return self.draft.wants("rectangle", label),
            "circle" => return self.draft.wants("circle", label),
            "ellipse" => return self.draft.wants("ellipse", label),
            "text" => self.draft.leave_out("text"),
            "image" | "foreignObject" => self.draft.leave_out("image"),
            _ => {}
        }
        false
    }

    fn draw(&mut self, node: Node<'a, 'a>, space: Space) -> Result<(), ImportError> {
        let user = self
            .ancestors
            .last()
            .copied()
            .filter(|above| kind(*above) == "use");
        let is_shape = SHAPES.contains(&kind(node)) || self.wants(node);
        let is_viewport = kind(node) == "svg" || (kind(node) == "symbol" && user.is_some());
        if !(is_shape || is_viewport || matches!(kind(node), "g" | "a" | "switch" | "use")) {
            return Ok(());
        }
        let mut style = self.styles.get(node)?;
        if style.is_hidden() {
            self.draft
                .warn(format!("{} is hidden, so it is left out", title(node)));
            return Ok(());
        }
        // The outermost element is a box of CSS, and so turns about its middle.
        let is_root = self.ancestors.is_empty();
        let mut space = if is_root {
            Space::around(&mut style)?
        } else {
            space
        };
        let origin = space.viewport * if is_root { 0.5 } else { 0.0 };
        space = transform::transform(&mut style, space.viewport, origin)?
            .map_or(space, |own| space.then(own));
        let outline = is_shape
            .then(|| outline::outline(&mut style, space))
            .transpose()?;
        if let Some(text) =
            attribute(node, "viewBox").filter(|_| is_viewport && space::view_box(node).is_none())
        {
            style.ignored.push(format!("viewBox={text}"));
        }
        if node
            .children()
            .any(|child| matches!(kind(child), "animateTransform" | "animateMotion"))
        {
            style.ignored.push("its animation".to_owned());
        }
        for ignored in &style.ignored {
            self.draft.warn(format!(
                "{} may be misplaced: {} is ignored",
                title(node),
                quote(ignored)
            ));
        }
        if let Some(outline) = outline {
            return self.shape(node, &(space.to_pixels * outline));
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

    fn shape(&mut self, node: Node<'a, 'a>, outline: &BezPath) -> Result<(), ImportError> {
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
        let before = self.subpaths.len();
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
        if self.subpaths.len() == before {
            self.draft.leave_out("empty shape");
        }
        Ok(())
    }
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
