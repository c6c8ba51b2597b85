//! Patrols in slices. Most take the usual step on a free stretch, and the rest the full one.

use glam::Vec2;
use hecs::Entity;

use super::block::{Solid, Sweep};
use super::corridor::{Corridor, Corridors, Line};
use super::meetings::{Meetings, Platform};
use super::obstacles::{Obstacles, keep_first};
use super::step::limited;
use crate::batch::{Batch, Column, Run, bits_of, prefetch};
use crate::{Block, Heading, KnockBack, MotionError, Pace, Patrol, Position, PreviousPosition};

/// So many rows are stepped together, with a bit for each in a `u64`.
const GROUP: usize = 64;
/// The row that is fetched from memory is so far ahead of the one that is stepped.
const AHEAD: usize = 2 * GROUP;
/// How many patrols of each table are looked at to size a grid's cells.
const SAMPLES: usize = 16;
/// A patrol that has left its corridor looks for a new one in one step of so many. That bounds
/// the cost for one that falls, whose line changes in every step.
const SURVEY_EVERY: usize = 16;

/// What stepping patrols keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub(crate) obstacles: Obstacles,
    pub(super) meetings: Meetings,
    corridors: Corridors,
}

/// What some patrols can meet.
#[derive(Clone, Copy)]
struct Around<'a> {
    obstacles: &'a Obstacles,
    meetings: Option<&'a Meetings>,
    /// Names the block that a row is.
    entity: &'a dyn Fn(usize) -> Entity,
}

