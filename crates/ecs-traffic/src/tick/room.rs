//! Whether a lane can take one more mover without leaving it standing in the junction.

use crate::car::Car;
use crate::mover::Phase;
use crate::network::Network;
use crate::state::State;
use crate::units::{FAR, Milli, NONE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Room {
    Free,
    /// Every slot is taken, and one frees when the lane's front mover goes.
    Full,
    /// Something stands on the lane, and the queue behind it would reach back into the junction.
    Jammed,
}

impl State {
    /// The room on an exit lane, which may be `NONE`. One that is not guarded always has room,
    /// unless the mover is `choosing` and could do better.
    pub(super) fn room(&self, network: &Network, exit: u32, choosing: bool) -> Room {
        if exit == NONE || (network.lane(exit).slots == NONE && !choosing) {
            return Room::Free;
        }
        let (lane, cars) = (network.lane(exit), self.cars.get(exit));
        let load = cars.len() + self.coming[exit as usize] as usize;
        // Whether the newcomer would clear the junction, were the mover at `index` to stand at `at`.
        let fits = |at, index| at - network.max_gap * (load - index) as Milli >= network.zone;

        let stands =
            |car: &Car| car.is_parked() || (lane.slots == NONE && car.phase == Phase::Blocked);
        let behind_mover = (cars.iter().rposition(stands)).map(|index| fits(cars[index].at, index));
        let behind_gate = (self.gates.first(exit, network.zone, lane.hold, FAR))
            .map(|gate| fits(gate, cars.partition_point(|car| car.at > gate)));
        match (behind_mover, behind_gate, load < lane.slots as usize) {
            (None | Some(true), None | Some(true), true) => Room::Free,
            (None, None, false) => Room::Full,
            _ => Room::Jammed,
        }
    }
}
