//! The usual step of a follower that a kernel has left, with the same bits as the full one.

use glam::Vec2;
use path_core::PathSet;
use path_core::internal::{Line, measure};

use super::state::{SCALAR, State, WATCHED, WAYPOINTS, stamp};
use super::walk::FAR;
use crate::{Follow, Heading, Pace, Pose};

/// What a step is the same in for every follower.
#[derive(Clone, Copy)]
pub(crate) struct Common<'a> {
    pub(crate) paths: &'a PathSet,
    pub(super) lines: &'a [Line],
    lengths: &'a [f32],
    pub(super) points: &'a [[f32; 2]],
    pub(super) stamp: u32,
    pub(crate) dt: f32,
}

impl<'a> Common<'a> {
    #[inline]
    pub(crate) fn new(paths: &'a PathSet, dt: f32) -> Self {
        let pieces = paths.pieces();
        Self {
            paths,
            lines: pieces.lines(),
            lengths: pieces.lengths(),
            points: pieces.points(),
            stamp: stamp(paths.removals()),
            dt,
        }
    }
}

impl Follow {
    /// Where it is in the tables.
    #[inline]
    pub(crate) fn piece(&self) -> u32 {
        self.0.piece
    }

    /// Takes a step at its speed times a pace.
    #[inline(always)]
    pub(super) fn at<R>(&mut self, pace: Option<Pace>, step: impl FnOnce(&mut Self) -> R) -> R {
        let own = self.0.pace;
        if let Some(pace) = pace {
            self.0.pace = pace.times(own.abs()).copysign(own);
        }
        let result = step(self);
        if pace.is_some() {
            self.0.set_magnitude(own.abs());
        }
        result
    }
}

/// Moves one follower that stays within its piece, and returns its position.
#[inline(always)]
pub(crate) fn glide(follow: &mut Follow, common: &Common<'_>) -> Option<Vec2> {
    let state = &mut follow.0;
    let (ahead, line) = (
        moved(state, common.dt),
        *common.lines.get(state.piece as usize)?,
    );
    (state.flags & (WATCHED | SCALAR) == common.stamp && ahead.is_sign_negative()).then(|| {
        state.ahead = ahead;
        pose(line, ahead).position
    })
}

/// Moves one follower within its piece or over a few waypoints, if nothing else happens to it. It
/// reads the tables that the kernel has just brought into the cache.
#[inline(always)]
pub(crate) fn hop<const DENSE: bool>(follow: &mut Follow, common: &Common<'_>) -> Option<Pose> {
    let state = &mut follow.0;
    if state.flags & (WATCHED | SCALAR) != common.stamp {
        return None;
    }
    let (moved, mut piece) = (moved(state, common.dt), state.piece as usize);
    if moved.is_sign_negative() {
        let line = *common.lines.get(piece)?;
        state.ahead = moved;
        return Some(pose(line, moved));
    }
    if state.has(WAYPOINTS) || moved == 0.0 || moved >= FAR {
        return None;
    }
    let mut over = f64::from(moved);
    loop {
        piece += 1;
        let (line, length) = if DENSE {
            measure(*common.points.get(piece)?, *common.points.get(piece + 1)?)
        } else {
            (*common.lines.get(piece)?, *common.lengths.get(piece)?)
        };
        over -= f64::from(length);
        if over >= 0.0 {
            continue;
        }
        let ahead = over as f32;
        return (-ahead < length).then(|| {
            (state.ahead, state.piece) = (ahead, piece as u32);
            pose(line, ahead)
        });
    }
}

/// `ahead` after the step. A halted pace becomes -0, as in the kernels.
#[inline(always)]
fn moved(state: &State, dt: f32) -> f32 {
    state.ahead + f32::from_bits(state.pace.to_bits().min((-0.0_f32).to_bits())) * dt
}

#[inline(always)]
fn pose([x, y, dx, dy]: Line, ahead: f32) -> Pose {
    Pose {
        position: Vec2::new(x + dx * ahead, y + dy * ahead),
        heading: Heading(Vec2::new(dx, dy)),
        jumped: false,
        placed: None,
    }
}
