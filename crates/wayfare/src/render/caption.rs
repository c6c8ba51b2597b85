//! Draws the legend of a GIF or a PNG, in its bottom margin.

use ecs_motion::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::PathBuilder;

use super::canvas::{Canvas, polygon, rectangle};
use super::colors;
use super::legend::{Entry, Mark};

const ROWS: usize = 2;
/// Longer names are cut.
const MOST_LETTERS: usize = 24;
/// In letters: before a name, for its mark, and after it.
const BEFORE: usize = 2;
const AFTER: usize = 2;
/// Kept free in the last row for the count of those that do not fit.
const FOR_THE_REST: usize = 12;

pub(super) fn draw(canvas: &mut Canvas, entries: &[Entry<'_>]) {
    let size = if canvas.size().x > 1000.0 {
        RasterHeight::Size24
    } else {
        RasterHeight::Size16
    };
    let letter = Vec2::new(
        get_raster_width(FontWeight::Regular, size) as f32,
        size.val() as f32,
    );
    let columns = (canvas.size().x / letter.x) as usize - 2;
    // Each name with its column and row, and its entry unless it is the count of the rest.
    let mut placed: Vec<(String, usize, usize, Option<&Entry<'_>>)> = Vec::new();
    let (mut column, mut row): (usize, usize) = (2, 0);
    for (index, entry) in entries.iter().enumerate() {
        let name = match entry.name.char_indices().nth(MOST_LETTERS) {
            Some((end, _)) => format!("{}...", &entry.name[..end]),
            None => entry.name.to_owned(),
        };
        let width = BEFORE + name.chars().count();
        if row + 1 < ROWS && column + width > columns {
            (column, row) = (2, row + 1);
        } else if row + 1 == ROWS && column + width + FOR_THE_REST > columns {
            placed.push((
                format!("+{} more", entries.len() - index),
                column,
                row,
                None,
            ));
            break;
        }
        placed.push((name, column + BEFORE, row, Some(entry)));
        column += width + AFTER;
    }
    let top = canvas.size().y - letter.y * (row as f32 + 1.25);
    for (name, column, row, entry) in placed {
        let corner = Vec2::new(0.0, top) + letter * Vec2::new(column as f32, row as f32);
        if let Some(entry) = entry {
            draw_mark(
                canvas,
                entry,
                corner + letter * Vec2::new(-1.2, 0.5),
                0.6 * letter.x,
            );
        }
        for (index, character) in name.chars().enumerate() {
            draw_letter(
                canvas,
                character,
                size,
                corner + letter * Vec2::X * index as f32,
            );
        }
    }
}

fn draw_mark(canvas: &mut Canvas, entry: &Entry<'_>, at: Vec2, radius: f32) {
    let half = radius
        * Vec2::new(
            if matches!(entry.mark, Mark::Bar) {
                0.35
            } else {
                1.0
            },
            1.0,
        );
    let path = match entry.mark {
        Mark::Disc | Mark::Ring => PathBuilder::from_circle(at.x, at.y, radius),
        Mark::Square | Mark::Frame | Mark::Bar => rectangle(at - half, at + half),
        Mark::Diamond => {
            polygon([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| at + way * radius))
        }
    };
    match entry.mark {
        Mark::Disc | Mark::Square | Mark::Bar => canvas.fill(path, entry.color),
        Mark::Ring | Mark::Frame | Mark::Diamond => canvas.stroke(path, entry.color, 0.35 * radius),
    }
}

fn draw_letter(canvas: &mut Canvas, character: char, size: RasterHeight, corner: Vec2) {
    let raster = |character: char| get_raster(character, FontWeight::Regular, size);
    let Some(glyph) = raster(character).or(raster('?')) else {
        return;
    };
    let width = canvas.pixels.width() as usize;
    let (pixels, _) = canvas.pixels.data_mut().as_chunks_mut::<4>();
    for (row, covers) in (corner.y as usize..).zip(glyph.rows()) {
        for (pixel, &cover) in pixels[row * width + corner.x as usize..]
            .iter_mut()
            .zip(covers)
        {
            for (channel, ink) in pixel.iter_mut().zip(colors::TEXT) {
                let (cover, ground, ink): (u16, u16, u16) =
                    (cover.into(), (*channel).into(), ink.into());
                *channel = ((ground * (255 - cover) + ink * cover) / 255) as u8;
            }
        }
    }
}
