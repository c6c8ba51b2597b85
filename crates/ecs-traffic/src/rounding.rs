//! Headings that come round corners and through junctions.

use ecs_motion::internal::heading_between;
use ecs_motion::{Heading, Rounding};
use glam::DVec2;

use crate::Mover;
use crate::network::Network;
use crate::trip::Trip;
use crate::units::{Milli, NONE, to_milli};

/// The way from a point behind a mover to one as far ahead, unless both lie on its own piece.
#[inline]
pub(crate) fn rounded(
    network: &Network,
    trip: &Trip,
    mover: &Mover,
    rounding: Rounding,
) -> Option<Heading> {
    let mut half = to_milli(0.5 * rounding.distance());
    if trip.route.roams {
        // It is dealt its way only at the hold line.
        half = half.min(network.zone);
    }
    let (piece, left) = (mover.piece_index, Milli::from(mover.left));
    if left >= half && left + half <= network.piece_length(piece) {
        return None;
    }
    heading_between(
        behind(network, trip, piece, left + half),
        ahead(network, trip, piece, left - half),
    )
}

/// The point so far before the end of a piece. Past all that is known, the way goes straight on.
fn behind(network: &Network, trip: &Trip, mut piece: u32, mut left: Milli) -> DVec2 {
    let mut lanes_left = trip.came.into_iter().take_while(|&piece| piece != NONE);
    while left > network.piece_length(piece) {
        let lane = network.stretch_of(piece).lane;
        let on_lane = piece
            .checked_sub(1)
            .filter(|&before| network.stretch_of(before).lane == lane);
        let Some(before) = on_lane.or_else(|| lanes_left.next()) else {
            break;
        };
        (piece, left) = (before, left - network.piece_length(piece));
    }
    network.piece(piece).exact_point(left)
}

/// The same, for a `left` that may be negative.
fn ahead(network: &Network, trip: &Trip, mut piece: u32, mut left: Milli) -> DVec2 {
    let (mut leg, mut edges) = (trip.leg, 0);
    // A roamer's lane may be a ring.
    while left < 0 && edges <= network.graph.edges().len() {
        let own = network.piece(piece);
        if own.last {
            let Some(next) = trip.edge_after_leg(network, own.edge, leg) else {
                break;
            };
            (leg, edges) = (leg + trip.legs_in(network, own.edge), edges + 1);
            piece = network.stretch(next).first_piece;
        } else {
            piece += 1;
        }
        left += network.piece_length(piece);
    }
    network.piece(piece).exact_point(left)
}
