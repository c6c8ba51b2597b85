//! The speeds that movers with a motor wish for a tick. All plan from how things stood before it.

use super::Tick;
use crate::TrafficEventKind;
use crate::car::{Car, Place, Seat, Ticket};
use crate::event::Events;
use crate::ids::{JunctionId, LaneId, Per, SeatId};
use crate::motor::{Lead, Motor};
use crate::network::{Network, Passing};
use crate::state::{Trips, edge_under};
use crate::units::{FAR, Milli, faster, slower, to_milli, to_units};

/// How many lanes plan together, so that their motors stay in the nearest cache.
const BLOCK: usize = 32;

/// A tick, without the queues that are being walked.
struct Plan<'a> {
    network: &'a Network,
    seats: &'a Per<SeatId, Seat>,
    places: &'a Per<SeatId, Place>,
    trips: &'a Trips,
    motors: &'a mut Per<SeatId, Motor>,
    leads: &'a mut Per<LaneId, Lead>,
    events: &'a mut Events,
    start: f32,
    seconds: f32,
    /// The speed of the largest gap a tick. Ticks are counted by the speeds that the game has set,
    /// so one that is still braking from a higher speed is kept to this.
    top_speed: f32,
}

impl Tick<'_> {
    #[inline]
    pub(super) fn plan_speeds(&mut self) {
        if !self.state.motors.is_empty() {
            self.plan_motors();
        }
    }

    #[inline(never)]
    fn plan_motors(&mut self) {
        let (network, state, seconds) = (self.network, &mut *self.state, self.seconds as f32);
        let mut plan: Plan<'_> = Plan {
            network,
            seats: &state.seats,
            places: &state.places,
            trips: &state.trips,
            motors: &mut state.motors,
            leads: &mut self.scratch.leads,
            events: self.events,
            start: self.start as f32,
            seconds,
            top_speed: to_units(network.max_gap) / seconds,
        };
        plan.leads.as_mut_slice()[self.part.lanes.indices()].fill(Lead::NOBODY);
        for ticket in self
            .part
            .junctions
            .iter()
            .flat_map(|junction| state.tickets.get(junction))
        {
            if let Some(entry) = ticket.entry {
                plan.leads[entry] = plan.lead(&ticket.car, 0);
            }
        }
        for block in self.part.lanes.blocks(BLOCK) {
            // Motors lie in no order. In a loop this short, the waits for memory overlap.
            let cars = block.iter().flat_map(|lane| state.cars.get(lane));
            cars.filter(|car| car.has_motor)
                .for_each(|car| plan.refresh(car));
            for lane in block.iter() {
                if plan.along_lane(lane, state.cars.get_mut(lane)) {
                    self.scratch.nearing.push(lane);
                }
            }
        }
        for junction in self.part.junctions.iter() {
            plan.through_junction(junction, state.tickets.get_mut(junction));
        }
    }
}

/// The units from a mover to a position.
#[inline]
fn room_to(car: &Car, position: Milli) -> f32 {
    (position - car.at) as f32 * 0.001
}

