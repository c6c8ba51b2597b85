//! The records of one mover: what every tick reads, and what only a few ticks do.

use hecs::Entity;
use path_core::impl_state_hash;

use crate::ids::{JunctionId, LaneId, PieceId, SeatId};
use crate::mover::Phase;
use crate::network::{Movement, Passing};
use crate::units::Milli;

/// A wish has this many bits below the thousandth, so that a slow mover loses no distance.
const FRACTION_BITS: u32 = 16;

/// A mover in a queue. 40 bytes. Positions are on its lane or, while it holds a ticket, on the
/// lane on which it got that, counted on past that lane's end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Car {
    pub(crate) at: Milli,
    /// Where a closed gate or the end of its route stops it, or `FAR`.
    pub(crate) stop: Milli,
    /// How far it is from the end of its piece.
    pub(crate) to_end: i32,
    /// The speed that it wishes, in units a second: its own, its edge's lower limit, or what its
    /// motor has planned. In a tick it is 0 only if the game stops it. Between ticks, a motor
    /// keeps its pace here.
    pub(crate) speed: f32,
    pub(crate) radius: i32,
    /// How far it moves in this tick: 0 between ticks.
    pub(crate) step: i32,
    pub(crate) seat: SeatId,
    /// The fraction of a thousandth that its steps have left over.
    pub(crate) carry: u16,
    /// Whether its route goes on past its lane's hold line.
    pub(crate) goes_on: bool,
    /// Whether it has a [`Motor`](crate::motor::Motor) that accelerates or brakes.
    pub(crate) has_motor: bool,
}

impl_state_hash!(Car {
    at,
    stop,
    to_end,
    speed,
    radius,
    step,
    seat,
    carry,
    goes_on,
    has_motor
});

impl Car {
    /// Half a thousandth, so that steps round to the nearest and an inexact dt does not show.
    pub(crate) const FIRST_CARRY: u16 = 1 << (FRACTION_BITS - 1);

    /// The position that a follower's front may reach, once this mover has taken its step.
    #[inline]
    pub(crate) fn tail(&self, clearance: Milli) -> Milli {
        self.at + Milli::from(self.step) - Milli::from(self.radius) - clearance
    }

    /// The position of its front, before it takes its step.
    #[inline]
    pub(crate) fn front(&self) -> Milli {
        self.at + Milli::from(self.radius)
    }

    /// Lowers its step so that its centre does not pass `bound`.
    #[inline]
    pub(crate) fn limit(&mut self, bound: Milli) {
        self.step = (bound - self.at).min(Milli::from(self.step)).max(0) as i32;
    }

    /// Whether it stands for a reason that traffic cannot remove.
    pub(crate) fn is_parked(&self) -> bool {
        self.speed == 0.0 || self.at >= self.stop
    }
}

/// Turns speeds into the steps of one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride(f64);

impl Stride {
    pub(crate) fn new(seconds: f64) -> Self {
        Self(seconds * f64::from(1000_u32 << FRACTION_BITS))
    }

    /// The step that a mover wishes to take, and its carry if it takes all of it.
    #[inline]
    pub(crate) fn wish(self, car: &Car) -> (i32, u16) {
        let fine = (f64::from(car.speed) * self.0 + 0.5) as i64 + i64::from(car.carry);
        ((fine >> FRACTION_BITS) as i32, fine as u16)
    }
}

/// A mover with leave to pass a junction. It holds it from its hold line to its release line.
/// 64 bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ticket {
    pub(crate) car: Car,
    /// `None` if an edit found it past the end of every entry.
    pub(crate) entry: Option<LaneId>,
    /// `None` if its route ends in the junction.
    pub(crate) exit: Option<LaneId>,
    /// The position at which its exit lane starts or, without one, at which it leaves the junction.
    pub(crate) exit_at: Milli,
    /// The axis value of its position 0.
    pub(crate) axis: Milli,
}

impl_state_hash!(Ticket {
    car,
    entry,
    exit,
    exit_at,
    axis
});

impl Ticket {
    #[inline]
    pub(crate) fn movement(&self) -> Movement {
        [self.entry, self.exit]
    }

    /// The axis value of its position 0, as later tickets see it. In an exclusive junction, their
    /// entry nodes stand for its exit node.
    #[inline]
    pub(crate) fn shift(&self, passing: Passing) -> Milli {
        match passing {
            Passing::Exclusive => -self.exit_at,
            _ => self.axis,
        }
    }

    /// Whether its holder has reached the release line of its exit.
    #[inline]
    pub(crate) fn is_spent(&self, zone: Milli) -> bool {
        self.exit.is_some() && self.car.at >= self.exit_at + zone
    }
}

/// A mover's entity, and what the game has set on it. 16 bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seat {
    /// `None` while the seat is free.
    pub(crate) entity: Option<Entity>,
    /// Its own speed in units a second: 0 while it is paused.
    pub(crate) speed: f32,
    pub(crate) kind: u16,
}

impl_state_hash!(Seat {
    entity,
    speed,
    kind
});

/// Where a tick has left a mover, which is all that its entity reads. 16 bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) piece: PieceId,
    /// How far the mover is from the end of that piece.
    pub(crate) to_end: i32,
    /// How fast it went, in units a second.
    pub(crate) pace: f32,
    pub(crate) phase: Phase,
}

impl_state_hash!(Place { piece, to_end, pace, phase => *phase as u8 });

/// The queue that a mover is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    Lane(LaneId),
    Junction(JunctionId),
}
