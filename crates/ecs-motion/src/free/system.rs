//! The systems of free motion: they hand an archetype's columns to the kernels, block by block.

use fearless_simd::dispatch;
use glam::Vec2;
use hecs::{Entity, World};

use super::kernel::{self, Aims, Movers};
use crate::columns::{cell, columns};
use crate::lanes::LANES;
use crate::rows::Entities;
use crate::survey::{Part, Table};
use crate::workers::{Worker, Workers};
use crate::{
    Arena, Body, Direction, EventKind, Goal, Heading, InheritedVelocity, Move2D, Position,
    PreviousPosition, Steering,
};

const BLOCK: usize = kernel::GROUPS * LANES;

/// The rows of the groups whose bits are set.
#[inline]
fn rows_in(mut groups: u64) -> impl Iterator<Item = usize> {
    let firsts = std::iter::from_fn(move || {
        let group: u32 = (groups != 0).then(|| groups.trailing_zeros())?;
        groups &= groups - 1;
        Some(group as usize * LANES)
    });
    firsts.flat_map(|first: usize| first..first + LANES)
}

/// The rows that are left to the scalar code: those groups, and the rows after the last group.
#[inline]
fn rows_left(groups: u64, count: usize) -> impl Iterator<Item = usize> {
    rows_in(groups).chain(count - count % LANES..count)
}

columns! {
    struct Goals<'a> {
        entities: Entities<'a>,
        goals: &'a mut [Goal],
        positions: &'a [Position],
        headings: Option<&'a [Heading]>,
        steerings: Option<&'a mut [Steering]>,
        directions: Option<&'a mut [Direction]>,
        movers: Option<&'a mut [Move2D]>,
    }
}

/// Steps the goals of one archetype. Nothing moves, so all see the positions of the step's start.
pub(crate) fn run_goals(table: Table<'_>, world: &World, dt: f32, workers: &mut Workers) {
    let (Some(mut goals), Some(positions)) = (table.column::<Goal>(), table.read::<Position>())
    else {
        return;
    };
    let headings = table.read::<Heading>();
    let mut steerings = table.column::<Steering>();
    let mut directions = table
        .column::<Direction>()
        .filter(|_| !table.parts.has(Part::ThrustAlongHeading));
    let mut movers = table.column::<Move2D>();
    let columns: Goals<'_> = Goals {
        entities: table.rows.entities(),
        goals: &mut goals,
        positions: &positions,
        headings: headings.as_deref(),
        steerings: steerings.as_deref_mut(),
        directions: directions.as_deref_mut(),
        movers: movers.as_deref_mut(),
    };
    workers.run(
        table.rows.len(),
        BLOCK,
        columns,
        |block: &mut Goals<'_>, worker: &mut Worker| {
            block.step(world, dt, worker);
        },
    );
}

impl Goals<'_> {
    fn step(&mut self, world: &World, dt: f32, worker: &mut Worker) {
        let count: usize = self.goals.len();
        let mut left: u64 = self.aim(u64::MAX, false, worker);
        // Neighbours mostly chase the same entity.
        let mut last: Option<(Entity, Option<Vec2>)> = None;
        for row in rows_left(left, count) {
            let position_of = |target: Entity| {
                last = last.filter(|&(entity, _)| entity == target);
                last.get_or_insert_with(|| {
                    (target, world.get::<&Position>(target).ok().map(|at| at.0))
                })
                .1
            };
            if let Some(kind) = self.goals[row].locate(position_of) {
                worker.events.push(self.entities.get(row), 0.0, kind);
            }
        }
        if left != 0 && last.is_some() {
            left = self.aim(left, true, worker);
        }
        for row in rows_left(left, count) {
            let event: Option<EventKind> = self.goals[row].pursue(
                self.positions[row],
                cell(&mut self.steerings, row).zip(self.headings.map(|column| column[row])),
                cell(&mut self.directions, row),
                cell(&mut self.movers, row),
                dt,
                |damping: f32, dt: f32| worker.dampings.pow(damping, dt),
            );
            if let Some(kind) = event {
                worker.events.push(self.entities.get(row), 0.0, kind);
            }
        }
    }

    fn aim(&mut self, groups: u64, located: bool, worker: &mut Worker) -> u64 {
        let aims: Aims<'_> = Aims {
            goals: self.goals.as_chunks().0,
            positions: self.positions.as_chunks().0,
            steerings: self
                .steerings
                .as_mut()
                .map(|column| column.as_chunks_mut().0),
            directions: self
                .directions
                .as_mut()
                .map(|column| column.as_chunks_mut().0),
        };
        dispatch!(worker.level, simd => kernel::aim(simd, aims, groups, located, &mut worker.unscaled))
    }
}

/// Which of the systems after the goals are to run.
#[derive(Clone, Copy)]
pub(crate) struct Stages {
    pub(crate) steering: bool,
    pub(crate) direction: bool,
    pub(crate) movement: bool,
    pub(crate) arena: bool,
}

