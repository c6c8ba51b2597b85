//! The node to walk toward: the furthest of the next few on the way whose box with one's own is all
//! free, and no dearer than the way. From anywhere in a node's cell the straight line to it is then
//! free, and enters only nodes that are nearer to the goal.

use crate::frame::{Frame, Spot, Window};
use crate::lattice::{Lattice, MOVES, UNREACHED};

/// How many nodes it looks ahead. An aim has that many columns and rows, plus 8, in its two halves.
pub(super) const AHEAD: usize = 7;

/// The aim of a goal, of a node with no way, and of one that nobody has asked about.
pub(super) const UNKNOWN: u8 = 0;

/// The columns and rows to the node to walk toward, if the aim has one.
#[inline(always)]
pub(super) fn offset(aim: u8) -> Option<Spot> {
    (aim != UNKNOWN).then_some([i32::from(aim & 15) - 8, i32::from(aim >> 4) - 8])
}

pub(super) fn work_out(frame: &Frame, lattice: Lattice<'_>, distances: &[u32], own: Spot) -> u8 {
    match distances[frame.index(own)] {
        0 | UNREACHED => UNKNOWN,
        _ => {
            let [column, row] = look_ahead(frame, lattice, distances, own);
            ((row - own[1] + 8) << 4 | (column - own[0] + 8)) as u8
        }
    }
}

fn look_ahead(frame: &Frame, lattice: Lattice<'_>, distances: &[u32], own: Spot) -> Spot {
    let (mut at, mut last, mut cheapest, mut dearest) = (own, 0, u8::MAX, 0);
    let mut seen = own.map(|middle| middle..middle + 1);
    for count in 0..AHEAD {
        last = lattice.descend(distances, frame.index(at), last);
        let next = [at[0] + MOVES[last][0], at[1] + MOVES[last][1]];
        cheapest = cheapest.min(lattice.costs[frame.index(next)]);
        let mut is_free = true;
        for axis in [0, 1] {
            if seen[axis].contains(&next[axis]) {
                continue;
            }
            let mut strip = seen.clone();
            strip[axis] = next[axis]..next[axis] + 1;
            seen[axis] = seen[axis].start.min(next[axis])..seen[axis].end.max(next[axis] + 1);
            let [columns, rows] = strip;
            (Window { columns, rows }.spots()).for_each(|node| {
                is_free &= lattice.moves[frame.index(node)] != 0;
                dearest = dearest.max(lattice.costs[frame.index(node)]);
            });
        }
        if count > 0 && !(is_free && dearest <= cheapest) {
            break;
        }
        at = next;
        if distances[frame.index(at)] == 0
            || (count == 0 && passes_a_corner(lattice.moves[frame.index(own)], last))
        {
            break;
        }
    }
    at
}

/// Whether a straight move starts to run along a wall. A body that aimed far past its corner would
/// meet that head-on, and hardly slide. The next centre leads it round.
fn passes_a_corner(legal: u8, bit: usize) -> bool {
    let has = |bit: usize| legal >> bit & 1 != 0;
    let (left, right) = ((bit + 1) % 4, (bit + 3) % 4);
    bit < 4 && ((has(left) && !has(4 + bit)) || (has(right) && !has(4 + right)))
}
