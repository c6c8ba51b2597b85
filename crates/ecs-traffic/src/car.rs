//! The records of one mover: what every tick reads, and what only a few ticks do.

use hecs::Entity;
use path_core::impl_state_hash;

use crate::mover::Phase;
use crate::units::Milli;

/// A wish has this many bits below the thousandth, so that a slow mover loses no distance.
const FRACTION_BITS: u32 = 16;

/// A mover in a queue. 40 bytes. Positions are on its lane or, while it holds a ticket, on the
/// lane that it came from, counted on past that lane's end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Car {
    pub(crate) at: Milli,

    /// Where a closed gate or the end of its route stops it, or `FAR`.
    pub(crate) stop: Milli,
    /// How far it is from the end of its piece.
    pub(crate) left: i32,
    /// Its own speed or its edge's lower limit, in units a second: 0 while it is paused.
    pub(crate) speed: f32,
    pub(crate) radius: i32,
    /// How far it moves in this tick: 0 between ticks.
    pub(crate) step: i32,
    pub(crate) slot: u32,
    /// The fraction of a thousandth that its steps have left over.
    pub(crate) carry: u16,
    pub(crate) phase: Phase,
    /// Whether its route goes on past its lane's hold line.
    pub(crate) goes_on: bool,
}

impl_state_hash!(Car {
    at, stop, left, speed, radius, step, slot, carry, phase => *phase as u8, goes_on
});

impl Car {
    /// Half a thousandth, so that steps round to the nearest and an inexact dt does not show.
    pub(crate) const FIRST_CARRY: u16 = 1 << (FRACTION_BITS - 1);

    /// The position that a follower's front may reach, once this mover has taken its step.
    #[inline]
    pub(crate) fn tail(&self, clearance: Milli) -> Milli {
        self.at + Milli::from(self.step) - Milli::from(self.radius) - clearance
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
pub(crate) struct Pace(f64);

impl Pace {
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
    pub(crate) entry: u32,
    /// `NONE` if its route ends in the junction.
    pub(crate) exit: u32,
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

/// Where a mover and its entity hand over to each other in each step. 24 bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seat {
    /// `None` while the slot is free.
    pub(crate) entity: Option<Entity>,
    /// Its own speed in units a second: 0 while it is paused.
    pub(crate) speed: f32,
    pub(crate) radius: i32,

    pub(crate) piece: u32,
    pub(crate) phase: Phase,
}

impl_state_hash!(Seat {
    entity => entity.map(Entity::to_bits), speed, radius, piece, phase => *phase as u8
});

/// What a tick leaves for a mover's entity. It is apart from the seat, since every tick writes it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// How far the mover is from the end of its piece.
    pub(crate) left: i32,
    /// How fast it went, in units a second.
    pub(crate) pace: f32,
}

impl_state_hash!(Progress { left, pace => () });

/// The queue that a mover is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    Lane(u32),
    Junction(u32),
}
