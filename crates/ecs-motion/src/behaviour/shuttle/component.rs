//! The shuttle as a user sees it, and its clock.

use std::sync::Arc;

use glam::Vec2;
use path_core::{Path, PathId, PathSet, impl_state_hash};

use super::timetable::{Leg, Plan, ShuttleError, Timetable};
use crate::time::overdue;
use crate::{EventKind, Heading, Mode, Rounding};

/// A step reports the stops of at most about so many rounds, and skips the others.
const MOST_ROUNDS: f64 = 64.0;

/// Goes from stop to stop along a path, and rests exactly at each: a lift, a tram or a crusher.
///
/// It leaves its first stop at once, and reports [`Stopped`](EventKind::Stopped) on reaching each.
/// Where it is at a time does not depend on the steps. Clones share their timetable.
///
/// ```
/// use ecs_motion::*;
///
/// let (mut world, mut paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
/// let shaft = paths.add([[0.0, 0.0], [0.0, 100.0]])?;
/// let floors = Timetable::by_speed(20.0).with_stops([0.0, 40.0, 100.0]).with_dwell(1.0);
/// let lift = world.spawn((Position::default(), Shuttle::new(paths.path(shaft), &floors)?));
///
/// motion.step(&mut world, &paths, 2.5)?;
/// assert_eq!(world.get::<&Position>(lift)?.0.y, 40.0);
/// assert_eq!(world.get::<&Shuttle>(lift)?.at_stop(), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shuttle {
    pub(super) plan: Arc<Plan>,
    /// The plan's leg of this index. After a call it starts where the call found it.
    pub(super) index: u32,
    pub(super) leg: Leg,
    /// The seconds into the round.
    pub(super) clock: f64,
    /// What a spawner has scaled its speed by.
    pub(super) rate: f32,
    pub(super) displacement: Vec2,
    /// Where it was last placed, to start the next search from.
    pub(super) segment: u32,
    pub(super) phase: Phase,
    pub(super) paused: bool,
    pub(super) lost: bool,
    /// No step has placed it yet.
    pub(super) fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Phase {
    Moving,
    Dwelling,
    /// It has finished, or waits for a call.
    Standing,
}

impl_state_hash!(Shuttle {
    plan => plan.hash, index, leg, clock, rate, displacement, segment => (),
    phase => *phase as u8, paused, lost, fresh,
});

impl Shuttle {
    /// At the first stop of a timetable on a path.
    ///
    /// # Errors
    /// If a stop is off the path, a speed or time is unusable, or it would loop in no time.
    pub fn new(path: Path<'_>, timetable: &Timetable) -> Result<Self, ShuttleError> {
        let plan = timetable.plan(path)?;
        let (index, phase) = match plan.on_call {
            true => (0, Phase::Standing),
            false => (1, Phase::Moving),
        };
        Ok(Self {
            index: index as u32,
            leg: plan.legs[index],
            clock: plan.legs[index].leaves,
            plan: Arc::new(plan),
            rate: 1.0,
            displacement: Vec2::ZERO,
            segment: 0,
            phase,
            paused: false,
            lost: false,
            fresh: true,
        })
    }

    /// The path that it is on.
    pub fn path(&self) -> PathId {
        self.plan.path
    }

    /// How many stops it has.
    pub fn stop_count(&self) -> usize {
        self.plan.stops
    }

    /// The stop that it heads for or rests at, counted from 0.
    pub fn stop(&self) -> usize {
        self.leg.stop as usize
    }

    /// The stop that it rests at, if it does.
    pub fn at_stop(&self) -> Option<usize> {
        (self.phase != Phase::Moving).then_some(self.stop())
    }

