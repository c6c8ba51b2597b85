//! Who asks for a ticket, and who must not get one yet.

use super::Tick;
use super::room::Room;
use crate::car::Car;
use crate::network::Lane;
use crate::units::{Milli, NONE};

/// The front mover of a lane, which wishes to pass its hold line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Asker {
    pub(super) lane: u32,
    pub(super) junction: u32,
    pub(super) slot: u32,
    pub(super) exit: u32,
    pub(super) room: Room,
    /// The nanoseconds for which it had asked before this tick.
    pub(super) waited: u64,
    /// The seconds that it needs to reach its node.
    pub(super) arrival: f64,
    pub(super) serial: u64,
    /// It is on a cycle of full lanes, which turns as a whole.
    pub(super) rotates: bool,
    /// It waits for a mover that is sooner.
    pub(super) gives_way: bool,
    /// The search for cycles that has reached it.
    walk: Option<u32>,
}

/// Whether a lane's front mover needs a ticket, now or later, and nothing holds it short of asking.
#[inline]
pub(super) fn heads_for_junction(car: &Car, lane: &Lane) -> bool {
    car.goes_on && car.speed > 0.0 && car.stop > lane.hold
}

/// The seconds that a mover needs to reach a position.
pub(super) fn time_to(car: &Car, position: Milli) -> f64 {
    (position - car.at) as f64 / (1000.0 * f64::from(car.speed))
}

impl Tick<'_> {
    /// Gives the movers on lanes their steps, as if none were to get a ticket, and finds those
    /// that ask for one. It is one pass because reading the movers is most of its cost.
    pub(super) fn wish_and_ask(&mut self) {
        let pace = self.pace();
        self.scratch.askers.clear();
        for lane in 0..self.network.lanes.len() as u32 {
            if self.queue_up(lane, pace) {
                self.ask(lane, self.state.cars.get(lane)[0]);
            }
        }
    }

    #[cold]
    fn ask(&mut self, lane: u32, car: Car) {
        if !heads_for_junction(&car, self.network.lane(lane)) {
            return;
        }
        let Some(room) = self.look_ahead(lane, car.slot) else {
            return;
        };
        let trip = self.state.trips.of_mut(car.slot);
        self.scratch.askers.push(Asker {
            lane,
            junction: self.network.lane(lane).downstream,
            slot: car.slot,
            exit: trip.way.exit,
            room,
            waited: trip.waited,
            arrival: time_to(&car, self.network.lane(lane).length),
            serial: trip.serial,
            rotates: false,
            gives_way: false,
            walk: None,
        });
        trip.waited = trip
            .waited
            .saturating_add(((self.seconds * 1e9 + 0.5) as u64).max(1));
    }

    /// The room at the exit of a lane's front mover, or `None` if gates bar its way.
    pub(super) fn look_ahead(&mut self, lane: u32, slot: u32) -> Option<Room> {
        let trip = self.state.trips.of(slot);
        if trip.route.roams {
            return self.deal(lane, slot);
        }
        let barred = self.state.gates.bar_route(self.network, lane, trip);
        (!barred).then(|| self.state.room(self.network, trip.way.exit, false))
    }

    /// Each asker whose exit is full waits for that lane's asker. Where this leads round in a
    /// cycle, all of them go: each lane loses a mover and gains one, in its spare slot.
    pub(super) fn find_full_cycles(&mut self) {
        let (askers, stuck) = (&mut self.scratch.askers[..], &mut self.scratch.stuck[..]);
        for (asker, index) in askers.iter().zip(0..) {
            if asker.room == Room::Full {
                stuck[asker.lane as usize] = index;
            }
        }
        for first in 0..askers.len() {
            // Each asker is walked over once, and remembers from where the walk set out.
            let mut index = stuck[askers[first].lane as usize];
            while index != NONE && askers[index as usize].walk.is_none() {
                askers[index as usize].walk = Some(first as u32);
                index = stuck[askers[index as usize].exit as usize];
            }
            while let Some(asker) = askers.get_mut(index as usize)
                && asker.walk == Some(first as u32)
                && !asker.rotates
            {
                asker.rotates = true;
                index = stuck[asker.exit as usize];
            }
        }
        for asker in askers {
            stuck[asker.lane as usize] = NONE;
        }
    }
}
