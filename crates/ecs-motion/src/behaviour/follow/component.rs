//! The follower as a user sees it.

use glam::Vec2;
use path_core::internal::Track;
use path_core::{Path, PathId, PathSet, impl_state_hash};

use super::state::{FINISHED, JUMPED, LOST, MODE, PAUSED, REVERSED, SCALAR, State, WAYPOINTS};
use crate::batch::made_of_numbers;
use crate::check::{finite, finite_point, not_negative};

/// What a follower does at the end of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mode {
    /// Stops there, and reports that once.
    #[default]
    Once,
    /// Starts again. On an open path that is a jump.
    Loop,
    /// Turns around, at both ends.
    PingPong,
}

/// Walks an entity along a path, and writes its [`Position`](crate::Position).
///
/// At 60 Hz, a speed of 0.05 is right within 1%, and one under 0.0005 may not move at all.
///
/// Distances are measured from the path's first waypoint, whichever way the follower goes. A setter
/// changes only this component: the next step places the entity, even when it is paused. Once
/// the path is removed, readers give `None` and setters that need the path do nothing.
///
/// ```
/// use ecs_motion::{Follow, Mode, PathSet};
///
/// let mut paths = PathSet::new();
/// let id = paths.add([[0.0, 0.0], [100.0, 0.0]])?;
/// let mut follow = Follow::new(paths.path(id), 30.0).with_mode(Mode::PingPong);
/// follow.seek(&paths, 85.0);
///
/// assert_eq!(follow.remaining(&paths), Some(15.0));
/// assert_eq!(follow.position_in(&paths, 1.0), Some([85.0, 0.0].into()));
/// # Ok::<(), ecs_motion::PathError>(())
/// ```
///
/// # Panics
/// Every method panics on a number or point that is not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Follow(pub(super) State);

impl_state_hash!(Follow(state));
made_of_numbers!(Follow: 0);

impl Follow {
    /// A follower at the start of a path, with a speed in units a second. At a speed of zero or
    /// less it stands still.
    #[track_caller]
    pub fn new(path: Path<'_>, speed: f32) -> Self {
        let mut follow = Self(State {
            ahead: -0.0,
            pace: 0.0,
            piece: 0,
            flags: JUMPED | SCALAR,
        });
        follow.0.enter(path.track(), false);
        follow.set_speed(speed);
        follow
    }

    /// With this mode in place of [`Mode::Once`].
    #[must_use]
    pub fn with_mode(mut self, mode: Mode) -> Self {
        self.set_mode(mode);
        self
    }

    /// With a [`Waypoint`](crate::EventKind::Waypoint) event for each waypoint, or without.
    #[must_use]
    pub fn with_waypoint_events(mut self, report: bool) -> Self {
        self.0.mark(WAYPOINTS, report);
        self
    }

    /// The speed in units a second, as it was set.
    pub fn speed(&self) -> f32 {
        self.0.speed()
    }

    /// Changes the speed from here on.
    #[track_caller]
    pub fn set_speed(&mut self, speed: f32) {
        self.0.set_speed(finite(speed, "a follower's speed"));
    }

    /// What it does at the end of its path.
    pub fn mode(&self) -> Mode {
        match self.0.flags & MODE {
            0 => Mode::Once,
            1 => Mode::Loop,
            _ => Mode::PingPong,
        }
    }

    /// Changes the mode. A finished follower goes on if the new mode has no end.
    pub fn set_mode(&mut self, mode: Mode) {
        self.0.flags = self.0.flags & !MODE | mode as u32;
        if mode != Mode::Once {
            self.0.switch(FINISHED, false);
        }
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.0.has(PAUSED)
    }

    /// Pauses it, or lets it go on at its speed.
    pub fn set_paused(&mut self, paused: bool) {
        self.0.switch(PAUSED, paused);
    }

    /// Whether it has reached the end and stays there.
    pub fn is_finished(&self) -> bool {
        self.0.has(FINISHED)
    }

    /// Whether a step has found its path removed.
    pub fn is_lost(&self) -> bool {
        self.0.has(LOST)
    }

    /// Whether it goes toward the first waypoint.
    pub fn is_reversed(&self) -> bool {
        self.0.has(REVERSED)
    }

    /// The path that it is on.
    pub fn path(&self, paths: &PathSet) -> Option<PathId> {
        Some(self.0.track(paths)?.path.id())
    }

    /// Its distance along the path.
    pub fn distance(&self, paths: &PathSet) -> Option<f32> {
        Some(self.0.distance(self.0.track(paths)?) as f32)
    }

    /// The distance to the end that it is heading for.
    pub fn remaining(&self, paths: &PathSet) -> Option<f32> {
        let track = self.0.track(paths)?;
        let distance = self.0.distance(track);
        Some(if self.is_reversed() {
            distance
        } else {
            track.length - distance
        } as f32)
    }

    /// Its distance as a share of the path's length, from 0 to 1. On a path of no length that is
    /// 0 until it finishes, and then 1.
    pub fn progress(&self, paths: &PathSet) -> Option<f32> {
        let track = self.0.track(paths)?;
        if track.count == 0 {
            return Some(f32::from(self.is_finished()));
        }
        Some((self.0.distance(track) / track.length) as f32)
    }

    /// Its velocity in units a second: zero while it stands.
    pub fn velocity(&self, paths: &PathSet) -> Option<Vec2> {
        let moves = self.0.track(paths)?.count > 0 && self.0.pace > 0.0;
        let heading = self.pose_in(paths, 0.0)?.heading.0;
        Some(if moves {
            heading * self.0.pace
        } else {
            Vec2::ZERO
        })
    }

