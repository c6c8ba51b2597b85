//! Draws scenery and entities into pixels, for the GIF and the PNG.

use ecs_motion::glam::DVec2;
use ecs_motion::{Bounds, Vec2};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

use super::capture::{Frame, Sample, Shape};
use super::colors::{self, Rgb};
use super::floor::{Floor, WALL};
use super::framing::{self};
use super::layout;
use super::recording::Recording;
use super::scenery::Scenery;

/// The free border on each side, as a share of the picture's width.
const MARGIN: f64 = 0.04;
/// Pixels further off than this are pulled in, which keeps the rasteriser's numbers in range.
const FAR: f64 = 20_000.0;
/// Half the length of a leading entity that has no size, in thin lines' widths.
const LARGE_DART: f32 = 10.0;
/// From cells of so many pixels on, walls have a rim.
const RIMMED: f32 = 6.0;
/// A dart of radius 1 that points along +x.
const DART: [[f32; 2]; 4] = [[1.0, 0.0], [-0.8, 0.75], [-0.4, 0.0], [-0.8, -0.75]];

/// A picture of part of the world.
#[derive(Clone)]
pub(super) struct Canvas {
    pub(super) pixels: Pixmap,
    /// Half the length of an entity that has no size, in pixels. It shrinks in a crowd.
    pub(super) dart: f32,
    /// The width of a thin line, in pixels.
    hair: f32,
    center: DVec2,
    /// Pixels to a unit. The y is negative if +y is up.
    scale: DVec2,
}

impl Canvas {
    /// Blank, with the view of a recording. The height suits the view, from 1/4 to 3/4 of the width.
    pub(super) fn new(recording: &Recording, width: u16) -> Self {
        let view = framing::view(recording);
        let (width, size): (f64, DVec2) = (width.into(), view.size());
        let border = 2.0 * MARGIN * width;
        let height = ((width - border) * size.y / size.x + border)
            .clamp(width / 4.0, width * 0.75)
            .round();
        let scale = ((DVec2::new(width, height) - border) / size).min_element();
        let hair = width as f32 / 960.0;
        let mut canvas = Self {
            pixels: Pixmap::new(width as u32, height as u32).expect("the sides are not zero"),
            dart: hair * (110.0 / (recording.peak() as f32).sqrt()).clamp(1.8, 7.0),
            hair,
            center: view.center(),
            scale: DVec2::new(scale, if recording.y_up { -scale } else { scale }),
        };
        canvas.pixels.fill(color(colors::BACKGROUND, 1.0));
        canvas.draw_grid();
        canvas
    }

    pub(super) fn size(&self) -> Vec2 {
        Vec2::new(self.pixels.width() as f32, self.pixels.height() as f32)
    }

    /// Where a point of the world is drawn.
    pub(super) fn pixel(&self, point: Vec2) -> Vec2 {
        let offset = (point.as_dvec2() - self.center) * self.scale;
        offset.clamp_length_max(FAR).as_vec2() + self.size() / 2.0
    }

    /// A size in the world, in pixels.
    fn extent(&self, size: Vec2) -> Vec2 {
        (size.as_dvec2() * self.scale.x)
            .min(DVec2::splat(FAR))
            .as_vec2()
    }

    /// Lines at round coordinates.
    fn draw_grid(&mut self) {
        let least = 40.0 * f64::from(self.hair) / self.scale.x;
        let decade = 10_f64.powf(least.log10().floor());
        let spacing = [decade, 2.0 * decade, 5.0 * decade]
            .into_iter()
            .find(|spacing| *spacing >= least)
            .unwrap_or(10.0 * decade);
        let (gap, size) = (spacing * self.scale.x, self.size());
        let origin = size.as_dvec2() / 2.0 - self.center * self.scale;
        let first = origin.rem_euclid(DVec2::splat(gap));
        for line in 0..=(f64::from(size.x) / gap) as u32 {
            let at = (first + gap * f64::from(line)).floor().as_vec2();
            for along in [Vec2::X, Vec2::Y] {
                let corner = at * (1.0 - along);
                let far = corner + (size * along).max(Vec2::ONE);
                self.fill(rectangle(corner, far), colors::GRID);
            }
        }
    }