columns! {
    struct Bodies<'a> {
        entities: Entities<'a>,
        steerings: Option<&'a mut [Steering]>,
        headings: Option<&'a mut [Heading]>,
        directions: Option<&'a mut [Direction]>,
        movers: Option<&'a mut [Move2D]>,
        positions: Option<&'a mut [Position]>,
        previous: Option<&'a mut [PreviousPosition]>,
        inherited: Option<&'a mut [InheritedVelocity]>,
        arenas: Option<&'a mut [Arena]>,
    }
}

/// Runs those systems on one archetype, all on one block before the next.
pub(crate) fn run_bodies(table: Table<'_>, stages: Stages, dt: f32, workers: &mut Workers) {
    let (mut steerings, mut headings) = (table.column::<Steering>(), table.column::<Heading>());
    let (mut directions, mut movers) = (table.column::<Direction>(), table.column::<Move2D>());
    let (mut positions, mut previous) = (
        table.column::<Position>(),
        table.column::<PreviousPosition>(),
    );
    let (mut inherited, mut arenas) =
        (table.column::<InheritedVelocity>(), table.column::<Arena>());
    let columns: Bodies<'_> = Bodies {
        entities: table.rows.entities(),
        steerings: steerings.as_deref_mut(),
        headings: headings.as_deref_mut(),
        directions: directions.as_deref_mut(),
        movers: movers.as_deref_mut(),
        positions: positions.as_deref_mut(),
        previous: previous.as_deref_mut(),
        inherited: inherited.as_deref_mut(),
        arenas: arenas.as_deref_mut(),
    };
    let along_heading: bool = stages.direction && table.parts.has(Part::ThrustAlongHeading);
    workers.run(
        table.rows.len(),
        BLOCK,
        columns,
        |block: &mut Bodies<'_>, worker: &mut Worker| {
            if stages.steering {
                block.turn(dt, worker);
            }
            if along_heading {
                block.thrust_along_heading();
            }
            if stages.movement {
                block.travel(dt, worker);
            }
            if stages.arena {
                block.confine(dt, worker);
            }
        },
    );
}

impl Bodies<'_> {
    fn turn(&mut self, dt: f32, worker: &Worker) {
        let (Some(steerings), Some(headings)) = (&self.steerings, &mut self.headings) else {
            return;
        };
        let left: u64 = dispatch!(worker.level, simd => kernel::turn(simd, steerings.as_chunks().0, headings.as_chunks_mut().0, dt));
        rows_left(left, steerings.len())
            .for_each(|row: usize| steerings[row].turn(&mut headings[row], dt));
    }

    fn thrust_along_heading(&mut self) {
        if let (Some(directions), Some(headings)) = (&mut self.directions, &self.headings) {
            for (direction, &heading) in directions.iter_mut().zip(headings.iter()) {
                *direction = heading.into();
            }
        }
    }

    fn travel(&mut self, dt: f32, worker: &mut Worker) {
        let (Some(movers), Some(positions), Some(directions)) =
            (&mut self.movers, &mut self.positions, &self.directions)
        else {
            return;
        };
        if let Some(previous) = &mut self.previous {
            PreviousPosition::remember(previous, positions);
        }
        let inherited: Option<&[InheritedVelocity]> = self.inherited.as_deref();
        let columns: Movers<'_> = Movers {
            movers: movers.as_chunks_mut().0,
            positions: positions.as_chunks_mut().0,
            directions: directions.as_chunks().0,
            inherited: inherited.map(|column| column.as_chunks().0),
        };
        let left: u64 = dispatch!(worker.level, simd => kernel::travel(simd, columns, &mut worker.dampings, &mut worker.unscaled, dt));
        rows_left(left, movers.len()).for_each(|row: usize| {
            let pow = |damping: f32, dt: f32| worker.dampings.pow(damping, dt);
            movers[row].travel(
                &mut positions[row],
                directions[row],
                inherited.map(|column| column[row]),
                dt,
                pow,
            );
        });
    }

    fn confine(&mut self, dt: f32, worker: &mut Worker) {
        let (Some(arenas), Some(movers), Some(positions), Some(directions)) = (
            &mut self.arenas,
            &mut self.movers,
            &mut self.positions,
            &mut self.directions,
        ) else {
            return;
        };
        for (row, (arena, position)) in arenas.iter_mut().zip(positions.iter_mut()).enumerate() {
            if arena.is_outside(*position) {
                let body: Body<'_> = Body {
                    inherited: cell(&mut self.inherited, row),
                    heading: cell(&mut self.headings, row),
                    steering: cell(&mut self.steerings, row),
                    previous: cell(&mut self.previous, row),
                    ..Body::new(position, &mut movers[row], &mut directions[row])
                };
                arena.confine(body, dt, |kind, time| {
                    worker.events.push(self.entities.get(row), time, kind)
                });
            }
        }
    }
}
