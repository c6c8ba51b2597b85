//! Giving tickets out, and taking them back.

use super::Tick;
use super::ask::Asker;
use super::room::Room;
use crate::car::{Home, Ticket};
use crate::network::Network;
use crate::state::State;
use crate::units::{Milli, NONE};

impl Ticket {
    /// Whether its holder has reached the release line of its exit.
    #[inline]
    pub(super) fn is_spent(&self, zone: Milli) -> bool {
        self.exit != NONE && self.car.at >= self.exit_at + zone
    }
}

impl Tick<'_> {
    /// Serves the askers by age, then by arrival, while their exits have room.
    pub(super) fn grant_tickets(&mut self) {
        let mut askers = std::mem::take(&mut self.scratch.askers);
        askers.sort_unstable_by_key(|asker| {
            (
                u64::MAX - asker.waited,
                asker.arrival.to_bits(),
                asker.serial,
            )
        });
        askers.retain(|asker| self.book_exit(asker));
        // Only now does anyone leave a lane, so that no junction sees what another has granted.
        for asker in &askers {
            self.issue_ticket(asker.lane);
        }
        self.scratch.askers = askers;
    }

    fn book_exit(&mut self, asker: &Asker) -> bool {
        if !asker.rotates && self.look_ahead(asker.lane, asker.slot) != Some(Room::Free) {
            return false;
        }
        let state: &mut State = self.state;
        let trip = state.trips.of(asker.slot);
        let exit = Some(trip.way.exit).filter(|&exit| exit != NONE);
        if let Some(exit) = exit {
            state.coming[exit as usize] += 1;
        }
        if trip.route.roams {
            for &lane in trip.dealt.iter().chain(&exit) {
                state.forks.take(self.network, lane);
            }
        }
        true
    }

    fn issue_ticket(&mut self, entry: u32) {
        let junction = self.network.lane(entry).downstream;
        let mut car = self.state.cars.remove(entry, 0);
        let trip = self.state.trips.of_mut(car.slot);
        trip.waited = 0;
        trip.home = Home::Junction(junction);
        car.stop = self.state.gates.stop_with_ticket(self.network, trip);
        let ticket = Ticket {
            car,
            entry,
            exit: trip.way.exit,
            exit_at: trip.way.exit_at,
            axis: self.network.lane(entry).axis,
        };
        self.state.tickets.push(junction, ticket);
        self.queue_up(entry, self.pace());
    }

    /// Moves each holder that has reached its release line to the back of its exit lane.
    pub(super) fn release_tickets(&mut self) {
        let (network, state): (&Network, &mut State) = (self.network, self.state);
        for junction in self.scratch.releasing.drain(..) {
            state.tickets.retain(junction, |ticket| {
                if !ticket.is_spent(network.zone) {
                    return true;
                }
                let Ticket {
                    mut car,
                    exit,
                    exit_at,
                    ..
                } = *ticket;
                let trip = state.trips.of_mut(car.slot);
                trip.settle(
                    network,
                    network.piece(state.seats[car.slot as usize].piece).edge,
                );
                car.at -= exit_at;

                car.stop = state.gates.stop_on_lane(network, exit, car.at, trip);
                car.goes_on = trip.way.end > network.lane(exit).hold;
                state.coming[exit as usize] -= 1;
                state.cars.push(exit, car);
                false
            });
        }
    }
}