    /// Whether it has reached its last stop in [`Mode::Once`], and stays there.
    pub fn is_finished(&self) -> bool {
        self.phase == Phase::Standing && !self.plan.on_call
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops its clock, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// How far the last step moved it. Add this to whatever rides on it. For a child it is in the
    /// parent's frame: take [`PreviousPosition::displacement`](crate::PreviousPosition::displacement).
    pub fn displacement(&self) -> Vec2 {
        self.displacement
    }

    /// Sends it from where it is straight to a stop, at its timetable's mean speed. From there it
    /// goes on by the timetable. A call to its present [`stop`](Self::stop) changes nothing.
    ///
    /// # Panics
    /// If there is no such stop.
    #[track_caller]
    pub fn call(&mut self, paths: &PathSet, stop: usize) {
        let count = self.plan.stops;
        assert!(
            stop < count,
            "a shuttle of {count} stops has no stop {stop}"
        );
        let Some(path) = paths.get(self.path()).filter(|_| stop != self.stop()) else {
            return;
        };
        let (mut from, length) = (self.along(path), path.track().length);
        let goes_back = self.plan.mode == Mode::PingPong && (1..self.stop()).contains(&stop);
        let index = if goes_back {
            2 * (count - 1) - stop
        } else {
            stop
        };
        let leg = self.plan.legs[index];
        if self.plan.mode == Mode::Loop && path.is_closed() && from > leg.to {
            from -= length;
        }
        let leaves = leg.arrives - (leg.to - from).abs() * self.plan.slowness;
        (self.index, self.leg) = (
            index as u32,
            Leg {
                from,
                leaves,
                ..leg
            },
        );
        (self.clock, self.phase) = (leaves, Phase::Moving);
    }

    /// Its velocity in units a second: zero while it stands, and `None` once its path is removed.
    pub fn velocity(&self, paths: &PathSet) -> Option<Vec2> {
        let (
            Leg {
                from,
                to,
                leaves,
                arrives,
                easing,
                ..
            },
            path,
        ) = (self.leg, paths.get(self.path())?);
        if self.paused || self.phase != Phase::Moving || arrives <= leaves {
            return Some(Vec2::ZERO);
        }
        let mean = (to - from).abs() / (arrives - leaves) * f64::from(self.rate);
        let speed = (mean * easing.slope(self.share())).min(f64::from(f32::MAX));
        Some(self.heading(path, self.point(path).1, None).0 * speed as f32)
    }

    /// Runs its clock for so many seconds. Each event comes with the seconds that are left after it.
    #[inline]
    pub(super) fn run(&mut self, seconds: f64, mut report: impl FnMut(EventKind, f64)) {
        if self.paused || self.phase == Phase::Standing || seconds == 0.0 {
            return;
        }
        self.clock += seconds;
        // A call may start a leg before the round does, and the allowance for rounding needs its time.
        let late = |leg: Leg, clock: f64, due: f64| {
            overdue(clock - leg.leaves.min(0.0), due - leg.leaves.min(0.0))
        };
        loop {
            let is_last = self.index as usize + 1 == self.plan.legs.len();
            if self.phase == Phase::Moving {
                let Some(late) = late(self.leg, self.clock, self.leg.arrives) else {
                    return;
                };
                report(
                    EventKind::Stopped {
                        index: self.leg.stop,
                    },
                    late,
                );
                if self.plan.on_call || is_last && self.plan.mode == Mode::Once {
                    (self.clock, self.phase) = (self.leg.arrives, Phase::Standing);
                    if !self.plan.on_call {
                        report(EventKind::Finished, late);
                    }
                    return;
                }
                self.phase = Phase::Dwelling;
            }
            let round = self.leg.ends;
            let Some(late) = late(self.leg, self.clock, round) else {
                return;
            };
            if is_last {
                self.clock = if late < MOST_ROUNDS * round {
                    late
                } else {
                    late % round
                };
            }
            self.index = if is_last { 0 } else { self.index + 1 };
            (self.leg, self.phase) = (self.plan.legs[self.index as usize], Phase::Moving);
        }
    }

    /// The share of its leg's time that has passed.
    #[inline]
    fn share(&self) -> f64 {
        let Leg {
            leaves, arrives, ..
        } = self.leg;
        match self.clock {
            clock if clock <= leaves => 0.0,
            clock if clock >= arrives => 1.0,
            clock => (clock - leaves) / (arrives - leaves),
        }
    }

    /// Its distance along the path.
    #[inline]
    fn along(&self, path: Path<'_>) -> f64 {
        let (
            Leg {
                from, to, easing, ..
            },
            length,
        ) = (self.leg, path.track().length);
        if self.phase != Phase::Moving {
            // A save may have put it on a shorter path.
            return to.min(length);
        }
        let along = from + (to - from) * easing.covered(self.share());
        let wraps = from < 0.0 && along < 0.0;
        (if wraps { along + length } else { along }).clamp(0.0, length)
    }

    /// Its point on the path, and the segment that it is on or arrived by.
    #[inline]
    pub(super) fn point(&self, path: Path<'_>) -> (Vec2, usize) {
        let (along, rests) = (self.along(path), self.phase != Phase::Moving);
        // The start of a closed path is reached along its last segment.
        let came_round = self.leg.from < 0.0 && rests && along == 0.0;
        let along = if came_round {
            path.track().length
        } else {
            along
        };
        path.exact_place(
            along,
            (self.leg.to < self.leg.from) != rests,
            self.segment as usize,
        )
    }

    /// The way that it travels or arrived, on that segment.
    #[inline]
    pub(super) fn heading(
        &self,
        path: Path<'_>,
        segment: usize,
        rounding: Option<Rounding>,
    ) -> Heading {
        let (forward, backward) = (path.segment_direction(segment), self.leg.to < self.leg.from);
        let sharp = Heading(forward * if backward { -1.0 } else { 1.0 } + 0.0);
        let rounded =
            rounding.and_then(|rounding| rounding.heading(path, self.along(path), backward));
        rounded.unwrap_or(sharp)
    }
}
