//! Whether a lane can take one more mover without leaving it standing in the junction.

use super::State;
use crate::car::Car;
use crate::ids::LaneId;
use crate::mover::Phase;
use crate::network::Network;
use crate::units::{FAR, Milli};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Room {
    Free,
    /// It is filled to its capacity, and has room again when its front mover goes.
    Full,
    /// Something stands on the lane, and the queue behind it would reach back into the junction.
    Jammed,
}

impl State {
    /// The room on an exit lane, if there is one. One that is not guarded always has room, unless
    /// the mover is `choosing` and could do better.
    pub(crate) fn room(&self, network: &Network, exit: Option<LaneId>, choosing: bool) -> Room {
        let Some(exit) = exit.filter(|&exit| choosing || network.lanes[exit].capacity.is_some())
        else {
            return Room::Free;
        };
        let (lane, cars) = (&network.lanes[exit], self.cars.get(exit));
        let load = cars.len() + self.coming[exit] as usize;
        // Whether the newcomer would clear the junction, were the mover at `index` to stand at `at`.
        let fits = |at, index| at - network.max_gap * (load - index) as Milli >= network.zone;

        let is_blocked = |car: &Car| self.places[car.seat].phase == Phase::Blocked;
        let stands = |car: &Car| car.is_parked() || (lane.capacity.is_none() && is_blocked(car));
        let behind_mover = (cars.iter().rposition(stands)).map(|index| fits(cars[index].at, index));
        let behind_gate = (self
            .gates
            .first(network, exit, [network.zone, lane.hold], FAR))
        .map(|gate| fits(gate, cars.partition_point(|car| car.at > gate)));
        let is_full = lane.is_filled_by(load)
            || (!self.motors.is_empty()
                && lane.is_filled_by(load + self.tickets_at(lane.downstream).len())
                && lane.is_filled_by(load + self.early_holders(network, exit)));
        match (behind_mover, behind_gate, is_full) {
            (None | Some(true), None | Some(true), false) => Room::Free,
            (None, None, true) => Room::Full,
            _ => Room::Jammed,
        }
    }

    /// How many got their tickets at braking distance, and have yet to reach a lane's hold line.
    fn early_holders(&self, network: &Network, lane: LaneId) -> usize {
        let is_early = |car: &&Car| car.has_motor && car.at < network.holds[lane];
        self.leaving(network, lane).filter(is_early).count()
    }
}
