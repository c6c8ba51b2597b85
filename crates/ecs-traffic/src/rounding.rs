//! Headings that come round corners and through junctions.

use ecs_motion::internal::heading_between;
use ecs_motion::{Heading, Rounding};
use glam::DVec2;

use crate::Mover;
use crate::ids::PieceId;
use crate::network::Network;
use crate::trip::Trip;
use crate::units::{Milli, to_milli};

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
    let (piece, to_end) = (mover.piece_id, Milli::from(mover.to_end));
    if to_end >= half && to_end + half <= network.piece_length(piece) {
        return None;
    }
    heading_between(
        behind(network, trip, piece, to_end + half),
        ahead(network, trip, piece, to_end - half),
    )
}

/// The point so far before the end of a piece. Past all that is known, the way goes straight on.
fn behind(network: &Network, trip: &Trip, mut piece: PieceId, mut to_end: Milli) -> DVec2 {
    let mut came = trip
        .came
        .iter()
        .filter_map(|edge| network.graph.get_edge(edge));
    while to_end > network.piece_length(piece) {
        let edge = network.pieces[piece].edge;
        let mut last_lane = || {
            came.find(|came| came.to() == network.lane_of(edge).from)
                .map(|came| came.id())
        };
        let before = if piece != network.stretch(edge).first_piece {
            piece.plus(-1)
        } else if let Some(before) = network.edge_before(edge).or_else(&mut last_lane) {
            network.stretch(before).last_piece
        } else {
            break;
        };
        (piece, to_end) = (before, to_end - network.piece_length(piece));
    }
    network.pieces[piece].exact_point(to_end)
}

/// The same, for a point that may lie past the end.
fn ahead(network: &Network, trip: &Trip, mut piece: PieceId, mut to_end: Milli) -> DVec2 {
    let mut edges = trip.edges_from(network, network.pieces[piece].edge).skip(1);
    while to_end < 0 {
        piece = if !network.pieces[piece].last {
            piece.plus(1)
        } else if let Some(next) = edges.next() {
            network.stretch(next).first_piece
        } else {
            break;
        };
        to_end += network.piece_length(piece);
    }
    network.pieces[piece].exact_point(to_end)
}
