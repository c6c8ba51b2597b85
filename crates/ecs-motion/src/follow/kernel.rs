//! The vector kernels, which step eight followers at once.
//!
//! Each takes a block of rows, and notes those whose follower it has left to the scalar code.
//! Followers are loaded as they lie in memory, so the lanes hold the rows 0 2 4 6 1 3 5 7.

use std::cell::Cell;
use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, mask32x8, u8x64, u32x8};
use path_core::PathSet;
use path_core::internal::{Line, Pieces};

use super::state::{State, WATCHED, WAYPOINTS, stamp};
use crate::lanes::{
    LANES, Pairs, backs, each, evens, fronts, is_negative, join, odds, swap_middle, unpack,
    zip_high, zip_low,
};
use crate::{Follow, Heading, Position, SideOffset};

/// The groups of eight rows in a block. A block's columns stay in the first-level cache.
pub(super) const GROUPS: usize = 64;

/// What a step is the same in for every follower.
#[derive(Clone, Copy)]
pub(super) struct Common<'a> {
    pub(super) lines: &'a [Line],
    pub(super) lengths: &'a [f32],
    pub(super) points: &'a [[f32; 2]],
    pub(super) stamp: u32,
    pub(super) dt: f32,
}

impl<'a> Common<'a> {
    #[inline]
    pub(super) fn new(paths: &'a PathSet, dt: f32) -> Self {
        let pieces: &Pieces = paths.pieces();
        Self {
            lines: pieces.lines(),
            lengths: pieces.lengths(),
            points: pieces.points(),
            stamp: stamp(paths.removals()),
            dt,
        }
    }
}

/// Up to [`GROUPS`] groups of rows.
pub(super) struct Block<'a> {
    pub(super) follows: &'a mut [[Follow; LANES]],
    pub(super) positions: &'a mut [[Position; LANES]],
    pub(super) extras: Extras<'a>,
}

/// A block's optional columns.
pub(super) struct Extras<'a> {
    pub(super) headings: Option<&'a mut [[Heading; LANES]]>,
    pub(super) offsets: Option<&'a [[SideOffset; LANES]]>,
}

/// What a kernel has done in a block, and the dense kernel's scratch.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Scratch {
    /// For each group, a bit for each lane that has had its step.
    done: [u8; GROUPS],
    pieces: [[u32; LANES]; GROUPS],
    /// Each lane's piece after the step, as its start and end.
    ends: [[[f32; 4]; LANES]; GROUPS],
    /// Whether many crossed in the last block. Both kernels give the same bits.
    pub(super) dense: bool,
    /// For followers in small archetypes.
    pub(super) places: Vec<usize>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            done: [0; GROUPS],
            pieces: [[0; LANES]; GROUPS],
            ends: [[[0.0; 4]; LANES]; GROUPS],
            dense: false,
            places: Vec::new(),
        }
    }
}

impl Scratch {
    /// A bit for each of the first `groups` groups that has rows left. Looping over these bits
    /// mispredicts once a block, where a test in the kernel would do so once a row.
    #[inline(always)]
    fn unfinished<S: Simd>(&self, simd: S, groups: usize) -> u64 {
        let finished: u64 = u8x64::load_array_ref(simd, &self.done)
            .simd_eq(0xff)
            .to_bitmask();
        !finished & u64::MAX.checked_shr((GROUPS - groups) as u32).unwrap_or(0)
    }

    /// Visits the rows that are left in the given groups.
    #[inline(always)]
    pub(super) fn for_each_row(&self, mut groups: u64, mut visit: impl FnMut(usize)) {
        while groups != 0 {
            let group: usize = groups.trailing_zeros() as usize;
            groups &= groups - 1;
            let mut lanes: u8 = !self.done[group];
            while lanes != 0 {
                let lane: usize = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                visit(group * LANES + lane % 4 * 2 + lane / 4);
            }
        }
    }
}

/// Eight followers, a field in each vector.
#[derive(Clone, Copy)]
struct Eight<S: Simd> {
    ahead: f32x8<S>,
    pace: f32x8<S>,
    /// Piece and flags by turns, as the sparse kernel stores them back.
    rest: [f32x8<S>; 2],
}

impl<S: Simd> Eight<S> {
    #[inline(always)]
    fn load(simd: S, rows: &[Follow; LANES]) -> Self {
        let a: f32x8<S> = join(simd, words(&rows[0]), words(&rows[1]));
        let b: f32x8<S> = join(simd, words(&rows[2]), words(&rows[3]));
        let c: f32x8<S> = join(simd, words(&rows[4]), words(&rows[5]));
        let d: f32x8<S> = join(simd, words(&rows[6]), words(&rows[7]));
        Self {
            ahead: evens(fronts(a, b), fronts(c, d)),
            pace: odds(fronts(a, b), fronts(c, d)),
            rest: [backs(a, b), backs(c, d)],
        }
    }

