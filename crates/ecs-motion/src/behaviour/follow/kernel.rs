//! The vector kernels, which step a group of followers at once.
//!
//! Each takes a run of rows, and picks those that it leaves to the scalar code. It does not change
//! such a row's follower, but may write a position that the scalar code then replaces.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Followers;
use super::hop::Common;
use super::state::{REVERSED, SCALAR, WATCHED, WAYPOINTS};
use super::walk::report_waypoints;
use crate::batch::lanes::{
    Bits, Floats, Mask, Pairs, Xy, groups, has, is_negative, lane_of, load_one, paced, splat,
};
use crate::batch::{Picked, Picks, Run, read_alone};
use crate::{Follow, Heading, Pace, Position, SideOffset};

pub(super) const RUN: usize = Picks::ROWS;

/// The dense kernel's scratch, for each row of a run. Single numbers are in the order of lanes.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Gathered {
    /// Its piece after the step.
    pieces: [u32; RUN],
    /// That piece's start and end.
    ends: [[f32; 4]; RUN],
    /// When it passed a waypoint, if it is among the `reporters`.
    times: [f32; RUN],
    reporters: Picks,
}

impl Default for Gathered {
    fn default() -> Self {
        Self {
            pieces: [0; RUN],
            ends: [[0.0; 4]; RUN],
            times: [0.0; RUN],
            reporters: Picks::default(),
        }
    }
}

/// A group of followers.
#[derive(Clone, Copy)]
struct Group<S: Simd> {
    ahead: Floats<S>,
    pace: Floats<S>,
    /// Piece and flags, which the sparse kernel stores back as they are.
    rest: Pairs<S>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn load(simd: S, rows: &[Follow]) -> Self {
        let [front, rest] = Pairs::load_four(simd, rows, 0);
        let Xy(ahead, pace) = front.xy();
        Self { ahead, pace, rest }
    }

    #[inline(always)]
    fn store(self, rows: &mut [Follow]) {
        Pairs::store_four([Xy(self.ahead, self.pace).pairs(), self.rest], rows);
    }

    #[inline(always)]
    fn pieces(self) -> Bits<S> {
        self.rest.xy().0.to_bits()
    }

    #[inline(always)]
    fn flags(self) -> Bits<S> {
        self.rest.xy().1.to_bits()
    }

    #[inline(always)]
    fn set(&mut self, pieces: Bits<S>, flags: Bits<S>) {
        self.rest = Xy(pieces.bitcast(), flags.bitcast()).pairs();
    }

    /// Stores `moved` in the lanes that stay on their piece, and returns the bits of the others.
    #[inline(always)]
    fn glide(mut self, stays: Mask<S>, moved: Floats<S>, rows: &mut [Follow]) -> u64 {
        self.ahead = stays.select(moved, self.ahead);
        self.store(rows);
        (!stays).to_bitmask()
    }

    /// The speed in this step. A halted one is -0, which changes not even the sign of an `ahead` of -0.
    #[inline(always)]
    fn speed(self, paces: Option<&[Pace]>, rows: Range<usize>) -> Floats<S> {
        let own: Floats<S> = self.pace.to_bits().min((-0.0_f32).to_bits()).bitcast();
        match paces {
            Some(paces) => paced::<S>(own, &paces[rows]),
            None => own,
        }
    }
}

/// The columns that take a pose. Without `EXTRAS`, that is only the positions.
struct Outputs<'a, const EXTRAS: bool> {
    positions: &'a mut [Position],
    headings: Option<&'a mut [Heading]>,
    offsets: Option<&'a [SideOffset]>,
}

impl<'a, const EXTRAS: bool> Outputs<'a, EXTRAS> {
    #[inline(always)]
    fn of(followers: &'a mut Followers<'_>) -> (&'a mut [Follow], Self) {
        let count = followers.follows.len().min(RUN);
        let outputs = Self {
            positions: &mut followers.positions[..count],
            headings: followers.headings.as_deref_mut().filter(|_| EXTRAS),
            offsets: followers.offsets.filter(|_| EXTRAS),
        };
        (&mut followers.follows[..count], outputs)
    }

