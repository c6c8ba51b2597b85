//! Packs samples for the player, which unpacks them in player/run.js.
//!
//! The samples of all frames are laid end to end, and written column by column as signed LEB128
//! numbers, in one zlib stream. The first column links each sample to the same entity in the frame
//! before: 0 for a newcomer, or else how far on it lies from the last one linked to.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::capture::{Frame, Sample};
use super::recording::Recording;

/// Differences of such values stay exact in JavaScript's numbers.
const LARGEST: f64 = (1_u64 << 46) as f64;

/// A value of each sample, written as its difference from a guess. The guess is the entity's last
/// value, or for a newcomer that of the newcomer before it.
struct Column<'a> {
    /// Of a sample, and of the same entity's sample in the frame before.
    value: &'a dyn Fn(&Sample, Option<&Sample>) -> i64,
    /// Whether the guess also repeats the last change.
    moving: bool,
}

/// Positions are rounded to multiples of `unit`.
pub(super) fn pack(recording: &Recording, unit: f64) -> io::Result<Vec<u8>> {
    let mut out: BufWriter<ZlibEncoder<Vec<u8>>> =
        BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::new(4)));
    let links = links(recording);
    for frame in &links {
        let mut last: i64 = -1;
        for link in frame {
            let linked = link.map_or(last, i64::from);
            leb128::write::signed(&mut out, linked - last)?;
            last = linked;
        }
    }

    let round = |value| in_units(value, unit);
    let mut write = |column: Column<'_>| column.write(recording, &links, &mut out);
    write(steady(&|sample, _| sample.id.group() as i64))?;
    write(steady(&|sample, _| sample.id.index() as i64))?;
    write(moving(&|sample, _| round(sample.position.x)))?;
    write(moving(&|sample, _| round(sample.position.y)))?;
    write(steady(&|sample, _| in_digits(sample.speed)))?;
    write(steady(&|sample, _| sample.degrees.into()))?;
    write(steady(&flags))?;
    out.into_inner()?.finish()
}

pub(super) fn in_units(value: f32, unit: f64) -> i64 {
    (f64::from(value) / unit).round().clamp(-LARGEST, LARGEST) as i64
}

/// Four significant digits, numbered in order: 9,000 for each power of ten from 1e-50. 0 stays 0.
fn in_digits(value: f32) -> i64 {
    if !(value > 0.0 && value.is_finite()) {
        return 0;
    }
    let power = f64::from(value).log10().floor();
    let digits = (f64::from(value) / 10_f64.powf(power - 3.0)).round();
    (9000.0 * (power + 50.0) + digits - 1000.0) as i64
}

fn steady(value: &dyn Fn(&Sample, Option<&Sample>) -> i64) -> Column<'_> {
    Column {
        value,
        moving: false,
    }
}

fn moving(value: &dyn Fn(&Sample, Option<&Sample>) -> i64) -> Column<'_> {
    Column {
        value,
        moving: true,
    }
}

/// 1 if it waits, plus 2 if it has jumped.
fn flags(sample: &Sample, before: Option<&Sample>) -> i64 {
    let jumped = before.is_some_and(|before| before.leg != sample.leg);
    i64::from(sample.waiting) + 2 * i64::from(jumped)
}

/// For each sample of each frame, where its entity is in the frame before.
fn links(recording: &Recording) -> Vec<Vec<Option<u32>>> {
    let mut earlier: Option<&Frame> = None;
    (recording.frames.iter())
        .map(|frame| {
            let before = earlier.replace(frame);
            let link = |sample: &Sample| Some(before?.find(sample.id)? as u32);
            frame.samples.iter().map(link).collect()
        })
        .collect()
}

impl Column<'_> {
    fn write(
        &self,
        recording: &Recording,
        links: &[Vec<Option<u32>>],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut newcomer: i64 = 0;
        // Each sample of the frame before, with its value and the guess at its next.
        let mut earlier: Vec<(&Sample, i64, i64)> = Vec::new();
        for (frame, links) in recording.frames.iter().zip(links) {
            let mut written: Vec<(&Sample, i64, i64)> = Vec::with_capacity(links.len());
            for (sample, link) in frame.samples.iter().zip(links) {
                let (value, guess, change) = match link {
                    Some(link) => {
                        let (before, last, guess) = earlier[*link as usize];
                        let value = (self.value)(sample, Some(before));
                        (value, guess, value - last)
                    }
                    None => {
                        let value = (self.value)(sample, None);
                        (value, std::mem::replace(&mut newcomer, value), 0)
                    }
                };
                leb128::write::signed(out, value - guess)?;
                written.push((sample, value, value + if self.moving { change } else { 0 }));
            }
            earlier = written;
        }
        Ok(())
    }
}
