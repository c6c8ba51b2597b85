//! The straight pieces of edges, which turn a mover's place into a point.

use ecs_motion::internal::try_unit;
use glam::{DVec2, Vec2};
use path_core::{Edge, EdgeId, impl_state_hash};

use super::Network;
use crate::ids::{Id, PieceId};
use crate::units::{Milli, to_milli, to_units};

/// Longer segments are cut, so that a distance within a piece fits in 32 bits.
const LONGEST_PIECE: Milli = 1 << 29;

/// A straight part of an edge, at least a thousandth long. 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub(crate) end: Vec2,
    pub(crate) direction: Vec2,
    /// How far along its edge it ends.
    pub(crate) reach: Milli,
    pub(crate) edge: EdgeId,
    /// Whether it ends its edge. If not, the next piece has the next index.
    pub(crate) last: bool,
}

impl_state_hash!(Piece {
    end,
    direction,
    reach,
    edge,
    last
});

impl Piece {
    /// The point that lies so far before its end.
    #[inline]
    pub(crate) fn point(&self, to_end: Milli) -> Vec2 {
        self.end - self.direction * to_units(to_end)
    }

    /// The same, with no rounding to the size of the coordinates.
    pub(crate) fn exact_point(&self, to_end: Milli) -> DVec2 {
        self.end.as_dvec2() - self.direction.as_dvec2() * (to_end as f64 / 1000.0)
    }
}

impl PieceId {
    /// The one that lies so many further on in the same edge.
    #[inline]
    pub(crate) fn plus(self, count: isize) -> Self {
        Self::new(self.index().wrapping_add_signed(count))
    }
}

impl Network {
    /// Gives every edge its pieces, its length and its limit. The `old` network's are not cut again.
    pub(super) fn cut_pieces(&mut self, old: Option<&Self>) {
        self.pieces
            .reserve(old.map_or(0, |old| old.pieces.len() + 64));
        for edge in self.graph.edges() {
            let stretch = &mut self.stretches[edge.id().index()];
            stretch.first_piece = self.pieces.next_id();
            match old.and_then(|old| {
                Some((old.pieces.as_slice(), old.stretches.get(edge.id().index())?))
            }) {
                Some((pieces, was)) => {
                    self.pieces.extend_from_slice(
                        &pieces[was.first_piece.index()..=was.last_piece.index()],
                    );
                    stretch.end = was.length();
                }
                None => stretch.end = cut(edge, &mut self.pieces),
            }
            stretch.last_piece = self.pieces.next_id().plus(-1);
            stretch.speed_limit = edge.speed_limit().unwrap_or(f32::INFINITY);
            self.has_limits |= edge.speed_limit().is_some();
        }
    }

    pub(crate) fn piece_length(&self, piece: PieceId) -> Milli {
        let before = self.pieces.as_slice()[..piece.index()].last();
        self.pieces[piece].reach
            - before
                .filter(|before| !before.last)
                .map_or(0, |before| before.reach)
    }
}

/// Appends an edge's pieces, and returns its length.
fn cut(edge: Edge<'_>, pieces: &mut Vec<Piece>) -> Milli {
    let (mut exact, mut length): (f64, Milli) = (0.0, 0);
    for (start, end) in edge.points().zip(edge.points().skip(1)) {
        let span = (end.as_dvec2() - start.as_dvec2()).length();
        exact += span;
        let reach = to_milli(exact).max(1);
        let Some(direction) = try_unit(end - start) else {
            continue;
        };
        let precise = (end.as_dvec2() - start.as_dvec2()) / span;
        while length < reach {
            length = reach.min(length + LONGEST_PIECE);
            pieces.push(Piece {
                end: (end.as_dvec2() - precise * ((reach - length) as f64 / 1000.0)).as_vec2(),
                direction,
                reach: length,
                edge: edge.id(),
                last: false,
            });
        }
    }
    let last = pieces.last_mut().expect("every edge has a length");
    last.last = true;
    length
}
