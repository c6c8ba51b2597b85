//! Keeping the movers' stops in line with the gates.
//!
//! One gate can decide the stops of a whole lane. So a change only marks its lane, and the next
//! step works those stops out once, however many gates have changed.

use super::{State, edge_under, work};
use crate::Gate;
use crate::car::{Car, Place, Ticket};
use crate::gates::Gates;
use crate::network::Network;
use crate::trip::Trip;
use crate::units::Milli;

impl Gates {
    /// Where a mover must stop, with a ticket or without.
    #[inline]
    pub(crate) fn stop_for(
        &self,
        network: &Network,
        car: &Car,
        place: &Place,
        trip: &Trip,
    ) -> Milli {
        if !self.any() {
            return trip.last_stop();
        }
        let under = edge_under(network, car, place);
        match trip.pass {
            Some(_) => self.stop_with_ticket(network, under, car.at, trip),
            None => self.stop_on_lane(network, under.0, car.at, trip),
        }
    }
}

impl State {
    pub(crate) fn set_gate(&mut self, network: &Network, gate: Gate, closed: bool) {
        if let Some(lane) = self.gates.set(network, gate, closed) {
            (self.regated[lane], self.any_regated) = (true, true);
        }
    }

    /// Works out again where the movers on the marked lanes, and the holders of tickets, must stop.
    pub(crate) fn update_stops(&mut self, network: &Network) {
        if !std::mem::take(&mut self.any_regated) {
            return;
        }
        let update = |car: &mut Car| {
            work::note(1);
            car.stop = (self.gates).stop_for(
                network,
                car,
                &self.places[car.seat],
                self.trips.of(car.seat),
            );
        };
        for junction in network.junctions.ids().iter() {
            for Ticket {
                car,
                entry,
                exit,
                exit_at,
                ..
            } in self.tickets.get_mut(junction)
            {
                // A way that is no more than its two ends has no other gates.
                let is_direct = entry.is_some_and(|entry| network.lanes[entry].length == *exit_at);
                if !is_direct || entry.iter().chain(&*exit).any(|&lane| self.regated[lane]) {
                    update(car);
                }
            }
        }
        for lane in network.lanes.ids().iter() {
            if std::mem::take(&mut self.regated[lane]) {
                self.cars.get_mut(lane).iter_mut().for_each(update);
            }
        }
    }

    /// Where a mover must stop, even if its lane is marked.
    #[inline]
    pub(crate) fn stop_of(&self, network: &Network, car: &Car) -> Milli {
        match self.any_regated {
            true => (self.gates).stop_for(
                network,
                car,
                &self.places[car.seat],
                self.trips.of(car.seat),
            ),
            false => car.stop,
        }
    }
}
