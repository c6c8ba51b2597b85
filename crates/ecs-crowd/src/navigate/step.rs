//! The step of navigators, a block at a time. One to which something happens asks its field alone,
//! and then joins the others again.

use std::ops::Range;

use ecs_motion::{Direction, EventKind, Goal, Move2D, Steering, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use path_grid::internal::{Askers, BLOCK, Block};
use path_grid::{Course, Grid};

use super::component::State;
use super::thrust::{is_normal, thrust};
use super::{Navigate, Navigators};
use crate::lanes::{self, LANES, Xy, splat};

/// In a goal's cell, a body comes to rest within this share of a cell from the goal.
const AT_REST: f32 = 0.05;
/// Bodies of further fields in one block ask alone, which is then cheaper than another pass.
const MOST_FIELDS: usize = 6;

impl Navigators<'_> {
    pub(crate) fn run(
        mut self,
        level: Level,
        grid: &Grid,
        dt: f32,
        mut report: impl FnMut(usize, EventKind),
    ) {
        dispatch!(level, simd => self.run_with(simd, grid, dt, &mut report));
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        dt: f32,
        report: &mut dyn FnMut(usize, EventKind),
    ) {
        let (mut askers, mut thrusts) = (Askers::default(), [[0.0; BLOCK]; 2]);
        for start in (0..self.navigates.len()).step_by(BLOCK) {
            let rows = start..self.navigates.len().min(start + BLOCK);
            let (mut offsets, mut steered) = ([[0.0; BLOCK]; 2], [0; BLOCK / LANES]);
            let steered = &mut steered[..rows.len().div_ceil(LANES)];
            self.look_up(simd, rows.clone(), grid, &mut askers, &mut offsets);

            for (lanes, first) in steered.iter_mut().zip(firsts()) {
                *lanes = is_normal(load(simd, &offsets, first)).to_bitmask() as u8;
                if *lanes != u8::MAX {
                    for row in each(!*lanes)
                        .map(|lane| first + lane)
                        .filter(|&row| row < rows.len())
                    {
                        [offsets[0][row], offsets[1][row]] =
                            self.ask(start + row, grid, dt, report).to_array();
                    }
                    *lanes = is_normal(load(simd, &offsets, first)).to_bitmask() as u8;
                }
            }
            for (&lanes, first) in steered.iter().zip(firsts()) {
                let toward =
                    self.throttle(simd, start + first, lanes, load(simd, &offsets, first), dt);
                store(&mut thrusts, first, toward);
            }
            // A body that thrusts along its nose turns to the thrust, and any other to where it goes.
            let facings = if self.directions.is_some() {
                &offsets
            } else {
                &thrusts
            };
            if let Some(steerings) = &mut self.steerings {
                point(
                    simd,
                    &mut steerings[rows.clone()],
                    facings,
                    steered,
                    Steering::set_target_direction,
                );
            }
            if let Some(directions) = &mut self.directions {
                point(
                    simd,
                    &mut directions[rows],
                    &thrusts,
                    steered,
                    |own, new| *own = new,
                );
            }
        }
    }

    /// Finds the offsets of those to whom nothing happens.
    #[inline(always)]
    fn look_up<S: Simd>(
        &self,
        simd: S,
        rows: Range<usize>,
        grid: &Grid,
        askers: &mut Askers,
        offsets: &mut Block,
    ) {
        let (navigates, positions) = (&self.navigates[rows.clone()], &self.positions[rows]);
        let mut ids = [navigates[0].field; MOST_FIELDS];
        for nth in 0..MOST_FIELDS {
            let ([xs, ys], usual) = (&mut askers.points, Navigate::underway(ids[nth]));
            for ((x, y), position) in xs.iter_mut().zip(ys).zip(positions) {
                (*x, *y) = (position.0.x, position.0.y);
            }
            xs[positions.len()..].fill(f32::NAN);
            let mut is_alone = true;
            for (x, own) in xs.iter_mut().zip(navigates) {
                *x = f32::from_bits(
                    x.to_bits()
                        | if own.is_same(usual) {
                            0
                        } else {
                            f32::NAN.to_bits()
                        },
                );
                is_alone &= own.field == usual.field;
            }
            if let Some(field) = grid.get_field(usual.field) {
                askers.find_offsets(simd, field, navigates.len(), offsets);
            }
            let is_new =
                |own: &&Navigate| !ids.iter().fold(false, |any, &id| any | (id == own.field));
            let other = if is_alone {
                None
            } else {
                navigates.iter().find(is_new)
            };
            match other.zip(ids.get_mut(nth + 1)) {
                Some((navigate, next)) => *next = navigate.field,
                None => break,
            }
        }
    }

    /// Returns a row's offset, and does all else that its course calls for.
    #[inline(never)]
    fn ask(
        &mut self,
        row: usize,
        grid: &Grid,
        dt: f32,
        report: &mut dyn FnMut(usize, EventKind),
    ) -> Vec2 {
        let (navigate, position) = (self.navigates[row], self.positions[row].0);
        if navigate.is_paused() {
            return Vec2::ZERO;
        }
        let field = grid.get_field(navigate.field);
        let (state, offset) = match field.map_or(Course::NoWay, |field| field.course(position)) {
            Course::Toward(point) => (State::Underway, point - position),
            Course::Arrived(point) => {
                self.come_to_rest(row, Goal::arrive(point, grid.cell_side() * AT_REST), dt);
                (State::Arrived, Vec2::ZERO)
            }
            _ => {
                self.movers[row].set_throttle(0.0);
                // A goal that is yet to be born has cut nobody off.
                if navigate.is_in(State::Fresh)
                    && field.is_some_and(|field| field.goals().is_empty())
                {
                    return Vec2::ZERO;
                }
                if !navigate.is_stuck() {
                    self.movers[row].set_velocity(Vec2::ZERO);
                }
                (State::Stuck, Vec2::ZERO)
            }
        };
        if let Some(kind) = self.navigates[row].enter(state) {
            report(row, kind);
        }
        offset
    }

    /// Sets the throttles of some lanes of a group, and returns its thrusts' directions.
    #[inline(always)]
    fn throttle<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        lanes: u8,
        offset: Xy<S>,
        dt: f32,
    ) -> Xy<S> {
        let (movers, mut padded) = (&mut self.movers[first..], None);
        let eight = movers
            .first_chunk()
            .unwrap_or_else(|| padded.insert(pad(movers)));
        let (toward, throttle) = thrust(
            simd,
            offset,
            eight,
            self.paces.map(|paces| &paces[first..]),
            dt,
        );
        match throttle.map(|throttles| throttles.to_array()) {
            None => write(movers, lanes, |mover, _| mover.set_throttle(1.0)),
            Some(throttles) => {
                each(lanes).for_each(|lane| movers[lane].set_throttle(throttles[lane]))
            }
        }
        toward
    }

    fn come_to_rest(&mut self, row: usize, mut goal: Goal, dt: f32) {
        let steering = (self.steerings.as_mut().zip(self.headings))
            .map(|(steerings, headings)| (&mut steerings[row], headings[row]));
        let direction = (self.directions.as_mut()).map(|directions| &mut directions[row]);
        // One that is hurried covers as much as in a longer step.
        let dt = self.paces.map_or(dt, |paces| paces[row].times(dt).max(dt));
        // Its only error is for a dt that has been refused already.
        _ = goal.advance(
            self.positions[row],
            steering,
            direction,
            Some(&mut self.movers[row]),
            dt,
            |_, _| {},
        );
    }
}

