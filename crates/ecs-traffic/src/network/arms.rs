//! Which movements through a shared junction conflict.
//!
//! The lanes that meet a node lie round it like the hours of a clock, and a movement is a chord
//! from its way in to its way out. Two conflict if their chords cross or share an end.

use glam::Vec2;
use path_core::EdgeId;

use super::{Network, Passing};
use crate::Side;
use crate::ids::LaneId;

/// Holders are compared in pairs, so a junction with more entries stays single file.
const MOST_ENTRIES: u32 = 32;
/// Directions that lie closer together than one of these count as the same.
const STEPS_IN_A_QUARTER: f32 = 1024.0;

/// The hours at which a lane leaves one node and reaches another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arms {
    out: u16,
    into: u16,
}

/// A way in and a way out, where both are known.
pub(crate) type Movement = [Option<LaneId>; 2];

/// A number that grows as a direction turns from +x toward +y. It is even.
fn hour(outward: Vec2) -> u16 {
    let rise = outward.y / (outward.x.abs() + outward.y.abs());
    let quarters = if outward.x < 0.0 {
        2.0 - rise
    } else {
        4.0 + rise
    };
    2 * ((quarters * STEPS_IN_A_QUARTER + 0.5) as u16 % (4.0 * STEPS_IN_A_QUARTER) as u16)
}

impl Network {
    pub(super) fn share_junctions(&mut self) {
        let Some(side) = self.rules.side else { return };
        let leaving = |edge: EdgeId| self.pieces[self.stretch(edge).first_piece].direction;
        let reaching = |edge: EdgeId| match self.graph.edge(edge).opposite() {
            Some(opposite) => leaving(opposite),
            None => -self.pieces[self.stretch(edge).last_piece].direction,
        };
        // The side parts the two directions of a road.
        self.arms = (self.lanes.iter())
            .map(|lane| Arms {
                out: hour(leaving(lane.first_edge)) + u16::from(side == Side::Left),
                into: hour(reaching(lane.last_edge)) + u16::from(side == Side::Right),
            })
            .collect();
        for junction in self.junctions.iter_mut() {
            let is_simple = junction.node_count == 1 && junction.passing == Passing::SingleFile;
            if is_simple && (2..=MOST_ENTRIES).contains(&junction.entry_count) {
                junction.passing = Passing::Shared;
            }
        }
    }

    /// Whether two movements through a shared junction conflict, as all do that are not fully known.
    #[inline]
    pub(crate) fn conflict(&self, a: Movement, b: Movement) -> bool {
        let chord = |[entry, exit]: Movement| Some([self.arms[entry?].into, self.arms[exit?].out]);
        let (Some(a), Some(b)) = (chord(a), chord(b)) else {
            return true;
        };
        let [first, second] = b.map(|hour| (hour < a[0]) != (hour < a[1]));
        (a[0] == b[0]) | (a[1] == b[1]) | (first != second)
    }
}
