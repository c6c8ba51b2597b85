//! The follow system: it hands an archetype's columns to the kernels, block by block.

use fearless_simd::dispatch;
use glam::Vec2;
use path_core::PathSet;

use super::kernel::{self, Block, Common, Extras, GROUPS, Scratch};
use super::shortcuts::hop;
use crate::columns::{Column, cell, columns};
use crate::event::Events;
use crate::lanes::LANES;
use crate::rows::Entities;
use crate::survey::{Part, Table};
use crate::workers::{Worker, Workers};
use crate::{EventKind, Follow, Heading, NextPath, Pose, Position, PreviousPosition, SideOffset};

/// The dense kernel takes over when more than one follower in this many crosses.
pub(super) const DENSE_FROM: usize = 12;
/// The optional components of a follower.
pub(super) const EXTRAS: [Part; 4] = [
    Part::PreviousPosition,
    Part::Heading,
    Part::SideOffset,
    Part::NextPath,
];

/// One entity's components that take its pose.
pub(crate) struct Outputs<'a> {
    pub(crate) position: &'a mut Position,
    pub(crate) previous: Option<&'a mut PreviousPosition>,
    pub(crate) heading: Option<&'a mut Heading>,
    pub(crate) offset: Option<SideOffset>,
}

impl Outputs<'_> {
    /// Writes a pose. The previous position has been set already, and changes only for a jump.
    #[inline(always)]
    pub(crate) fn write(self, pose: Pose) {
        let shift = |(point, heading): (Vec2, Heading)| shifted(point, heading, self.offset);
        self.position.0 = shifted(pose.position, pose.heading, self.offset);
        if let Some(heading) = self.heading {
            *heading = pose.heading;
        }
        // An entity that stood where it was put, as a new one does, has not jumped.
        if let Some(previous) = self.previous
            && pose.jumped
            && pose.placed.map(shift) != Some(previous.0)
        {
            previous.0 = self.position.0;
        }
    }
}

#[inline(always)]
fn shifted(point: Vec2, heading: Heading, offset: Option<SideOffset>) -> Vec2 {
    offset.map_or(point, |offset: SideOffset| offset.apply(point, heading))
}

columns! {
    struct Columns<'a> {
        entities: Entities<'a>,
        follows: &'a mut [Follow],
        positions: &'a mut [Position],
        previous: Option<&'a mut [PreviousPosition]>,
        headings: Option<&'a mut [Heading]>,
        offsets: Option<&'a [SideOffset]>,
        next: Option<&'a mut [NextPath]>,
    }
}

/// Steps the followers of one archetype.
#[inline]
pub(crate) fn run(table: Table<'_>, paths: &PathSet, dt: f32, workers: &mut Workers) {
    let (Some(mut follows), Some(mut positions)) =
        (table.column::<Follow>(), table.column::<Position>())
    else {
        return;
    };
    let columns: Columns<'_> = Columns {
        entities: table.rows.entities(),
        follows: &mut follows,
        positions: &mut positions,
        previous: None,
        headings: None,
        offsets: None,
        next: None,
    };
    // Small archetypes feel every instruction here, so bare ones skip the optional columns.
    if !table.parts.has_any(&EXTRAS) {
        return step(table.rows.len(), columns, paths, dt, workers);
    }
    let (mut previous, mut headings) =
        (table.column::<PreviousPosition>(), table.travel_headings());
    let (offsets, mut next) = (table.read::<SideOffset>(), table.column::<NextPath>());
    let columns: Columns<'_> = Columns {
        previous: previous.as_deref_mut(),
        headings: headings.as_deref_mut(),
        offsets: offsets.as_deref(),
        next: next.as_deref_mut(),
        ..columns
    };
    step(table.rows.len(), columns, paths, dt, workers);
}

