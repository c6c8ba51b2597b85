//! One follower's step in plain scalar code. This says what the kernels mean, and it takes over
//! whenever they meet something unusual.

use glam::Vec2;
use path_core::PathSet;
use path_core::internal::{Mark, Pieces, Track};

use super::state::{FINISHED, JUMPED, LOST, REVERSED, SCALAR, State, WATCHED, WAYPOINTS, stamp};
use crate::error::check_dt;
use crate::{EventKind, Follow, Heading, Laps, Mode, MotionError, NextPath};

/// A step that ends this far past its piece is summed in f64. No piece is as long, so no kernel
/// takes such a step.
pub(super) const FAR: f32 = 512.0;

/// Where a step has put a follower.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Its point on the path.
    pub position: Vec2,
    /// The way it travels.
    pub heading: Heading,
    /// Whether it is new or got there by a jump, so that it must not be interpolated.
    pub jumped: bool,
    /// Where a setter put it, if that was the step's only jump.
    pub(crate) placed: Option<(Vec2, Heading)>,
}

/// A jump from one point of a path to another, each with the way of travel there.
#[derive(Clone, Copy)]
pub(super) struct Leap {
    pub(super) time: f32,
    /// `None` if a setter moved it before the step.
    pub(super) from: Option<(Vec2, Heading)>,
    pub(super) to: (Vec2, Heading),
}

/// What decides where a follower goes at the end of its path, beside its mode.
#[derive(Default)]
pub(super) struct Onward<'a> {
    pub(super) next: Option<&'a mut NextPath>,
    pub(super) laps: Option<&'a mut Laps>,
}

impl Follow {
    /// Where it would be in so many seconds.
    pub(crate) fn pose_in(mut self, paths: &PathSet, seconds: f32) -> Option<Pose> {
        self.walk(paths, seconds, None, |_, _| {})
    }

    /// Steps this one follower, for engines that keep it in another ECS, with the same bits as
    /// [`Motion::step`](crate::Motion::step). Each event goes to `report` with its time in the
    /// step. There is no pose once the path has been removed.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    #[inline]
    pub fn advance(
        &mut self,
        paths: &PathSet,
        next: Option<&mut NextPath>,
        dt: f32,
        report: impl FnMut(EventKind, f32),
    ) -> Result<Option<Pose>, MotionError> {
        Ok(self.walk(paths, check_dt(dt)?, next, report))
    }

    #[inline(always)]
    pub(crate) fn walk(
        &mut self,
        paths: &PathSet,
        dt: f32,
        next: Option<&mut NextPath>,
        report: impl FnMut(EventKind, f32),
    ) -> Option<Pose> {
        self.walk_with_leaps(paths, dt, Onward { next, laps: None }, report, &mut |_| {})
    }

    #[inline(always)]
    pub(super) fn walk_with_leaps(
        &mut self,
        paths: &PathSet,
        dt: f32,
        onward: Onward<'_>,
        mut report: impl FnMut(EventKind, f32),
        leap: &mut impl FnMut(Leap),
    ) -> Option<Pose> {
        let pieces = paths.pieces();
        let usual = self.0.flags & WATCHED == stamp(paths.removals())
            && (self.0.piece as usize) < pieces.lengths().len();
        if !usual && !self.0.find_path(paths, &mut report) {
            return None;
        }
        let placed = self.0.has(JUMPED).then(|| self.0.pose(pieces));
        if let Some(placed) = placed {
            let (time, from, to) = (0.0, None, (placed.position, placed.heading));
            leap(Leap { time, from, to });
        }
        let step = self.0.pace * dt;
        if step > 0.0 {
            let ahead = self.0.ahead + step;
            if ahead < 0.0 {
                self.0.ahead = ahead;
            } else {
                let mut trip = Trip::new(&self.0, ahead, dt);
                if self.0.cross(pieces, &mut trip, &mut report) {
                    self.pass_end(paths, trip, onward, &mut report, leap);
                }
            }
        }
        let mut pose = self.0.pose(pieces);
        if let Some(placed) = placed.filter(|_| !pose.jumped) {
            (pose.jumped, pose.placed) = (true, Some((placed.position, placed.heading)));
        }
        Some(pose)
    }

    /// Spends the rest of a trip that has reached the end of the path.
    #[inline(never)]
    fn pass_end(
        &mut self,
        paths: &PathSet,
        mut trip: Trip,
        Onward { mut next, mut laps }: Onward<'_>,
        report: &mut impl FnMut(EventKind, f32),
        leap: &mut impl FnMut(Leap),
    ) {
        let own = self.mode();
        let state = &mut self.0;
        while let Some(track) = state.track(paths) {
            let left = laps.as_ref().map(|laps| laps.0);
            let is_last = left.is_some_and(|left| left <= 1 || track.count == 0);
            let mode = if is_last { Mode::Once } else { own };
            let points = track.pieces.points();
            let end = points[state.piece as usize + usize::from(track.count > 0)];
            let (last, reversed) = (state.piece, state.has(REVERSED));
            if mode == Mode::Once {
                laps.iter_mut().for_each(|laps| laps.0 = 0);
                let Some(path) = next.take().and_then(|next| paths.get(next.0.take()?)) else {
                    state.switch(FINISHED, true);
                    return report(EventKind::Finished, trip.time());
                };
                report(EventKind::Switched, trip.time());
                state.enter(path.track(), false);
            } else if track.count == 0 {
                return;
            } else if mode == Mode::Loop {
                let count = trip.skip_lengths(track, laps.as_deref_mut()).0;
                report(EventKind::Lap { count }, trip.time());
                state.enter(track, reversed);
            } else {
                let (count, odd) = trip.skip_lengths(track, laps.as_deref_mut());
                report(EventKind::Turned { count }, trip.time());
                state.enter(track, reversed != odd);
            }
            if mode != Mode::PingPong && points[state.piece as usize] != end {
                state.flags |= JUMPED;
                leap(Leap {
                    time: trip.time(),
                    from: Some((end.into(), heading_of(track.pieces, last))),
                    to: (
                        points[state.piece as usize].into(),
                        heading_of(track.pieces, state.piece),
                    ),
                });
            }
            if state.ahead != 0.0 && !trip.spend(state, -state.ahead) {
                return;
            }
            // What is left is under one length, so only rounding can bring a lap to its end again,
            // unless that is the last.
            let ends = own == Mode::Once || laps.as_ref().is_some_and(|laps| laps.0 <= 1);
            if !state.cross(track.pieces, &mut trip, report) || !ends {
                return;
            }
        }
    }
}

