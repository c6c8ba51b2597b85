//! Moving everyone by their step, and reporting what that brings about.

use super::{Scratch, Tick};
use crate::car::{Car, Pace, Progress, Seat};
use crate::event::Events;
use crate::gates::Gates;
use crate::mover::Phase;
use crate::network::Network;
use crate::state::Trips;
use crate::units::{Milli, slower};
use crate::{End, Gate, TrafficEventKind};

/// A tick, without the queues that are being walked.
struct Advance<'a> {
    network: &'a Network,
    gates: &'a Gates,
    seats: &'a mut [Seat],
    progress: &'a mut [Progress],
    trips: &'a mut Trips,
    scratch: &'a mut Scratch,
    events: &'a mut Events,
    pace: Pace,
    /// The speed of a step of one thousandth.
    unit_speed: f32,
    start: f64,
    seconds: f64,
}

impl Tick<'_> {
    pub(super) fn advance_movers(&mut self) {
        let network = self.network;
        let mut advance: Advance<'_> = Advance {
            network,
            pace: self.pace(),
            unit_speed: (0.001 / self.seconds).min(f32::MAX.into()) as f32,
            gates: &self.state.gates,
            seats: &mut self.state.seats,
            progress: &mut self.state.progress,
            trips: &mut self.state.trips,
            scratch: self.scratch,
            events: self.events,
            start: self.start,
            seconds: self.seconds,
        };
        for lane in 0..network.lanes.len() as u32 {
            for car in self.state.cars.get_mut(lane) {
                advance.take_step(car);
            }
        }
        for junction in 0..network.junctions.len() as u32 {
            let mut releases = false;
            for ticket in self.state.tickets.get_mut(junction) {
                advance.take_step(&mut ticket.car);
                releases |= ticket.is_spent(network.zone);
            }
            if releases {
                advance.scratch.releasing.push(junction);
            }
        }
        self.state.tidy(network, &mut self.scratch.untidy);
    }
}

impl Advance<'_> {
    #[inline(always)]
    fn take_step(&mut self, car: &mut Car) {
        let (wish, carry) = self.pace.wish(car);
        // One that is held back keeps its carry, and so its wish. Otherwise the slow movers of a
        // full ring might never all wish for a thousandth in the same tick.
        let pace;
        (car.carry, pace) = if car.step == wish {
            (carry, car.speed)
        } else {
            (car.carry, car.step as f32 * self.unit_speed)
        };
        car.at += Milli::from(car.step);
        car.left -= car.step;
        if (car.left <= 0) | ((car.step == 0) != (car.phase == Phase::Blocked)) {
            self.report(car, wish);
        }
        car.step = 0;
        let left = car.left;
        self.progress[car.slot as usize] = Progress { left, pace };
    }

    /// Follows up the step of a mover that may have stopped, started or passed the end of a piece.
    #[cold]
    fn report(&mut self, car: &mut Car, wish: i32) {
        if car.phase == Phase::Blocked && car.step > 0 {
            car.phase = Phase::Driving;
            self.emit(car, 0.0, TrafficEventKind::Released);
        }
        while car.left <= 0 && car.phase != Phase::Holding && self.pass_piece(car, wish) {}
        if car.phase == Phase::Driving && car.step == 0 && wish > 0 {
            car.phase = Phase::Blocked;
            self.emit(car, 0.0, TrafficEventKind::Blocked);
        }
        self.seats[car.slot as usize].phase = car.phase;
    }

    /// Takes a mover on to its next piece, and returns whether there is one that it may take.
    fn pass_piece(&mut self, car: &mut Car, wish: i32) -> bool {
        let network = self.network;
        let seat = &mut self.seats[car.slot as usize];
        let piece = network.piece(seat.piece);
        if !piece.last {
            seat.piece += 1;
            car.left += (network.piece(seat.piece).reach - piece.reach) as i32;
            return true;
        }
        let trip = self.trips.of_mut(car.slot);
        let next = trip.edge_after(network, piece.edge);
        let mut gates = [Some(Gate::End(piece.edge)), next.map(Gate::Start)]
            .into_iter()
            .flatten();
        let at_gate = car.at + Milli::from(car.left) == car.stop
            && gates.any(|gate| self.gates.is_closed(network, gate));
        if at_gate {
            return false;
        }
        // A stop cuts a step short without slowing it.
        let pace = if car.at == car.stop { wish } else { car.step };
        let share = f64::from(car.step + car.left) / f64::from(pace.max(1));

        let Some(edge) = next else {
            (car.phase, car.left) = (Phase::Holding, 0);
            if trip.end == End::Leave {
                car.phase = Phase::Left;
                self.scratch.untidy.push(trip.home);
                self.scratch.left.push(car.slot);
            }
            self.emit(car, share, TrafficEventKind::Arrived);
            return false;
        };
        trip.pass(network, seat.piece);
        seat.piece = network.stretch(edge).first_piece;
        car.left += network.piece(seat.piece).reach as i32;
        car.speed = slower(seat.speed, network.stretch(edge).speed_limit);
        self.emit(car, share, TrafficEventKind::Entered { edge });
        true
    }

    /// Reports what happened when `share` of the tick had passed.
    fn emit(&mut self, car: &Car, share: f64, kind: TrafficEventKind) {
        let entity = (self.seats[car.slot as usize].entity).expect("the slot is in use");
        self.events
            .push(entity, (self.start + share * self.seconds) as f32, kind);
    }
}
