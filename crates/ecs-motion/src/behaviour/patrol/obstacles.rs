//! The blocks of a step, kept in two grids: those that have settled, and those that move.
//!
//! Most blocks never move, so their grid is built once, and what a patrol has learnt of them holds
//! from step to step. Which grid holds a block changes only the speed, never a result.

use hecs::Entity;

use super::block::{Solid, Sweep};
use super::grid::{Grid, median};

/// The fewest steps between two builds of the settled grid. Each makes all patrols look again.
const SETTLING: u32 = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Obstacles {
    /// Holds each block at its place in the order of reading. One that has changed is struck out.
    pub(super) settled: Grid,
    pub(super) moving: Grid,
    /// Counts the builds of `settled`.
    pub(super) builds: u64,
    /// Counts the readings.
    pub(super) steps: usize,
    /// The steps until `settled` may be built again.
    wait: u32,
    /// How many blocks have been read for this step, and those of them that have not settled.
    count: usize,
    changed: Vec<Solid>,
    /// The reach that `settled` was built for.
    reach: f64,
    is_indexed: bool,
    /// Scratch: sizes, of which the median is wanted.
    sizes: Vec<f32>,
}

impl Obstacles {
    /// Forgets the blocks, before each is added anew.
    pub(crate) fn clear(&mut self) {
        self.changed.clear();
        (self.count, self.is_indexed) = (0, false);
    }

    #[inline]
    pub(crate) fn add(&mut self, solid: Solid) {
        match self.settled.solids.get_mut(self.count) {
            Some(settled) if *settled == solid => {}
            settled => {
                settled.into_iter().for_each(Solid::strike_out);
                self.changed.push(solid);
            }
        }
        self.count += 1;
    }

    /// Makes the blocks ready to be met, unless they are. `reaches` are samples of how far a
    /// patrol's box extends in a step.
    pub(crate) fn index(&mut self, reaches: impl Iterator<Item = f32>) {
        self.steps = self.steps.wrapping_add(1);
        if std::mem::replace(&mut self.is_indexed, true) {
            return;
        }
        let gone = self.settled.solids.iter_mut().skip(self.count);
        gone.for_each(Solid::strike_out);
        self.wait = self.wait.saturating_sub(1);
        let reach = median(&mut self.sizes, reaches.filter(|_| self.count > 0));
        if reach > 2.0 * self.reach || self.wait == 0 && self.most_stand_still() {
            self.settle(reach);
        }
        self.moving.solids.clone_from(&self.changed);
        self.moving.build(reach, &mut self.sizes);
    }

    /// Whether most of the blocks that have not settled are where they were a step ago.
    fn most_stand_still(&self) -> bool {
        let pairs = self.changed.iter().zip(&self.moving.solids);
        2 * pairs.filter(|(now, before)| now == before).count() > self.changed.len()
    }

    /// Puts every block into the settled grid. Those that move drop out in the next step.
    fn settle(&mut self, reach: f64) {
        self.settled.solids.resize(self.count, Solid::STRUCK_OUT);
        let places = self.settled.solids.iter_mut();
        let places = places.filter(|solid| solid.is_struck_out());
        for (place, solid) in places.zip(self.changed.drain(..)) {
            *place = solid;
        }
        self.settled.build(reach, &mut self.sizes);
        (self.builds, self.wait, self.reach) = (self.builds + 1, SETTLING, reach);
    }

    /// The first block in a sweep's way and the distance to it; of several, the least entity,
    /// for determinism. `is_free` says that no settled block is in the way.
    #[inline]
    pub(super) fn first_hit(
        &self,
        sweep: &Sweep,
        is_free: bool,
        mover: impl Fn() -> Entity,
    ) -> Option<(f64, Entity)> {
        let (center, half) = sweep.bounds();
        let mut first = None;
        for grid in &[&self.settled, &self.moving][usize::from(is_free)..] {
            grid.for_each_near(center, half, |solid| {
                keep_first(&mut first, sweep, solid, &mover)
            });
        }
        first
    }
}

/// Notes the contact with a solid, if that comes first and it is not the mover's own.
#[inline(always)]
pub(super) fn keep_first(
    first: &mut Option<(f64, Entity)>,
    sweep: &Sweep,
    solid: &Solid,
    mover: impl Fn() -> Entity,
) {
    if let Some(distance) = sweep.contact(solid)
        && solid.entity != mover()
        && first.is_none_or(|other| (distance, solid.entity) < other)
    {
        *first = Some((distance, solid.entity));
    }
}
