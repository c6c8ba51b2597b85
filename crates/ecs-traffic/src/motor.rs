//! Acceleration and braking. A motor only ever lowers what a mover wishes: the hard limit still
//! keeps every promise.

use path_core::impl_state_hash;

use crate::Drive;
use crate::car::Car;
use crate::units::{FAR, Milli, faster, slower};

/// What a mover that accelerates or brakes has besides. Speeds are in units a second. 32 bytes,
/// which never straddle a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Motor {
    /// Either may be infinite.
    pub(crate) acceleration: f32,
    pub(crate) braking: f32,
    /// The mover's own speed, or its edge's lower limit.
    pub(crate) cruise: f32,
    pub(crate) limit: f32,
    /// Of the lower limits ahead, the one that it must brake for first, and where that starts.
    pub(crate) next_limit: f32,
    pub(crate) next_limit_at: Milli,
    /// Whether the cruise and the limits must be looked up again.
    pub(crate) stale: bool,
}

// What can be looked up again is left out.
impl_state_hash!(Motor {
    acceleration, braking, cruise => (), limit => (), next_limit => (), next_limit_at => (), stale => ()
});

/// What a follower needs to know of the mover ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    /// The position that the follower's front may reach.
    pub(crate) tail: Milli,
    pub(crate) pace: f32,
    pub(crate) run_out: f32,
}

impl Lead {
    pub(crate) const NOBODY: Self = Self {
        tail: FAR,
        pace: 0.0,
        run_out: 0.0,
    };
}

impl Motor {
    pub(crate) fn of(drive: &Drive) -> Option<Self> {
        let &Drive {
            acceleration,
            braking,
            ..
        } = drive;
        (acceleration.is_finite() || braking.is_finite()).then_some(Self {
            acceleration,
            braking,
            stale: true,
            ..Self::default()
        })
    }

    /// The units that a stop takes, over the square of the speed.
    #[inline]
    pub(crate) fn run_out(&self) -> f32 {
        0.5 / self.braking
    }

    /// The units that a stop from `speed` takes.
    #[inline]
    pub(crate) fn braking_distance(&self, speed: f32) -> f32 {
        speed * speed * self.run_out()
    }

    /// Whether losing so much speed in a tick is more than it may without an event.
    #[inline]
    pub(crate) fn is_hard(&self, loss: f32, seconds: f32) -> bool {
        // A step is a whole number of thousandths, which makes its speed uneven.
        loss * seconds > 2.0 * self.braking * seconds * seconds + 0.002
    }

    /// How many units `car` may still cover, if it and its leader both brake to a stop.
    #[inline]
    pub(crate) fn room_behind(&self, car: &Car, lead: Lead) -> f32 {
        // Counting on the harder braking of the two keeps them apart on the way as well.
        let run_out = lead.pace * lead.pace * slower(lead.run_out, self.run_out());
        (lead.tail - car.front()) as f32 * 0.001 + run_out
    }

    /// The speed for a tick of `seconds` if nothing is ahead, after one at `pace`.
    #[inline]
    pub(crate) fn free_speed(&self, pace: f32, seconds: f32) -> f32 {
        slower(self.cruise, pace + self.acceleration * seconds)
    }

    /// The speed for that tick, such that a stop within `room` units stays possible.
    #[inline]
    pub(crate) fn speed(&self, car: &Car, pace: f32, room: f32, seconds: f32) -> f32 {
        let free = self.free_speed(pace, seconds);
        if self.braking == f32::INFINITY {
            return free;
        }
        let mut speed = self.safe(free, room, seconds);
        if speed > self.next_limit {
            let ahead = (self.next_limit_at - car.at) as f32 * 0.001;
            let room = ahead + self.braking_distance(self.next_limit);
            speed = faster(self.next_limit, self.safe(speed, room, seconds));
        }
        // It always wishes to creep on, so that it gets right up to what stops it, and asks there.
        let loss = self.braking * seconds;
        slower(
            faster(faster(speed, slower(free, loss)), pace - loss),
            self.limit,
        )
    }

    /// The highest speed up to `speed` that a tick, and then a stop, fit into `room` at.
    #[inline]
    fn safe(&self, speed: f32, room: f32, seconds: f32) -> f32 {
        let (loss, squared) = (
            self.braking * seconds,
            2.0 * self.braking * faster(room, 0.0),
        );
        slower((loss * loss + squared).sqrt() - loss, speed)
    }

    /// The seconds that it needs for so many units, setting out at `speed`.
    pub(crate) fn seconds_for(&self, units: f64, speed: f32) -> f64 {
        let (from, to) = (f64::from(speed), f64::from(faster(self.cruise, speed)));
        let acceleration = f64::from(self.acceleration);
        let ramp = 0.5 * (to * to - from * from) / acceleration;
        if units < ramp {
            return ((from * from + 2.0 * acceleration * units).sqrt() - from) / acceleration;
        }
        (to - from) / acceleration + (units - ramp) / to
    }
}
