//! Giving tickets out, and taking them back.

use ecs_motion::internal::prefetch;

use super::{AHEAD, Tick};
use crate::car::Ticket;
use crate::ids::{LaneId, SeatId};
use crate::network::Network;
use crate::state::{Room, State};
use crate::trip::Pass;
use crate::units::FAR;

impl Tick<'_> {
    /// Serves each junction's askers by age, then by arrival, while their exits have room.
    #[inline(never)]
    pub(super) fn grant_tickets(&mut self) {
        let mut askers = std::mem::take(&mut self.scratch.askers);
        askers.sort_unstable_by_key(|asker| {
            (
                asker.junction,
                u64::MAX - asker.waited,
                asker.arrival.to_bits(),
                asker.serial,
            )
        });
        askers.retain(|asker| {
            // Its way still holds, unless another has been booked through its junction.
            let is_first = !std::mem::replace(&mut self.scratch.is_booked[asker.junction], true);
            let goes = is_first
                || asker.rotates
                || self.choose_way(asker.lane, asker.seat) == Some(Room::Free);
            if goes {
                self.book_way(asker.seat);
            }
            goes
        });
        // Only now does anyone leave a lane, so that no junction sees what another has granted.
        for (index, asker) in askers.iter().enumerate() {
            if let Some(later) = askers.get(index + AHEAD) {
                prefetch(self.state.cars.get(later.lane).as_ptr());
                prefetch(self.state.tickets.get(later.junction).as_ptr());
                self.state.trips.warm(later.seat);
            }
            self.scratch.is_booked[asker.junction] = false;
            self.issue_ticket(asker.lane);
            self.queue_up(asker.lane, self.stride());
        }
        self.scratch.askers = askers;
    }

    /// Takes a place on a mover's exit lane, and its turns at the forks.
    pub(super) fn book_way(&mut self, seat: SeatId) {
        if let Some(exit) = self.state.trips.of(seat).way.exit_lane(self.network) {
            self.state.coming[exit] += 1;
        }
        self.state.turn_forks(self.network, seat);
    }

    /// Moves a lane's front mover, whose way is booked, to the back of its junction's tickets.
    pub(super) fn issue_ticket(&mut self, entry: LaneId) {
        let (network, state): (&Network, &mut State) = (self.network, self.state);
        let lane = &network.lanes[entry];
        let mut car = state.cars.remove(entry, 0);
        let trip = state.trips.of_mut(car.seat);
        let heeds_gates_to = if car.has_motor { lane.hold + 1 } else { -FAR };
        (trip.waited, trip.pass) = (
            0,
            Some(Pass {
                node: lane.to,
                heeds_gates_to,
            }),
        );
        car.stop = state
            .gates
            .stop_for(network, &car, &state.places[car.seat], trip);
        if car.has_motor {
            state.motors[car.seat].stale = true;
        }
        let ticket = Ticket {
            car,
            entry: Some(entry),
            exit: trip.way.exit_lane(network),
            exit_at: trip.way.exit_at,
            axis: lane.axis,
        };
        state.tickets.push(
            lane.downstream.expect("an asker's lane reaches a junction"),
            ticket,
        );
    }

    /// Moves each holder that has reached its release line to the back of its exit lane.
    #[inline(never)]
    pub(super) fn release_tickets(&mut self) {
        let (network, state): (&Network, &mut State) = (self.network, self.state);
        let releasing = &self.scratch.releasing;
        for (index, &junction) in releasing.iter().enumerate() {
            if let Some(&later) = releasing.get(index + AHEAD) {
                prefetch(state.tickets.get(later).as_ptr());
            }
            if let Some(&later) = releasing.get(index + AHEAD / 2) {
                let first = &state.tickets.get(later)[0];
                state.trips.warm(first.car.seat);
                prefetch(&state.places[first.car.seat]);
                if let Some(exit) = first.exit {
                    prefetch(&network.lanes[exit]);
                    prefetch(state.cars.get(exit).as_ptr());
                }
            }
            state.tickets.retain(junction, |ticket| {
                let Some(exit) = ticket.exit.filter(|_| ticket.is_spent(network.zone)) else {
                    return true;
                };
                let mut car = ticket.car;
                let (trip, place) = (state.trips.of_mut(car.seat), &state.places[car.seat]);
                trip.settle(network, network.pieces[place.piece].edge);
                car.at -= ticket.exit_at;
                car.stop = state.gates.stop_for(network, &car, place, trip);
                car.goes_on = trip.way.end > network.holds[exit];
                if car.has_motor {
                    state.motors[car.seat].stale = true;
                }
                state.coming[exit] -= 1;
                // Under strain, a later ticket may be the one in front.
                let ahead = state
                    .cars
                    .get(exit)
                    .iter()
                    .rposition(|other| other.at >= car.at);
                state
                    .cars
                    .insert(exit, ahead.map_or(0, |ahead| ahead + 1), car);
                false
            });
        }
        self.scratch.releasing.clear();
    }
}
