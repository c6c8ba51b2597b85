//! Telling, without a look at any mover, whether the game has removed some.

use hecs::World;

use crate::Mover;
use crate::network::Network;

/// The movers that have ever entered, less the `Mover`s in the world. Each removal raises this,
/// unless another network adds a `Mover` meanwhile.
fn count(world: &World, entered: u64) -> u64 {
    let with_movers = world.archetypes().filter(|rows| rows.has::<Mover>());
    entered.wrapping_sub(with_movers.map(|rows| u64::from(rows.len())).sum())
}

/// The count of losses at the times when movers were looked up.
#[derive(Debug)]
pub(crate) struct Losses {
    /// At the last step, which looked up all.
    at_step: u64,
    /// For each lane: at its last refusal that had news.
    at_lane: Vec<u64>,
}

impl Losses {
    pub(crate) fn new(network: &Network) -> Self {
        Self {
            at_step: 0,
            at_lane: vec![0; network.lanes.len()],
        }
    }

    pub(crate) fn note_step(&mut self, world: &World, entered: u64) {
        self.at_step = count(world, entered);
    }

    /// Whether there are losses that neither a step nor an earlier call for this lane has seen.
    pub(crate) fn are_news(&mut self, world: &World, entered: u64, lane: u32) -> bool {
        let now = count(world, entered);
        now != self.at_step && now != std::mem::replace(&mut self.at_lane[lane as usize], now)
    }
}

impl Clone for Losses {
    fn clone(&self) -> Self {
        Self {
            at_step: self.at_step,
            at_lane: self.at_lane.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.at_step = source.at_step;
        self.at_lane.clone_from(&source.at_lane);
    }
}
