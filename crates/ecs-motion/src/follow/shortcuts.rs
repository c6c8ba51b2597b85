//! The two usual steps of one follower, with the same bits as the full scalar step.

use glam::Vec2;
use path_core::internal::{Line, measure};

use super::kernel::Common;
use super::state::{SCALAR, State, WATCHED, WAYPOINTS};
use super::walk::FAR;
use crate::{Heading, Pose};

/// Moves one follower that stays within its piece, and returns its position.
#[inline(always)]
pub(super) fn glide(state: &mut State, common: Common<'_>) -> Option<Vec2> {
    let pace: f32 = f32::from_bits(state.pace.to_bits().min((-0.0_f32).to_bits()));
    let ahead: f32 = state.ahead + pace * common.dt;
    let &[x, y, dx, dy]: &Line = common.lines.get(state.piece as usize)?;
    (state.flags & (WATCHED | SCALAR) == common.stamp && ahead.is_sign_negative()).then(|| {
        state.ahead = ahead;
        Vec2::new(x + dx * ahead, y + dy * ahead)
    })
}

/// Takes one follower over a few waypoints, if nothing else happens to it: the usual reason for
/// a kernel to leave a row. It reads the tables that the kernel has just brought into the cache.
#[inline(always)]
pub(super) fn hop<const DENSE: bool>(state: &mut State, common: Common<'_>) -> Option<Pose> {
    let mut over: f64 = f64::from(state.ahead + state.pace * common.dt);
    if state.flags & (WATCHED | SCALAR | WAYPOINTS) != common.stamp
        || over <= 0.0
        || over >= f64::from(FAR)
    {
        return None;
    }
    let mut piece: usize = state.piece as usize;
    loop {
        piece += 1;
        let ([x, y, dx, dy], length): (Line, f32) = if DENSE {
            measure(*common.points.get(piece)?, *common.points.get(piece + 1)?)
        } else {
            (*common.lines.get(piece)?, *common.lengths.get(piece)?)
        };
        over -= f64::from(length);
        if over >= 0.0 {
            continue;
        }
        let ahead: f32 = over as f32;
        return (-ahead < length).then(|| {
            (state.ahead, state.piece) = (ahead, piece as u32);
            Pose {
                position: Vec2::new(x + dx * ahead, y + dy * ahead),
                heading: Heading(Vec2::new(dx, dy)),
                jumped: false,
                placed: None,
            }
        });
    }
}