    /// Writes the lanes whose path is `known` to be there. A follower that has lost its own stays put.
    /// The pairs are in the order of rows.
    #[inline(always)]
    fn write<S: Simd>(
        &mut self,
        simd: S,
        rows: Range<usize>,
        known: Mask<S>,
        mut positions: Pairs<S>,
        directions: Pairs<S>,
    ) {
        if let Some(offsets) = self.offsets {
            let offset = load_one(simd, &offsets[rows.clone()]);
            let Xy(x, y) = directions.reordered().xy();
            positions = positions + Xy(-y, x).times(offset).pairs().reordered();
        }
        if let Some(headings) = &mut self.headings {
            directions
                .reordered()
                .store_where(known, &mut headings[rows.clone()]);
        }
        positions
            .reordered()
            .store_where(known, &mut self.positions[rows]);
    }
}

/// For runs in which few followers reach the end of their piece: it leaves all that do.
#[inline(always)]
pub(super) fn sparse<'a, S: Simd, const EXTRAS: bool, const PACED: bool>(
    simd: S,
    common: &Common<'_>,
    followers: &mut Followers<'_>,
    picks: &'a mut Picks,
) -> Picked<'a> {
    let paces = followers.paces.filter(|_| PACED);
    let (follows, mut outputs) = Outputs::<EXTRAS>::of(followers);
    let Common { stamp, dt, .. } = *common;
    // The mask stands in for a bounds check on offsets into the table's numbers. Hidden, and after
    // a rotation, it takes an instruction less for each row.
    let mask = black_box((common.lines.len() as u32 - 1) << 2);
    let lines = &common.lines.as_flattened()[..mask as usize + 4];
    let mut left = picks.start::<S>();
    for rows in groups::<S>(follows.len()) {
        let follows = &mut follows[rows.clone()];
        let [ends, directions] = Pairs::gather_in_order(simd, |row| {
            let at = (read_alone(&follows[row].0.piece).rotate_left(2) & mask) as usize;
            lines[at..at + 4].as_chunks().0[0]
        });
        let group = Group::load(simd, follows);
        let (flags, moved) = (
            group.flags(),
            group.ahead + group.speed(paces, rows.clone()) * dt,
        );
        let positions = ends + directions * Pairs::both(moved).reordered();
        if (flags & (WATCHED | SCALAR)).simd_eq(stamp).all_true() {
            let (known, stays) = (
                Mask::<S>::splat(simd, true),
                is_negative::<S>(moved.to_bits()),
            );
            left.add(rows.start, group.glide(stays, moved, follows));
            outputs.write(simd, rows, known, positions, directions);
        } else {
            let known = (flags & WATCHED).simd_eq(stamp);
            let stays = is_negative::<S>(moved.to_bits() & !flags) & known;
            left.add(rows.start, group.glide(stays, moved, follows));
            outputs.write(simd, rows, known, positions, directions);
        }
    }
    left.with_rest(simd, follows.len())
}

