//! Coordinate systems: viewports, and the lengths in them.

use kurbo::{Affine, Vec2};
use roxmltree::Node;
use svgtypes::{Align, AspectRatio, ViewBox};

use super::element::attribute;
use super::length::{is_relative, pixels};
use super::style::Style;
use crate::ImportError;
use crate::xml::bad_attribute;

/// The coordinate system that an element is written in.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub(super) to_pixels: Affine,
    /// The size that percentages refer to.
    pub(super) viewport: Vec2,
}

impl Space {
    /// The space around the outermost element, which has the size of the picture.
    pub(super) fn around(root: &mut Style<'_>) -> Result<Self, ImportError> {
        let view = view_box(root.node);
        let whole = view.map_or(Vec2::new(300.0, 150.0), |view| Vec2::new(view.w, view.h));
        let mut side = |name: &str, whole: f64| match root.css(name).map(str::to_owned) {
            // What fills its window says nothing of the picture's size.
            Some(text) if !is_relative(&text) && !matches!(&*text, "" | "auto") => {
                let read = pixels(&text, whole);
                root.ignored
                    .extend(read.is_none().then(|| format!("{name}: {text}")));
                read.map_or_else(|| length(root.node, name, whole), |side| Ok(Some(side)))
            }
            _ => length(root.node, name, whole),
        };
        let (mut x, mut y) = (side("width", whole.x)?, side("height", whole.y)?);
        let is_fixed = |name| {
            root.css(name)
                .is_some_and(|text| pixels(text, 0.0).is_some() && !is_relative(text))
        };
        x = x.filter(|_| !(root.css("width") == Some("auto") && is_fixed("height")));
        y = y.filter(|_| !(root.css("height") == Some("auto") && is_fixed("width")));
        Ok(Self {
            to_pixels: Affine::IDENTITY,
            viewport: match (x, y) {
                // A picture with one side given keeps the shape of its viewBox.
                (Some(x), None) if view.is_some() => whole * (x / whole.x),
                (None, Some(y)) if view.is_some() => whole * (y / whole.y),
                (x, y) => Vec2::new(x.unwrap_or(whole.x), y.unwrap_or(whole.y)),
            },
        })
    }

    /// The point that two attributes give. Each is 0 if it is absent.
    pub(super) fn point(self, node: Node<'_, '_>, [x, y]: [&str; 2]) -> Result<Vec2, ImportError> {
        Ok(Vec2::new(
            length(node, x, self.viewport.x)?.unwrap_or_default(),
            length(node, y, self.viewport.y)?.unwrap_or_default(),
        ))
    }

    pub(super) fn then(mut self, inner: Affine) -> Self {
        self.to_pixels *= inner;
        self
    }

    /// The space inside an `svg` or `symbol`. The `use` that draws it may give it another size.
    pub(super) fn inside(
        self,
        node: Node<'_, '_>,
        user: Option<Node<'_, '_>>,
    ) -> Result<Self, ImportError> {
        let side = |name, whole| -> Result<f64, ImportError> {
            let owner = user.filter(|user| attribute(*user, name).is_some());
            Ok(length(owner.unwrap_or(node), name, whole)?.unwrap_or(whole))
        };
        let mut space = self;
        if node.parent_element().is_some() {
            space = self.then(Affine::translate(self.point(node, ["x", "y"])?));
            space.viewport = Vec2::new(
                side("width", self.viewport.x)?,
                side("height", self.viewport.y)?,
            );
        }
        // Sheets of icons have a size of 0, which would squash all they hold to a point.
        let size = space.viewport;
        if let Some(view) = view_box(node).filter(|_| size.x > 0.0 && size.y > 0.0) {
            let aspect: Option<AspectRatio> =
                attribute(node, "preserveAspectRatio").and_then(|text| text.parse().ok());
            space = space.then(fit(view, size, aspect.unwrap_or_default()));
            space.viewport = Vec2::new(view.w, view.h);
        }
        Ok(space)
    }
}

/// One that has no area is ignored, as browsers do.
pub(super) fn view_box(node: Node<'_, '_>) -> Option<ViewBox> {
    attribute(node, "viewBox")?.parse().ok()
}

fn length(node: Node<'_, '_>, name: &str, whole: f64) -> Result<Option<f64>, ImportError> {
    parse_length(node, name, attribute(node, name), whole)
}

pub(super) fn parse_length(
    node: Node<'_, '_>,
    name: &str,
    text: Option<&str>,
    whole: f64,
) -> Result<Option<f64>, ImportError> {
    match text.map(str::trim) {
        None | Some("" | "auto") => Ok(None),
        Some(text) => pixels(text, whole)
            .map(Some)
            .ok_or_else(|| bad_attribute(node, name, text, "a length")),
    }
}

/// Maps a `viewBox` into a viewport of this size.
fn fit(view: ViewBox, size: Vec2, aspect: AspectRatio) -> Affine {
    let (x, y) = (size.x / view.w, size.y / view.h);
    let scale = match aspect.align {
        Align::None => Vec2::new(x, y),
        _ if aspect.slice => Vec2::splat(x.max(y)),
        _ => Vec2::splat(x.min(y)),
    };
    let (across, down) = match aspect.align {
        Align::None | Align::XMinYMin => (0.0, 0.0),
        Align::XMidYMin => (0.5, 0.0),
        Align::XMaxYMin => (1.0, 0.0),
        Align::XMinYMid => (0.0, 0.5),
        Align::XMidYMid => (0.5, 0.5),
        Align::XMaxYMid => (1.0, 0.5),
        Align::XMinYMax => (0.0, 1.0),
        Align::XMidYMax => (0.5, 1.0),
        Align::XMaxYMax => (1.0, 1.0),
    };
    Affine::translate((
        (size.x - view.w * scale.x) * across,
        (size.y - view.h * scale.y) * down,
    )) * Affine::scale_non_uniform(scale.x, scale.y)
        * Affine::translate((-view.x, -view.y))
}
