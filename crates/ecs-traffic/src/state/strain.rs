//! Where an edit or a new route has left movers in a state that driving never leads to.
//!
//! Capacities and the order of tickets rule out a deadlock only if they have held all along. So
//! these places are watched until they are as usual again.

use path_core::impl_state_hash;

use super::{State, clone_by_field};
use crate::car::Home;
use crate::ids::{LaneId, SeatId};
use crate::network::Network;

#[derive(Debug, Default)]
pub(crate) struct Strain {
    /// Movers that are under their gap, on a lane or on a junction's axis.
    pub(crate) movers: Vec<SeatId>,
    /// Lanes on a cycle that hold more than their capacity.
    pub(crate) lanes: Vec<LaneId>,
}

impl_state_hash!(Strain { movers, lanes });
clone_by_field!(Strain { movers, lanes });

impl Strain {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.movers.is_empty() && self.lanes.is_empty()
    }

    /// Drops what is listed twice.
    pub(crate) fn tidy(&mut self) {
        self.movers.sort_unstable();
        self.movers.dedup();
        self.lanes.sort_unstable();
        self.lanes.dedup();
    }
}

impl State {
    pub(crate) fn is_overfull(&self, network: &Network, id: LaneId) -> bool {
        let lane = &network.lanes[id];
        let Some(capacity) = lane.capacity.filter(|_| lane.cyclic) else {
            return false;
        };
        let load = self.cars.get(id).len() + self.coming[id] as usize;
        let exceeds = |leaving: usize| load + leaving > capacity.get() as usize;
        exceeds(self.tickets_at(lane.downstream).len())
            && exceeds(self.leaving(network, id).count())
    }

    pub(crate) fn watch_lane(&mut self, network: &Network, lane: LaneId) {
        if self.is_overfull(network, lane) {
            self.strain.lanes.push(lane);
        }
    }

    /// Only on a cycle or in a junction can movers wait for each other for good.
    pub(crate) fn watch_mover(&mut self, network: &Network, seat: SeatId) {
        if matches!(self.home(network, seat), Home::Lane(lane) if !network.lanes[lane].cyclic) {
            return;
        }
        let mut is_under = false;
        self.bonds(network, self.spot_of(network, seat), |bond| {
            is_under |= bond.is_under_gap
        });
        if is_under {
            self.strain.movers.push(seat);
        }
    }
}
