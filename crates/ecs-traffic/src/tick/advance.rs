//! Moving everyone by their step, and reporting what that brings about.

use ecs_motion::internal::prefetch;

use super::{AHEAD, Scratch, Tick};
use crate::car::{Car, Place, Seat, Stride};
use crate::event::Events;
use crate::gates::Gates;
use crate::ids::{Id, JunctionId, Per, SeatId};
use crate::motor::Motor;
use crate::mover::Phase;
use crate::network::Network;
use crate::state::{Trips, home_of};
use crate::units::{Milli, slower};
use crate::{End, TrafficEventKind};

/// A tick, without the queues that are being walked.
struct Advance<'a> {
    network: &'a Network,
    gates: &'a Gates,
    seats: &'a Per<SeatId, Seat>,
    places: &'a mut [Place],
    motors: &'a mut Per<SeatId, Motor>,
    trips: &'a mut Trips,
    scratch: &'a mut Scratch,
    events: &'a mut Events,
    stride: Stride,
    /// The speed of a step of one thousandth.
    unit_speed: f32,
    start: f64,
    seconds: f64,
}

impl Tick<'_> {
    #[inline(never)]
    pub(super) fn advance_movers(&mut self) {
        match self.state.motors.is_empty() {
            true => self.advance_all::<false>(),
            false => self.advance_all::<true>(),
        }
        self.state.tidy(self.network, &mut self.scratch.untidy);
    }

    fn advance_all<const MOTORS: bool>(&mut self) {
        let mut advance: Advance<'_> = Advance {
            network: self.network,
            stride: self.stride(),
            unit_speed: (0.001 / self.seconds).min(f32::MAX.into()) as f32,
            gates: &self.state.gates,
            seats: &self.state.seats,
            places: &mut self.state.places,
            motors: &mut self.state.motors,
            trips: &mut self.state.trips,
            scratch: self.scratch,
            events: self.events,
            start: self.start,
            seconds: self.seconds,
        };
        for lane in self.part.lanes.iter() {
            for car in self.state.cars.get_mut(lane) {
                advance.take_step::<MOTORS>(car);
            }
        }
        let last = self.part.junctions.indices().end.saturating_sub(1);
        for junction in self.part.junctions.iter() {
            let later = JunctionId::new((junction.index() + AHEAD).min(last));
            (self.state.tickets.get(later).iter()).for_each(|ticket| advance.warm(&ticket.car));
            let mut releases = false;
            for ticket in self.state.tickets.get_mut(junction) {
                advance.take_step::<MOTORS>(&mut ticket.car);
                releases |= ticket.is_spent(self.network.zone);
            }
            if releases {
                advance.scratch.releasing.push(junction);
            }
        }
    }
}

impl Advance<'_> {
    /// Starts to fetch what a mover's step writes, and what it reads if it passes a piece's end.
    #[inline(always)]
    fn warm(&self, car: &Car) {
        prefetch(self.places.as_ptr().wrapping_add(car.seat.index()));
        if car.to_end <= car.step {
            self.trips.warm(car.seat);
            prefetch(&self.seats[car.seat]);
        }
    }

    #[inline(always)]
    fn take_step<const MOTORS: bool>(&mut self, car: &mut Car) {
        let (wish, carry) = self.stride.wish(car);
        // One that is held back keeps its carry, and so its wish. Otherwise the slow movers of a
        // full ring might never all wish for a thousandth in the same tick.
        let pace;
        (car.carry, pace) = if car.step == wish {
            (carry, car.speed)
        } else {
            (car.carry, car.step as f32 * self.unit_speed)
        };
        if MOTORS && car.has_motor && pace < car.speed {
            self.cut_speed(car, pace);
        }
        car.at += Milli::from(car.step);
        car.to_end -= car.step;
        let place = &mut self.places[car.seat.index()];
        (place.to_end, place.pace) = (car.to_end, pace);
        if (car.to_end <= 0) | ((car.step == 0) != (place.phase == Phase::Blocked)) {
            self.report(car, wish);
        }
        car.step = 0;
    }

    /// Tells a motor that it was held back, and reports that if it was abrupt.
    fn cut_speed(&mut self, car: &mut Car, pace: f32) {
        let (motor, before) = (&self.motors[car.seat], self.places[car.seat.index()].pace);
        // A plan that was abrupt itself has been reported.
        if motor.is_hard(before - pace, self.seconds as f32)
            && !motor.is_hard(before - car.speed, self.seconds as f32)
        {
            self.emit(car, 0.0, TrafficEventKind::BrakedHard);
        }
        car.speed = pace;
    }

    /// Follows up the step of a mover that may have stopped, started or passed the end of a piece.
    #[cold]
    fn report(&mut self, car: &mut Car, wish: i32) {
        let mut place = self.places[car.seat.index()];
        if place.phase == Phase::Blocked && car.step > 0 {
            place.phase = Phase::Driving;
            self.emit(car, 0.0, TrafficEventKind::Released);
        }
        while car.to_end <= 0
            && place.phase != Phase::Holding
            && self.pass_piece(car, &mut place, wish)
        {}
        if place.phase == Phase::Driving && car.step == 0 && wish > 0 {
            place.phase = Phase::Blocked;
            self.emit(car, 0.0, TrafficEventKind::Blocked);
        }
        self.places[car.seat.index()] = Place {
            to_end: car.to_end,
            ..place
        };
    }

    /// Takes a mover on to its next piece, and returns whether there is one that it may take.
    fn pass_piece(&mut self, car: &mut Car, place: &mut Place, wish: i32) -> bool {
        let network = self.network;
        let piece = &network.pieces[place.piece];
        if !piece.last {
            place.piece = place.piece.plus(1);
            car.to_end += (network.pieces[place.piece].reach - piece.reach) as i32;
            return true;
        }
        let trip = self.trips.of_mut(car.seat);
        let next = trip.edge_after(network, piece.edge);
        let at_stop = car.at + Milli::from(car.to_end) == car.stop;
        if (at_stop && self.gates.part(network, piece.edge, next))
            || (next.is_none() && trip.is_cut_short())
        {
            return false;
        }
        // A stop cuts a step short without slowing it.
        let pace = if car.at == car.stop { wish } else { car.step };
        let share = f64::from(car.step + car.to_end) / f64::from(pace.max(1));

        let Some(edge) = next else {
            (place.phase, car.to_end) = (Phase::Holding, 0);
            if car.has_motor {
                // It reports no velocity, so it sets out from rest if it is sent on at once.
                (car.speed, place.pace) = (0.0, 0.0);
            }
            if trip.end == End::Leave {
                place.phase = Phase::Departed;
                self.scratch.untidy.push(home_of(network, trip, place));
                self.scratch.departed.push(car.seat);
            }
            self.emit(car, share, TrafficEventKind::Arrived);
            return false;
        };
        trip.leave(network, piece.edge);
        place.piece = network.stretch(edge).first_piece;
        car.to_end += network.pieces[place.piece].reach as i32;
        if car.has_motor {
            self.motors[car.seat].stale |= network.has_limits;
        } else {
            car.speed = slower(
                self.seats[car.seat].speed,
                network.stretch(edge).speed_limit,
            );
        }
        self.emit(car, share, TrafficEventKind::Entered { edge });
        true
    }

    /// Reports what happened when `share` of the tick had passed.
    #[cold]
    fn emit(&mut self, car: &Car, share: f64, kind: TrafficEventKind) {
        let entity = self.seats[car.seat].entity.expect("the seat is in use");
        self.events
            .push(entity, (self.start + share * self.seconds) as f32, kind);
    }
}