#[inline(always)]
fn step(
    mut rows: usize,
    mut columns: Columns<'_>,
    paths: &PathSet,
    dt: f32,
    workers: &mut Workers,
) {
    let common: Common<'_> = Common::new(paths, dt);
    // Large columns start half way into a vector's width, where every other load and store would
    // straddle two cache lines.
    if rows > GROUPS * LANES && columns.follows.as_ptr().addr() % 32 == 16 {
        columns
            .take_front(1)
            .step(paths, &common, &mut workers.main);
        rows -= 1;
    }
    workers.run(
        rows,
        GROUPS * LANES,
        columns,
        |block: &mut Columns<'_>, worker: &mut Worker| {
            block.step(paths, &common, worker);
        },
    );
}

impl Columns<'_> {
    /// Steps one block.
    fn step(&mut self, paths: &PathSet, common: &Common<'_>, worker: &mut Worker) {
        if let Some(previous) = &mut self.previous {
            PreviousPosition::remember(previous, self.positions);
        }
        let count: usize = self.follows.len();
        let in_groups: usize = if common.lines.is_empty() {
            0
        } else {
            count - count % LANES
        };
        if in_groups > 0 {
            let crossings: usize = if worker.follow.dense {
                self.step_groups::<true>(paths, common, worker)
            } else {
                self.step_groups::<false>(paths, common, worker)
            };
            worker.follow.dense = crossings * DENSE_FROM > in_groups;
        }
        for row in in_groups..count {
            self.step_row(row, paths, common.dt, &mut worker.events);
        }
    }

    /// Steps the whole groups of eight. Returns about how many followers crossed a waypoint.
    #[inline(always)]
    fn step_groups<const DENSE: bool>(
        &mut self,
        paths: &PathSet,
        common: &Common<'_>,
        worker: &mut Worker,
    ) -> usize {
        let extras: bool = self.headings.is_some() || self.offsets.is_some();
        let block: Block<'_> = Block {
            follows: self.follows.as_chunks_mut().0,
            positions: self.positions.as_chunks_mut().0,
            extras: Extras {
                headings: self
                    .headings
                    .as_mut()
                    .map(|column| column.as_chunks_mut().0),
                offsets: self.offsets.map(|column| column.as_chunks().0),
            },
        };
        let scratch: &mut Scratch = &mut worker.follow;
        let (unfinished, mut crossings): (u64, usize) = match (DENSE, extras) {
            (false, false) => (
                dispatch!(worker.level, simd => kernel::sparse::<_, false>(simd, *common, block, scratch)),
                0,
            ),
            (false, true) => (
                dispatch!(worker.level, simd => kernel::sparse::<_, true>(simd, *common, block, scratch)),
                0,
            ),
            (true, false) => {
                dispatch!(worker.level, simd => kernel::dense::<_, false>(simd, *common, block, scratch))
            }
            (true, true) => {
                dispatch!(worker.level, simd => kernel::dense::<_, true>(simd, *common, block, scratch))
            }
        };
        worker.follow.for_each_row(unfinished, |row: usize| {
            match hop::<DENSE>(&mut self.follows[row].0, *common) {
                Some(pose) => {
                    crossings += usize::from(!DENSE);
                    self.write(row, pose);
                }
                None => self.step_row(row, paths, common.dt, &mut worker.events),
            }
        });
        crossings
    }

    #[inline(never)]
    fn step_row(&mut self, row: usize, paths: &PathSet, dt: f32, events: &mut Events) {
        let entities: Entities<'_> = self.entities;
        let report = |kind: EventKind, time: f32| events.push(entities.get(row), time, kind);
        if let Some(pose) = self.follows[row].walk(paths, dt, cell(&mut self.next, row), report) {
            self.write(row, pose);
        }
    }

    #[inline(always)]
    fn write(&mut self, row: usize, pose: Pose) {
        let outputs: Outputs<'_> = Outputs {
            position: &mut self.positions[row],
            previous: cell(&mut self.previous, row),
            heading: cell(&mut self.headings, row),
            offset: self.offsets.map(|column| column[row]),
        };
        outputs.write(pose);
    }
}
