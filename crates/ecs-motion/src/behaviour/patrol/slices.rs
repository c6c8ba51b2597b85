//! Patrols in slices. Most take the usual step on a free stretch, and the rest the full one.

use glam::Vec2;
use hecs::Entity;

use super::block::Sweep;
use super::corridor::{Corridor, Corridors, Line};
use super::obstacles::Obstacles;
use crate::batch::{Batch, Column, Run, bits_of, prefetch};
use crate::{Block, Heading, MotionError, Patrol, Position, PreviousPosition};

/// So many rows are stepped together, with a bit for each in a `u64`.
const GROUP: usize = 64;
/// How many patrols of each table are looked at to size a grid's cells.
const SAMPLES: usize = 16;
/// A patrol that has left its corridor looks for a new one in one step of so many. That bounds
/// the cost for one that falls, whose line changes in every step.
const SURVEY_EVERY: usize = 16;

/// What stepping patrols keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub(crate) obstacles: Obstacles,
    corridors: Corridors,
}

/// The columns of some patrols, for [`Stepper::patrol`](crate::Stepper::patrol).
#[derive(Debug)]
#[must_use]
pub struct Patrols<'a> {
    pub(crate) patrols: &'a mut [Patrol],
    pub(super) positions: &'a mut [Position],
    pub(super) previous: Option<&'a mut [PreviousPosition]>,
    pub(super) headings: Option<&'a mut [Heading]>,
    pub(super) blocks: Option<&'a [Block]>,
    /// The index of the first row's block among a stepper's.
    pub(crate) first_block: Option<usize>,
}

impl<'a> Patrols<'a> {
    /// Patrols, and the positions that they move.
    pub fn new(patrols: &'a mut [Patrol], positions: &'a mut [Position]) -> Self {
        Self {
            patrols,
            positions,
            previous: None,
            headings: None,
            blocks: None,
            first_block: None,
        }
    }

    /// With the positions before the step.
    pub fn with_previous(mut self, previous: &'a mut [PreviousPosition]) -> Self {
        self.previous = Some(previous);
        self
    }

    /// With headings that face the way of travel. Leave out those that a steering turns.
    pub fn with_headings(mut self, headings: &'a mut [Heading]) -> Self {
        self.headings = Some(headings);
        self
    }

    /// For moving platforms: with the blocks that they are themselves, and do not hit. Those were
    /// given to [`set_blocks`](crate::Stepper::set_blocks) in this order, from the index `first` on.
    pub fn with_blocks(mut self, blocks: &'a [Block], first: usize) -> Self {
        (self.blocks, self.first_block) = (Some(blocks), Some(first));
        self
    }

    pub(crate) fn check(&self) -> Result<(), MotionError> {
        let rows = self.patrols.len();
        self.positions.check(rows)?;
        self.previous.check(rows)?;
        self.headings.check(rows)?;
        self.blocks.check(rows)
    }

    /// The obstacles must be indexed. `table` tells these rows from others that the scratch
    /// serves, and `entity` names the block that a row is.
    pub(crate) fn step(
        mut self,
        entity: &dyn Fn(usize) -> Entity,
        dt: f32,
        table: usize,
        batch: &mut Batch,
        scratch: &mut Scratch,
    ) {
        let (rows, obstacles, mut run) = (self.patrols.len(), &scratch.obstacles, batch.run());
        let corridors = scratch.corridors.of(table, rows, obstacles.builds);
        if let Some(previous) = &mut self.previous {
            let starts = self.patrols.iter().zip(&*self.positions);
            for (previous, (patrol, position)) in previous.iter_mut().zip(starts) {
                previous.0 = patrol.origin(*position);
            }
        }
        let is_plain = self.blocks.is_none() && obstacles.moving.is_empty();
        for first in (0..rows).step_by(GROUP) {
            // Walkers and flyers go apart, so that every branch on their kind is predictable.
            let group = &self.patrols[first..rows.min(first + GROUP)];
            let walkers =
                (group.iter().rev()).fold(0, |bits, one| bits << 1 | u64::from(one.walks));
            let flyers = !walkers & u64::MAX >> (64 - group.len());
            let (all, near) = (&mut self, &mut corridors[first..]);
            let left = if is_plain {
                all.cruise::<true, true>(first, walkers, near, obstacles, dt)
                    | all.cruise::<false, true>(first, flyers, near, obstacles, dt)
            } else {
                all.cruise::<true, false>(first, walkers, near, obstacles, dt)
                    | all.cruise::<false, false>(first, flyers, near, obstacles, dt)
            };
            for row in bits_of(left).map(|bit| first + bit) {
                self.step_row(row, &mut corridors[row], obstacles, entity, dt, &mut run);
            }
            if let Some(headings) = &mut self.headings {
                let rows = headings[first..].iter_mut().zip(&self.patrols[first..]);
                rows.take(GROUP)
                    .for_each(|(heading, patrol)| *heading = patrol.heading());
            }
        }
    }