/// Points some lanes of each group along a block's vectors.
#[inline(always)]
fn point<S: Simd, T>(
    simd: S,
    column: &mut [T],
    vectors: &Block,
    steered: &[u8],
    set: impl Fn(&mut T, Direction),
) {
    for (&lanes, first) in steered.iter().zip(firsts()) {
        let vector = load(simd, vectors, first);
        let units = vector.times(splat(simd, 1.0) / vector.length()).to_points();
        write(&mut column[first..], lanes, |row, lane| {
            set(row, Direction::from_unit(units[lane]))
        });
    }
}

/// Changes some of a column's first eight rows.
#[inline(always)]
fn write<T>(column: &mut [T], lanes: u8, change: impl Fn(&mut T, usize)) {
    if lanes == u8::MAX {
        (column[..LANES].iter_mut().enumerate()).for_each(|(lane, row)| change(row, lane));
    } else {
        each(lanes).for_each(|lane| change(&mut column[lane], lane));
    }
}

#[cold]
fn pad(movers: &[Move2D]) -> [Move2D; LANES] {
    std::array::from_fn(|lane| movers.get(lane).copied().unwrap_or_default())
}

/// The first row of each group of a block.
#[inline(always)]
fn firsts() -> impl Iterator<Item = usize> {
    (0..BLOCK / LANES).map(|group| group * LANES)
}

#[inline(always)]
fn each(mut lanes: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

#[inline(always)]
fn load<S: Simd>(simd: S, [xs, ys]: &Block, first: usize) -> Xy<S> {
    Xy {
        x: lanes::load(simd, xs, first),
        y: lanes::load(simd, ys, first),
    }
}

#[inline(always)]
fn store<S: Simd>([xs, ys]: &mut Block, first: usize, vectors: Xy<S>) {
    vectors.x.store_slice(&mut xs[first..first + LANES]);
    vectors.y.store_slice(&mut ys[first..first + LANES]);
}