    /// Each pixel takes the shade of the cell under it. Where cells are large, walls get a rim.
    fn draw_floor(&mut self, floor: &Floor, tick: u64) {
        let (shades, size) = (floor.shades_at(tick), self.size().as_dvec2());
        let [columns, rows]: [Vec<Option<usize>>; 2] = [0, 1].map(|axis| {
            let place = |pixel: i32| {
                (f64::from(pixel) + 0.5 - size[axis] / 2.0) / self.scale[axis] + self.center[axis]
            };
            (-1..=size[axis] as i32)
                .map(|pixel| floor.line_at(axis, place(pixel)))
                .collect()
        });
        let shade =
            |x: usize, y: usize| Some(shades[rows[y]? * floor.size.x as usize + columns[x]?]);
        let has_rims =
            self.extent(floor.bounds.max - floor.bounds.min).x >= RIMMED * floor.size.x as f32;
        for (index, pixel) in self
            .pixels
            .data_mut()
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .enumerate()
        {
            let (x, y) = (index % size.x as usize + 1, index / size.x as usize + 1);
            let Some(own) = shade(x, y) else { continue };
            let is_bare = |other: Option<u8>| {
                other.is_none_or(|other| has_rims && own >= WALL && other < WALL)
            };
            let is_rim = [
                shade(x - 1, y),
                shade(x + 1, y),
                shade(x, y - 1),
                shade(x, y + 1),
            ]
            .into_iter()
            .any(is_bare);
            pixel[..3].copy_from_slice(if is_rim {
                &colors::LINE
            } else {
                &colors::CELLS[usize::from(own)]
            });
        }
    }

    /// What is behind the entities at a tick.
    pub(super) fn draw_scenery(&mut self, scenery: &Scenery, tick: u64) {
        if let Some(floor) = &scenery.floor {
            self.draw_floor(floor, tick);
        }
        let road = self.road_width(scenery);
        for (rgb, width) in [(colors::ROAD, road), (colors::LINE, self.hair)] {
            for path in layout::at(&scenery.layout.paths, tick) {
                self.stroke(self.line(path), rgb, width);
            }
        }
        for ends in scenery.routes() {
            self.stroke(self.line(&ends), colors::LINE, self.hair);
        }
        for arena in scenery.arenas() {
            self.outline(self.rectangle(arena), None);
        }
        for block in &scenery.blocks {
            self.outline(self.rectangle(*block), Some(colors::BLOCK));
        }
        let reach = 0.3 * road;
        for mark in scenery.marks(tick) {
            let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                .map(|way| self.pixel(mark) + way * reach);
            self.outline(polygon(corners), Some(colors::ROAD));
        }
    }

    fn road_width(&self, scenery: &Scenery) -> f32 {
        let breadth = self.extent(Vec2::splat(scenery.breadth)).x;
        (breadth + 4.0 * self.hair).max(scenery.road_width() * self.hair)
    }

    /// The closed gates, the entities and the hits.
    pub(super) fn draw_frame(&mut self, frame: &Frame, recording: &Recording) {
        let reach = 0.7 * self.road_width(&recording.scenery) * self.scale.signum().as_vec2();
        for gate in &frame.closed {
            let [place, across] = recording.scenery.layout.gates[usize::from(*gate)];
            let ends = [-reach, reach].map(|way| self.pixel(place) + across * way);
            self.stroke(polyline(ends).finish(), colors::WAITING, 3.0 * self.hair);
        }
        for (leads, size) in [(false, self.dart), (true, LARGE_DART * self.hair)] {
            for sample in &frame.samples {
                let group = &recording.groups[sample.id.group()];
                if group.leads == leads {
                    self.draw_entity(sample, group.shape, size);
                }
            }
        }
        for (place, age) in recording.sparks.at(frame.tick, recording.spark_life()) {
            let at = self.pixel(place);
            let ring = PathBuilder::from_circle(at.x, at.y, (3.0 + 8.0 * age) * self.hair);
            self.stroke(ring, colors::HIT, 3.0 * (1.0 - age) * self.hair);
        }
    }

