//! The colours of a GIF. One table for all frames keeps still pixels still, and the file small.

use super::colors::{
    BACKGROUND, BLOCK, CELLS, GRID, HIT, LINE, OUTLINE, ROAD, Rgb, SPAWNERS, TEXT, WAITING,
};

/// The transparent index.
pub(super) const UNCHANGED: u8 = 0;
/// The shades from a ground to an ink, for smooth edges and fading trails. More would make
/// the file much larger.
const SHADES: u16 = 4;

pub(super) struct Palette {
    /// At most 256.
    pub(super) colors: Vec<Rgb>,
    /// The index of each 24-bit colour, or [`UNCHANGED`] until it is first asked for.
    known: Vec<u8>,
}

impl Palette {
    pub(super) fn new(groups: usize, has_hits: bool, has_grid: bool) -> Self {
        let spawners = &SPAWNERS[..groups.min(SPAWNERS.len())];
        let mut colors = vec![BACKGROUND, BACKGROUND, GRID, ROAD, LINE, BLOCK];
        colors.extend(CELLS.iter().filter(|_| has_grid));
        colors.extend(shades(BACKGROUND, TEXT));
        let marks = [OUTLINE, WAITING].iter().chain(has_hits.then_some(&HIT));
        for ink in marks.chain(spawners) {
            colors.extend(shades(BACKGROUND, *ink).chain(shades(ROAD, *ink)));
        }
        for ink in spawners {
            colors.extend(shades(WAITING, *ink).skip(1).take(1));
        }
        Self {
            colors,
            known: vec![UNCHANGED; 1 << 24],
        }
    }

    /// The index of the colour most like this one.
    pub(super) fn nearest(&mut self, rgb: Rgb) -> u8 {
        let known = &mut self.known[u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]) as usize];
        if *known == UNCHANGED {
            let distance = |index: &usize| -> u32 {
                let gap = |channel: usize| self.colors[*index][channel].abs_diff(rgb[channel]);
                (0..3).map(gap).map(|gap| u32::from(gap).pow(2)).sum()
            };
            *known = (1..self.colors.len()).min_by_key(distance).unwrap_or(1) as u8;
        }
        *known
    }
}

/// From just past `ground` to `ink`.
fn shades(ground: Rgb, ink: Rgb) -> impl Iterator<Item = Rgb> {
    (1..=SHADES).map(move |share| {
        std::array::from_fn(|channel| {
            let (ground, ink): (u16, u16) = (ground[channel].into(), ink[channel].into());
            ((ground * (SHADES - share) + ink * share) / SHADES) as u8
        })
    })
}