impl<'a> Around<'a> {
    /// The platforms that come to meet a row.
    #[inline(always)]
    fn met_by(self, row: usize) -> impl Iterator<Item = &'a Solid> {
        (self.meetings.into_iter()).flat_map(move |all| all.of((self.entity)(row)))
    }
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
    pub(super) paces: Option<&'a [Pace]>,
    pub(super) knocks: Option<&'a [KnockBack]>,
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
            paces: None,
            knocks: None,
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
    /// Platforms that come toward each other turn at contact if they are stepped in one call.
    pub fn with_blocks(mut self, blocks: &'a [Block], first: usize) -> Self {
        (self.blocks, self.first_block) = (Some(blocks), Some(first));
        self
    }

    /// With factors on the distance that they cover.
    pub fn with_paces(mut self, paces: &'a [Pace]) -> Self {
        self.paces = Some(paces);
        self
    }

    /// With pushes, which walkers heed. [`Advance`](KnockBack::advance) each after the step.
    pub fn with_knock_backs(mut self, knocks: &'a [KnockBack]) -> Self {
        self.knocks = Some(knocks);
        self
    }

    /// Finds where these platforms meet each other. The obstacles must be indexed.
    pub(crate) fn find_meetings(
        &self,
        entity: &dyn Fn(usize) -> Entity,
        dt: f32,
        scratch: &mut Scratch,
    ) {
        let blocks = self.blocks.unwrap_or_default().iter().enumerate();
        let platforms = blocks.map(|(row, &block)| Platform {
            entity: entity(row),
            patrol: self.patrols[row],
            position: self.positions[row],
            block,
            pace: Pace::of(self.paces, row),
        });
        scratch.meetings.find(platforms, dt, &scratch.obstacles);
    }

    pub(crate) fn check(&self) -> Result<(), MotionError> {
        let rows = self.patrols.len();
        self.positions.check(rows)?;
        self.previous.check(rows)?;
        self.headings.check(rows)?;
        self.paces.check(rows)?;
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
        if run.keeps_jumps() {
            for (row, (patrol, position)) in self.patrols.iter().zip(&*self.positions).enumerate() {
                let origin = patrol.origin(*position);
                if origin != position.0 {
                    run.jump(row, 0.0, None, origin);
                }
            }
        }
        self.knock_walkers(entity, obstacles, dt);
        let is_plain = self.blocks.is_none() && obstacles.moving.is_empty();
        let meetings =
            Some(&scratch.meetings).filter(|all| !all.is_empty() && self.blocks.is_some());
        let around = Around {
            obstacles,
            meetings,
            entity,
        };
        for first in (0..rows).step_by(GROUP) {
            let left = match (is_plain, self.paces.is_some()) {
                (true, false) => self.cruise::<true, false>(first, corridors, around, dt),
                (true, true) => self.cruise::<true, true>(first, corridors, around, dt),
                (false, _) => self.cruise::<false, true>(first, corridors, around, dt),
            };
            for row in bits_of(left).map(|bit| first + bit) {
                let seconds = Pace::of(self.paces, row).times(dt);
                if !self.patrols[row].stand(&mut self.positions[row], seconds) {
                    self.step_row(row, &mut corridors[row], around, dt, &mut run);
                }
            }
            if let Some(headings) = &mut self.headings {
                let rows = headings[first..].iter_mut().zip(&self.patrols[first..]);
                rows.take(GROUP)
                    .for_each(|(heading, patrol)| *heading = patrol.heading());
            }
        }
    }

    /// Gives walkers this step's part of their knock-backs, which run down in a later stage.
    fn knock_walkers(&mut self, entity: &dyn Fn(usize) -> Entity, obstacles: &Obstacles, dt: f32) {
        for (row, mut knock) in self.knocks.unwrap_or_default().iter().copied().enumerate() {
            let patrol = &self.patrols[row];
            if knock.is_active() && patrol.walks {
                let half = half_of(patrol, self.blocks, row);
                let first_hit =
                    |sweep| obstacles.first_hit(&Sweep { half, ..sweep }, false, || entity(row));
                patrol.shove(&mut self.positions[row].0, knock.take(dt).0.x, first_hit);
            }
        }
    }

    /// Steps those of the group from `first` on to which nothing happens, and returns the others.
    /// It is `PLAIN` if no block moves and none of these is one.
    #[inline(never)]
    fn cruise<const PLAIN: bool, const PACED: bool>(
        &mut self,
        first: usize,
        corridors: &[Corridor],
        around: Around<'_>,
        dt: f32,
    ) -> u64 {
        let (obstacles, factors) = (around.obstacles, self.paces.filter(|_| PACED));
        let pace_of = |row: usize| Pace::of(factors, first + row);
        let seconds_of = |row: usize| if PACED { pace_of(row).times(dt) } else { dt };
        let group = first..self.patrols.len().min(first + GROUP);
        let (patrols, positions) = (
            &mut self.patrols[group.clone()],
            &mut self.positions[group.clone()],
        );
        let (corridors, blocks) = (&corridors[group], self.blocks.filter(|_| !PLAIN));
        let is_open = obstacles.settled.is_empty();
        let is_free = |row: usize, patrol: &Patrol, height, stretch| {
            let line = Line::of(patrol, height, half_of(patrol, blocks, first + row));
            (corridors[row].holds(&line, stretch) || is_open)
                && (PLAIN
                    || line.is_clear_of(stretch, &obstacles.moving)
                        && around.met_by(first + row).next().is_none())
        };
        // The rows of a later group come from memory while these are stepped.
        let fetch = |patrol: &Patrol, row: usize| {
            prefetch(std::ptr::from_ref(patrol).wrapping_add(AHEAD));
            prefetch(std::ptr::from_ref(&corridors[row]).wrapping_add(AHEAD));
        };

        // Walkers and flyers go apart, so that every branch on their kind is predictable.
        let walkers = (patrols.iter().rev()).fold(0, |bits, one| bits << 1 | u64::from(one.walks));
        let mut left = 0;
        for row in bits_of(!walkers & u64::MAX >> (64 - patrols.len())) {
            fetch(&patrols[row], row);
            let is_free = |patrol: &_, stretch| is_free(row, patrol, None, stretch);
            if !patrols[row].glide(&mut positions[row], seconds_of(row), is_free) {
                left |= 1 << row;
            }
        }
        let (mut paces, mut speeds) = ([0.0; GROUP], [0.0; GROUP]);
        for row in bits_of(walkers) {
            let (patrol, position) = (&mut patrols[row], positions[row]);
            fetch(patrol, row);
            match patrol.usual_walk(position, seconds_of(row)) {
                Some(stretch) if is_free(row, patrol, Some(position.0.y), stretch) => {
                    (paces[row], speeds[row]) =
                        (patrol.pushed(seconds_of(row), pace_of(row)), patrol.speed);
                }
                _ => left |= 1 << row,
            }
        }
        if walkers != 0 {
            // In a loop of their own, the square roots are taken four at a time.
            (paces.iter_mut().zip(speeds)).for_each(|(pace, speed)| *pace = limited(*pace, speed));
        }
        for row in bits_of(walkers & !left) {
            patrols[row].stride(&mut positions[row], paces[row], seconds_of(row));
        }
        left
    }

    #[inline(never)]
    fn step_row(
        &mut self,
        row: usize,
        corridor: &mut Corridor,
        around: Around<'_>,
        dt: f32,
        run: &mut Run<'_>,
    ) {
        let (
            Around {
                obstacles, entity, ..
            },
            pace,
        ) = (around, Pace::of(self.paces, row));
        let (patrol, position) = (&mut self.patrols[row], &mut self.positions[row]);
        let half = half_of(patrol, self.blocks, row);
        let line = Line::of(patrol, patrol.walks.then_some(position.0.y), half);
        let along = if patrol.walks {
            patrol.along(position.0)
        } else {
            patrol.flown()
        };
        if row % SURVEY_EVERY == obstacles.steps % SURVEY_EVERY {
            corridor.survey(patrol, line, along, pace.times(dt), &obstacles.settled);
        }
        let travel = f64::from(patrol.most_travel(pace.times(dt)));
        let is_free = match corridor.is_on(&line) {
            true => corridor.holds_turns(patrol.ends, along, travel),
            false => line.is_clear_of([along, along + travel], &obstacles.settled),
        };
        let first_hit = |sweep| {
            let sweep = Sweep { half, ..sweep };
            let mut first = obstacles.first_hit(&sweep, is_free, || entity(row));
            (around.met_by(row))
                .for_each(|block| keep_first(&mut first, &sweep, block, || entity(row)));
            first
        };
        patrol.step(position, dt, pace, first_hit, |kind, time| {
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