/// The way along a piece, or +x on a path of no length.
pub(super) fn heading_of(pieces: &Pieces, piece: u32) -> Heading {
    match pieces.lines()[piece as usize] {
        [_, _, dx, _] if dx.is_nan() => Heading::default(),
        [_, _, dx, dy] => Heading(Vec2::new(dx, dy)),
    }
}

/// Reports the waypoints at a piece's start, in the order of travel.
#[inline(always)]
pub(super) fn report_waypoints(mark: Mark, reversed: bool, mut report: impl FnMut(EventKind)) {
    for nth in 0..mark.count {
        let index = mark.first + if reversed { mark.count - 1 - nth } else { nth };
        report(EventKind::Waypoint { index });
    }
}

/// A step that has reached the end of a piece. In f64, so that many crossings lose nothing.
#[derive(Clone, Copy)]
struct Trip {
    /// The distance covered so far.
    done: f64,
    /// The distance still to go.
    over: f64,
    speed: f32,
    dt: f32,
}

impl Trip {
    #[inline]
    fn new(state: &State, ahead: f32, dt: f32) -> Self {
        let exact = f64::from(state.ahead) + f64::from(state.pace) * f64::from(dt);
        Self {
            done: f64::from(-state.ahead),
            over: if ahead < FAR { f64::from(ahead) } else { exact },
            speed: state.pace,
            dt,
        }
    }

    #[inline]
    fn time(&self) -> f32 {
        let time = (self.done / f64::from(self.speed)) as f32;
        if time < self.dt { time } else { self.dt }
    }

    /// Walks the follower's piece, which has this length. Returns whether it reached the end.
    #[inline]
    fn spend(&mut self, state: &mut State, length: f32) -> bool {
        self.over -= f64::from(length);
        self.done += f64::from(length);
        state.ahead = self.over as f32;
        self.over >= 0.0
    }

    /// Skips whole lengths of the path, but not the last of the laps. Returns the number of ends
    /// reached, with the one that it stands on, and whether that is odd.
    fn skip_lengths(&mut self, track: Track<'_>, laps: Option<&mut Laps>) -> (u32, bool) {
        let Some(Laps(left)) = laps else {
            return self.skip_all(track);
        };
        let most = f64::from(*left - 2) * track.length;
        let (count, odd) = if self.over < most {
            self.skip_all(track)
        } else {
            (self.done, self.over) = (self.done + most, self.over - most);
            (*left - 1, *left % 2 == 0)
        };
        *left -= count;
        (count, odd)
    }

    fn skip_all(&mut self, track: Track<'_>) -> (u32, bool) {
        if self.over < track.length {
            return (1, true);
        }
        let rest = self.over % track.length;
        let odd = self.over % (2.0 * track.length) < track.length;
        let count = (self.over - rest) / track.length + 1.5;
        self.done += self.over - rest;
        self.over = rest;
        (count as u32, odd)
    }
}

impl State {
    /// Checks that its path is still in the set, and reports once that it is not.
    #[inline]
    fn find_path(&mut self, paths: &PathSet, report: &mut impl FnMut(EventKind, f32)) -> bool {
        if self.track(paths).is_some() {
            self.restamp(paths.removals());
            return true;
        }
        if !self.has(LOST) {
            self.switch(LOST, true);
            report(EventKind::PathLost, 0.0);
        }
        false
    }

    /// Walks on from the end of its piece. Returns whether it stands at the end of the path.
    #[inline(always)]
    fn cross(
        &mut self,
        pieces: &Pieces,
        trip: &mut Trip,
        report: &mut impl FnMut(EventKind, f32),
    ) -> bool {
        loop {
            let next = self.piece as usize + 1;
            let Some(&length) = pieces.lengths().get(next).filter(|length| !length.is_nan()) else {
                self.ahead = -0.0;
                return true;
            };
            if self.has(WAYPOINTS) {
                let report = |kind| report(kind, trip.time());
                report_waypoints(pieces.marks()[next], self.has(REVERSED), report);
            }
            self.piece += 1;
            if !trip.spend(self, length) {
                return false;
            }
        }
    }

    /// Where it stands. This ends a step, so it also brings the flags for the kernels up to date.
    #[inline(always)]
    pub(super) fn pose(&mut self, pieces: &Pieces) -> Pose {
        let [x, y, dx, dy] = pieces.lines()[self.piece as usize];
        let mut pose = Pose {
            position: Vec2::new(x + dx * self.ahead, y + dy * self.ahead),
            heading: Heading(Vec2::new(dx, dy)),
            jumped: self.has(JUMPED),
            placed: None,
        };
        self.mark(JUMPED | SCALAR, false);
        if self.is_on_start(pieces) {
            let start: Vec2 = pieces.points()[self.piece as usize].into();
            if start != pose.position {
                self.flags |= SCALAR;
                pose.position = start;
            }
            if dx.is_nan() {
                pose.heading = Heading::default();
            }
        }
        pose
    }
}