    #[inline(always)]
    fn store(self, rows: &mut [Follow; LANES]) {
        let (low, high): (f32x8<S>, f32x8<S>) = (
            zip_low(self.ahead, self.pace),
            zip_high(self.ahead, self.pace),
        );
        let [a, b, c, d] = rows.as_chunks_mut::<2>().0 else {
            unreachable!()
        };
        store_two(fronts(low, self.rest[0]), a);
        store_two(backs(low, self.rest[0]), b);
        store_two(fronts(high, self.rest[1]), c);
        store_two(backs(high, self.rest[1]), d);
    }

    #[inline(always)]
    fn pieces(self) -> u32x8<S> {
        evens(self.rest[0], self.rest[1]).bitcast()
    }

    #[inline(always)]
    fn flags(self) -> u32x8<S> {
        odds(self.rest[0], self.rest[1]).bitcast()
    }

    /// `ahead` after the step. A halted pace becomes -0, which changes not even the sign of -0.
    #[inline(always)]
    fn moved(self, dt: f32) -> f32x8<S> {
        let pace: f32x8<S> = self.pace.to_bits().min((-0.0_f32).to_bits()).bitcast();
        self.ahead + pace * dt
    }
}

#[inline(always)]
fn words(follow: &Follow) -> [f32; 4] {
    bytemuck::cast(follow.0)
}

#[inline(always)]
fn store_two<S: Simd>(two: f32x8<S>, rows: &mut [Follow; 2]) {
    let states: [State; 2] = bytemuck::cast(two.to_array());
    (rows[0].0, rows[1].0) = (states[0], states[1]);
}

#[inline(always)]
fn write<S: Simd, const EXTRAS: bool>(
    group: usize,
    column: &mut [Position; LANES],
    extras: &mut Extras<'_>,
    positions: Pairs<S>,
    directions: Pairs<S>,
) {
    let mut positions: [Position; LANES] = each(unpack(positions), |xy| Position(xy.into()));
    if EXTRAS {
        let headings: [Heading; LANES] = each(unpack(directions), |xy| Heading(xy.into()));
        if let Some(offsets) = extras.offsets {
            for row in 0..LANES {
                positions[row].0 = offsets[group][row].apply(positions[row].0, headings[row]);
            }
        }
        if let Some(column) = &mut extras.headings {
            column[group] = headings;
        }
    }
    *column = positions;
}

/// For blocks in which few followers reach the end of their piece: it leaves all that do.
/// Returns the groups that have rows left.
#[inline(always)]
pub(super) fn sparse<S: Simd, const EXTRAS: bool>(
    simd: S,
    common: Common<'_>,
    block: Block<'_>,
    scratch: &mut Scratch,
) -> u64 {
    let Block {
        follows,
        positions,
        mut extras,
    } = block;
    let Common {
        lines, stamp, dt, ..
    } = common;
    let groups: usize = follows.len();
    // The mask stands in for a bounds check on offsets into the table's numbers.
    let mask: u32 = (lines.len() as u32 - 1) << 2;
    let numbers: &[f32] = &lines.as_flattened()[..mask as usize + 4];
    // Read through this, the pieces come from memory. Otherwise the compiler pulls them out of
    // the vectors, which makes the kernel slower.
    let cells: &[Cell<[Follow; LANES]>] = Cell::from_mut(follows).as_slice_of_cells();
    let again: &[Cell<[Follow; LANES]>] = &black_box(cells)[..groups];
    for (group, (((cell, again), column), done)) in cells
        .iter()
        .zip(again)
        .zip(positions)
        .zip(&mut scratch.done)
        .enumerate()
    {
        let mut rows: [Follow; LANES] = cell.get();
        let line = |row: usize| {
            let at: usize = (again.as_array_of_cells()[row].get().0.piece << 2 & mask) as usize;
            <[f32; 4]>::try_from(&numbers[at..at + 4]).unwrap()
        };
        let (a, b): (f32x8<S>, f32x8<S>) =
            (join(simd, line(0), line(2)), join(simd, line(1), line(3)));
        let (c, d): (f32x8<S>, f32x8<S>) =
            (join(simd, line(4), line(6)), join(simd, line(5), line(7)));
        let rows: &mut [Follow; LANES] = &mut rows;
        let mut eight: Eight<S> = Eight::load(simd, rows);
        let flags: u32x8<S> = eight.flags();
        if (flags & WATCHED).simd_eq(stamp).any_false() {
            *done = 0;
            continue;
        }
        let moved: f32x8<S> = eight.moved(dt);
        let stays: mask32x8<S> = is_negative(moved.to_bits() & !flags);
        *done = stays.to_bitmask() as u8;
        eight.ahead = stays.select(moved, eight.ahead);
        eight.store(rows);
        cell.set(*rows);

        let directions: Pairs<S> = [backs(a, b), backs(c, d)];
        let positions: Pairs<S> = [
            fronts(a, b) + directions[0] * swap_middle(zip_low(moved, moved)),
            fronts(c, d) + directions[1] * swap_middle(zip_high(moved, moved)),
        ];
        write::<S, EXTRAS>(group, column, &mut extras, positions, directions);
    }
    scratch.unfinished(simd, groups)
}