    /// Steps those of the rows from `first` on to which nothing happens, and returns the others.
    /// It is `PLAIN` if no block moves and none of these is one.
    #[inline(never)]
    fn cruise<const WALKS: bool, const PLAIN: bool>(
        &mut self,
        first: usize,
        rows: u64,
        corridors: &[Corridor],
        obstacles: &Obstacles,
        dt: f32,
    ) -> u64 {
        let patrols = &mut self.patrols[first..];
        let (positions, corridors) = (
            &mut self.positions[first..][..patrols.len()],
            &corridors[..patrols.len()],
        );
        let blocks = self.blocks.filter(|_| !PLAIN);
        let (mut left, is_open) = (0, obstacles.settled.is_empty());
        for row in bits_of(rows) {
            let (patrol, start) = (&mut patrols[row], positions[row]);
            // The next group's row is on its way from memory while this one is stepped.
            prefetch(std::ptr::from_ref(patrol).wrapping_add(2 * GROUP));
            prefetch(std::ptr::from_ref(&corridors[row]).wrapping_add(2 * GROUP));
            let cruised = patrol.cruise::<WALKS>(
                &mut positions[row],
                dt,
                #[inline(always)]
                |patrol, stretch| {
                    let line = Line::of(patrol, start, half_of(patrol, blocks, first + row));
                    (corridors[row].holds(&line, stretch) || is_open)
                        && (PLAIN || line.is_clear_of(stretch, &obstacles.moving))
                },
            );
            if !cruised {
                left |= 1 << row;
            }
        }
        left
    }

    #[inline(never)]
    fn step_row(
        &mut self,
        row: usize,
        corridor: &mut Corridor,
        obstacles: &Obstacles,
        entity: &dyn Fn(usize) -> Entity,
        dt: f32,
        run: &mut Run<'_>,
    ) {
        let (patrol, position) = (&mut self.patrols[row], &mut self.positions[row]);
        let half = half_of(patrol, self.blocks, row);
        let line = Line::of(patrol, *position, half);
        let along = if patrol.walks {
            patrol.along(position.0)
        } else {
            patrol.flown()
        };
        if row % SURVEY_EVERY == obstacles.steps % SURVEY_EVERY {
            corridor.survey(patrol, line, along, dt, &obstacles.settled);
        }
        let travel = f64::from(patrol.most_travel(dt));
        let is_free = corridor.holds(&line, [along - travel, along + travel]);
        let first_hit =
            |sweep| obstacles.first_hit(&Sweep { half, ..sweep }, is_free, || entity(row));
        patrol.step(position, dt, first_hit, |kind, time| {
            run.report(row, time, kind)
        });
    }
}

/// How far the boxes of a few of the patrols extend in a step.
pub(crate) fn reaches(
    patrols: impl std::ops::Deref<Target = [Patrol]>,
    dt: f32,
) -> impl Iterator<Item = f32> {
    let rows = (0..patrols.len()).step_by(patrols.len().div_ceil(SAMPLES).max(1));
    rows.map(move |row| patrols[row].half.max_element() + patrols[row].most_travel(dt))
}

/// A patrol of no size has that of its block.
#[inline(always)]
fn half_of(patrol: &Patrol, blocks: Option<&[Block]>, row: usize) -> Vec2 {
    match blocks {
        Some(blocks) if patrol.half == Vec2::ZERO => blocks[row].half,
        _ => patrol.half,
    }
}
