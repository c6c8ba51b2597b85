//! The patrol system.

use glam::Vec2;
use hecs::{Entity, World};

use super::Grid;
use super::block::{Solid, Sweep};
use crate::columns::cell;
use crate::event::Events;
use crate::survey::{Part, Survey, Table};
use crate::{Block, EventKind, Heading, Patrol, Position, PreviousPosition};

/// How many patrols of each archetype are looked at to size the grid's cells.
const SAMPLES: usize = 16;

/// Puts the blocks into the grid, where they stand now, if anything patrols.
pub(crate) fn read_blocks(grid: &mut Grid, survey: &Survey, world: &World, dt: f32) {
    if survey.tables(world, &[Part::Patrol]).next().is_none() {
        return;
    }
    let solids = survey
        .tables(world, &[Part::Block])
        .flat_map(|table: Table<'_>| {
            let columns = table.read::<Block>().zip(table.read::<Position>());
            (0..table.rows.len()).filter_map(move |row: usize| {
                columns.as_ref().map(|(blocks, positions)| Solid {
                    center: positions[row].0,
                    half: blocks[row].half,
                    entity: table.rows.entity(row),
                })
            })
        });
    let reaches = survey
        .tables(world, &[Part::Patrol])
        .flat_map(|table: Table<'_>| {
            let patrols = table.read::<Patrol>();
            (0..table.rows.len())
                .step_by(table.rows.len().div_ceil(SAMPLES))
                .filter_map(move |row: usize| {
                    patrols
                        .as_ref()
                        .map(|all| all[row].reach(all[row].half, dt))
                })
        });
    grid.build(solids, reaches);
}

/// One patrolling entity's components.
pub(crate) struct Patroller<'a> {
    pub(crate) patrol: &'a mut Patrol,
    pub(crate) position: &'a mut Position,
    pub(crate) previous: Option<&'a mut PreviousPosition>,
    pub(crate) heading: Option<&'a mut Heading>,
    pub(crate) block: Option<Block>,
}

impl Patroller<'_> {
    /// `clear` says that no block is within its reach.
    #[inline(always)]
    pub(crate) fn step(
        self,
        grid: &Grid,
        clear: bool,
        dt: f32,
        entity: impl Fn() -> Entity,
        report: impl FnMut(EventKind, f32),
    ) {
        if let Some(previous) = self.previous {
            previous.0 = self.patrol.origin(*self.position);
        }
        if !(clear && self.patrol.cruise(self.position, dt)) {
            let half: Vec2 = half_of(self.patrol, self.block);
            let first_hit = |sweep: Sweep| grid.first_hit(&Sweep { half, ..sweep }, &entity);
            self.patrol.step(self.position, dt, first_hit, report);
        }
        if let Some(heading) = self.heading {
            *heading = self.patrol.heading();
        }
    }
}

#[inline(always)]
fn half_of(patrol: &Patrol, block: Option<Block>) -> Vec2 {
    block
        .filter(|_| patrol.half == Vec2::ZERO)
        .map_or(patrol.half, |block: Block| block.half)
}

/// Steps the patrols of one archetype.
pub(crate) fn run(table: Table<'_>, grid: &Grid, dt: f32, events: &mut Events) {
    let (Some(mut patrols), Some(mut positions)) =
        (table.column::<Patrol>(), table.column::<Position>())
    else {
        return;
    };
    let (mut previous, mut headings) =
        (table.column::<PreviousPosition>(), table.travel_headings());
    let (mut previous, mut headings) = (previous.as_deref_mut(), headings.as_deref_mut());
    let blocks = table.read::<Block>();
    for first in (0..patrols.len()).step_by(64) {
        // The rows are sorted into kinds without a branch, so that the grid's cache misses overlap
        // and the steps below are predictable.
        let count: usize = (patrols.len() - first).min(64);
        let (mut walkers, mut clear): (u64, u64) = (0, 0);
        for (bit, (patrol, position)) in patrols[first..][..count]
            .iter()
            .zip(&positions[first..])
            .enumerate()
        {
            let half: Vec2 = half_of(patrol, blocks.as_ref().map(|column| column[first + bit]));
            walkers |= u64::from(patrol.walks) << bit;
            clear |=
                u64::from(grid.is_clear(patrol.origin(*position), patrol.reach(half, dt))) << bit;
        }
        let near: u64 = !clear & u64::MAX >> (64 - count);
        for (mut rows, clear) in [
            (clear & walkers, true),
            (clear & !walkers, true),
            (near & walkers, false),
            (near & !walkers, false),
        ] {
            while rows != 0 {
                let row: usize = first + rows.trailing_zeros() as usize;
                rows &= rows - 1;
                let patroller: Patroller<'_> = Patroller {
                    patrol: &mut patrols[row],
                    position: &mut positions[row],
                    previous: cell(&mut previous, row),
                    heading: cell(&mut headings, row),
                    block: blocks.as_ref().map(|column| column[row]),
                };
                let entity = || table.rows.entity(row);
                patroller.step(grid, clear, dt, entity, |kind, time| {
                    events.push(entity(), time, kind)
                });
            }
        }
    }
}
