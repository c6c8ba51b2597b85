//! Shots swept against bodies by their relative motion, with the hits in order of time.

mod legs;
mod search;
mod shot;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ecs_motion::{Position, Vec2};
use fearless_simd::Level;

use search::{Chance, Search, Targets, Until, point_of_touch};
pub use shot::Shot;

use crate::error::check_dt;
use crate::moves::BreakKind;
use crate::threads::{PIECE, Threads, with_parallel};
use crate::{BodyId, CrowdError, Layers, Moves};

/// One hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<Id = u64> {
    /// Who hit.
    pub shot: Id,
    /// Who was hit.
    pub target: Id,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// Where their edges touched. If they overlapped from the start, it is a point in both.
    pub point: Vec2,
    /// Whether the shot is now spent.
    pub is_last: bool,
}

/// Finds hits on slices, for an engine that has no hecs world. It owns scratch memory and the hits
/// of the last step, so a rollback need not save it.
///
/// ```
/// use ecs_crowd::{Collider, Hits, Layers, Moves, Shot};
/// use ecs_motion::{Position, PreviousPosition};
///
/// // A point flies from x = 0 to 40, and meets a body of radius 2 that stands at 22.
/// let colliders = [Collider::new(0.0), Collider::new(2.0)];
/// let previous = [0.0, 22.0].map(|x| PreviousPosition([x, 0.0].into()));
/// let mut positions = [40.0, 22.0].map(|x| Position([x, 0.0].into()));
/// let moves = Moves::new(&[7, 8], &colliders, &previous, &mut positions);
///
/// let mut hits = Hits::new();
/// let impact = hits.sweep(moves, &mut [Shot::single(Layers::ALL)], 1.0)?[0];
/// assert_eq!((impact.shot, impact.target, impact.time), (7, 8, 0.5));
/// assert_eq!(positions[0].0.x, 20.0);
/// # Ok::<(), ecs_crowd::CrowdError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hits<Id = u64> {
    pub(crate) threads: Threads,
    targets: Targets,
    until: Vec<Until>,
    /// The first chances of each piece of the shots.
    pieces: Vec<Vec<Chance>>,
    queue: BinaryHeap<Reverse<Chance>>,
    more: Vec<Chance>,
    /// The rows of the shot and the target of each impact.
    made: Vec<[u32; 2]>,
    pub(crate) impacts: Vec<Impact<Id>>,
}

