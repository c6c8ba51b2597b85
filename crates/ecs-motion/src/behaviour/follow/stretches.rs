//! The way that lies before a follower, one straight stretch after another.

use glam::{DVec2, Vec2};
use path_core::PathSet;

use super::state::REVERSED;
use super::walk::heading_of;
use crate::{Follow, Heading, Laps, Mode, NextPath};

/// A straight part of a follower's way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub(crate) start: DVec2,
    pub(crate) heading: Heading,
    pub(crate) length: f64,
    /// Whether it gets to the start by a jump.
    pub(crate) after_jump: bool,
}

impl Follow {
    /// Its way from here on, which ends only where it finishes.
    pub(crate) fn stretches(
        self,
        paths: &PathSet,
        mut next: NextPath,
        laps: Option<Laps>,
    ) -> impl Iterator<Item = Stretch> {
        let (mut state, pieces, mode) = (self.0, paths.pieces(), self.mode());
        let mut track = state.track(paths).filter(|track| track.count > 0);
        let (mut left, mut after_jump) = (laps.map_or(u32::MAX, Laps::left), false);
        std::iter::from_fn(move || {
            let (own, piece) = (track?, state.piece as usize);
            let (end, heading) = (pieces.points()[piece + 1], heading_of(pieces, state.piece));
            let length = f64::from(-state.ahead);
            let stretch = Stretch {
                start: Vec2::from(end).as_dvec2() - heading.0.as_dvec2() * length,
                heading,
                length,
                after_jump,
            };
            let reversed = state.has(REVERSED);
            if !pieces.lengths()[piece + 1].is_nan() {
                (state.piece, state.ahead) = (state.piece + 1, -pieces.lengths()[piece + 1]);
            } else if mode != Mode::Once && left > 1 {
                left -= 1;
                state.enter(own, reversed != (mode == Mode::PingPong));
            } else {
                let path = next.0.take().and_then(|id| paths.get(id));
                track = path
                    .map(|path| path.track())
                    .filter(|track| track.count > 0);
                track
                    .into_iter()
                    .for_each(|track| state.enter(track, false));
            }
            after_jump = pieces.points()[state.piece as usize] != end;
            Some(stretch)
        })
    }
}
