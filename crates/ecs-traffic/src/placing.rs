//! Finding a place for a new mover, and putting it there.

use ecs_motion::{Heading, Rounding, SideOffset};
use glam::Vec2;
use hecs::Entity;
use path_core::{Edge, EdgeId};

use crate::car::{Car, Place, Seat};
use crate::ids::{Id, LaneId, PieceId, SeatId};
use crate::motor::Motor;
use crate::mover::Phase;
use crate::network::Network;
use crate::rounding::rounded;
use crate::state::State;
use crate::trip::{Trail, Trip, Way};
use crate::units::{FAR, Milli, slower, to_milli};
use crate::{Drive, EnterError, Mover};

/// A place on a route: an edge, its index in the route, and a position on its lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    leg: usize,
    pub(crate) edge: EdgeId,
    pub(crate) at: Milli,
}

impl Network {
    /// Checks a request, and finds the place from which its movers set out.
    pub(crate) fn start_of(&self, drive: &Drive) -> Result<Start, EnterError> {
        self.check_route(&drive.route.edges)?;
        let (radius, max_radius) = (drive.radius, self.rules.max_radius);
        if !(0.001..=max_radius).contains(&radius) {
            return Err(EnterError::BadRadius { radius, max_radius });
        }
        let edge = drive.route.edges[0];
        let start = match drive.start {
            Some(distance) if distance > self.graph.edge(edge).length() + 0.001 => {
                return Err(EnterError::StartPastEnd { edge, distance });
            }
            Some(distance) => self.free_place(0, edge, to_milli(distance), to_milli(distance)),
            None if drive.route.roams => {
                let next = |edge: &EdgeId| self.stretch(*edge).next;
                let mut edges = std::iter::successors(Some(edge), next);
                edges.find_map(|edge| self.free_place(0, edge, 0, FAR))
            }
            None => (drive.route.edges.iter().enumerate())
                .find_map(|(leg, &edge)| self.free_place(leg, edge, 0, FAR)),
        };
        start.ok_or(EnterError::InJunction { edge })
    }

    pub(crate) fn check_route(&self, edges: &[EdgeId]) -> Result<(), EnterError> {
        let mut before: Option<Edge<'_>> = None;
        for (index, &edge) in edges.iter().enumerate() {
            let view =
                (self.graph.get_edge(edge)).ok_or(EnterError::UnknownEdge { index, edge })?;
            if let Some(previous) = before
                .filter(|before| before.to() != view.from())
                .map(Edge::id)
            {
                return Err(EnterError::BrokenRoute {
                    index,
                    edge,
                    previous,
                });
            }
            before = Some(view);
        }
        before.map(drop).ok_or(EnterError::EmptyRoute)
    }

    /// The first place outside every junction, from `from` to `to` along an edge.
    fn free_place(&self, leg: usize, edge: EdgeId, from: Milli, to: Milli) -> Option<Start> {
        let stretch = self.stretch(edge);
        let lane = &self.lanes[stretch.lane];
        let on_lane = |distance: Milli| (stretch.start + distance).min(stretch.end);
        let at = match (lane.upstream, on_lane(from)) {
            // A source that lies within the zone has a lead-in, back to its hold line.
            (None, 0) => lane.hold.min(0),
            (None, at) => at,
            (Some(_), at) => at.max(self.zone),
        };
        (!lane.interior && at <= on_lane(to).min(lane.hold)).then_some(Start { leg, edge, at })
    }
}

impl Start {
    pub(crate) fn lane(self, network: &Network) -> LaneId {
        network.lane_id(self.edge)
    }
}

/// A mover that has a place, and lacks only its entity. It is valid until the state changes.
#[derive(Debug)]
pub(crate) struct Newcomer {
    car: Car,
    trip: Trip,
    /// Its index in its lane's queue.
    index: usize,
    motor: Option<Motor>,
    pub(crate) mover: Mover,
}

impl Newcomer {
    /// Where it is, and which way it faces.
    pub(crate) fn pose(
        &self,
        network: &Network,
        side: Option<SideOffset>,
        rounding: Option<Rounding>,
    ) -> (Vec2, Heading) {
        let round = |rounding| rounded(network, &self.trip, &self.mover, rounding);
        self.mover.pose(side, rounding.and_then(round))
    }
}

/// A newcomer's bid for a place on a lane: as far on as it can get, between two positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bid {
    pub(crate) lane: LaneId,
    pub(crate) radius: Milli,
    pub(crate) from: Milli,
    pub(crate) to: Milli,
}

/// Why there is no room for a newcomer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    /// The seats of the mover in the way and of the leader, if any, that keeps the newcomer back.
    Occupied {
        by: SeatId,
        behind: Option<SeatId>,
    },
    LaneFull,
}

impl Refusal {
    pub(crate) fn error(self, state: &State, Start { edge, .. }: Start) -> EnterError {
        match self {
            Self::Occupied { by, .. } => EnterError::Occupied {
                edge,
                by: state.entity_in(by),
            },
            Self::LaneFull => EnterError::LaneFull { edge },
        }
    }
}

/// The speed at which a drive's movers set out on an edge: from rest, if they have a motor.
pub(crate) fn first_speed(network: &Network, drive: &Drive, edge: EdgeId) -> f32 {
    Motor::of(drive).map_or(
        slower(drive.speed, network.stretch(edge).speed_limit),
        |_| 0.0,
    )
}

