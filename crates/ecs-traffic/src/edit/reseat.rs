//! Putting movers into queues wherever they stand, in junctions too.

use std::cmp::Reverse;

use path_core::EdgeId;

use crate::car::{Car, Home, Ticket};
use crate::ids::{JunctionId, LaneId, SeatId};
use crate::mover::Phase;
use crate::network::{Network, Passing};
use crate::state::State;
use crate::tick::Convoy;
use crate::trip::{Pass, Trip, Way};
use crate::units::{FAR, Milli, slower};
use crate::ways::Search;

/// A mover that is in no queue, described so that it means the same in any network with its edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loose {
    pub(super) car: Car,
    pub(super) edge: EdgeId,
    distance: Milli,
    held: Option<Held>,
}

/// The ticket that a loose mover had.
#[derive(Clone, Copy, Debug)]
struct Held {
    /// How many tickets were ahead of it.
    rank: usize,
    /// The last edge of its entry, and how far past the end of that it was.
    entry: Option<(EdgeId, Milli)>,
    /// The first edge of its exit, and how far ahead that started.
    exit: (Option<EdgeId>, Milli),
    /// How far ahead it heeded gates.
    heeding: Milli,
}

/// Why movers are seated again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Edit,
    Reroute,
}

/// A ticket that has yet to find its place among those of its junction.
#[derive(Clone, Copy)]
struct Claim {
    junction: JunctionId,
    /// `None` if it had no ticket before.
    rank: Option<usize>,
    serial: u64,
    ticket: Ticket,
}

impl State {
    /// Describes the movers of a queue, which it leaves as it is.
    pub(super) fn loosen(&self, network: &Network, home: Home, loose: &mut Vec<Loose>) {
        let describe = |car: &Car, held| {
            let (edge, distance) = self.position_of(network, car);
            Loose {
                car: *car,
                edge,
                distance,
                held,
            }
        };
        match home {
            Home::Lane(lane) => {
                loose.extend(self.cars.get(lane).iter().map(|car| describe(car, None)))
            }
            Home::Junction(junction) => {
                for (rank, Ticket { car, entry, .. }) in
                    self.tickets.get(junction).iter().enumerate()
                {
                    let (trip, entry) = (
                        self.trips.of(car.seat),
                        entry.map(|entry| &network.lanes[entry]),
                    );
                    let held = Held {
                        rank,
                        entry: entry.map(|entry| (entry.last_edge, car.at - entry.length)),
                        exit: (trip.way.exit, trip.way.exit_at - car.at),
                        heeding: trip
                            .pass
                            .map_or(0, |pass| (pass.heeds_gates_to - car.at).max(0)),
                    };
                    loose.push(describe(car, Some(held)));
                }
            }
        }
    }

    /// Seats each mover on its lane or, if it is in a junction, gives it a ticket.
    pub(super) fn reseat(
        &mut self,
        network: &Network,
        search: &mut Search,
        mut loose: Vec<Loose>,
        cause: Cause,
    ) {
        search.reserve(network);
        for mover in &mut loose {
            mover.car.at = network.stretch(mover.edge).start + mover.distance;
        }
        // Ways are dealt in the order of entering, which no numbering changes.
        loose.sort_by_cached_key(|mover| self.trips.of(mover.car.seat).serial);
        loose
            .iter()
            .for_each(|mover| self.find_way(network, search, mover));
        loose.sort_by_key(|Loose { car, edge, .. }| {
            let stretch = network.stretch(*edge);
            (stretch.lane, Reverse(car.at), Reverse(stretch.order))
        });
        let mut claims: Vec<Claim> = Vec::new();
        for on_lane in loose.chunk_by(|a, b| network.lane_id(a.edge) == network.lane_id(b.edge)) {
            let mut is_front = true;
            for mover in on_lane {
                match self.claim_ticket(network, mover, is_front) {
                    Some(claim) => claims.push(claim),
                    None => {
                        self.seat_on_lane(network, mover);
                        is_front = false;
                    }
                }
            }
        }
        claims.sort_by_key(|claim| (claim.junction, claim.rank, claim.serial));
        for claims in claims.chunk_by_mut(|a, b| a.junction == b.junction) {
            // Only in a shared junction can a new route put a holder behind a later one.
            if cause == Cause::Edit
                || network.junctions[claims[0].junction].passing == Passing::Shared
            {
                self.put_in_order(network, claims);
            }
            for &Claim {
                junction, ticket, ..
            } in &*claims
            {
                ticket.exit.iter().for_each(|&exit| self.coming[exit] += 1);
                self.tickets.push(junction, ticket);
            }
        }
        let lanes = loose.iter().map(|mover| network.lane_id(mover.edge));
        let mut lanes =
            Vec::from_iter(lanes.chain(claims.iter().filter_map(|claim| claim.ticket.exit)));
        lanes.dedup();
        lanes
            .into_iter()
            .for_each(|lane| self.watch_lane(network, lane));
        loose
            .iter()
            .for_each(|mover| self.watch_mover(network, mover.car.seat));
        self.strain.tidy();
    }