/// For blocks in which many do: it takes one crossing in the lanes. It reads only the points,
/// the smallest table, and works out length and direction again.
/// Returns the groups that have rows left, and the number of followers that crossed.
#[inline(always)]
pub(super) fn dense<S: Simd, const EXTRAS: bool>(
    simd: S,
    common: Common<'_>,
    block: Block<'_>,
    scratch: &mut Scratch,
) -> (u64, usize) {
    let Block {
        follows,
        positions,
        mut extras,
    } = block;
    let Common {
        points, stamp, dt, ..
    } = common;
    let groups: usize = follows.len();
    let mask: u32 = common.lines.len() as u32 - 1;
    let points: &[[f32; 2]] = &points[..mask as usize + 2];

    // Passes of their own, so that the loads wait for nothing and their cache misses overlap.
    let mut crossings: u32 = 0;
    for (rows, pieces) in follows.iter().zip(&mut scratch.pieces) {
        let eight: Eight<S> = Eight::load(simd, rows);
        let stays: u32x8<S> = eight.moved(dt).to_bits() >> 31;
        (eight.pieces() + (stays ^ 1)).store_array(pieces);
        crossings += stays.simd_eq(0).to_bitmask().count_ones();
    }

    for (pieces, ends) in scratch.pieces[..groups].iter().zip(&mut scratch.ends) {
        let piece = |lane: usize| {
            let at: usize = (pieces[lane] & mask) as usize;
            <[f32; 4]>::try_from(points[at..at + 2].as_flattened()).unwrap()
        };
        *ends = each([0, 4, 1, 5, 2, 6, 3, 7], piece);
    }

    for (group, ((rows, column), done)) in follows
        .iter_mut()
        .zip(positions)
        .zip(&mut scratch.done)
        .enumerate()
    {
        let ends: &[[f32; 4]; LANES] = &scratch.ends[group];
        let (a, b): (f32x8<S>, f32x8<S>) =
            (join(simd, ends[0], ends[1]), join(simd, ends[2], ends[3]));
        let (c, d): (f32x8<S>, f32x8<S>) =
            (join(simd, ends[4], ends[5]), join(simd, ends[6], ends[7]));
        let mut eight: Eight<S> = Eight::load(simd, rows);
        let flags: u32x8<S> = eight.flags();
        if (flags & WATCHED).simd_eq(stamp).any_false() {
            *done = 0;
            continue;
        }
        let end: Pairs<S> = [backs(a, b), backs(c, d)];
        let delta: Pairs<S> = [end[0] - fronts(a, b), end[1] - fronts(c, d)];
        let (dx, dy): (f32x8<S>, f32x8<S>) = (evens(delta[0], delta[1]), odds(delta[0], delta[1]));
        let length: f32x8<S> = (dx * dx + dy * dy).sqrt();

        let moved: f32x8<S> = eight.moved(dt);
        let stays: mask32x8<S> = is_negative(moved.to_bits());
        let crossed: f32x8<S> = moved - length;
        let simple: mask32x8<S> =
            crossed.simd_lt(0.0) & (-crossed).simd_lt(length) & (flags & WAYPOINTS).simd_eq(0);
        let stepped: mask32x8<S> = (stays | simple) & !is_negative(flags);
        *done = stepped.to_bitmask() as u8;
        let ahead: f32x8<S> = stays.select(moved, crossed);
        let piece: u32x8<S> = u32x8::load_array_ref(simd, &scratch.pieces[group]);
        let piece: f32x8<S> = stepped.select(piece, eight.pieces()).bitcast();
        eight.ahead = stepped.select(ahead, eight.ahead);
        eight.rest = [
            zip_low(piece, flags.bitcast()),
            zip_high(piece, flags.bitcast()),
        ];
        eight.store(rows);

        let directions: Pairs<S> = [
            delta[0] / zip_low(length, length),
            delta[1] / zip_high(length, length),
        ];
        let positions: Pairs<S> = [
            end[0] + directions[0] * zip_low(ahead, ahead),
            end[1] + directions[1] * zip_high(ahead, ahead),
        ];
        write::<S, EXTRAS>(
            group,
            column,
            &mut extras,
            [swap_middle(positions[0]), swap_middle(positions[1])],
            [swap_middle(directions[0]), swap_middle(directions[1])],
        );
    }
    (scratch.unfinished(simd, groups), crossings as usize)
}
