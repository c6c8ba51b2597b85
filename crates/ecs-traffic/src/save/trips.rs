//! All that a network keeps of one mover, in a save, and the checks that it could be so.

use ecs_motion::internal::{Shared, Sharer};
use path_core::internal::{Amount, Bits, Count, Offset, Positive, Who, ensure};
use path_core::{EdgeId, LoadError, NodeId};
use serde::{Deserialize, Serialize};

use super::components::RouteRecord;
use crate::End;
use crate::car::{Car, Place, Seat, Ticket};
use crate::drive::Route;
use crate::ids::{Id, LaneId, SeatId};
use crate::motor::Motor;
use crate::mover::Phase;
use crate::network::{Lane, Network};
use crate::state::State;
use crate::trip::{Lost, Pass, Trail, Trip, Way};
use crate::units::{FAR, Milli, slower};

/// Those read so far, each with the first leg from which its edges follow on from each other.
pub(super) type Routes = Vec<(Route, usize)>;

/// Lengths are in thousandths, and positions count from the start of its own lane.
#[derive(Serialize, Deserialize)]
pub(super) struct TripRecord {
    pub(super) entity: Who,
    pub(super) seat: u32,
    serial: Count,
    edge: EdgeId,
    /// Which of the edge's pieces it is on, and how far from that one's end.
    piece: u32,
    to_end: i32,
    /// What its steps have left over, in 65,536ths.
    carry: u16,
    radius: i32,
    speed: Amount,
    pace: Amount,
    kind: u16,
    phase: Phase,
    motor: Option<MotorRecord>,
    route: Shared<RouteRecord>,
    /// Its edge's index in its route. For a roamer, how many of the lanes dealt to it it has taken.
    leg: u32,
    end: End,
    /// The first edges of the lanes by which it crosses and leaves its next junction.
    dealt: Vec<EdgeId>,
    exit: Option<EdgeId>,
    exit_at: Offset,
    /// Where its route ends, unless that is past the lane by which it leaves.
    ends_at: Option<Offset>,
    goes_on: bool,
    /// In nanoseconds.
    waited: Bits,
    ticket: Option<TicketRecord>,
    /// The last edge of a route that it has lost, and how far short of the break it waits.
    lost: Option<(EdgeId, Offset)>,
    trapped: bool,
    drove_in: bool,
    /// The last edges of the lanes that it came by, the latest last.
    came: Vec<EdgeId>,
}

#[derive(Serialize, Deserialize)]
struct MotorRecord {
    acceleration: Positive,
    braking: Positive,
    speed: Amount,
}

#[derive(Serialize, Deserialize)]
struct TicketRecord {
    /// A node of the junction.
    node: NodeId,
    /// The last edge of the lane that it came in by, and how far back that lane starts.
    entry: Option<EdgeId>,
    origin: Offset,
    /// How far on that start counts as, among the junction's other holders.
    axis: Offset,
    heeds_gates_to: Option<Offset>,
}

fn shifted(position: Option<Offset>, origin: Milli, otherwise: Milli) -> Milli {
    position.map_or(otherwise, |position| position.0 + origin)
}

impl TripRecord {
    pub(super) fn of(
        network: &Network,
        state: &State,
        car: &Car,
        ticket: Option<&Ticket>,
        sharer: &mut Sharer,
    ) -> Self {
        let (seat, place, trip) = (
            &state.seats[car.seat],
            &state.places[car.seat],
            state.trips.of(car.seat),
        );
        let (edge, distance) = state.position_of(network, car);
        let origin = car.at - distance - network.stretch(edge).start;
        let near =
            |position: Milli| (position.abs() < FAR / 2).then_some(Offset(position - origin));
        let motor = car.has_motor.then(|| &state.motors[car.seat]);
        let mut came = Vec::from_iter(trip.came.iter());
        came.reverse();
        Self {
            entity: Who(state.entity_in(car.seat)),
            seat: car.seat.index() as u32,
            serial: Count(trip.serial),
            edge,
            piece: (place.piece.index() - network.stretch(edge).first_piece.index()) as u32,
            to_end: car.to_end,
            carry: car.carry,
            radius: car.radius,
            speed: Amount(seat.speed),
            pace: Amount(place.pace),
            kind: seat.kind,
            phase: place.phase,
            motor: motor.map(|motor| MotorRecord {
                acceleration: Positive(motor.acceleration),
                braking: Positive(motor.braking),
                speed: Amount(car.speed),
            }),
            route: RouteRecord::of(&trip.route, sharer),
            leg: trip.leg as u32,
            end: trip.end,
            dealt: trip.dealt.clone(),
            exit: trip.way.exit,
            exit_at: Offset(trip.way.exit_at - origin),
            ends_at: near(trip.way.end),
            goes_on: car.goes_on,
            waited: Bits(trip.waited),
            ticket: ticket.zip(trip.pass).map(|(ticket, pass)| TicketRecord {
                node: pass.node,
                entry: ticket.entry.map(|entry| network.lanes[entry].last_edge),
                origin: Offset(origin),
                axis: Offset(ticket.axis),
                heeds_gates_to: near(pass.heeds_gates_to),
            }),
            lost: trip.lost.map(|lost| (lost.destination, Offset(lost.short))),
            trapped: trip.trapped,
            drove_in: trip.drove_in,
            came,
        }
    }

