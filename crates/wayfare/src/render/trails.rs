//! Draws where entities have been, fading with age.

use std::ops::RangeInclusive;

use ecs_motion::Vec2;
use tiny_skia::{BlendMode, Color, Paint, PixmapPaint, Transform};

use super::canvas::{self, Canvas};
use super::capture::{Frame, Id, Sample, Shape};
use super::colors;
use super::recording::Recording;

/// The share of the picture that trails may cover. So a few are long, and a crowd's are short.
const INK: f32 = 0.1;
/// The opacity of a trail where it is newest.
const OPACITY: f32 = 0.5;

/// The way of one entity from one frame to the next, in pixels.
type Step = (Id, [Vec2; 2]);

/// Draws the trails that end at the last of these frames, as far back as the ink lasts.
pub(super) fn draw(
    canvas: &mut Canvas,
    recording: &Recording,
    frames: RangeInclusive<usize>,
    has_trail: fn(Shape) -> bool,
) {
    let width = 0.35 * canvas.dart;
    let mut ink = INK * canvas.size().element_product();
    let mut ages: Vec<Vec<Step>> = Vec::new();
    for index in (*frames.start()..*frames.end()).rev() {
        let (before, after) = (&recording.frames[index], &recording.frames[index + 1]);
        let mut steps = steps(canvas, before, after);
        steps.retain(|(id, _)| has_trail(recording.groups[id.group()].shape));
        let length = |(_, [from, to]): &Step| from.distance(*to).min(canvas.size().x);
        ink -= width * steps.iter().map(length).sum::<f32>();
        if ink < 0.0 {
            break;
        }
        ages.push(steps);
    }

    // On a layer of their own newer trails replace older ones, where on the picture they would
    // add up until they hid the entities.
    let mut layer = canvas.pixels.clone();
    layer.fill(Color::TRANSPARENT);
    for (age, steps) in ages.iter().enumerate().rev() {
        let youth = 1.0 - age as f32 / ages.len() as f32;
        for (id, ends) in steps {
            let color = canvas::color(colors::of_group(id.group()), OPACITY * youth);
            let paint = Paint {
                blend_mode: BlendMode::Source,
                ..canvas::paint(color)
            };
            canvas::stroke(&mut layer, canvas::polyline(*ends).finish(), &paint, width);
        }
    }
    let plain = PixmapPaint::default();
    (canvas.pixels).draw_pixmap(0, 0, layer.as_ref(), &plain, Transform::identity(), None);
}

/// The steps that may be in view. A jump is none.
fn steps(canvas: &Canvas, before: &Frame, after: &Frame) -> Vec<Step> {
    let step = |sample: &Sample| -> Option<Step> {
        let earlier = &before.samples[before.find(sample.id)?];
        let [from, to] = [earlier, sample].map(|at| canvas.pixel(at.position));
        let in_view =
            from.max(to).cmpge(Vec2::ZERO).all() && from.min(to).cmple(canvas.size()).all();
        (earlier.leg == sample.leg && in_view).then_some((sample.id, [from, to]))
    };
    after.samples.iter().filter_map(step).collect()
}
