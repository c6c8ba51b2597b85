//! What a user says of a shuttle's stops, and the legs that follow from it.

use path_core::{Path, PathId, StateHasher, impl_state_hash};

use crate::{Easing, Mode};

/// Why a [`Timetable`] does not fit its path.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShuttleError {
    /// There are fewer than two stops.
    #[error("a shuttle needs at least 2 stops, not {count}")]
    #[non_exhaustive]
    TooFewStops {
        /// How many there are.
        count: usize,
    },
    /// A stop is not on the path.
    #[error("stop {index} is at {distance}, but its path runs from 0 to {length}")]
    #[non_exhaustive]
    OffThePath {
        /// The stop, counted from 0.
        index: usize,
        /// Its distance along the path.
        distance: f32,
        /// The path's length.
        length: f32,
    },
    /// The speed is not a finite number above 0.
    #[error("a shuttle's speed must be finite and above 0, not {speed}")]
    #[non_exhaustive]
    BadSpeed {
        /// The speed given.
        speed: f32,
    },
    /// A leg's time or a dwell is negative or not finite.
    #[error("{what} must be a finite number of seconds, at least 0, not {seconds}")]
    #[non_exhaustive]
    BadTime {
        /// Which of the two it is.
        what: &'static str,
        /// The time given.
        seconds: f32,
    },
    /// A list has neither one value for all, nor one for each.
    #[error("{given} {what} are given, where it takes 1 or {needed}")]
    #[non_exhaustive]
    WrongCount {
        /// What it is a list of.
        what: &'static str,
        /// Its length.
        given: usize,
        /// The number of legs, or of stops.
        needed: usize,
    },
    /// It would go round without end in no time.
    #[error("a shuttle that never finishes needs a leg or a dwell that takes time")]
    TakesNoTime,
}

/// The stops of a [`Shuttle`](crate::Shuttle), and how it goes from each to the next.
///
/// | [`Mode`] | After the last stop |
/// |---|---|
/// | `Once` | It finishes. |
/// | `Loop` | One more leg leads to the first: on round a closed path, and back along an open one. |
/// | `PingPong` | It takes the same legs backward. |
///
/// Its values are checked when a shuttle is made of it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Timetable {
    stops: Option<Vec<f32>>,
    speed: Option<f32>,
    seconds: Vec<f32>,
    dwells: Vec<f32>,
    easings: Vec<Easing>,
    mode: Mode,
    on_call: bool,
}

impl Timetable {
    /// Every leg goes at this mean speed, in units a second. It stops at each waypoint, once.
    pub fn by_speed(speed: f32) -> Self {
        Self {
            speed: Some(speed),
            ..Self::by_time([0.0])
        }
    }

    /// The legs take so many seconds: one number for all, or one for each.
    pub fn by_time(seconds: impl IntoIterator<Item = f32>) -> Self {
        Self {
            stops: None,
            speed: None,
            seconds: seconds.into_iter().collect(),
            dwells: vec![0.0],
            easings: vec![Easing::Linear],
            mode: Mode::Once,
            on_call: false,
        }
    }

    /// Stops at these distances along the path, in this order, in place of at its waypoints.
    pub fn with_stops(mut self, distances: impl IntoIterator<Item = f32>) -> Self {
        self.stops = Some(distances.into_iter().collect());
        self
    }

    /// Rests for so many seconds at each stop that it reaches.
    pub fn with_dwell(self, seconds: f32) -> Self {
        self.with_dwells([seconds])
    }

    /// With a dwell for each stop.
    pub fn with_dwells(mut self, seconds: impl IntoIterator<Item = f32>) -> Self {
        self.dwells = seconds.into_iter().collect();
        self
    }

    /// With this easing on every leg.
    pub fn with_easing(self, easing: Easing) -> Self {
        self.with_easings([easing])
    }

    /// With an easing for each leg.
    pub fn with_easings(mut self, easings: impl IntoIterator<Item = Easing>) -> Self {
        self.easings = easings.into_iter().collect();
        self
    }

    /// With this mode in place of [`Mode::Once`].
    pub fn with_mode(mut self, mode: Mode) -> Self {
        self.mode = mode;
        self
    }

    /// Waits at each stop, the first too, until it is [called](crate::Shuttle::call) to another.
    pub fn on_call(mut self) -> Self {
        self.on_call = true;
        self
    }

    fn distances(&self, path: Path<'_>) -> Result<Vec<f64>, ShuttleError> {
        let Some(stops) = &self.stops else {
            return Ok(path.exact_distances().to_vec());
        };
        if stops.len() < 2 {
            return Err(ShuttleError::TooFewStops { count: stops.len() });
        }
        let length = path.length();
        let exact = |(index, &distance): (usize, &f32)| match distance {
            // The rounded length means the exact end.
            _ if distance == length => Ok(path.track().length),
            _ if (0.0..length).contains(&distance) => Ok(f64::from(distance.abs())),
            _ => Err(ShuttleError::OffThePath {
                index,
                distance,
                length,
            }),
        };
        stops.iter().enumerate().map(exact).collect()
    }

