//! Coordinate systems: lengths, transforms and viewports.

use kurbo::{Affine, Vec2};
use roxmltree::Node;
use svgtypes::{Align, AspectRatio, Length, LengthUnit, Transform, TransformOrigin, ViewBox};

use super::element::attribute;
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
    /// The space around the outermost element, whose size is that of its `viewBox`.
    pub(super) fn around(root: Node<'_, '_>) -> Result<Self, ImportError> {
        let size = |view: ViewBox| -> Vec2 { Vec2::new(view.w, view.h) };
        Ok(Self {
            to_pixels: Affine::IDENTITY,
            viewport: view_box(root)?.map_or(Vec2::new(300.0, 150.0), size),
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

    /// The space after an element's own transform.
    pub(super) fn transformed(
        self,
        node: Node<'_, '_>,
        style: &Style<'_>,
    ) -> Result<Self, ImportError> {
        let Some(text) = style.transform.filter(|text| *text != "none") else {
            return Ok(self);
        };
        // CSS writes the units that the attribute leaves out.
        let Transform { a, b, c, d, e, f }: Transform = text
            .replace("px", "")
            .replace("deg", "")
            .parse()
            .map_err(|_| bad_attribute(node, "transform", text, "a list of SVG transforms"))?;
        let origin: Vec2 = match style.transform_origin {
            Some(text) => {
                let origin: TransformOrigin = text
                    .parse()
                    .map_err(|_| bad_attribute(node, "transform-origin", text, "a position"))?;
                Vec2::new(
                    pixels(origin.x_offset, self.viewport.x),
                    pixels(origin.y_offset, self.viewport.y),
                )
            }
            None => Vec2::ZERO,
        };
        Ok(self.then(
            Affine::translate(origin)
                * Affine::new([a, b, c, d, e, f])
                * Affine::translate(-origin),
        ))
    }

    /// The space inside an `svg` or `symbol`. The `use` that draws it may give it another size.
    pub(super) fn inside(
        self,
        node: Node<'_, '_>,
        user: Option<Node<'_, '_>>,
    ) -> Result<Self, ImportError> {
        let side = |name, whole| -> Result<Option<f64>, ImportError> {
            let owner = user.filter(|user| attribute(*user, name).is_some());
            length(owner.unwrap_or(node), name, whole)
        };
        let is_root = node.parent_element().is_none();
        let whole = self.viewport;
        let view = view_box(node)?;
        let size = match (side("width", whole.x)?, side("height", whole.y)?) {
            // A picture with one side given keeps the shape of its viewBox.
            (Some(x), None) if is_root && view.is_some() => whole * (x / whole.x),
            (None, Some(y)) if is_root && view.is_some() => whole * (y / whole.y),
            (x, y) => Vec2::new(x.unwrap_or(whole.x), y.unwrap_or(whole.y)),
        };
        let corner = if is_root {
            Vec2::ZERO
        } else {
            self.point(node, ["x", "y"])?
        };
        let mut space = self.then(Affine::translate(corner));
        space.viewport = size;
        // Sheets of icons have a size of 0, which would squash all they hold to a point.
        if let Some(view) = view.filter(|_| size.x > 0.0 && size.y > 0.0) {
            let aspect: Option<AspectRatio> =
                attribute(node, "preserveAspectRatio").and_then(|text| text.parse().ok());
            space = space.then(fit(view, size, aspect.unwrap_or_default()));
            space.viewport = Vec2::new(view.w, view.h);
        }
        Ok(space)
    }
}

fn view_box(node: Node<'_, '_>) -> Result<Option<ViewBox>, ImportError> {
    let wanted = "x, y and a width and height above 0";
    attribute(node, "viewBox")
        .map(|text| {
            text.parse()
                .map_err(|_| bad_attribute(node, "viewBox", text, wanted))
        })
        .transpose()
}

fn length(node: Node<'_, '_>, name: &str, whole: f64) -> Result<Option<f64>, ImportError> {
    match attribute(node, name).map(str::trim) {
        None | Some("" | "auto") => Ok(None),
        Some(text) => match text.parse() {
            Ok(length) => Ok(Some(pixels(length, whole))),
            Err(_) => Err(bad_attribute(node, name, text, "a length")),
        },
    }
}

/// At 96 pixels an inch, with a font of 16.
fn pixels(length: Length, whole: f64) -> f64 {
    length.number
        * match length.unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::Em | LengthUnit::Pc => 16.0,
            LengthUnit::Ex => 8.0,
            LengthUnit::In => 96.0,
            LengthUnit::Cm => 96.0 / 2.54,
            LengthUnit::Mm => 96.0 / 25.4,
            LengthUnit::Pt => 96.0 / 72.0,
            LengthUnit::Percent => whole / 100.0,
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