/// For runs in which many do: it takes one crossing in the lanes, and reports its waypoints. It
/// reads only the points, the smallest table, and works out length and direction again. Returns
/// also how many followers crossed.
#[inline(always)]
pub(super) fn dense<'a, S: Simd, const EXTRAS: bool, const PACED: bool>(
    simd: S,
    common: &Common<'_>,
    followers: &mut Followers<'_>,
    picks: &'a mut Picks,
    gathered: &mut Gathered,
    run: &mut Run<'_>,
) -> (Picked<'a>, usize) {
    let paces = followers.paces.filter(|_| PACED);
    let (follows, mut outputs) = Outputs::<EXTRAS>::of(followers);
    let Common { stamp, dt, .. } = *common;
    let crossings = gather(simd, common, follows, paces, gathered);
    let (mut left, mut reporters) = (picks.start::<S>(), gathered.reporters.start::<S>());
    for rows in groups::<S>(follows.len()) {
        let [start, end] = Pairs::load_four(simd, &gathered.ends[rows.clone()], 0);
        let delta = (end - start).xy();
        let length = delta.dot(delta).sqrt();

        let mut group = Group::load(simd, &follows[rows.clone()]);
        let speed = group.speed(paces, rows.clone());
        let (flags, moved) = (group.flags(), group.ahead + speed * dt);
        let known = (flags & WATCHED).simd_eq(stamp);
        let (stays, crossed) = (is_negative::<S>(moved.to_bits()), moved - length);
        let simple = crossed.simd_lt(0.0) & (-crossed).simd_lt(length);
        let stepped = (stays | simple) & known & !is_negative::<S>(flags);
        left.add(rows.start, (!stepped).to_bitmask());
        if has::<S>(flags, WAYPOINTS).any_true() {
            let reports = has::<S>(flags, WAYPOINTS) & stepped & !stays;
            reporters.add(rows.start, reports.to_bitmask());
            let (time, dt) = (-group.ahead / speed, splat(simd, dt));
            (time.simd_lt(dt).select(time, dt)).store_slice(&mut gathered.times[rows.clone()]);
        }
        let ahead = stays.select(moved, crossed);
        let pieces = Bits::<S>::from_slice(simd, &gathered.pieces[rows.clone()]);
        group.ahead = stepped.select(ahead, group.ahead);
        group.set(stepped.select(pieces, group.pieces()), flags);
        group.store(&mut follows[rows.clone()]);

        let directions = Xy(delta.0 / length, delta.1 / length).pairs();
        let positions = end + directions * Pairs::both(ahead);
        outputs.write(
            simd,
            rows,
            known,
            positions.reordered(),
            directions.reordered(),
        );
    }
    let marks = common.paths.pieces().marks();
    reporters.close(simd).for_each(|row| {
        let (state, time) = (&follows[row].0, gathered.times[lane_of::<S>(row) % RUN]);
        let report = |kind| run.report(row, time, kind);
        report_waypoints(marks[state.piece as usize], state.has(REVERSED), report);
    });
    (left.with_rest(simd, follows.len()), crossings)
}

/// Fetches the ends of each follower's piece after the step, and counts those that cross. It has
/// passes of its own, so that the loads wait for nothing and their cache misses overlap.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    common: &Common<'_>,
    follows: &[Follow],
    paces: Option<&[Pace]>,
    gathered: &mut Gathered,
) -> usize {
    let mask = common.lines.len() as u32 - 1;
    let points = &common.points[..mask as usize + 2];
    let (count, mut crossings) = (follows.len().min(RUN), 0);
    for rows in groups::<S>(count) {
        let group = Group::load(simd, &follows[rows.clone()]);
        let moved = group.ahead + group.speed(paces, rows.clone()) * common.dt;
        let crosses = !moved.to_bits() >> 31;
        (group.pieces() + crosses).store_slice(&mut gathered.pieces[rows]);
        crossings += crosses.simd_ne(0).to_bitmask().count_ones();
    }
    for rows in groups::<S>(count) {
        let pieces = &gathered.pieces[rows.clone()];
        for (row, ends) in gathered.ends[rows].iter_mut().enumerate() {
            let at = (read_alone(&pieces[lane_of::<S>(row)]) & mask) as usize;
            *ends = points[at..at + 2].as_flattened().as_chunks().0[0];
        }
    }
    crossings as usize
}

/// Gives the `new` stamp to the followers that have the `old` one, and stand on none of the pieces
/// that were `removed` in between.
#[inline(always)]
pub(super) fn restamp<S: Simd>(
    simd: S,
    follows: &mut [Follow],
    [old, new]: [u32; 2],
    removed: &[Range<u32>],
) {
    for rows in groups::<S>(follows.len()) {
        let [front, rest] = Pairs::load_four(simd, &follows[rows.clone()], 0);
        let Xy(pieces, flags) = rest.xy();
        let flags = flags.to_bits();
        let mut passes = (flags & WATCHED).simd_eq(old & WATCHED);
        for gone in removed {
            passes &= (pieces.to_bits() - gone.start).simd_ge(gone.end - gone.start);
        }
        let flags = passes.select(flags & !WATCHED | new, flags);
        let rest = Xy(pieces, flags.bitcast()).pairs();
        Pairs::store_four([front, rest], &mut follows[rows]);
    }
}
