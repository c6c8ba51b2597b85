//! Keeping the movers' stops in line with the gates.
//!
//! One gate can decide the stops of a whole lane. So a change only marks its lane, and the next
//! step works those stops out once, however many gates have changed.

use super::{State, work};
use crate::Gate;
use crate::car::{Car, Home, Ticket};
use crate::network::Network;
use crate::units::Milli;

impl State {
    #[track_caller]
    pub(crate) fn set_gate(&mut self, network: &Network, gate: Gate, closed: bool) {
        if let Some(lane) = self.gates.set(network, gate, closed) {
            (self.regated[lane as usize], self.any_regated) = (true, true);
        }
    }

    /// Works out again where the movers on the marked lanes, and those bound for them, must stop.
    pub(crate) fn update_stops(&mut self, network: &Network) {
        if !std::mem::take(&mut self.any_regated) {
            return;
        }
        for junction in 0..network.junctions.len() as u32 {
            for Ticket { car, exit, .. } in self.tickets.get_mut(junction) {
                if self.regated.get(*exit as usize) == Some(&true) {
                    work::note(1);
                    car.stop = (self.gates).stop_with_ticket(network, self.trips.of(car.slot));
                }
            }
        }
        for (regated, lane) in self.regated.iter_mut().zip(0..) {
            if std::mem::take(regated) {
                for car in self.cars.get_mut(lane) {
                    work::note(1);
                    let trip = self.trips.of(car.slot);
                    car.stop = self.gates.stop_on_lane(network, lane, car.at, trip);
                }
            }
        }
    }

    /// Where a mover must stop, even if its lane is marked.
    #[inline]
    pub(crate) fn stop_of(&self, network: &Network, car: &Car) -> Milli {
        if !self.any_regated {
            return car.stop;
        }
        let trip = self.trips.of(car.slot);
        match trip.home {
            Home::Lane(lane) => self.gates.stop_on_lane(network, lane, car.at, trip),
            Home::Junction(_) => self.gates.stop_with_ticket(network, trip),
        }
    }
}