    /// Works out a mover's way, in positions on its own lane.
    fn find_way(&mut self, network: &Network, search: &mut Search, mover: &Loose) {
        let (seat, edge, at) = (mover.car.seat, mover.edge, mover.car.at);
        let (id, lane) = (network.lane_id(edge), network.lane_of(edge));
        let is_inside = network.junction_around(id, at).is_some();
        let is_on_exit = is_inside && !lane.interior && at <= lane.hold;
        self.mend_route(network, search, seat, (edge, at));
        let trip = self.trips.of_mut(seat);
        if trip.route.roams {
            let leads_on = network
                .graph
                .node(network.graph.edge(edge).to())
                .outgoing()
                .len()
                > 0;
            if self.places[seat].phase == Phase::Holding && leads_on {
                self.places[seat].phase = Phase::Driving;
            }
            if mover.held.is_some() && !is_on_exit && keep_dealt_way(network, trip, id) {
                return;
            }
        }
        trip.settle(network, edge);
        if is_on_exit {
            let end = if trip.way.end <= lane.length {
                trip.way.end
            } else {
                FAR
            };
            trip.way = Way {
                exit: Some(lane.first_edge),
                exit_at: 0,
                end,
            };
            trip.leg += usize::from(trip.route.roams);
        } else if is_inside && trip.route.roams {
            self.deal_way_out(network, search, id, seat);
        }
    }

    fn deal_way_out(&mut self, network: &Network, search: &mut Search, lane: LaneId, seat: SeatId) {
        if let Some(way) = search.way_out(network, self, lane, seat) {
            self.adopt(network, seat, search, way);
            self.turn_forks(network, seat);
        } else {
            let trip = self.trips.of_mut(seat);
            (trip.trapped, trip.way) =
                (true, Way::dealt(network, None, network.lanes[lane].length));
        }
    }

    /// A mover in a junction gets a ticket. One before its hold line keeps the one that it had, if
    /// its way is the same and no mover without one is ahead.
    fn claim_ticket(&mut self, network: &Network, mover: &Loose, is_front: bool) -> Option<Claim> {
        let (mut car, id) = (mover.car, network.lane_id(mover.edge));
        let (lane, trip) = (&network.lanes[id], self.trips.of_mut(car.seat));
        let same = mover
            .held
            .filter(|held| held.exit == (trip.way.exit, trip.way.exit_at - car.at));
        let is_dealt = !trip.route.roams || trip.way.exit.is_some() || trip.way.end < FAR;
        let keeps = is_front
            && is_dealt
            && trip.way.end > lane.hold
            && same.is_some_and(|held| held.entry == Some((lane.last_edge, car.at - lane.length)));
        let inside = network.junction_around(id, car.at);
        let junction = inside.or(lane.downstream.filter(|_| keeps))?;

        let (entry, origin, axis) = match !lane.interior && (inside.is_none() || car.at > lane.hold)
        {
            true => (Some(id), 0, lane.axis),
            false => frame_past_entry(network, junction, mover, trip.way),
        };
        car.at += origin;
        trip.way.exit_at += origin;
        trip.way.end = if trip.way.end == FAR {
            FAR
        } else {
            trip.way.end + origin
        };
        let heeds_gates_to = same.map_or(trip.way.exit_at + network.zone, |held| {
            car.at + held.heeding
        });
        (trip.waited, trip.pass) = (
            0,
            Some(Pass {
                node: network.junctions[junction].node,
                heeds_gates_to,
            }),
        );
        let (exit, exit_at, serial) = (trip.way.exit_lane(network), trip.way.exit_at, trip.serial);
        let ticket = Ticket {
            car: self.refreshed(network, car),
            entry,
            exit,
            exit_at,
            axis,
        };
        Some(Claim {
            junction,
            rank: mover.held.map(|held| held.rank),
            serial,
            ticket,
        })
    }

