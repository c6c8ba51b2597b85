//! Followers that are spread over many small archetypes.
//!
//! Borrowing a column takes two searches and two atomic operations, which cost a small archetype
//! more than the kernels save it. A query on a world that is borrowed uniquely takes far less.

use hecs::{Entity, World};
use path_core::PathSet;

use super::kernel::Common;
use super::shortcuts::{glide, hop};
use super::state::State;
use super::system::{DENSE_FROM, EXTRAS};
use crate::survey::{Part, Survey, Tally};
use crate::workers::Worker;
use crate::{Follow, Position};

/// The mean number of rows up to which the query is faster.
const SMALL: usize = 48;

/// Steps all followers if they are bare and sound, lie in small archetypes, and seldom cross a
/// waypoint. Returns whether it has.
pub(crate) fn run_small(
    survey: &Survey,
    world: &mut World,
    paths: &PathSet,
    dt: f32,
    worker: &mut Worker,
) -> bool {
    let Tally {
        archetypes,
        rows,
        parts,
        faulty,
    }: Tally = survey.followers();
    if rows == 0
        || rows > SMALL * archetypes
        || faulty
        || parts.has_any(&EXTRAS)
        || worker.follow.dense
    {
        return false;
    }
    let common: Common<'_> = Common::new(paths, dt);
    let mut left: Left<'_> = Left {
        common,
        crossings: 0,
        places: &mut worker.follow.places,
    };
    left.places.clear();
    left.places.reserve(rows);
    let leave: &mut Left<'_> = &mut left;
    let query = world.query_mut::<(&mut Follow, &mut Position)>();
    // By `move`, so that what all rows share stays in registers.
    query
        .into_iter()
        .fold(0, move |place: usize, (follow, position)| {
            match glide(&mut follow.0, common) {
                Some(point) => position.0 = point,
                None => leave.take(place, &mut follow.0, position),
            }
            place + 1
        });
    worker.follow.dense = left.crossings * DENSE_FROM > rows;

    // A query goes through the archetypes in their order, so a place tells the entity.
    let mut places: &[usize] = &worker.follow.places;
    let mut first: usize = 0;
    for table in survey.tables(world, &[Part::Follow]) {
        while let Some((&place, rest)) = places
            .split_first()
            .filter(|&(&place, _)| place < first + table.rows.len())
        {
            let entity: Entity = table.rows.entity(place - first);
            let (mut follows, mut positions) = table
                .column::<Follow>()
                .zip(table.column::<Position>())
                .expect("it is sound");
            let report = |kind, time: f32| worker.events.push(entity, time, kind);
            if let Some(pose) = follows[place - first].walk(paths, dt, None, report) {
                positions[place - first].0 = pose.position;
            }
            places = rest;
        }
        first += table.rows.len();
        if places.is_empty() {
            break;
        }
    }
    true
}

/// The followers that do more than glide.
struct Left<'a> {
    common: Common<'a>,
    crossings: usize,
    /// The places in the query of those that need the full step.
    places: &'a mut Vec<usize>,
}

impl Left<'_> {
    #[inline(never)]
    fn take(&mut self, place: usize, state: &mut State, position: &mut Position) {
        self.crossings += 1;
        match hop::<false>(state, self.common) {
            Some(pose) => position.0 = pose.position,
            None => self.places.push(place),
        }
    }
}
