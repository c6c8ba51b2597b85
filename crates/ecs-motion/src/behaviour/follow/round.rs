//! A follower's heading near a corner.

use glam::Vec2;
use path_core::PathSet;
use path_core::internal::Pieces;

use super::state::{WATCHED, stamp};
use crate::{Follow, Heading, Rounding};

/// A rounding that spans more pieces to one side is looked up on the path.
const FEW: usize = 8;

impl Follow {
    /// Whether a rounding reaches past an end of its piece.
    #[inline(always)]
    pub(super) fn is_near_a_corner(&self, paths: &PathSet, rounding: Rounding) -> bool {
        let length = paths.pieces().lengths().get(self.0.piece as usize);
        let half = 0.5 * rounding.distance();
        length.is_some_and(|length| (-self.0.ahead < half) | (length + self.0.ahead < half))
    }

    /// Its heading with a rounding, where that may differ from its piece's.
    #[inline]
    pub(super) fn rounded(&self, paths: &PathSet, rounding: Rounding) -> Option<Heading> {
        self.is_near_a_corner(paths, rounding).then_some(())?;
        let length = paths.pieces().lengths()[self.0.piece as usize];
        let (pieces, piece, half) = (
            paths.pieces(),
            self.0.piece as usize,
            0.5 * rounding.distance(),
        );
        if self.0.flags & WATCHED == stamp(paths.removals())
            && let Some(ahead) = way(pieces, piece, 1, -self.0.ahead, half)
            && let Some(behind) = way(pieces, piece, -1, (length + self.0.ahead).max(0.0), half)
            && let chord = ahead + behind
            // A shorter one is mostly rounding.
            && chord.length_squared() > 0.01 * half * half
        {
            return Some(Heading(chord / chord.length()));
        }
        let track = self.0.track(paths)?;
        rounding.heading(track.path, self.0.distance(track), self.is_reversed())
    }
}

/// The sum of so much of the pieces on one side, of which the first has `room`. `None` if that
/// reaches an end of the path, or takes more than a few.
#[inline(always)]
fn way(
    pieces: &Pieces,
    mut piece: usize,
    side: isize,
    mut room: f32,
    mut left: f32,
) -> Option<Vec2> {
    let mut sum = Vec2::ZERO;
    for _ in 0..FEW {
        let [.., dx, dy] = pieces.lines()[piece];
        if left <= room {
            return Some(sum + Vec2::new(dx, dy) * left);
        }
        (sum, left) = (sum + Vec2::new(dx, dy) * room, left - room);
        piece = piece.checked_add_signed(side)?;
        room = *pieces
            .lengths()
            .get(piece)
            .filter(|length| !length.is_nan())?;
    }
    None
}
