//! Whom a mover must keep behind, one by one.
//!
//! A tick works out the same limits for all movers at once and far faster, in `tick::limit`, but
//! cannot say who causes them.

use super::{State, edge_under};
use crate::car::{Car, Home, Ticket};
use crate::ids::{JunctionId, LaneId, SeatId};
use crate::network::{Network, Passing};
use crate::units::{FAR, Milli};

/// A place in a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) home: Home,
    pub(crate) index: usize,
}

/// One reason for a mover to go no further.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bond {
    pub(crate) leader: Spot,
    /// How far the mover may go, once that leader has taken its step.
    pub(crate) slack: Milli,
    /// Whether it is less than a gap behind that leader.
    pub(crate) is_under_gap: bool,
}

impl Bond {
    /// For a leader that leaves so much room, but cannot deny the mover the room that is `assured`.
    fn new(home: Home, index: usize, room: Milli, assured: Milli) -> Self {
        Self {
            leader: Spot { home, index },
            slack: room.max(assured),
            is_under_gap: room < 0,
        }
    }
}

impl State {
    pub(crate) fn spot_of(&self, network: &Network, seat: SeatId) -> Spot {
        let home = self.home(network, seat);
        let index = match home {
            Home::Junction(junction) => {
                (self.tickets.get(junction).iter()).position(|ticket| ticket.car.seat == seat)
            }
            Home::Lane(lane) => {
                let (place, cars) = (&self.places[seat], self.cars.get(lane));
                let end = network.stretch_of(place.piece).start + network.pieces[place.piece].reach;
                let first = cars.partition_point(|car| car.at > end - Milli::from(place.to_end));
                (first..cars.len()).find(|&index| cars[index].seat == seat)
            }
        };
        Spot {
            home,
            index: index.expect("a mover is in its home"),
        }
    }

    pub(crate) fn car_at(&self, Spot { home, index }: Spot) -> &Car {
        match home {
            Home::Lane(lane) => &self.cars.get(lane)[index],
            Home::Junction(junction) => &self.tickets.get(junction)[index].car,
        }
    }

    pub(crate) fn car_at_mut(&mut self, Spot { home, index }: Spot) -> &mut Car {
        match home {
            Home::Lane(lane) => &mut self.cars.get_mut(lane)[index],
            Home::Junction(junction) => &mut self.tickets.get_mut(junction)[index].car,
        }
    }

    /// Visits all that limit a mover's step, but for its stop and its hold line.
    pub(crate) fn bonds(&self, network: &Network, spot: Spot, mut visit: impl FnMut(Bond)) {
        let car = self.car_at(spot);
        let junction = match spot.home {
            Home::Lane(lane) => {
                return self.bonds_on_lane(network, (lane, spot.index), car.front(), -FAR, visit);
            }
            Home::Junction(junction) => junction,
        };
        let (tickets, passing) = (
            self.tickets.get(junction),
            network.junctions[junction].passing,
        );
        let own = &tickets[spot.index];
        let to_hold = own
            .entry
            .map_or(-FAR, |entry| network.holds[entry] - car.at);
        for (index, other) in tickets[..spot.index].iter().enumerate() {
            let room = other.car.tail(network.clearance) - car.front();
            if passing != Passing::Shared || network.conflict(own.movement(), other.movement()) {
                visit(Bond::new(
                    spot.home,
                    index,
                    room + other.shift(passing) - own.axis,
                    to_hold,
                ));
            }
            if own.entry.is_some() && own.entry == other.entry {
                visit(Bond::new(spot.home, index, room, -FAR));
            }
        }
        if let Some(exit) = own.exit {
            let back = (exit, self.cars.get(exit).len());
            self.bonds_on_lane(
                network,
                back,
                car.front() - own.exit_at,
                to_hold,
                &mut visit,
            );
        }
        self.bonds_to_later(network, junction, spot.index, visit);
    }

    /// The bonds of a mover whose front is at `front`, and that has this index in a lane's queue.
    fn bonds_on_lane(
        &self,
        network: &Network,
        (lane, index): (LaneId, usize),
        front: Milli,
        assured: Milli,
        mut visit: impl FnMut(Bond),
    ) {
        let mut keep_behind = |home, index, leader: &Car| {
            visit(Bond::new(
                home,
                index,
                leader.tail(network.clearance) - front,
                assured,
            ));
        };
        if let Some(index) = index.checked_sub(1) {
            keep_behind(Home::Lane(lane), index, &self.cars.get(lane)[index]);
        } else if let Some(junction) = network.lanes[lane].downstream {
            for (index, ticket) in self.tickets.get(junction).iter().enumerate() {
                if ticket.entry == Some(lane) {
                    keep_behind(Home::Junction(junction), index, &ticket.car);
                }
            }
        }
    }

    /// Visits the holders of later tickets that stand on a holder's way. Only under strain are
    /// there any. Their steps do not count.
    pub(crate) fn bonds_to_later(
        &self,
        network: &Network,
        junction: JunctionId,
        index: usize,
        mut visit: impl FnMut(Bond),
    ) {
        let tickets = self.tickets.get(junction);
        let car = &tickets[index].car;
        let under = edge_under(network, car, &self.places[car.seat]);
        let way = self.trips.of(car.seat).starts_from(network, under);
        for (edge, start) in
            way.take_while(|&(_, start)| start <= car.at + 2 * network.max_gap + network.zone)
        {
            for (later, Ticket { car: other, .. }) in tickets.iter().enumerate().skip(index + 1) {
                let (on, distance) = self.position_of(network, other);
                if on == edge && start + distance > car.at {
                    let room = start + distance
                        - Milli::from(other.radius)
                        - network.clearance
                        - car.front();
                    visit(Bond::new(Home::Junction(junction), later, room, -FAR));
                }
            }
        }
    }
}