impl State {
    /// Finds room for a mover that has had `seconds` to drive from its start. It gets as far as
    /// others let it, so that the flow from a spawner does not depend on the tick rate. Only those
    /// that `count` are in its way.
    pub(crate) fn find_room(
        &self,
        network: &Network,
        drive: &Drive,
        start: Start,
        seconds: f32,
        counts: impl Fn(&Car) -> bool,
    ) -> Result<Newcomer, Refusal> {
        let (lane, motor) = (start.lane(network), Motor::of(drive));
        let mut trip: Trip = Trip {
            serial: self.entered,
            route: drive.route.clone(),
            end: drive.end,
            leg: start.leg,
            way: Way::OPEN,
            dealt: Vec::new(),
            waited: 0,
            pass: None,
            lost: None,
            trapped: false,
            drove_in: false,
            came: Trail::default(),
        };
        trip.way = trip.way_ahead(network, start.edge);
        let speed = first_speed(network, drive, start.edge);
        let mut car = Car {
            at: start.at + to_milli(f64::from(speed) * f64::from(seconds)),
            stop: self
                .gates
                .stop_on_lane(network, start.edge, start.at, &trip),
            radius: to_milli(drive.radius) as i32,
            seat: self
                .free_seats
                .last()
                .copied()
                .unwrap_or(self.seats.next_id()),
            carry: Car::FIRST_CARRY,
            goes_on: trip.way.end > network.holds[lane],
            has_motor: motor.is_some(),
            ..Car::default()
        };
        let bid = Bid {
            lane,
            radius: car.radius.into(),
            from: start.at,
            to: (car.at.min(car.stop).min(trip.way.end)).min(network.holds[lane]),
        };
        let index;
        (car.at, index) = self.fit_between(network, bid, counts)?;
        let piece = locate(network, &mut car, &mut trip, start.edge);
        car.speed = first_speed(network, drive, network.pieces[piece].edge);
        let mover = Mover {
            network: network.tag,
            seat: car.seat,
            speed: drive.speed,
            radius: drive.radius,
            piece: network.pieces[piece],
            piece_id: piece,
            to_end: car.to_end,
            pace: car.speed,
            phase: Phase::Driving,
            paused: false,
            kind: drive.kind.unwrap_or(0),
        };
        Ok(Newcomer {
            car,
            trip,
            index,
            motor,
            mover,
        })
    }

    /// Draws a newcomer back behind its leader. Returns its position, and its index in the queue.
    pub(crate) fn fit_between(
        &self,
        network: &Network,
        bid: Bid,
        counts: impl Fn(&Car) -> bool,
    ) -> Result<(Milli, usize), Refusal> {
        let Bid {
            lane: id,
            radius,
            from,
            to: mut at,
        } = bid;
        let (lane, cars) = (&network.lanes[id], self.cars.get(id));
        let index = cars.partition_point(|other| other.at >= from);
        let (mut behind, counted) = (None, |car: &&Car| counts(car));

        // A ticket holder heeds nobody on the lane that it leaves, so it must be ahead.
        let leaving = self.leaving(network, id).filter(counted);
        for leader in cars[..index]
            .iter()
            .rfind(counted)
            .into_iter()
            .chain(leaving.clone())
        {
            let bound = leader.tail(network.clearance) - radius;
            if bound < from {
                return Err(Refusal::Occupied {
                    by: leader.seat,
                    behind: None,
                });
            }
            if bound < at {
                (at, behind) = (bound, Some(leader.seat));
            }
        }
        let coming = (self.tickets_at(lane.upstream).iter())
            .filter(|ticket| ticket.exit == Some(id) && counts(&ticket.car))
            .map(|ticket| (&ticket.car, ticket.exit_at));
        for (follower, origin) in coming
            .clone()
            .chain(cars[index..].iter().find(counted).map(|car| (car, 0)))
        {
            if follower.front() - origin > at - radius - network.clearance {
                return Err(Refusal::Occupied {
                    by: follower.seat,
                    behind,
                });
            }
        }
        // Those that are leaving still take up room, and a cycle could not turn without it.
        let others = coming.count() + leaving.count();
        if lane.is_filled_by(cars.len() + others)
            && lane.is_filled_by(cars.iter().filter(counted).count() + others)
        {
            return Err(Refusal::LaneFull);
        }
        Ok((at, index))
    }

    pub(crate) fn board(&mut self, network: &Network, newcomer: Newcomer, entity: Entity) {
        let Newcomer {
            car,
            trip,
            index,
            motor,
            mover,
        } = newcomer;
        if self.free_seats.pop().is_none() {
            self.seats.push(Seat::default());
            self.places.push(Place::default());
        }
        self.seats[car.seat] = Seat {
            entity: Some(entity),
            speed: mover.speed,
            kind: mover.kind,
        };
        self.places[car.seat] = Place {
            piece: mover.piece_id,
            to_end: car.to_end,
            pace: car.speed,
            phase: mover.phase,
        };
        if let Some(motor) = motor {
            let count = self.motors.len().max(car.seat.index() + 1);
            self.motors.resize(count, Motor::default());
            self.motors[car.seat] = motor;
        }
        self.trips.put(car.seat, trip, network.longest_way);
        self.cars.insert(network.lane_id(mover.edge()), index, car);
        self.entered += 1;
    }
}

/// Finds the piece of a newcomer that is on `edge`, or further along its lane.
fn locate(network: &Network, car: &mut Car, trip: &mut Trip, mut edge: EdgeId) -> PieceId {
    while car.at > network.stretch(edge).end {
        let next = trip.edge_after(network, edge);
        trip.leave(network, edge);
        edge = next.expect("a newcomer is not past the end of its route");
    }
    let stretch = network.stretch(edge);
    let mut piece = stretch.first_piece;
    while stretch.start + network.pieces[piece].reach < car.at {
        piece = piece.plus(1);
    }
    car.to_end = (stretch.start + network.pieces[piece].reach - car.at) as i32;
    piece
}