impl<Id: BodyId> Default for Hits<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: BodyId> Hits<Id> {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::at(Level::new())
    }

    pub(crate) fn at(level: Level) -> Self {
        Self {
            threads: Threads::default(),
            targets: Targets::new(level),
            until: Vec::new(),
            pieces: Vec::new(),
            queue: BinaryHeap::new(),
            more: Vec::new(),
            made: Vec::new(),
            impacts: Vec::new(),
        }
    }

    with_parallel!();

    /// Returns the hits of a step of `dt`: by time, then shot, then target. The shots are the first
    /// rows of the moves. One that is spent is put back to where it made its last hit.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the slices do not fit together. Nothing changes then.
    pub fn sweep(
        &mut self,
        moves: Moves<'_, Id>,
        shots: &mut [Shot],
        dt: f32,
    ) -> Result<&[Impact<Id>], CrowdError> {
        let dt = check_dt(dt)?;
        moves.check("Shot", shots.len())?;
        self.impacts.clear();
        let mut moves = moves;
        let layers = self.admit(&mut moves, shots);
        if layers != Layers::NONE {
            self.targets.legs.trace(&moves, dt);
            self.targets.index(moves.colliders, layers);
            self.search(&moves, shots);
            self.settle(&mut moves, shots);
            self.remember(moves.ids, shots);
        }
        Ok(&self.impacts)
    }

    /// Notes who takes part until when, holds spent shots still, and returns all layers to hit.
    fn admit(&mut self, moves: &mut Moves<'_, Id>, shots: &[Shot]) -> Layers {
        self.until.clear();
        self.until.resize(moves.ids.len(), Until::ALWAYS);
        for gap in (moves.breaks.iter()).filter(|gap| gap.kind == BreakKind::Expiry) {
            let until = &mut self.until[gap.row].hits;
            *until = until.min(gap.time);
        }
        let mut layers = Layers::NONE;
        for (row, shot) in shots.iter().enumerate() {
            if shot.is_spent() {
                self.until[row] = Until {
                    hits: Until::NEVER,
                    is_hit: Until::NEVER,
                };
                moves.positions[row] = Position(moves.previous[row].0);
            } else {
                layers = layers | shot.layers;
            }
        }
        layers
    }

    /// Queues each shot's first chances.
    fn search(&mut self, moves: &Moves<'_, Id>, shots: &[Shot]) {
        let search = Search {
            targets: &self.targets,
            moves,
            until: &self.until,
        };
        let count = shots.len().div_ceil(PIECE);
        if self.pieces.len() < count {
            self.pieces.resize_with(count, Vec::new);
        }
        self.threads
            .share(&mut self.pieces[..count], 1, |piece, found| {
                for (row, shot) in shots.iter().enumerate().skip(piece * PIECE).take(PIECE) {
                    if search.until[row].hits >= 0.0 {
                        search.next_chances(row, shot, None, &mut found[0]);
                    }
                }
            });
        for found in &mut self.pieces {
            self.queue.extend(found.drain(..).map(Reverse));
        }
    }

    /// Lets the chances happen in order. A shot whose targets were taken looks for more.
    fn settle(&mut self, moves: &mut Moves<'_, Id>, shots: &mut [Shot]) {
        self.made.clear();
        while let Some(Reverse(chance)) = self.queue.pop() {
            let ([own, target], time) = (chance.rows.map(|row| row as usize), chance.meeting.time);
            if time > self.until[own].hits {
                continue;
            }
            if time <= self.until[target].is_hit {
                self.hit(chance, moves, &mut shots[own]);
            }
            if chance.has_more && !shots[own].is_spent() {
                let search = Search {
                    targets: &self.targets,
                    moves,
                    until: &self.until,
                };
                search.next_chances(own, &shots[own], Some(chance), &mut self.more);
                self.queue.extend(self.more.drain(..).map(Reverse));
            }
        }
    }

    /// What happens in the same instant still does, so two shots can take each other out.
    fn hit(&mut self, chance: Chance, moves: &mut Moves<'_, Id>, shot: &mut Shot) {
        let ([own, target], meeting) = (chance.rows.map(|row| row as usize), chance.meeting);
        shot.count_hit();
        if shot.kills {
            let hits = self.until[target].hits.min(meeting.time);
            self.until[target] = Until {
                hits,
                is_hit: Until::NEVER,
            };
        }
        if shot.is_spent() {
            let is_hit = self.until[own].is_hit.min(meeting.time);
            self.until[own] = Until {
                hits: Until::NEVER,
                is_hit,
            };
            moves.positions[own] = Position(meeting.centres[0]);
        }
        self.made.push(chance.rows);
        self.impacts.push(Impact {
            shot: moves.ids[own],
            target: moves.ids[target],
            time: meeting.time,
            point: point_of_touch(
                meeting.centres,
                [own, target].map(|row| moves.colliders[row].radius),
            ),
            is_last: shot.is_spent(),
        });
    }

    /// Adds each shot's targets to those that it passes through.
    fn remember(&mut self, ids: &[Id], shots: &mut [Shot]) {
        self.made.sort_unstable();
        for made in self.made.chunk_by(|a, b| a[0] == b[0]) {
            let passed = &mut shots[made[0][0] as usize].passed;
            passed.extend(
                made.iter()
                    .map(|&[_, target]| ids[target as usize].to_number()),
            );
            passed.sort_unstable();
        }
    }

    /// The row of each shot that has hit in the last step, once.
    pub(crate) fn rows_that_hit(&self) -> impl Iterator<Item = usize> {
        let made = &self.made[..self.impacts.len()];
        (made.chunk_by(|a, b| a[0] == b[0])).map(|made| made[0][0] as usize)
    }
}
