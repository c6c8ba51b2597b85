//! Finding what one shot would hit, if no other shot mattered.

use std::cmp::Ordering;

use ecs_motion::{Position, Vec2};
use fearless_simd::Level;

use super::Shot;
use super::legs::{Leg, Legs, Meeting};
use crate::index::{ByRow, Circles, Table};
use crate::{BodyId, Collider, Layers, Moves, Walls};

/// A hit that may happen. They order by time, then the shot's id, then the target's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chance {
    /// The shot's, and the target's.
    pub(super) rows: [u32; 2],
    pub(super) ids: [u64; 2],
    pub(super) meeting: Meeting,
    /// Whether it is the last of a shot's list, and that list was cut short.
    pub(super) has_more: bool,
}

impl Chance {
    fn key(&self) -> (u32, [u64; 2]) {
        (self.meeting.time.abs().to_bits(), self.ids)
    }
}

impl Ord for Chance {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Chance {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Chance {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Chance {}

/// Until when a body takes part in this step, in seconds from its start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Until {
    pub(super) hits: f32,
    pub(super) is_hit: f32,
}

impl Until {
    pub(super) const NEVER: f32 = -1.0;
    pub(super) const ALWAYS: Self = Self {
        hits: f32::MAX,
        is_hit: f32::MAX,
    };
}

/// The legs of all bodies, with an index of those that some shot could hit.
#[derive(Clone, Debug)]
pub(super) struct Targets {
    pub(super) legs: Legs,
    /// The legs in the table, by its rows, and a circle around each.
    indexed: Vec<Leg>,
    centres: Vec<Position>,
    circles: Vec<Collider>,
    table: Table,
}

impl Targets {
    pub(super) fn new(level: Level) -> Self {
        Self {
            legs: Legs::default(),
            indexed: Vec::new(),
            centres: Vec::new(),
            circles: Vec::new(),
            table: Table::new(level),
        }
    }

    pub(super) fn index(&mut self, colliders: &[Collider], layers: Layers) {
        self.indexed.clear();
        self.centres.clear();
        self.circles.clear();
        for leg in &self.legs.0 {
            let body = colliders[leg.row as usize];
            if body.layers.meets(layers) && leg.is_sound() {
                let (centre, circle) = leg.around(body);
                self.indexed.push(*leg);
                self.centres.push(centre);
                self.circles.push(circle);
            }
        }
        let (positions, colliders) = (&self.centres[..], &self.circles[..]);
        self.table.build(
            Circles {
                positions,
                colliders,
            },
            &ByRow,
        );
    }
}

/// All that a search reads.
pub(super) struct Search<'a, Id> {
    pub(super) targets: &'a Targets,
    pub(super) moves: &'a Moves<'a, Id>,
    pub(super) until: &'a [Until],
}

impl<Id: BodyId> Search<'_, Id> {
    /// Adds a shot's next chances after `last`: as many as it has hits left, or as there are.
    pub(super) fn next_chances(
        &self,
        row: usize,
        shot: &Shot,
        last: Option<Chance>,
        found: &mut Vec<Chance>,
    ) {
        let first = found.len();
        for leg in self.targets.legs.of(row).filter(|leg| leg.is_sound()) {
            self.along(leg, shot, found);
        }
        if found.len() == first {
            return;
        }
        // Two bodies can meet on several legs, and only the first time counts.
        if self.targets.legs.0.len() > self.moves.ids.len() {
            found[first..].sort_unstable_by_key(|chance| (chance.ids[1], chance.key()));
        }
        let (mut kept, mut target) = (first, None);
        for index in first..found.len() {
            let chance = found[index];
            found[kept] = chance;
            kept += usize::from(target.replace(chance.ids[1]) != target && Some(chance) > last);
        }
        found.truncate(kept);
        let left = shot.left() as usize;
        if kept - first > left {
            found[first..].select_nth_unstable(left - 1).1.has_more = true;
            found.truncate(first + left);
        }
    }

    #[inline]
    fn along(&self, leg: &Leg, shot: &Shot, found: &mut Vec<Chance>) {
        let (Targets { table, indexed, .. }, own) = (self.targets, leg.row as usize);
        let (radius, until) = (self.moves.colliders[own].radius, self.until[own].hits);
        table.near_way(leg.from, leg.to, radius, shot.layers, |slot| {
            let other = &indexed[table.origins[slot].row as usize];
            let row = other.row as usize;
            let reach = f64::from(radius) + f64::from(self.moves.colliders[row].radius);
            let ids = [
                self.moves.ids[own].to_number(),
                self.moves.ids[row].to_number(),
            ];
            if row != own
                && let Some(meeting) = leg.meets(other, reach)
                && meeting.time <= until.min(self.until[row].is_hit)
                && shot.passed.binary_search(&ids[1]).is_err()
                && !self.is_walled_off(own, meeting.centres)
            {
                found.push(Chance {
                    rows: [leg.row, other.row],
                    ids,
                    meeting,
                    has_more: false,
                });
            }
        });
    }

    /// Whether a wall stands between a shot and its target. One that either is in does not count,
    /// so a tower on a solid cell can be hit.
    fn is_walled_off(&self, shot: usize, [own, other]: [Vec2; 2]) -> bool {
        (self.moves.grid).is_some_and(|grid| {
            let is_barred = |from: Vec2, to: Vec2| grid.cast(from, to, 0.0).is_some();
            self.moves.walls_of(shot) != Walls::Ignore
                && !grid.sees(own, other)
                && is_barred(own, other)
                && is_barred(other, own)
        })
    }
}

/// Where two circles touch; if they overlap, a point in both.
pub(super) fn point_of_touch([shot, target]: [Vec2; 2], radii: [f32; 2]) -> Vec2 {
    let share = if radii[0] > 0.0 {
        radii[0] / (radii[0] + radii[1])
    } else {
        0.0
    };
    shot + (target - shot) * share
}