    fn draw_entity(&mut self, sample: &Sample, shape: Shape, dart_size: f32) {
        let (at, rgb) = (
            self.pixel(sample.position),
            colors::of_group(sample.id.group()),
        );
        let facing = Vec2::from_angle(f32::from(sample.degrees).to_radians())
            * self.scale.signum().as_vec2();
        let dart = |radius| polygon(DART.map(|corner| at + facing.rotate(corner.into()) * radius));
        let least = (dart_size / 2.0).max(2.0 * self.hair);
        let half = (self.extent(shape.size()) / 2.0).max(Vec2::splat(least));
        match shape {
            Shape::Dart => return self.fill(dart(dart_size), rgb),
            Shape::Disc(_) => self.fill(PathBuilder::from_circle(at.x, at.y, half.x), rgb),
            Shape::Box(_) => self.fill(rectangle(at - half, at + half), rgb),
        }
        if sample.waiting {
            let ring = PathBuilder::from_circle(at.x, at.y, 0.95 * half.x);
            let width = (0.3 * half.x).max(1.5 * self.hair);
            self.stroke(ring, colors::WAITING, width);
        }
        if half.min_element() >= 3.5 * self.hair {
            self.fill(dart(0.6 * half.min_element()), colors::BACKGROUND);
        }
    }

    fn line(&self, points: &[Vec2]) -> Option<Path> {
        polyline(points.iter().map(|point| self.pixel(*point))).finish()
    }

    fn rectangle(&self, bounds: Bounds) -> Option<Path> {
        rectangle(self.pixel(bounds.min), self.pixel(bounds.max))
    }

    fn outline(&mut self, path: Option<Path>, inside: Option<Rgb>) {
        if let Some(rgb) = inside {
            self.fill(path.clone(), rgb);
        }
        self.stroke(path, colors::OUTLINE, self.hair);
    }

    /// tiny-skia makes no path of what is empty or not finite, and that draws nothing.
    pub(super) fn fill(&mut self, path: Option<Path>, rgb: Rgb) {
        if let Some(path) = path {
            let paint = paint(color(rgb, 1.0));
            (self.pixels).fill_path(
                &path,
                &paint,
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    pub(super) fn stroke(&mut self, path: Option<Path>, rgb: Rgb, width: f32) {
        stroke(&mut self.pixels, path, &paint(color(rgb, 1.0)), width);
    }
}

pub(super) fn stroke(pixels: &mut Pixmap, path: Option<Path>, paint: &Paint<'_>, width: f32) {
    let stroke = Stroke {
        width,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    };
    if let Some(path) = path {
        pixels.stroke_path(&path, paint, &stroke, Transform::identity(), None);
    }
}

pub(super) fn color([red, green, blue]: Rgb, opacity: f32) -> Color {
    Color::from_rgba8(red, green, blue, (255.0 * opacity) as u8)
}

pub(super) fn paint(color: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(color);
    paint
}

pub(super) fn polyline(pixels: impl IntoIterator<Item = Vec2>) -> PathBuilder {
    let mut builder = PathBuilder::new();
    for Vec2 { x, y } in pixels {
        if builder.is_empty() {
            builder.move_to(x, y);
        } else {
            builder.line_to(x, y);
        }
    }
    builder
}

pub(super) fn polygon(corners: [Vec2; 4]) -> Option<Path> {
    let mut builder = polyline(corners);
    builder.close();
    builder.finish()
}

pub(super) fn rectangle(corner: Vec2, opposite: Vec2) -> Option<Path> {
    let (min, max) = (corner.min(opposite), corner.max(opposite));
    Rect::from_ltrb(min.x, min.y, max.x, max.y).map(PathBuilder::from_rect)
}
