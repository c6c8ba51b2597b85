//! The follower's 16 bytes, and how they map to a place on a path.

use path_core::PathSet;
use path_core::internal::{Pieces, Track};

use crate::batch::made_of_numbers;

/// The two lowest flags hold the mode.
pub(super) const MODE: u32 = 0b11;
/// On the mirrored pieces.
pub(super) const REVERSED: u32 = 1 << 2;
pub(super) const PAUSED: u32 = 1 << 3;
pub(super) const FINISHED: u32 = 1 << 4;
/// The speed that was set is below zero.
const NEGATIVE: u32 = 1 << 5;
/// Reports each waypoint.
pub(super) const WAYPOINTS: u32 = 1 << 6;
pub(super) const LOST: u32 = 1 << 7;
/// Was moved by a setter since its last step. Always comes with [`SCALAR`].
pub(super) const JUMPED: u32 = 1 << 8;
/// These bits count the set's removals, as of when the path was last seen in it.
const STAMP: u32 = !SCALAR & u32::MAX << STAMP_SHIFT;
const STAMP_SHIFT: u32 = 9;
/// The kernels must leave it to the scalar code: it has jumped, or it stands on its piece's start,
/// which `end + direction x ahead` can miss by a rounding error. The sign bit is the cheapest to test.
pub(super) const SCALAR: u32 = 1 << 31;
/// Its path is still there if these flags equal the set's current [`stamp`].
pub(super) const WATCHED: u32 = STAMP | LOST;

#[inline]
pub(super) fn stamp(removals: u64) -> u32 {
    (removals as u32) << STAMP_SHIFT & STAMP
}

/// How many paths were removed since these flags got their stamp.
#[inline]
pub(super) fn unseen_removals(flags: u32, removals: u64) -> u32 {
    (stamp(removals).wrapping_sub(flags & STAMP) & STAMP) >> STAMP_SHIFT
}

/// The kernels load this as one vector, so the order of the fields matters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct State {
    /// How far it is past the end of its piece. Between steps the sign bit is always set, so a
    /// clear one means a crossing: -0 is standing on the end.
    pub(super) ahead: f32,
    /// The magnitude of the speed. The sign bit is set while the follower does not move.
    pub(super) pace: f32,
    pub(super) piece: u32,
    pub(super) flags: u32,
}

path_core::impl_state_hash!(State {
    ahead,
    pace,
    piece,
    flags
});

made_of_numbers!(State: ahead, pace, piece, flags);

impl State {
    #[inline]
    pub(super) fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub(super) fn mark(&mut self, flags: u32, on: bool) {
        self.flags = self.flags & !flags | if on { flags } else { 0 };
    }

    /// As [`mark`](Self::mark), for the flags that start or stop it.
    #[inline]
    pub(super) fn switch(&mut self, flags: u32, on: bool) {
        self.mark(flags, on);
        let halted = self.has(PAUSED | FINISHED | NEGATIVE | LOST) || self.pace == 0.0;
        self.pace = if halted {
            -self.pace.abs()
        } else {
            self.pace.abs()
        };
    }

    pub(super) fn speed(&self) -> f32 {
        if self.has(NEGATIVE) {
            -self.pace.abs()
        } else {
            self.pace.abs()
        }
    }

    /// Changes the speed, but not its sign.
    #[inline]
    pub(super) fn set_magnitude(&mut self, speed: f32) {
        self.pace = speed;
        self.switch(0, false);
    }

    pub(super) fn set_speed(&mut self, speed: f32) {
        self.pace = speed;
        self.switch(NEGATIVE, speed < 0.0);
    }

    /// Its path, unless that was removed. A path that took over the room was added after a
    /// removal that the stamp has not seen.
    #[inline]
    pub(super) fn track<'a>(&self, paths: &'a PathSet) -> Option<Track<'a>> {
        let track = paths.track_of(self.piece)?;
        let unseen = unseen_removals(self.flags, track.removals);
        (!self.has(LOST) && track.born + u64::from(unseen) <= track.removals).then_some(track)
    }

    /// Notes that its path is still in the set after this many removals.
    #[inline]
    pub(super) fn restamp(&mut self, removals: u64) {
        self.flags = self.flags & !STAMP | stamp(removals);
    }

    /// Puts it at the start of its run of pieces on a path, going in the given direction.
    pub(super) fn enter(&mut self, track: Track<'_>, reversed: bool) {
        self.piece = track.first + if reversed { track.count + 2 } else { 0 };
        self.ahead = if track.count == 0 {
            -0.0
        } else {
            -track.pieces.lengths()[self.piece as usize]
        };
        self.mark(REVERSED, reversed);
        self.restamp(track.removals);
        self.switch(FINISHED | LOST, false);
    }

    /// Puts it at a distance from the path's first waypoint, clamped to the path.
    pub(super) fn place(&mut self, track: Track<'_>, distance: f64, reversed: bool) {
        self.enter(track, reversed);
        self.flags |= JUMPED | SCALAR;
        if track.count == 0 {
            return;
        }
        // Signed, so that distances rise in the direction of travel.
        let sign = if reversed { -1.0 } else { 1.0 };
        let run = &track.pieces.distances()[self.piece as usize..][..=track.count as usize];
        let passed = run[1..run.len() - 1].partition_point(|&at| at * sign <= distance * sign);
        self.piece += passed as u32;
        let length = track.pieces.lengths()[self.piece as usize];
        let left = ((run[passed + 1] - distance) * sign) as f32;
        let on_start = distance * sign <= run[passed] * sign;
        self.ahead = -if on_start {
            length
        } else {
            left.clamp(0.0, length).abs()
        };
    }

    /// Its distance from the path's first waypoint.
    pub(super) fn distance(&self, track: Track<'_>) -> f64 {
        let piece = self.piece as usize;
        if self.is_on_start(track.pieces) {
            return track.pieces.distances()[piece];
        }
        let ahead = if self.has(REVERSED) {
            -self.ahead
        } else {
            self.ahead
        };
        (track.pieces.distances()[piece + 1] + f64::from(ahead)).clamp(0.0, track.length)
    }

    /// Always so on a path of no length, whose only piece is a guard.
    #[inline]
    pub(super) fn is_on_start(&self, pieces: &Pieces) -> bool {
        let inside = -self.ahead < pieces.lengths()[self.piece as usize];
        !inside
    }
}
