//! A follower in a save.

use path_core::LoadError;
use path_core::internal::{Amount, Finite, ensure, saved_as, saved_fields};
use serde::{Deserialize, Serialize};

use super::state::{
    FINISHED, JUMPED, LOST, PAUSED, REVERSED, SCALAR, State, WAYPOINTS, stamp, unseen_removals,
};
use crate::check::flags;
use crate::{Follow, Laps, Mode, NextPath, PathId, PathSet, SaveError};

saved_fields!(NextPath(Option<PathId>));
saved_fields!(Laps(u32));
saved_as!(FollowRecord: v1 = Record);

/// A [`Follow`] as it is saved, which has a meaning only beside its [`PathSet`].
#[derive(Clone, Copy, Debug)]
pub struct FollowRecord(Record);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Record {
    /// `None` once it is removed.
    path: Option<PathId>,
    /// Counted from the end that it set out from. Without a path, where that piece lay.
    piece: u32,
    /// The distance to the piece's end.
    left: Amount,
    speed: Finite,
    mode: Mode,
    reversed: bool,
    paused: bool,
    finished: bool,
    lost: bool,
    waypoint_events: bool,
    /// A setter has moved it since its last step.
    jumped: bool,
    /// It was put where it is, or stands on its piece's start.
    placed: bool,
    /// How many paths were removed since its last step.
    unseen_removals: u32,
}

impl Record {
    fn of(record: &FollowRecord) -> Self {
        record.0
    }

    fn restore(self) -> Result<FollowRecord, LoadError> {
        Ok(FollowRecord(self))
    }
}

impl Follow {
    /// Its record, for a save of your own. A [`Schema`](crate::Schema) does this itself.
    ///
    /// # Errors
    /// If its path never was in this set, as far as that shows.
    #[inline]
    pub fn to_record(&self, paths: &PathSet) -> Result<FollowRecord, SaveError> {
        let (state, track) = (self.0, self.0.track(paths));
        let mut start: State = state;
        track.inspect(|&track| start.enter(track, self.is_reversed()));
        let record: FollowRecord = FollowRecord(Record {
            path: track.map(|track| track.path.id()),
            piece: state.piece.wrapping_sub(track.map_or(0, |_| start.piece)),
            left: Amount(-state.ahead),
            speed: Finite(self.speed()),
            mode: self.mode(),
            reversed: self.is_reversed(),
            paused: self.is_paused(),
            finished: self.is_finished(),
            lost: self.is_lost(),
            waypoint_events: state.has(WAYPOINTS),
            jumped: state.has(JUMPED),
            placed: state.has(SCALAR),
            unseen_removals: unseen_removals(state.flags, paths.removals()),
        });
        (Self::from_record(record, paths).map(|_| record)).or(Err(SaveError::OtherPaths))
    }

    /// The follower of a record, with the same bits. `paths` is the set that was saved with it.
    ///
    /// # Errors
    /// If it does not fit those paths.
    #[inline]
    pub fn from_record(
        FollowRecord(record): FollowRecord,
        paths: &PathSet,
    ) -> Result<Self, LoadError> {
        let seen = paths.removals().checked_sub(record.unseen_removals.into());
        let mut state: State = State {
            ahead: -record.left.0.abs(),
            pace: 0.0,
            piece: record.piece,
            flags: record.mode as u32
                | stamp(seen.ok_or_else(|| LoadError::invalid("it is older than its paths"))?)
                | flags([
                    (record.reversed, REVERSED),
                    (record.paused, PAUSED),
                    (record.finished, FINISHED),
                    (record.lost, LOST),
                    (record.waypoint_events, WAYPOINTS),
                    (record.jumped, JUMPED),
                    (record.jumped || record.placed, SCALAR),
                ]),
        };
        state.set_speed(record.speed.0);
        if let Some(track) = record
            .path
            .and_then(|id| paths.get(id))
            .map(|path| path.track())
        {
            ensure(
                record.piece < track.count.max(1),
                "it is past the end of its path",
            )?;
            let mut start: State = state;
            start.enter(track, record.reversed);
            state.piece += start.piece;
        }
        let may_lack_path = record.lost || unseen_removals(state.flags, paths.removals()) > 0;
        ensure(
            state.track(paths).map(|track| track.path.id()) == record.path
                && (record.path.is_some() || may_lack_path),
            "its path is not among the paths",
        )?;
        Ok(Self(state))
    }
}
