//! All that changes while a network runs, and the bookkeeping of who is where.

use hecs::Entity;
use path_core::impl_state_hash;

use crate::car::{Car, Home, Seat, Ticket};
use crate::forks::Forks;
use crate::gates::Gates;
use crate::mover::Phase;
use crate::network::{Lane, Network};
use crate::queues::Queues;
use crate::trip::Trip;
use crate::units::{NONE, slower};

/// Every mover is in one queue: that of a lane or, while it holds a ticket, that of a junction.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// For each lane, front first.
    pub(crate) cars: Queues<Car>,
    /// For each junction, oldest first.
    pub(crate) tickets: Queues<Ticket>,
    /// For each lane: how many tickets name it as their exit.
    pub(crate) coming: Vec<u32>,
    /// For each slot.
    pub(crate) seats: Vec<Seat>,
    /// For each slot: its mover's `left`. Every tick writes these out of order, so they stand
    /// apart in an array that is small enough for the cache.
    pub(crate) lefts: Vec<i32>,
    pub(crate) trips: Trips,
    pub(crate) free_slots: Vec<u32>,
    /// How many movers have ever entered.
    pub(crate) entered: u64,
    pub(crate) gates: Gates,
    pub(crate) forks: Forks,
}

impl_state_hash!(State {
    cars,
    tickets,
    coming,
    seats,
    lefts,
    trips,
    free_slots,
    entered,
    gates,
    forks
});

/// The trip of each slot that is in use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trips(pub(crate) Vec<Option<Trip>>);

impl_state_hash!(Trips(trips));

impl Trips {
    pub(crate) fn of(&self, slot: u32) -> &Trip {
        self.0[slot as usize].as_ref().expect("the slot is in use")
    }

    pub(crate) fn of_mut(&mut self, slot: u32) -> &mut Trip {
        self.0[slot as usize].as_mut().expect("the slot is in use")
    }
}

impl State {
    pub(crate) fn new(network: &Network) -> Self {
        Self {
            cars: Queues::new(network.lanes.len()),
            tickets: Queues::new(network.junctions.len()),
            coming: vec![0; network.lanes.len()],
            seats: Vec::new(),
            lefts: Vec::new(),
            trips: Trips::default(),
            free_slots: Vec::new(),
            entered: 0,
            gates: Gates::default(),
            forks: Forks::new(network),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.seats.len() - self.free_slots.len()
    }

    /// Makes room for the present movers to crowd anywhere, or all to leave.
    pub(crate) fn reserve(&mut self) {
        self.cars.reserve(self.len());
        self.tickets.reserve(self.len());
        self.free_slots.reserve(self.len());
    }

    pub(crate) fn entity(&self, car: &Car) -> Entity {
        (self.seats[car.slot as usize].entity).expect("the slot is in use")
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
        .map(|ticket: &Ticket| &ticket.car)
        .chain(self.cars.get(lane))
    }

    /// Frees a slot. Its mover must have left its queue, or do so in the next [`tidy`](Self::tidy).
    pub(crate) fn vacate(&mut self, slot: u32) -> Home {
        let home: Home = self.trips.of(slot).home;
        self.seats[slot as usize] = Seat::default();
        self.trips.0[slot as usize] = None;
        self.free_slots.push(slot);
        home
    }

    /// Brings some queues into line with the seats: drops the movers that are gone, and sets the
    /// speeds of the others. It empties `homes`.
    pub(crate) fn tidy(&mut self, network: &Network, homes: &mut Vec<Home>) {
        homes.sort_unstable();
        homes.dedup();
        let update = |car: &mut Car| {
            let seat: &Seat = &self.seats[car.slot as usize];
            car.speed = slower(seat.speed, network.stretch_of(seat.piece).speed_limit);
            seat.entity.is_some() && seat.phase != Phase::Left
        };
        for home in homes.drain(..) {
            match home {
                Home::Lane(lane) => self.cars.retain(lane, update),
                Home::Junction(junction) => self.tickets.retain(junction, |ticket: &mut Ticket| {
                    let stays: bool = update(&mut ticket.car);
                    if !stays && ticket.exit != NONE {
                        self.coming[ticket.exit as usize] -= 1;
                    }
                    stays
                }),
            }
        }
    }

    /// Works out again where the movers on a lane, and those bound for it, must stop.
    pub(crate) fn update_stops(&mut self, network: &Network, lane: u32) {
        for car in self.cars.get_mut(lane) {
            car.stop = (self.gates).stop_on_lane(network, lane, car.at, self.trips.of(car.slot));
        }
        let upstream: u32 = network.lane(lane).upstream;
        if upstream != NONE {
            for Ticket { car, .. } in self.tickets.get_mut(upstream) {
                car.stop = self
                    .gates
                    .stop_with_ticket(network, self.trips.of(car.slot));
            }
        }
    }
}
