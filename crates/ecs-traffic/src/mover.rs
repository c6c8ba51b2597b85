//! The component that ties an entity to its place in a network.

use ecs_motion::internal::{heading_from_unit, not_negative};
use ecs_motion::{Heading, SideOffset};
use glam::Vec2;
use path_core::{EdgeId, impl_state_hash};

use crate::ids::{PieceId, SeatId};
use crate::network::Piece;
use crate::units::{Milli, to_units};

/// How far a mover has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Phase {
    #[default]
    Driving,
    Blocked,
    /// It has arrived, and stands at the end of its route.
    Holding,
    /// It has arrived, and is no longer in the network.
    Departed,
    /// Its edge was removed, and it is no longer in the network.
    Stranded,
}

impl Phase {
    #[inline]
    pub(crate) fn is_in_network(self) -> bool {
        !matches!(self, Self::Departed | Self::Stranded)
    }
}

/// An entity's handle on its place in a [`Traffic`](crate::Traffic), which gives it out.
///
/// Despawning the entity or removing this component takes the mover out of the network. What it
/// reports is as of the last step, and what is set on it counts from the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    /// The network's tag, so that several networks can share a world.
    pub(crate) network: u32,
    pub(crate) seat: SeatId,
    pub(crate) speed: f32,
    pub(crate) radius: f32,
    /// A copy of its piece and that piece's id, so that placing it reads memory in order.
    pub(crate) piece: Piece,
    pub(crate) piece_id: PieceId,
    /// How far it is from the end of the piece.
    pub(crate) to_end: i32,
    /// How fast it went in the last tick, in units a second.
    pub(crate) pace: f32,
    pub(crate) phase: Phase,
    pub(crate) paused: bool,
    pub(crate) kind: u16,
}

// The network hashes the pace, and the piece's id follows from the piece.
impl_state_hash!(Mover {
    network, seat, speed, radius, piece, piece_id => (), to_end, pace => (), phase => *phase as u8, paused, kind
});

impl Mover {
    /// The edge that it is on.
    pub fn edge(&self) -> EdgeId {
        self.piece.edge
    }

    /// How many units it is along its edge. This is negative on the lead-in behind a source that
    /// lies too near a junction to wait on.
    pub fn distance(&self) -> f32 {
        to_units(self.piece.reach - Milli::from(self.to_end))
    }

    /// Its radius in units.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The speed that it drives at where nothing slows it, in units a second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets its speed in units a second. One that accelerates or brakes gets there by degrees.
    ///
    /// # Panics
    /// If that is negative or not finite.
    #[track_caller]
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = not_negative(speed, "a speed");
    }

    /// Its velocity in units a second: along its edge, as fast as limits and queues let it go. It
    /// is zero while the mover is blocked, and once it has arrived.
    pub fn velocity(&self) -> Vec2 {
        match self.phase {
            Phase::Driving => self.piece.direction * self.pace,
            _ => Vec2::ZERO,
        }
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Pauses or resumes it. A paused mover stops at once and keeps its place, and others queue behind it.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether a mover, a junction or a gate has brought it to a standstill.
    pub fn is_blocked(&self) -> bool {
        self.phase == Phase::Blocked
    }

    /// Whether it has reached the end of its route.
    pub fn has_arrived(&self) -> bool {
        matches!(self.phase, Phase::Holding | Phase::Departed)
    }

    /// Whether an edit has removed its edge. It may then enter again, as one that has left may.
    pub fn is_stranded(&self) -> bool {
        self.phase == Phase::Stranded
    }

    /// The kind by which [forks](crate::Fork::with_filter) sort it.
    pub fn kind(&self) -> u16 {
        self.kind
    }

    /// Sets its kind, as a machine makes one thing of another.
    pub fn set_kind(&mut self, kind: u16) {
        self.kind = kind;
    }

    /// Where it is, and which way it faces: along its piece, unless that is `rounded`.
    #[inline]
    pub(crate) fn pose(
        &self,
        side: Option<SideOffset>,
        rounded: Option<Heading>,
    ) -> (Vec2, Heading) {
        let point: Vec2 = self.piece.point(self.to_end.into());
        let heading = rounded.unwrap_or(heading_from_unit(self.piece.direction));
        (
            side.map_or(point, |side| side.apply(point, heading)),
            heading,
        )
    }
}