    /// Its place, and its position on its lane.
    fn place(&self, network: &Network) -> Result<(Place, Milli), LoadError> {
        ensure(network.has(self.edge), "its edge is not in the network")?;
        let (stretch, lane) = (network.stretch(self.edge), network.lane_of(self.edge));
        let pieces = stretch.last_piece.index() - stretch.first_piece.index();
        ensure(self.piece as usize <= pieces, "it is past its edge's end")?;
        let piece = stretch.first_piece.plus(self.piece as isize);
        let at = stretch.start + network.pieces[piece].reach - Milli::from(self.to_end);
        // An edit may have taken a lead-in's junction away.
        let lead_in = if self.piece == 0 { network.zone } else { 0 };
        ensure(
            (0..=network.piece_length(piece) + lead_in).contains(&self.to_end.into())
                && at <= lane.length,
            "it is off its piece",
        )?;
        ensure(self.phase.is_in_network(), "it has left")?;
        Ok((
            Place {
                piece,
                to_end: self.to_end,
                pace: self.pace.0,
                phase: self.phase,
            },
            at,
        ))
    }

    /// Puts it at the back of its queue. Its seat is free, and the gates are set.
    pub(super) fn restore(
        self,
        network: &Network,
        state: &mut State,
        routes: &mut Routes,
    ) -> Result<(), LoadError> {
        let ((place, at), seat) = (self.place(network)?, SeatId::new(self.seat as usize));
        ensure(
            (1..=network.max_gap / 2).contains(&self.radius.into()),
            "its radius does not fit the rules",
        )?;
        let (route, sound_from) = self.route.restore(routes, |route| {
            route
                .restore()
                .map(|route| (route.clone(), sound_from(network, &route.edges)))
        })?;
        let mut trip: Trip = Trip {
            route,
            way: Way {
                exit: self.exit,
                exit_at: self.exit_at.0,
                end: shifted(self.ends_at, 0, FAR),
            },
            serial: self.serial.0,
            waited: self.waited.0,
            leg: self.leg as usize,
            dealt: self.dealt.clone(),
            pass: None,
            end: self.end,
            trapped: self.trapped,
            drove_in: self.drove_in,
            came: Trail::default(),
            lost: self.lost.map(|(destination, short)| Lost {
                destination,
                short: short.0,
            }),
        };
        self.came.iter().for_each(|&edge| trip.came.push(edge));
        let is_leaving = self.ticket.is_some() && self.exit.is_some() && self.exit_at.0 == 0;
        ensure(
            !is_leaving || (at < network.zone && !network.lane_of(self.edge).interior),
            "it has kept its ticket too long",
        )?;
        ensure(
            trip.route.roams
                || (trip.leg >= sound_from && trip.route.edges.get(trip.leg) == Some(&self.edge)),
            "it is not on its route",
        )?;
        let is_dealt = self.ticket.is_none() || self.exit.is_some() || self.ends_at.is_some();
        ensure(
            is_dealt && way_holds(network, &trip, self.edge, is_leaving),
            "its way ahead is not in the network",
        )?;
        ensure(
            at <= trip.way.end
                && (place.phase != Phase::Holding || (at, End::Hold) == (trip.way.end, trip.end)),
            "it is past its route's end, or has arrived elsewhere",
        )?;

        let origin = self.ticket.as_ref().map_or(0, |ticket| ticket.origin.0);
        (trip.way.exit_at, trip.way.end) = (
            trip.way.exit_at + origin,
            shifted(self.ends_at, origin, FAR),
        );
        trip.pass = self.ticket.as_ref().map(|ticket| Pass {
            node: ticket.node,
            heeds_gates_to: shifted(ticket.heeds_gates_to, origin, -FAR),
        });
        let mut car: Car = Car {
            at: at + origin,
            stop: FAR,
            to_end: self.to_end,
            speed: slower(self.speed.0, network.stretch(self.edge).speed_limit),
            radius: self.radius,
            step: 0,
            seat,
            carry: self.carry,
            goes_on: self.goes_on,
            has_motor: self.motor.is_some(),
        };
        car.stop = state.gates.stop_for(network, &car, &place, &trip);
        if let Some(MotorRecord {
            acceleration,
            braking,
            speed,
        }) = self.motor
        {
            ensure(seat.index() < state.motors.len(), "its motor has no seat")?;
            state.motors[seat] = Motor {
                acceleration: acceleration.0,
                braking: braking.0,
                stale: true,
                ..Motor::default()
            };
            car.speed = speed.0;
        }
        let lane = network.lane_id(self.edge);
        match &self.ticket {
            Some(ticket) => ticket.restore(network, state, car, &trip, (lane, is_leaving))?,
            None => {
                let is_behind = state
                    .cars
                    .get(lane)
                    .last()
                    .is_none_or(|ahead| ahead.at >= at);
                ensure(
                    is_behind && !network.lanes[lane].interior && at <= network.holds[lane],
                    "it is out of its place in its lane",
                )?;
                state.cars.push(lane, car);
            }
        }
        state.seats[seat] = Seat {
            entity: Some(self.entity.0),
            speed: self.speed.0,
            kind: self.kind,
        };
        (state.places[seat], state.any_lost) = (place, state.any_lost || trip.lost.is_some());
        state.trips.put(seat, trip, 0);
        // That gives a roamer a buffer of its own.
        state.trips.of_mut(seat).dealt = self.dealt;
        Ok(())
    }
}

