//! Telling, without a look at any mover, whether a full lane may have lost one.

use hecs::World;

use super::clone_by_field;
use crate::Mover;
use crate::ids::{LaneId, Per};
use crate::network::Network;

/// When each lane's movers were last looked up.
#[derive(Debug, Default)]
pub(crate) struct Losses {
    /// Counts the steps and edits, from 1.
    step: u64,
    /// For each lane: the step, and the movers that had ever entered less the `Mover`s in the
    /// world. Each removal raises that, unless another network adds a `Mover` meanwhile.
    seen: Per<LaneId, (u64, u64)>,
}

impl Losses {
    /// Forgets what it has seen, and makes room for a network's lanes.
    pub(crate) fn fit(&mut self, network: &Network) {
        self.note_step();
        self.seen.resize(network.lanes.len(), (0, 0));
    }

    pub(crate) fn note_step(&mut self) {
        self.step += 1;
    }

    /// Whether there has been a step or a removal since the last call for this lane.
    pub(crate) fn are_news(&mut self, world: &World, entered: u64, lane: LaneId) -> bool {
        let with_movers = world.archetypes().filter(|rows| rows.has::<Mover>());
        let present = with_movers.map(|rows| u64::from(rows.len())).sum();
        let now = (self.step, entered.wrapping_sub(present));
        now != std::mem::replace(&mut self.seen[lane], now)
    }
}

clone_by_field!(Losses { step, seen });
