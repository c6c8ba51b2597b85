//! The PNG: the end of the run, with trails.

use std::io::Write;

use anyhow::Result;
use png::{ColorType, Encoder, Writer};

use super::canvas::Canvas;
use super::recording::{Budget, Recording};
use super::{caption, legend, trails};
use crate::simulation::Simulation;

const WIDTH: u16 = 1600;
/// How many points of a trail are recorded in a second.
const POINTS_A_SECOND: f64 = 30.0;

pub(super) fn budget(simulation: &Simulation) -> Budget {
    Budget {
        stride: ((simulation.tick_rate / POINTS_A_SECOND).round() as u64).max(1),
        most_frames: 1800,
        few_frames: 30,
        crowd: 100_000,
        only_the_end: true,
    }
}

pub(super) fn write(recording: Recording, out: &mut dyn Write) -> Result<Option<String>> {
    let mut canvas = Canvas::new(&recording, WIDTH);
    canvas.draw_scenery(&recording.scenery, recording.last().tick);
    trails::draw(
        &mut canvas,
        &recording,
        0..=recording.frames.len() - 1,
        |_| true,
    );
    canvas.draw_frame(recording.last(), &recording);
    caption::draw(&mut canvas, &legend::entries(&recording));

    let mut encoder: Encoder<'_, &mut dyn Write> =
        Encoder::new(out, canvas.pixels.width(), canvas.pixels.height());
    // Every pixel is opaque, so premultiplied colours are the plain ones.
    encoder.set_color(ColorType::Rgba);
    let mut writer: Writer<&mut dyn Write> = encoder.write_header()?;
    writer.write_image_data(canvas.pixels.data())?;
    writer.finish()?;
    Ok((recording.share_kept()).map(|share| format!("thinned to {share}")))
}