impl TicketRecord {
    fn restore(
        &self,
        network: &Network,
        state: &mut State,
        car: Car,
        trip: &Trip,
        (lane, is_leaving): (LaneId, bool),
    ) -> Result<(), LoadError> {
        let (own, junction) = (&network.lanes[lane], network.junction_at(self.node));
        let entry =
            (self.entry.filter(|&edge| network.has(edge))).map(|edge| network.lane_id(edge));
        let leads_in = |entry: &Lane| entry.downstream == junction && !entry.interior;
        let is_there = junction
            == if is_leaving {
                own.upstream
            } else {
                own.downstream
            };
        let is_sound = is_there
            && entry.is_some() == self.entry.is_some()
            && entry.is_none_or(|entry| leads_in(&network.lanes[entry]));
        let junction = junction
            .filter(|_| is_sound)
            .ok_or_else(|| LoadError::invalid("its ticket is for another junction"))?;
        state.tickets.push(
            junction,
            Ticket {
                car,
                entry,
                exit: trip.way.exit_lane(network),
                exit_at: trip.way.exit_at,
                axis: self.axis.0,
            },
        );
        Ok(())
    }
}

/// The first of some edges from which all are in the network, and follow on from each other.
fn sound_from(network: &Network, edges: &[EdgeId]) -> usize {
    let is_unsound = |leg: &usize| {
        network
            .check_route(&edges[*leg..edges.len().min(leg + 2)])
            .is_err()
    };
    (0..edges.len()).rfind(is_unsound).map_or(0, |leg| leg + 1)
}

/// Whether a trip's way is the one that it would take from `edge`, which is on its exit if it
/// `is_leaving` a junction. Its route is sound.
fn way_holds(network: &Network, trip: &Trip, edge: EdgeId, is_leaving: bool) -> bool {
    let (lane, way) = (network.lane_of(edge), trip.way);
    if trip
        .lost
        .is_some_and(|lost| trip.route.roams || lost.short < 0)
        || (trip.trapped && !trip.route.roams)
    {
        return false;
    }
    let mut expected = trip.way_ahead(network, edge);
    if is_leaving {
        let end = if expected.end <= lane.length {
            expected.end
        } else {
            FAR
        };
        expected = Way {
            exit: Some(lane.first_edge),
            exit_at: 0,
            end,
        };
        if trip.route.roams && trip.leg != trip.dealt.len() + 1 {
            return false;
        }
    } else if trip.trapped {
        expected = Way::dealt(network, None, lane.length);
        if trip.leg != trip.dealt.len() {
            return false;
        }
    } else if trip.route.roams && (way.exit.is_some() || way.end < FAR) {
        match trip.dealt_way(network, network.lane_id(edge)) {
            Some(dealt) => expected = dealt,
            None => return false,
        }
    } else if trip.route.roams && (trip.leg > 0 || !trip.dealt.is_empty()) {
        return false;
    }
    (way.exit, way.end) == (expected.exit, expected.end)
        && (way.exit.is_none() || way.exit_at == expected.exit_at)
}
