//! All that changes while a network runs, and the bookkeeping of who is where.

mod bonds;
#[cfg(test)]
mod growth;
mod losses;
mod room;
mod stops;
mod strain;
mod trips;
pub(crate) mod work;

use hecs::Entity;
use path_core::{EdgeId, StateHash, StateHasher};

pub(crate) use bonds::Spot;
use losses::Losses;
pub(crate) use room::Room;
use strain::Strain;
pub(crate) use trips::Trips;

use crate::car::{Car, Home, Place, Seat, Ticket};
use crate::forks::Forks;
use crate::gates::Gates;
use crate::ids::{Id, JunctionId, LaneId, Per, SeatId};
use crate::motor::Motor;
use crate::mover::Phase;
use crate::network::Network;
use crate::queues::Queues;
use crate::trip::Trip;
use crate::units::{FAR, Milli, slower};

/// Every mover is in one queue: that of a lane or, while it holds a ticket, that of a junction.
#[derive(Debug)]
pub(crate) struct State {
    /// Front first.
    pub(crate) cars: Queues<LaneId, Car>,
    /// Oldest first.
    pub(crate) tickets: Queues<JunctionId, Ticket>,
    /// How many tickets name a lane as their exit.
    pub(crate) coming: Per<LaneId, u32>,
    pub(crate) seats: Per<SeatId, Seat>,
    /// Every tick writes these out of order, so they stand apart in an array that is small enough
    /// for the cache.
    pub(crate) places: Per<SeatId, Place>,
    /// Up to the last seat that has ever had one.
    pub(crate) motors: Per<SeatId, Motor>,
    pub(crate) trips: Trips,
    pub(crate) free_seats: Vec<SeatId>,
    /// How many movers have ever entered.
    pub(crate) entered: u64,
    pub(crate) gates: Gates,
    pub(crate) forks: Forks,
    pub(crate) strain: Strain,
    /// What the next step reports of edits: who has lost its route to which edge or, without one,
    /// is stranded.
    pub(crate) notices: Vec<(Entity, Option<EdgeId>)>,
    /// Whether a mover may be waiting for a new route.
    pub(crate) any_lost: bool,
    /// Whether a lane's gates have changed since the stops were worked out. And whether any have.
    regated: Per<LaneId, bool>,
    any_regated: bool,
    pub(crate) losses: Losses,
}

/// The queue of the mover that has this trip and place.
pub(crate) fn home_of(network: &Network, trip: &Trip, place: &Place) -> Home {
    match trip.pass.and_then(|pass| network.junction_at(pass.node)) {
        Some(junction) => Home::Junction(junction),
        None => Home::Lane(network.stretch_of(place.piece).lane),
    }
}

/// The edge of the mover that has this place, and the position at which that edge starts.
#[inline]
pub(crate) fn edge_under(network: &Network, car: &Car, place: &Place) -> (EdgeId, Milli) {
    let piece = &network.pieces[place.piece];
    (piece.edge, car.at + Milli::from(car.to_end) - piece.reach)
}

impl State {
    pub(crate) fn new(network: &Network) -> Self {
        let mut state: Self = Self {
            cars: Queues::new(network.lanes.len()),
            tickets: Queues::new(network.junctions.len()),
            coming: Per::default(),
            seats: Per::default(),
            places: Per::default(),
            motors: Per::default(),
            trips: Trips::default(),
            free_seats: Vec::new(),
            entered: 0,
            gates: Gates::new(network),
            forks: Forks::default(),
            strain: Strain::default(),
            notices: Vec::new(),
            any_lost: false,
            regated: Per::default(),
            any_regated: false,
            losses: Losses::default(),
        };
        state.fit(network);
        state
    }

    /// Sizes what it keeps for each lane and node, and counts who is bound for each lane.
    pub(crate) fn fit(&mut self, network: &Network) {
        self.coming.clear();
        self.coming.resize(network.lanes.len(), 0);
        for junction in network.junctions.ids().iter() {
            for exit in self
                .tickets
                .get(junction)
                .iter()
                .filter_map(|ticket| ticket.exit)
            {
                self.coming[exit] += 1;
            }
        }
        self.regated.resize(network.lanes.len(), false);
        self.losses.fit(network);
        self.forks.fit(network);
    }

    /// Hashes it with the stops that the next step will work out.
    pub(crate) fn hash(&self, network: &Network, hasher: &mut StateHasher) {
        // Naming every field makes a new one an error here.
        let Self {
            cars,
            tickets,
            coming,
            seats,
            places,
            motors,
            trips,
            free_seats,
            entered,
            gates,
            forks,
            strain,
            notices,
            any_lost: _,
            regated: _,
            any_regated: _,
            losses: _,
        } = self;
        let stopped = |car: &Car| Car {
            stop: self.stop_of(network, car),
            ..*car
        };
        // A stop past the hold line counts for nothing, and is worked out again with the ticket.
        cars.hash_as(hasher, |car| {
            let (car, hold) = (stopped(car), || {
                network.holds[network.stretch_of(places[car.seat].piece).lane]
            });
            let stop = if car.stop < FAR && car.stop > hold() {
                FAR
            } else {
                car.stop
            };
            Car { stop, ..car }
        });
        tickets.hash_as(hasher, |ticket| Ticket {
            car: stopped(&ticket.car),
            ..*ticket
        });
        (coming, seats, places, motors, trips).hash_state(hasher);
        (free_seats, entered, gates, forks).hash_state(hasher);
        (strain, notices).hash_state(hasher);
    }

