//! Who asks for a ticket, and who must not get one yet.

use ecs_motion::internal::prefetch;

use super::{AHEAD, Tick};
use crate::car::Car;
use crate::ids::{Id, JunctionId, LaneId, SeatId};
use crate::network::Lane;
use crate::state::{Room, State};
use crate::units::Milli;

/// The front mover of a lane, which wishes to pass its hold line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Asker {
    pub(super) lane: LaneId,
    pub(super) junction: JunctionId,
    pub(super) seat: SeatId,
    pub(super) exit: Option<LaneId>,
    pub(super) room: Room,
    /// The nanoseconds for which it had asked before this tick.
    pub(super) waited: u64,
    /// The seconds that it needs to reach its node.
    pub(super) arrival: f64,
    pub(super) serial: u64,
    /// It is on a cycle of full lanes, which turns as a whole.
    pub(super) rotates: bool,
    /// It waits for a mover that is sooner, or of a higher priority.
    pub(super) gives_way: bool,
    /// The search for cycles that has reached it.
    walk: Option<u32>,
}

/// Whether a lane's front mover needs a ticket, now or later, and nothing holds it short of asking.
#[inline]
pub(super) fn heads_for_junction(car: &Car, lane: &Lane) -> bool {
    car.goes_on && car.speed > 0.0 && car.stop > lane.hold
}

impl State {
    /// The seconds that a mover needs to reach a position, if nothing holds it up.
    #[inline]
    pub(super) fn time_to(&self, car: &Car, position: Milli) -> f64 {
        match position - car.at {
            ..=0 => 0.0,
            way if car.has_motor && car.speed > 0.0 => {
                self.motors[car.seat].seconds_for(way as f64 / 1000.0, car.speed)
            }
            way => way as f64 / (1000.0 * f64::from(car.speed)),
        }
    }
}

impl Tick<'_> {
    /// Gives the movers on lanes their steps, as if none were to get a ticket, and finds those
    /// that ask for one. It is one pass because reading the movers is most of its cost.
    #[inline(never)]
    pub(super) fn wish_and_ask(&mut self) {
        let stride = self.stride();
        self.scratch.askers.clear();
        let mut asking = std::mem::take(&mut self.scratch.asking);
        for lane in self.part.lanes.iter() {
            if self.queue_up(lane, stride) {
                asking.push(lane);
            }
        }
        let at_line = asking.len();
        asking.extend(self.scratch.nearing.drain(..).filter(|&lane| {
            let car = &self.state.cars.get(lane)[0];
            car.at + Milli::from(stride.wish(car).0.max(1)) <= self.network.holds[lane]
        }));
        for (index, &lane) in asking.iter().enumerate() {
            self.warm_askers(&asking[index..]);
            // Only at the hold line does a full exit count toward a cycle that turns.
            if let Some(asker) = self.ask(lane)
                && index >= at_line
                && asker.room == Room::Full
            {
                asker.room = Room::Jammed;
            }
        }
        asking.clear();
        self.scratch.asking = asking;
    }

    /// Starts to fetch what the later of some lanes need to ask, in three links of a chain.
    #[inline(always)]
    fn warm_askers(&self, lanes: &[LaneId]) {
        let (network, state) = (self.network, &*self.state);
        if let Some(&lane) = lanes.get(3 * AHEAD / 2) {
            prefetch(&network.lanes[lane]);
            prefetch(state.cars.get(lane).as_ptr());
        }
        if let Some(&lane) = lanes.get(AHEAD) {
            let seat = state.cars.get(lane)[0].seat;
            state.trips.warm(seat);
            prefetch(&state.seats[seat]);
            prefetch(state.motors.as_ptr().wrapping_add(seat.index()));
            state.forks.warm(network.lanes[lane].to);
        }
        if let Some(&lane) = lanes.get(AHEAD / 2) {
            for exit in network.branches(network.lanes[lane].to).iter().take(4) {
                prefetch(&network.lanes[exit]);
                prefetch(state.cars.get(exit).as_ptr());
            }
        }
    }

    fn ask(&mut self, id: LaneId) -> Option<&mut Asker> {
        let (lane, car) = (&self.network.lanes[id], self.state.cars.get(id)[0]);
        let junction = lane.downstream.filter(|_| heads_for_junction(&car, lane))?;
        let room = self.choose_way(id, car.seat)?;
        let arrival = self.state.time_to(&car, lane.length);
        let trip = self.state.trips.of_mut(car.seat);
        self.scratch.askers.push(Asker {
            lane: id,
            junction,
            seat: car.seat,
            exit: trip.way.exit_lane(self.network),
            room,
            waited: trip.waited,
            arrival,
            serial: trip.serial,
            rotates: false,
            gives_way: false,
            walk: None,
        });
        trip.waited = trip
            .waited
            .saturating_add(((self.seconds * 1e9 + 0.5) as u64).max(1));
        self.scratch.askers.last_mut()
    }

    /// Gives a lane's front mover the way that it would take now, and returns the room at its exit.
    /// `None` if gates bar its way. The forks move on only when it gets its ticket.
    pub(super) fn choose_way(&mut self, lane: LaneId, seat: SeatId) -> Option<Room> {
        let search = &mut self.scratch.search;
        let (way, room) = search.prospect(self.network, self.state, lane, seat)?;
        self.state.adopt(self.network, seat, search, way);
        Some(room)
    }

    /// Each asker whose exit is full waits for that lane's asker. Where this leads round in a
    /// cycle, all of them go: each lane loses a mover and gains one, in its spare place.
    pub(super) fn find_full_cycles(&mut self) {
        let (askers, stuck) = (&mut self.scratch.askers[..], &mut self.scratch.stuck);
        for (asker, index) in askers.iter().zip(0..) {
            if asker.room == Room::Full {
                stuck[asker.lane] = Some(index);
            }
        }
        for first in 0..askers.len() as u32 {
            // Each asker is walked over once, and remembers from where the walk set out.
            let mut next = stuck[askers[first as usize].lane];
            while let Some(asker) = next.map(|index| &mut askers[index as usize])
                && asker.walk.is_none()
            {
                asker.walk = Some(first);
                next = asker.exit.and_then(|exit| stuck[exit]);
            }
            while let Some(asker) = next.map(|index| &mut askers[index as usize])
                && asker.walk == Some(first)
                && !asker.rotates
            {
                asker.rotates = true;
                next = asker.exit.and_then(|exit| stuck[exit]);
            }
        }
        for asker in askers {
            stuck[asker.lane] = None;
        }
    }
}
