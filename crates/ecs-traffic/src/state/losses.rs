//! Telling, without a look at any mover, whether a full lane may have lost one.

use hecs::World;

use crate::Mover;
use crate::network::Network;

/// When each lane's movers were last looked up.
#[derive(Debug)]
pub(crate) struct Losses {
    /// Counts the steps, from 1.
    step: u64,
    /// For each lane: the step, and the movers that had ever entered less the `Mover`s in the
    /// world. Each removal raises that, unless another network adds a `Mover` meanwhile.
    seen: Vec<(u64, u64)>,
}

impl Losses {
    pub(crate) fn new(network: &Network) -> Self {
        Self {
            step: 1,
            seen: vec![(0, 0); network.lanes.len()],
        }
    }

    pub(crate) fn note_step(&mut self) {
        self.step += 1;
    }

    /// Whether there has been a step or a removal since the last call for this lane.
    pub(crate) fn are_news(&mut self, world: &World, entered: u64, lane: u32) -> bool {
        let with_movers = world.archetypes().filter(|rows| rows.has::<Mover>());
        let present = with_movers.map(|rows| u64::from(rows.len())).sum();
        let now = (self.step, entered.wrapping_sub(present));
        now != std::mem::replace(&mut self.seen[lane as usize], now)
    }
}

impl Clone for Losses {
    fn clone(&self) -> Self {
        Self {
            step: self.step,
            seen: self.seen.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.step = source.step;
        self.seen.clone_from(&source.seen);
    }
}