    fn check(&self, stops: usize) -> Result<(), ShuttleError> {
        if let Some(speed) = self
            .speed
            .filter(|speed| !(speed.is_finite() && *speed > 0.0))
        {
            return Err(ShuttleError::BadSpeed { speed });
        }
        for (what, times) in [("a leg's time", &self.seconds), ("a dwell", &self.dwells)] {
            if let Some(&seconds) = times.iter().find(|time| !(0.0..=f32::MAX).contains(*time)) {
                return Err(ShuttleError::BadTime { what, seconds });
            }
        }
        let legs = stops - usize::from(self.mode != Mode::Loop);
        for (what, given, needed) in [
            ("times of legs", self.seconds.len(), legs),
            ("easings", self.easings.len(), legs),
            ("dwells", self.dwells.len(), stops),
        ] {
            if given != 1 && given != needed {
                return Err(ShuttleError::WrongCount {
                    what,
                    given,
                    needed,
                });
            }
        }
        Ok(())
    }

    pub(super) fn plan(&self, path: Path<'_>) -> Result<Plan, ShuttleError> {
        let stops = self.distances(path)?;
        self.check(stops.len())?;
        let last = stops.len() - 1;
        // For each leg: the stop that it leaves, the one that it reaches, and whose values it has.
        let mut order = vec![match self.mode {
            Mode::Once => (0, 0, 0),
            Mode::Loop => (last, 0, last),
            Mode::PingPong => (1, 0, 0),
        }];
        order.extend((0..last).map(|leg| (leg, leg + 1, leg)));
        if self.mode == Mode::PingPong {
            order.extend((1..last).rev().map(|leg| (leg + 1, leg, leg)));
        }
        let (mut legs, mut clock, mut way, mut moving) = (Vec::new(), 0.0, 0.0, 0.0);
        for (left, stop, index) in order {
            let (mut from, to) = (stops[left], stops[stop]);
            if index == last && path.is_closed() && from > to {
                from -= path.track().length;
            }
            let seconds = match self.speed {
                _ if left == stop => 0.0,
                Some(speed) => (to - from).abs() / f64::from(speed),
                None => f64::from(pick(&self.seconds, index)),
            };
            let (leaves, arrives) = (clock, clock + seconds);
            clock = arrives + f64::from(pick(&self.dwells, stop));
            (way, moving) = (way + (to - from).abs(), moving + seconds);
            legs.push(Leg {
                from,
                to,
                leaves,
                arrives,
                ends: clock,
                stop: stop as u32,
                easing: pick(&self.easings, index),
            });
        }
        if clock == 0.0 && self.mode != Mode::Once && !self.on_call {
            return Err(ShuttleError::TakesNoTime);
        }
        let slowness = match self.speed {
            Some(speed) => 1.0 / f64::from(speed),
            None if way > 0.0 => moving / way,
            None => 0.0,
        };
        Ok(Plan::new(
            path.id(),
            legs,
            slowness,
            self.mode,
            self.on_call,
        ))
    }
}

/// The one value for all, or this one's own.
fn pick<T: Copy>(values: &[T], index: usize) -> T {
    values[index.min(values.len() - 1)]
}

/// The way to a stop, and the dwell there. Times count from the start of a round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    /// Below 0 on the leg that leads over a closed path's start.
    pub(super) from: f64,
    pub(super) to: f64,
    pub(super) leaves: f64,
    pub(super) arrives: f64,
    pub(super) ends: f64,
    pub(super) stop: u32,
    pub(super) easing: Easing,
}

impl_state_hash!(Leg { from, to, leaves, arrives, ends, stop, easing => *easing as u8 });

/// A timetable on its path.
#[derive(Debug, PartialEq)]
pub(super) struct Plan {
    pub(super) path: PathId,
    /// One round. Leg `i` reaches stop `i`, and a ping-pong's way back comes after those.
    pub(super) legs: Vec<Leg>,
    pub(super) stops: usize,
    /// The mean seconds for a unit, at which it answers a call.
    pub(super) slowness: f64,
    pub(super) mode: Mode,
    pub(super) on_call: bool,
    /// Of all the above, which many shuttles share.
    pub(super) hash: u64,
}

impl Plan {
    pub(super) fn new(
        path: PathId,
        legs: Vec<Leg>,
        slowness: f64,
        mode: Mode,
        on_call: bool,
    ) -> Self {
        Self {
            path,
            hash: StateHasher::hash(&(path, &legs, slowness, mode as u8, on_call)),
            stops: if mode == Mode::PingPong {
                legs.len() / 2 + 1
            } else {
                legs.len()
            },
            legs,
            slowness,
            mode,
            on_call,
        }
    }
}