    fn seat_on_lane(&mut self, network: &Network, mover: &Loose) {
        let (lane, trip) = (
            network.lane_id(mover.edge),
            self.trips.of_mut(mover.car.seat),
        );
        trip.settle(network, mover.edge);
        let goes_on = trip.way.end > network.holds[lane];
        let car = self.refreshed(
            network,
            Car {
                goes_on,
                ..mover.car
            },
        );
        let index = self
            .cars
            .get(lane)
            .partition_point(|other| other.at >= car.at);
        self.cars.insert(lane, index, car);
    }

    /// With the stop and the speed that follow from its trip and its edge.
    pub(super) fn refreshed(&mut self, network: &Network, mut car: Car) -> Car {
        let place = &self.places[car.seat];
        car.stop = self
            .gates
            .stop_for(network, &car, place, self.trips.of(car.seat));
        if car.has_motor {
            self.motors[car.seat].stale = true;
        } else {
            car.speed = slower(
                self.seats[car.seat].speed,
                network.stretch_of(place.piece).speed_limit,
            );
        }
        car
    }

    /// Keeps the old order of one junction's tickets if that still keeps their holders apart.
    /// Otherwise those in the junction go by how far on they are, and before those outside.
    fn put_in_order(&self, network: &Network, claims: &mut [Claim]) {
        let junction = claims[0].junction;
        let is_outside = |ticket: &Ticket| {
            ticket
                .entry
                .is_some_and(|entry| ticket.car.at <= network.holds[entry])
        };
        let tickets = Vec::from_iter(claims.iter().map(|claim| claim.ticket));
        let mut convoy = Convoy::new(network, junction);
        let stays_apart = |(index, ticket): (usize, &Ticket)| {
            let is_behind =
                is_outside(ticket) || ticket.car.front() <= convoy.reach(ticket, &tickets[..index]);
            convoy.add(ticket);
            is_behind
        };
        if claims[0].rank.is_none() || !tickets.iter().enumerate().all(stays_apart) {
            let passing = network.junctions[junction].passing;
            claims.sort_by_key(|Claim { ticket, .. }| {
                // At one point, the mover that has just passed a node is ahead of one that has not.
                let (_, distance) = self.position_of(network, &ticket.car);
                let progress = (Reverse(ticket.car.at + ticket.shift(passing)), distance);
                (
                    is_outside(ticket),
                    Some(progress).filter(|_| !is_outside(ticket)),
                )
            });
        }
    }
}

/// Whether the rest of the way that a roamer was dealt still leads from a lane through its junction.
/// If so, it is now counted from that lane.
fn keep_dealt_way(network: &Network, trip: &mut Trip, lane: LaneId) -> bool {
    let Some(way) = trip.dealt_way(network, lane) else {
        return false;
    };
    trip.dealt.drain(..trip.leg);
    (trip.leg, trip.trapped, trip.way) = (0, false, way);
    true
}

/// For a holder on an interior lane or an exit: its entry if that still leads to where it is, the
/// position at which its own lane starts, and the axis value of position 0.
fn frame_past_entry(
    network: &Network,
    junction: JunctionId,
    mover: &Loose,
    way: Way,
) -> (Option<LaneId>, Milli, Milli) {
    let (at, start) = (
        mover.car.at,
        network.axis_at(network.lane_of(mover.edge).from),
    );
    let is_exclusive = network.junctions[junction].passing == Passing::Exclusive;
    if let Some((edge, past)) = mover
        .held
        .and_then(|held| held.entry)
        .filter(|&(edge, _)| network.has(edge))
    {
        let entry = network.lane_of(edge);
        let origin = entry.length + past - at;
        if (entry.last_edge, entry.downstream, entry.interior) == (edge, Some(junction), false)
            && origin >= entry.length
            && (is_exclusive || entry.axis + origin == start)
        {
            return (Some(network.lane_id(edge)), origin, entry.axis);
        }
    }
    // In an exclusive junction it counts as on its entry node, until it is past its exit node.
    (
        None,
        0,
        if is_exclusive {
            (-at).max(-way.exit_at)
        } else {
            start
        },
    )
}
