//! The GIF: the whole run, in a loop.

use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Repeat};

use super::canvas::Canvas;
use super::capture::Shape;
use super::palette::{Palette, UNCHANGED};
use super::recording::{Budget, Recording};
use super::{caption, legend, trails};
use crate::output::{self};
use crate::simulation::Simulation;

const WIDTH: u16 = 960;
/// At least, since frames are a whole number of ticks apart.
const FRAMES_A_SECOND: f64 = 20.0;
/// A longer run is sped up.
const MOST_SECONDS: f64 = 60.0;
const MOST_STEPS: u64 = (FRAMES_A_SECOND * MOST_SECONDS) as u64;
/// How many frames back a trail reaches.
const TRAIL: usize = 6;
/// In hundredths of a second. Browsers play a shorter delay as a long one.
const LEAST_DELAY: u16 = 2;

pub(super) fn budget(simulation: &Simulation) -> Budget {
    let natural = (simulation.tick_rate / FRAMES_A_SECOND) as u64;
    let frames = MOST_STEPS as usize + 1;
    Budget {
        stride: natural.max(simulation.ticks.div_ceil(MOST_STEPS)).max(1),
        most_frames: frames,
        few_frames: frames,
        crowd: 25_000,
        only_the_end: false,
    }
}

pub(super) fn write(recording: Recording, out: &mut dyn Write) -> Result<Option<String>> {
    let blank = Canvas::new(&recording, WIDTH);
    let (mut backdrop, mut changes_drawn) = (blank.clone(), None);
    let height = blank.pixels.height() as u16;
    let mut palette = Palette::new(
        recording.groups.len(),
        !recording.sparks.all.is_empty(),
        recording.scenery.floor.is_some(),
    );
    let mut encoder: Encoder<&mut dyn Write> =
        Encoder::new(out, WIDTH, height, palette.colors.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let seconds = recording.last().tick as f64 / recording.tick_rate;
    let haste = (seconds / MOST_SECONDS).max(1.0);
    // Delays are differences of rounded times, so that their rounding does not add up.
    let time = |tick| (tick as f64 / recording.tick_rate / haste * 100.0).round();
    let mut shown = vec![UNCHANGED; usize::from(WIDTH) * usize::from(height)];
    let legend = legend::entries(&recording);
    let bar = output::progress_bar(recording.frames.len() as u64);
    for (index, frame) in recording.frames.iter().enumerate() {
        let made = recording.scenery.made_by(frame.tick);
        if changes_drawn.replace(made) != Some(made) {
            backdrop.clone_from(&blank);
            backdrop.draw_scenery(&recording.scenery, frame.tick);
        }
        let mut canvas = backdrop.clone();
        // Bodies are easy to follow without trails, which only blur a queue.
        let is_small = |shape| shape == Shape::Dart;
        trails::draw(
            &mut canvas,
            &recording,
            index.saturating_sub(TRAIL)..=index,
            is_small,
        );
        canvas.draw_frame(frame, &recording);
        caption::draw(&mut canvas, &legend);

        let next = (recording.frames.get(index + 1))
            .map_or(frame.tick.saturating_add(recording.stride), |next| {
                next.tick
            });
        encoder.write_frame(&gif::Frame {
            delay: ((time(next) - time(frame.tick)) as u16).max(LEAST_DELAY),
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width: WIDTH,
            height,
            buffer: changes(&canvas, &mut palette, &mut shown).into(),
            ..gif::Frame::default()
        })?;
        bar.inc(1);
    }
    encoder.into_inner()?;

    let notes: Vec<String> = [
        (haste > 1.0).then(|| format!("sped up {haste:.2} times, to last {MOST_SECONDS} seconds")),
        (recording.share_kept()).map(|share| format!("thinned to {share}")),
    ]
    .into_iter()
    .flatten()
    .collect();
    Ok((!notes.is_empty()).then(|| notes.join(", and ")))
}

/// The pixels that differ from those shown, which it brings up to date. The rest are transparent.
fn changes(canvas: &Canvas, palette: &mut Palette, shown: &mut [u8]) -> Vec<u8> {
    let (pixels, _) = canvas.pixels.data().as_chunks();
    (pixels.iter().zip(shown))
        .map(|(&[red, green, blue, _], shown)| {
            let index = palette.nearest([red, green, blue]);
            if std::mem::replace(shown, index) == index {
                UNCHANGED
            } else {
                index
            }
        })
        .collect()
}
