//! Finding a place for a new mover, and putting it there.

use ecs_motion::{Heading, Rounding, SideOffset};
use glam::Vec2;
use hecs::Entity;
use path_core::{Edge, EdgeId};

use crate::car::{Car, Home, Progress, Seat};
use crate::mover::Phase;
use crate::network::Network;
use crate::rounding::rounded;
use crate::state::State;
use crate::trip::{Trip, Way};
use crate::units::{FAR, Milli, NONE, slower, to_milli};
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

    fn check_route(&self, edges: &[EdgeId]) -> Result<(), EnterError> {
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
        let lane = self.lane(stretch.lane);
        let on_lane = |distance: Milli| (stretch.start + distance).min(stretch.end);
        let at = match (lane.upstream, on_lane(from)) {
            // A source that lies within the zone has a lead-in, back to its hold line.
            (NONE, 0) => lane.hold.min(0),
            (NONE, at) => at,
            (_, at) => at.max(self.zone),
        };
        (!lane.interior && at <= on_lane(to).min(lane.hold)).then_some(Start { leg, edge, at })
    }
}

impl Start {
    pub(crate) fn lane(self, network: &Network) -> u32 {
        network.stretch(self.edge).lane
    }
}

/// A mover that has a place, and lacks only its entity. It is valid until the state changes.
#[derive(Debug)]
pub(crate) struct Newcomer {
    car: Car,
    trip: Trip,
    /// Its index in its lane's queue.
    index: usize,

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
    pub(crate) lane: u32,
    pub(crate) radius: Milli,
    pub(crate) from: Milli,
    pub(crate) to: Milli,
}

/// Why there is no room for a newcomer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    /// The slots of the mover in the way and of the leader, if any, that keeps the newcomer back.
    Occupied {
        by: u32,
        behind: Option<u32>,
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

impl State {
    /// Finds room for a mover that has had `seconds` to drive from its start. It gets as far as
    /// others let it, so that the flow from a spawner does not depend on the tick rate.
    pub(crate) fn find_room(
        &self,
        network: &Network,
        drive: &Drive,
        start: Start,
        seconds: f32,
    ) -> Result<Newcomer, Refusal> {
        let lane = start.lane(network);
        let mut trip: Trip = Trip {
            serial: self.entered,
            route: drive.route.clone(),
            end: drive.end,
            leg: start.leg,
            way: Way::ahead(network, &drive.route, start.leg, start.edge),
            dealt: Vec::new(),
            waited: 0,
            home: Home::Lane(lane),
            came: [NONE; 4],
        };
        let speed = slower(drive.speed, network.stretch(start.edge).speed_limit);
        let mut car = Car {
            at: start.at + to_milli(f64::from(speed) * f64::from(seconds)),
            stop: self.gates.stop_on_lane(network, lane, start.at, &trip),
            radius: to_milli(drive.radius) as i32,
            slot: self
                .free_slots
                .last()
                .copied()
                .unwrap_or(self.seats.len() as u32),
            carry: Car::FIRST_CARRY,
            goes_on: trip.way.end > network.lane(lane).hold,
            ..Car::default()
        };
        let bid = Bid {
            lane,
            radius: car.radius.into(),
            from: start.at,
            to: (car.at.min(car.stop).min(trip.way.end)).min(network.lane(lane).hold),
        };
        let index;
        (car.at, index) = self.fit_between(network, bid)?;
        let piece = locate(network, &mut car, &mut trip, start.edge);
        car.speed = slower(drive.speed, network.stretch_of(piece).speed_limit);
        let mover = Mover {
            network: network.tag(),
            slot: car.slot,
            speed: drive.speed,
            radius: drive.radius,
            piece: *network.piece(piece),
            piece_index: piece,
            left: car.left,
            pace: car.speed,
            phase: Phase::Driving,
            paused: false,
        };
        Ok(Newcomer {
            car,
            trip,
            index,
            mover,
        })
    }

    /// Draws a newcomer back behind its leader. Returns its position, and its index in the queue.
    pub(crate) fn fit_between(
        &self,
        network: &Network,
        bid: Bid,
    ) -> Result<(Milli, usize), Refusal> {
        let Bid {
            lane: id,
            radius,
            from,
            to: mut at,
        } = bid;
        let (lane, cars) = (network.lane(id), self.cars.get(id));
        let index = cars.partition_point(|other| other.at >= from);
        let mut behind = None;

        // A ticket holder heeds nobody on the lane that it leaves, so it must be ahead.
        let leaving = (self.tickets_at(lane.downstream).iter())
            .filter(|ticket| ticket.entry == id)
            .map(|ticket| &ticket.car);
        for leader in cars[..index].last().into_iter().chain(leaving.clone()) {
            let bound = leader.tail(network.clearance) - radius;
            if bound < from {
                let by = leader.slot;
                return Err(Refusal::Occupied { by, behind: None });
            }
            if bound < at {
                (at, behind) = (bound, Some(leader.slot));
            }
        }
        let coming = (self.tickets_at(lane.upstream).iter())
            .filter(|ticket| ticket.exit == id)
            .map(|ticket| (&ticket.car, ticket.exit_at));
        for (follower, origin) in coming.chain(cars.get(index).map(|car| (car, 0))) {
            if follower.at - origin + Milli::from(follower.radius) > at - radius - network.clearance
            {
                let by = follower.slot;
                return Err(Refusal::Occupied { by, behind });
            }
        }
        // Those that are leaving still take up room, and a cycle could not turn without it.
        let load = cars.len() + self.coming[id as usize] as usize + leaving.count();
        if load >= lane.slots as usize {
            return Err(Refusal::LaneFull);
        }
        Ok((at, index))
    }

    pub(crate) fn board(&mut self, network: &Network, newcomer: Newcomer, entity: Entity) {
        let Newcomer {
            car,
            trip,
            index,
            mover,
        } = newcomer;
        if self.free_slots.pop().is_none() {
            self.seats.push(Seat::default());
            self.progress.push(Progress::default());
        }
        self.seats[car.slot as usize] = Seat {
            entity: Some(entity),
            speed: mover.speed,
            radius: car.radius,
            piece: mover.piece_index,
            phase: car.phase,
        };
        let (left, pace) = (car.left, car.speed);
        self.progress[car.slot as usize] = Progress { left, pace };
        self.trips.put(car.slot, trip, network.longest_way);
        self.cars
            .insert(network.stretch(mover.edge()).lane, index, car);
        self.entered += 1;
    }
}

/// Finds the piece of a newcomer that is on `edge`, or further along its lane.
fn locate(network: &Network, car: &mut Car, trip: &mut Trip, mut edge: EdgeId) -> u32 {
    while car.at > network.stretch(edge).end {
        let next = trip.edge_after(network, edge);
        trip.leg += trip.legs_in(network, edge);
        edge = next.expect("a newcomer is not past the end of its route");
    }
    let stretch = network.stretch(edge);
    let mut piece = stretch.first_piece;
    while stretch.start + network.piece(piece).reach < car.at {
        piece += 1;
    }
    car.left = (stretch.start + network.piece(piece).reach - car.at) as i32;
    piece
}
