//! Bare followers that are scattered over many small archetypes.
//!
//! Borrowing a column takes a search and two atomic operations. For archetypes of 32 rows, that
//! makes the usual way two to four times as slow as one query on a world that is borrowed uniquely.

use hecs::{Entity, World};
use path_core::PathSet;

use super::archetypes::Archetypes;
use crate::batch::{Events, Reported};
use crate::behaviour::follow::{Common, DENSE_FROM, glide, hop};
use crate::{EventKind, Follow, Position};

/// The mean number of rows up to which the query is faster.
const SMALL: usize = 64;
/// After a step in which many crossed a waypoint, so many are left to the kernels.
const PATIENCE: u32 = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Scattered {
    /// The steps until it tries again.
    wait: u32,
    /// By the place in the query, since fetching each row's entity would cost a fifth.
    reported: Vec<Reported>,
}

impl Scattered {
    /// Steps all followers, if it is faster at that. Returns whether it has.
    pub(super) fn step(
        &mut self,
        archetypes: &Archetypes,
        world: &mut World,
        paths: &PathSet,
        dt: f32,
        events: &mut Events<Entity, EventKind>,
    ) -> bool {
        self.wait = self.wait.saturating_sub(1);
        let Some([rows, count]) = archetypes.bare_followers else {
            return false;
        };
        if rows > SMALL * count || self.wait > 0 {
            return false;
        }
        self.reported.clear();
        let common = Common::new(paths, dt);
        let mut others = Others {
            common,
            crossings: 0,
            reported: &mut self.reported,
        };
        let (lent, query) = (
            &mut others,
            world.query_mut::<(&mut Follow, &mut Position)>(),
        );
        // By `move`, so that what all rows share stays in registers.
        query.into_iter().fold(0, move |place, (follow, position)| {
            match glide(follow, &common) {
                Some(point) => position.0 = point,
                None => lent.step(place, follow, position),
            }
            place + 1
        });
        if others.crossings * DENSE_FROM > rows {
            self.wait = PATIENCE;
        }

        // A query goes through the archetypes in their order.
        let (mut tables, mut first) = (archetypes.followers(world).peekable(), 0);
        for &(place, time, kind) in &self.reported {
            while let Some(passed) = tables.next_if(|table| first + table.len() <= place as usize) {
                first += passed.len();
            }
            let table = tables.peek().expect("the query met this row");
            events.push(table.entity(place as usize - first), time, kind);
        }
        true
    }
}

/// The followers that do more than glide.
struct Others<'a> {
    common: Common<'a>,
    crossings: usize,
    reported: &'a mut Vec<Reported>,
}

impl Others<'_> {
    #[inline(never)]
    fn step(&mut self, place: u32, follow: &mut Follow, position: &mut Position) {
        let (common, report) = (&self.common, |kind, time| {
            self.reported.push((place, time, kind))
        });
        let (piece, pose) = (follow.piece(), hop::<false>(follow, common));
        if let Some(pose) = pose.or_else(|| follow.walk(common.paths, common.dt, None, report)) {
            position.0 = pose.position;
        }
        self.crossings += usize::from(follow.piece() != piece);
    }
}
