//! Where a map's objects lie. An isometric map stores them along its two axes, in tile heights, but
//! turns them and offsets their layers on the screen.

use path_core::Vec2;
use path_core::glam::DVec2;

#[derive(Clone, Copy)]
pub(super) struct View {
    /// A tile's width over its height, if the map is isometric.
    aspect: Option<f64>,
    /// Where the map's top corner is on the screen, if paths are wanted there.
    corner: Option<DVec2>,
}

impl View {
    pub(super) fn new(orientation: Option<&str>, [width, height]: [f64; 2]) -> Self {
        let is_isometric = orientation.is_some_and(|name| name.eq_ignore_ascii_case("isometric"));
        Self {
            aspect: (is_isometric && width > 0.0 && height > 0.0).then(|| width / height),
            corner: None,
        }
    }

    /// `span` is the map's rows times a tile's width.
    pub(super) fn on_screen(mut self, span: f64) -> Self {
        self.corner = self.aspect.map(|_| DVec2::new((span / 2.0).floor(), 0.0));
        self
    }

    fn to_screen(self, way: DVec2) -> DVec2 {
        (self.aspect).map_or(way, |aspect| {
            DVec2::new((way.x - way.y) * aspect, way.x + way.y) / 2.0
        })
    }

    /// A way on the screen, along the map's axes.
    pub(super) fn to_axes(self, way: DVec2) -> DVec2 {
        (self.aspect).map_or(way, |aspect| way.y + DVec2::new(way.x, -way.x) / aspect)
    }

    /// Places the points of an object that is at `position` in a layer with this offset.
    pub(super) fn placing(
        self,
        offset: DVec2,
        position: DVec2,
        degrees: f64,
    ) -> impl Fn(DVec2) -> Vec2 {
        let (origin, turn) = (
            self.to_axes(offset) + position,
            DVec2::from_angle(degrees.to_radians()),
        );
        // Rounding away the error of sine and cosine keeps quarter turns exact.
        let turn = if degrees % 90.0 == 0.0 {
            turn.round()
        } else {
            turn
        };
        move |point| {
            let turned = self.to_axes(turn.rotate(self.to_screen(point)));
            let stored = origin + if degrees == 0.0 { point } else { turned };
            (self
                .corner
                .map_or(stored, |corner| corner + self.to_screen(stored)))
            .as_vec2()
        }
    }
}