impl Plan<'_> {
    /// A mover that has not planned yet as a leader, for one whose positions are `shift` higher.
    #[inline]
    fn lead(&self, car: &Car, shift: Milli) -> Lead {
        // One without a motor may stop at once.
        let run_out = if car.has_motor {
            self.motors[car.seat].run_out()
        } else {
            0.0
        };
        Lead {
            tail: car.tail(self.network.clearance) + shift,
            pace: car.speed,
            run_out,
        }
    }

    /// Returns whether the front mover must ask for its ticket now, so as not to brake for the line.
    #[inline]
    fn along_lane(&mut self, lane: LaneId, cars: &mut [Car]) -> bool {
        let (hold, mut lead) = (self.network.holds[lane], self.leads[lane]);
        for car in cars.iter_mut() {
            let ahead = std::mem::replace(&mut lead, self.lead(car, 0));
            if car.has_motor {
                let line = car.stop.min(if car.goes_on { hold } else { FAR });
                let room = self.motors[car.seat].room_behind(car, ahead);
                self.set_speed(car, slower(room, room_to(car, line)));
            }
        }
        self.leads[lane] = lead;
        cars.first().filter(|car| car.has_motor).is_some_and(|car| {
            let motor = &self.motors[car.seat];
            let speed = motor.free_speed(car.speed, self.seconds);
            let ahead = motor.braking_distance(speed) + 2.0 * speed * self.seconds;
            (motor.braking < f32::INFINITY) & (room_to(car, hold) < ahead)
        })
    }

    #[inline]
    fn through_junction(&mut self, junction: JunctionId, mut tickets: &mut [Ticket]) {
        while let Some((own, earlier)) = tickets.split_last_mut() {
            if own.car.has_motor {
                self.refresh(&own.car);
                let room = self.room_in_junction(junction, own, earlier);
                self.set_speed(&mut own.car, room);
            }
            tickets = earlier;
        }
    }

    /// How many units a holder may still cover, if all ahead of it brake to a stop.
    #[inline(always)]
    fn room_in_junction(&self, junction: JunctionId, own: &Ticket, earlier: &[Ticket]) -> f32 {
        let (network, car, motor) = (self.network, &own.car, &self.motors[own.car.seat]);
        let passing = network.junctions[junction].passing;
        let to_hold = room_to(car, own.entry.map_or(-FAR, |entry| network.holds[entry]));
        // It may always drive up to its hold line, and no further until it is behind its leader.
        let behind = |lead: Lead| match lead.tail >= car.front() {
            true => faster(motor.room_behind(car, lead), to_hold),
            false => to_hold,
        };
        let mut room = room_to(car, car.stop);
        for other in earlier {
            if passing != Passing::Shared || network.conflict(own.movement(), other.movement()) {
                room = slower(
                    room,
                    behind(self.lead(&other.car, other.shift(passing) - own.axis)),
                );
            }
            if own.entry.is_some() && own.entry == other.entry {
                room = slower(room, motor.room_behind(car, self.lead(&other.car, 0)));
            }
        }
        if let Some(exit) = own.exit {
            let last = Lead {
                tail: self.leads[exit].tail + own.exit_at,
                ..self.leads[exit]
            };
            // It has no ticket yet for the junction after this one.
            room = slower(
                slower(room, behind(last)),
                room_to(car, own.exit_at + network.holds[exit]),
            );
        }
        room
    }

    #[inline(always)]
    fn set_speed(&mut self, car: &mut Car, room: f32) {
        let (motor, pace) = (&self.motors[car.seat], car.speed);
        let speed = motor.speed(car, pace, room, self.seconds);
        car.speed = slower(speed, faster(motor.cruise, self.top_speed));
        if motor.is_hard(pace - car.speed, self.seconds) {
            self.events.push(
                self.seats[car.seat].entity.expect("the seat is in use"),
                self.start,
                TrafficEventKind::BrakedHard,
            );
        }
    }

    #[inline(always)]
    fn refresh(&mut self, car: &Car) {
        if self.motors[car.seat].stale {
            self.look_up_limits(car);
        }
    }

    #[cold]
    fn look_up_limits(&mut self, car: &Car) {
        let (network, place) = (self.network, &self.places[car.seat]);
        let (motor, speed) = (&mut self.motors[car.seat], self.seats[car.seat].speed);
        (motor.limit, motor.next_limit, motor.stale) = (f32::INFINITY, f32::INFINITY, false);
        if network.has_limits {
            let (edge, start) = edge_under(network, car, place);
            motor.limit = network.stretch(edge).speed_limit;
            let stopping = |speed: f32| to_milli(motor.braking_distance(speed));
            let horizon = start
                + network.stretch(edge).length()
                + stopping(faster(speed, car.speed))
                + network.max_gap;
            let ahead = self
                .trips
                .of(car.seat)
                .starts_from(network, (edge, start))
                .skip(1);
            let limits = (ahead.take_while(|&(_, start)| start <= horizon))
                .map(|(edge, start)| (network.stretch(edge).speed_limit, start))
                .filter(|(limit, _)| limit.is_finite());
            // All curves of braking have one shape, so the one that would end first lies lowest.
            if let Some(first) = limits.min_by_key(|&(limit, start)| start + stopping(limit)) {
                (motor.next_limit, motor.next_limit_at) = first;
            }
        }
        motor.cruise = slower(speed, motor.limit);
    }
}
