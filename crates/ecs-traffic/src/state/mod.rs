//! All that changes while a network runs, and the bookkeeping of who is where.

#[cfg(test)]
mod growth;
mod losses;
mod stops;
mod trips;
pub(crate) mod work;

use hecs::Entity;
use path_core::{StateHash, StateHasher};

use losses::Losses;
pub(crate) use trips::Trips;

use crate::car::{Car, Home, Progress, Seat, Ticket};
use crate::forks::Forks;
use crate::gates::Gates;
use crate::mover::Phase;
use crate::network::{Lane, Network};
use crate::queues::Queues;
use crate::units::{NONE, slower};

/// Every mover is in one queue: that of a lane or, while it holds a ticket, that of a junction.
#[derive(Debug)]
pub(crate) struct State {
    /// For each lane, front first.
    pub(crate) cars: Queues<Car>,
    /// For each junction, oldest first.
    pub(crate) tickets: Queues<Ticket>,
    /// For each lane: how many tickets name it as their exit.
    pub(crate) coming: Vec<u32>,
    /// For each slot.
    pub(crate) seats: Vec<Seat>,
    /// For each slot. Every tick writes these out of order, so they stand
    /// apart in an array that is small enough for the cache.
    pub(crate) progress: Vec<Progress>,
    pub(crate) trips: Trips,
    pub(crate) free_slots: Vec<u32>,
    /// How many movers have ever entered.
    pub(crate) entered: u64,
    pub(crate) gates: Gates,
    pub(crate) forks: Forks,
    /// For each lane: whether its gates have changed since the stops were worked out. And whether
    /// any lane's have.
    regated: Vec<bool>,
    any_regated: bool,
    pub(crate) losses: Losses,
}

impl State {
    pub(crate) fn new(network: &Network) -> Self {
        Self {
            cars: Queues::new(network.lanes.len()),
            tickets: Queues::new(network.junctions.len()),
            coming: vec![0; network.lanes.len()],
            seats: Vec::new(),
            progress: Vec::new(),
            trips: Trips::default(),
            free_slots: Vec::new(),
            entered: 0,
            gates: Gates::new(network),
            forks: Forks::new(network),
            regated: vec![false; network.lanes.len()],
            any_regated: false,
            losses: Losses::new(network),
        }
    }

    /// Hashes it with the stops that the next step will work out.
    pub(crate) fn hash(&self, network: &Network, hasher: &mut StateHasher) {
        // Naming every field makes a new one an error here.
        let Self {
            cars,
            tickets,
            coming,
            seats,
            progress,
            trips,
            free_slots,
            entered,
            gates,
            forks,
            regated: _,
            any_regated: _,
            losses: _,
        } = self;
        let stopped = |car: &Car| Car {
            stop: self.stop_of(network, car),
            ..*car
        };
        cars.hash_as(hasher, stopped);
        tickets.hash_as(hasher, |ticket| Ticket {
            car: stopped(&ticket.car),
            ..*ticket
        });
        (coming, seats, progress, trips).hash_state(hasher);
        (free_slots, entered, gates, forks).hash_state(hasher);
    }

    pub(crate) fn len(&self) -> usize {
        self.seats.len() - self.free_slots.len()
    }

    /// Makes room for the present movers to crowd anywhere, or all to leave.
    pub(crate) fn reserve(&mut self, network: &Network) {
        self.cars.reserve(self.len());
        self.tickets.reserve(self.len());
        self.free_slots.reserve(self.len());
        self.trips.reserve(self.len(), network.longest_way);
    }

    pub(crate) fn entity(&self, car: &Car) -> Entity {
        self.entity_in(car.slot)
    }

    pub(crate) fn entity_in(&self, slot: u32) -> Entity {
        (self.seats[slot as usize].entity).expect("the slot is in use")
    }

    /// The tickets of a junction, which may be `NONE`.
    pub(crate) fn tickets_at(&self, junction: u32) -> &[Ticket] {
        match junction {
            NONE => &[],
            junction => self.tickets.get(junction),
        }
    }

    /// The movers of a lane and of the junctions at its ends. Some may come twice.
    pub(crate) fn around(&self, network: &Network, lane: u32) -> impl Iterator<Item = &Car> {
        let Lane {
            upstream,
            downstream,
            ..
        } = *network.lane(lane);
        (self
            .tickets_at(upstream)
            .iter()
            .chain(self.tickets_at(downstream)))
        .map(|ticket| &ticket.car)
        .chain(self.cars.get(lane))
    }

    /// Frees a slot. Its mover must have left its queue, or do so in the next [`tidy`](Self::tidy).
    pub(crate) fn vacate(&mut self, slot: u32) -> Home {
        let home = self.trips.of(slot).home;
        self.seats[slot as usize] = Seat::default();
        self.trips.clear(slot);
        self.free_slots.push(slot);
        home
    }

    /// Brings some queues into line with the seats: drops the movers that are gone, and sets the
    /// speeds of the others. It empties `homes`.
    pub(crate) fn tidy(&mut self, network: &Network, homes: &mut Vec<Home>) {
        homes.sort_unstable();
        homes.dedup();
        let update = |car: &mut Car| {
            let seat = &self.seats[car.slot as usize];
            car.speed = slower(seat.speed, network.stretch_of(seat.piece).speed_limit);
            seat.entity.is_some() && seat.phase != Phase::Left
        };
        for home in homes.drain(..) {
            match home {
                Home::Lane(lane) => self.cars.retain(lane, update),
                Home::Junction(junction) => self.tickets.retain(junction, |ticket| {
                    let stays = update(&mut ticket.car);
                    if !stays && ticket.exit != NONE {
                        self.coming[ticket.exit as usize] -= 1;
                    }
                    stays
                }),
            }
        }
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            cars: self.cars.clone(),
            tickets: self.tickets.clone(),
            coming: self.coming.clone(),
            seats: self.seats.clone(),
            progress: self.progress.clone(),
            trips: self.trips.clone(),
            free_slots: self.free_slots.clone(),
            entered: self.entered,
            gates: self.gates.clone(),
            forks: self.forks.clone(),
            regated: self.regated.clone(),
            any_regated: self.any_regated,
            losses: self.losses.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // Naming every field makes a new one an error here.
        let Self {
            cars,
            tickets,
            coming,
            seats,
            progress,
            trips,
            free_slots,
            entered,
            gates,
            forks,
            regated,
            any_regated,
            losses,
        } = source;
        self.cars.clone_from(cars);
        self.tickets.clone_from(tickets);
        self.coming.clone_from(coming);
        self.seats.clone_from(seats);
        self.progress.clone_from(progress);
        self.trips.clone_from(trips);
        self.free_slots.clone_from(free_slots);
        self.entered = *entered;
        self.gates.clone_from(gates);
        self.forks.clone_from(forks);
        self.regated.clone_from(regated);
        self.any_regated = *any_regated;
        self.losses.clone_from(losses);
    }
}