    pub(crate) fn len(&self) -> usize {
        self.seats.len() - self.free_seats.len()
    }

    /// Makes room for the present movers to crowd anywhere, or all to leave.
    pub(crate) fn reserve(&mut self, network: &Network) {
        self.cars.reserve(self.len());
        self.tickets.reserve(self.len());
        self.free_seats.reserve(self.len());
        self.trips.reserve(self.len(), network.longest_way);
    }

    pub(crate) fn entity_in(&self, seat: SeatId) -> Entity {
        self.seats[seat].entity.expect("the seat is in use")
    }

    pub(crate) fn taken_seats(&self) -> impl Iterator<Item = SeatId> + '_ {
        self.seats
            .ids()
            .iter()
            .filter(|&seat| self.seats[seat].entity.is_some())
    }

    pub(crate) fn home(&self, network: &Network, seat: SeatId) -> Home {
        home_of(network, self.trips.of(seat), &self.places[seat])
    }

    /// A mover's edge, and how far along that it is.
    pub(crate) fn position_of(&self, network: &Network, car: &Car) -> (EdgeId, Milli) {
        let (edge, start) = edge_under(network, car, &self.places[car.seat]);
        (edge, car.at - start)
    }

    #[inline]
    pub(crate) fn tickets_at(&self, junction: Option<JunctionId>) -> &[Ticket] {
        junction.map_or(&[], |junction| self.tickets.get(junction))
    }

    /// The holders that got their tickets on a lane, front first.
    #[inline]
    pub(crate) fn leaving(
        &self,
        network: &Network,
        lane: LaneId,
    ) -> impl Iterator<Item = &Car> + Clone {
        let tickets = self.tickets_at(network.lanes[lane].downstream).iter();
        tickets
            .filter(move |ticket| ticket.entry == Some(lane))
            .map(|ticket| &ticket.car)
    }

    /// The movers of a lane and of the junctions at its ends. Some may come twice.
    pub(crate) fn around(&self, network: &Network, lane: LaneId) -> impl Iterator<Item = &Car> {
        let ends = [network.lanes[lane].upstream, network.lanes[lane].downstream];
        let tickets = ends.into_iter().flat_map(|end| self.tickets_at(end));
        tickets.map(|ticket| &ticket.car).chain(self.cars.get(lane))
    }

    /// Frees a seat. Its mover must be out of its queue, or go in the next [`tidy`](Self::tidy).
    pub(crate) fn vacate(&mut self, seat: SeatId) {
        (self.seats[seat], self.places[seat]) = Default::default();
        if let Some(motor) = self.motors.get_mut(seat.index()) {
            *motor = Motor::default();
        }
        if let Ok(index) = self.strain.movers.binary_search(&seat) {
            self.strain.movers.remove(index);
        }
        self.trips.clear(seat);
        self.free_seats.push(seat);
    }

    /// Brings some queues into line with the seats: drops the movers that are gone, and sets the
    /// speeds of the others. It empties `homes`.
    pub(crate) fn tidy(&mut self, network: &Network, homes: &mut Vec<Home>) {
        homes.sort_unstable();
        homes.dedup();
        let mut update = |car: &mut Car| {
            let (seat, place) = (&self.seats[car.seat], &self.places[car.seat]);
            if seat.entity.is_none() || place.phase == Phase::Departed {
                return false;
            }
            if car.has_motor {
                (self.motors[car.seat].stale, car.speed) = (true, place.pace);
            } else {
                car.speed = slower(seat.speed, network.stretch_of(place.piece).speed_limit);
            }
            true
        };
        for home in homes.drain(..) {
            match home {
                Home::Lane(lane) => self.cars.retain(lane, &mut update),
                Home::Junction(junction) => self.tickets.retain(junction, |ticket| {
                    let stays = update(&mut ticket.car);
                    if let Some(exit) = ticket.exit.filter(|_| !stays) {
                        self.coming[exit] -= 1;
                    }
                    stays
                }),
            }
        }
    }
}

/// Implements `Clone` so that `clone_from` keeps every field's memory. A field that is not named
/// is an error.
macro_rules! clone_by_field {
    ($type:ident { $($field:ident),* }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_by_field;

clone_by_field!(State {
    cars,
    tickets,
    coming,
    seats,
    places,
    motors,
    trips,
    free_seats,
    entered,
    gates,
    forks,
    strain,
    notices,
    any_lost,
    regated,
    any_regated,
    losses
});