    /// Where on its path it will be in so many seconds if nothing changes, as a tower needs to aim.
    ///
    /// # Panics
    /// If `seconds` is negative.
    #[track_caller]
    pub fn position_in(&self, paths: &PathSet, seconds: f32) -> Option<Vec2> {
        let seconds = not_negative(seconds, "a time ahead");
        Some(self.pose_in(paths, seconds)?.position)
    }

    /// Jumps to a distance along the path, and keeps its direction. A distance beyond the ends
    /// wraps in [`Mode::Loop`], and is otherwise clamped. A finished follower goes on from there.
    #[track_caller]
    pub fn seek(&mut self, paths: &PathSet, distance: f32) {
        let distance = finite(distance, "a distance");
        if let Some(track) = self.0.track(paths) {
            self.jump(track, distance, self.is_reversed());
        }
    }

    /// Jumps to the first waypoint, going forward and no longer finished. Speed, mode and pause stay.
    pub fn restart(&mut self, paths: &PathSet) {
        if let Some(track) = self.0.track(paths) {
            self.jump(track, 0.0, false);
        }
    }

    /// Jumps back against its direction of travel, at most to the end that it came from. Only a
    /// looping follower on a closed path is pushed on into the lap before.
    ///
    /// # Panics
    /// If `distance` is negative.
    #[track_caller]
    pub fn push_back(&mut self, paths: &PathSet, distance: f32) {
        self.jump_back(paths, not_negative(distance, "a push"));
    }

    /// Returns how many laps it has lost.
    fn jump_back(&mut self, paths: &PathSet, distance: f32) -> u32 {
        let back = f64::from(distance);
        let Some(track) = self.0.track(paths).filter(|_| back > 0.0) else {
            return 0;
        };
        let mut target = self.0.distance(track) + if self.is_reversed() { back } else { -back };
        let mut lost = 0.0;
        if self.mode() == Mode::Loop && track.path.is_closed() {
            lost = target.div_euclid(track.length).abs();
            target = target.rem_euclid(track.length);
        }
        self.0.place(track, target, self.is_reversed());
        lost as u32
    }

    /// The speed at which it is moving.
    pub(crate) fn present_speed(&self) -> f32 {
        self.0.pace.max(0.0)
    }

    /// As [`push_back`](Self::push_back) just before a step, but it is no jump, and one that has
    /// finished stays. It may go as far as `owed` behind its start, which that step makes good.
    pub(crate) fn slide_back(
        &mut self,
        paths: &PathSet,
        distance: f32,
        owed: f32,
        laps: Option<&mut Laps>,
    ) {
        let Some(track) = self.0.track(paths).filter(|_| !self.is_finished()) else {
            return;
        };
        let (jumped, along) = (self.0.has(JUMPED), self.0.distance(track));
        let room = if self.is_reversed() {
            track.length - along
        } else {
            along
        };
        let lost = self.jump_back(paths, distance);
        self.0.mark(JUMPED, jumped);
        if lost == 0 && track.count > 0 && distance > room as f32 {
            self.0.ahead -= owed.min(distance - room as f32);
        }
        if let Some(laps) = laps {
            laps.0 = laps.0.saturating_add(lost);
        }
    }

    /// Turns around where it stands. A finished follower walks back.
    pub fn reverse(&mut self, paths: &PathSet) {
        if let Some(track) = self.0.track(paths) {
            let jumped = self.0.has(JUMPED);
            self.0
                .place(track, self.0.distance(track), !self.is_reversed());
            self.0.mark(JUMPED, jumped);
        }
    }

    /// Jumps to a distance along another path, treated as in [`seek`](Self::seek), and goes forward.
    #[track_caller]
    pub fn switch_to(&mut self, path: Path<'_>, distance: f32) {
        self.jump(path.track(), finite(distance, "a distance"), false);
    }

    /// Jumps to where another path comes nearest to a point, usually the entity's position.
    #[track_caller]
    pub fn switch_to_nearest(&mut self, path: Path<'_>, point: impl Into<Vec2>) {
        self.switch_to(path, path.nearest(finite_point(point, "a point")).along);
    }

    fn jump(&mut self, track: Track<'_>, distance: f32, reversed: bool) {
        // The rounded length means the exact end.
        let distance = match self.mode() {
            _ if distance == track.length as f32 => track.length,
            Mode::Loop => f64::from(distance).rem_euclid(track.length),
            _ => f64::from(distance),
        };
        self.0.place(track, distance, reversed);
    }
}

/// The path that a follower takes in place of finishing. Optional.
///
/// It goes on from that path's start in the same step, with no distance lost. The step then
/// empties this component and reports [`Switched`](crate::EventKind::Switched), so that a game
/// can fill in the path after. If the path has been removed, the follower finishes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NextPath(pub Option<PathId>);

impl_state_hash!(NextPath(path));

/// Makes a follower that loops or ping-pongs finish after so many runs along its path. Optional.
///
/// The last run ends as in [`Mode::Once`]: exactly at the path's end, with
/// [`Finished`](crate::EventKind::Finished) in place of a lap or a turn. There and back is two runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Laps(pub(crate) u32);

impl_state_hash!(Laps(left));

impl Laps {
    /// So many runs, of which the one under way is the first.
    ///
    /// # Panics
    /// If that is 0.
    #[track_caller]
    pub fn new(count: u32) -> Self {
        assert!(count > 0, "a follower needs at least one lap");
        Self(count)
    }

    /// The runs that it has not completed.
    pub fn left(self) -> u32 {
        self.0
    }
}
