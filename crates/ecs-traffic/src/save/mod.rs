//! A network in a save. It names edges and nodes, never lanes, which are derived again.

mod components;
mod trips;

use std::any::Any;

use ecs_motion::Schema;
use ecs_motion::internal::Sharer;
use path_core::internal::{Amount, Ballast, Count, Offset, Who, ensure, saved_as, saved_fields};
use path_core::{EdgeId, LoadError, PathGraph};
use serde::{Deserialize, Serialize};

use self::trips::{Routes, TripRecord};
use crate::forks::record::ForksRecord;
use crate::ids::{Id, SeatId};
use crate::motor::Motor;
use crate::network::{Network, Piece};
use crate::state::State;
use crate::units::to_milli;
use crate::{Gate, Merge, Rules, Side, Traffic};

saved_as!(Traffic: v1 = Record);
saved_fields!(
    Rules { max_radius: Amount, clearance: Amount, merge: Merge, patience: Amount, max_zone: Amount, side: Option<Side> },
    |rules: &Rules| rules.check().map_err(LoadError::invalid)
);

/// Lengths are in thousandths.
#[derive(Serialize, Deserialize)]
struct Record {
    graph: PathGraph,
    rules: Rules,
    /// Edits keep these two as the first graph made them.
    zone: Offset,
    tag: u32,
    ballast: Ballast,
    /// Those that share a lane from the front, and those in a junction by their tickets.
    movers: Vec<TripRecord>,
    /// The last is reused first.
    free_seats: Vec<u32>,
    /// The seats up to the last that has ever had a motor.
    motor_seats: u32,
    entered: Count,
    gates: Vec<Gate>,
    forks: ForksRecord,
    /// The seats of those under their gap, and the first edges of lanes that are too full.
    strained: Vec<u32>,
    overfull: Vec<EdgeId>,
    /// What the next step reports of edits: a lost route's last edge, or else a stranding.
    notices: Vec<(Who, Option<EdgeId>)>,
}

pub(crate) fn register(schema: Schema) -> Schema {
    components::register(schema).with_bequest(|old, new| {
        let is_same = |a: &Traffic, b: &Traffic| a.network.tag == b.network.tag;
        for new in networks_mut(new) {
            let old = networks(old);
            if let Some(old) = old.iter().find(|old| is_same(old, new)).or(old.first()) {
                new.behaviours.clone_from(&old.behaviours);
            }
        }
    })
}

/// Those that a field of a game's state is.
fn networks(part: &dyn Any) -> &[Traffic] {
    (part.downcast_ref().map(std::slice::from_ref))
        .or(part.downcast_ref().map(Option::as_slice))
        .or(part.downcast_ref().map(Vec::<Traffic>::as_slice))
        .unwrap_or_default()
}

fn networks_mut(part: &mut dyn Any) -> &mut [Traffic] {
    if part.is::<Traffic>() {
        part.downcast_mut().map(std::slice::from_mut)
    } else if part.is::<Option<Traffic>>() {
        part.downcast_mut().map(Option::as_mut_slice)
    } else {
        part.downcast_mut().map(Vec::<Traffic>::as_mut_slice)
    }
    .unwrap_or_default()
}

/// Those of its pieces, of which each edge has its own.
fn bytes_of(graph: &PathGraph) -> u64 {
    let pieces = graph
        .edges()
        .map(|edge| edge.points().len() as u64 + (edge.length() / 5e5) as u64);
    32 * pieces.sum::<u64>()
}

const _: () = assert!(size_of::<Piece>() <= 32);

fn number(seat: &SeatId) -> u32 {
    seat.index() as u32
}

impl Record {
    fn of(Traffic { network, state, .. }: &Traffic) -> Self {
        let (mut movers, mut sharer) = (Vec::with_capacity(state.len()), Sharer::default());
        for lane in network.lanes.ids().iter() {
            movers.extend(
                state
                    .cars
                    .get(lane)
                    .iter()
                    .map(|car| TripRecord::of(network, state, car, None, &mut sharer)),
            );
        }
        for junction in network.junctions.ids().iter() {
            let tickets = state.tickets.get(junction).iter();
            movers.extend(tickets.map(|ticket| {
                TripRecord::of(network, state, &ticket.car, Some(ticket), &mut sharer)
            }));
        }
        Self {
            graph: network.graph.clone(),
            rules: network.rules,
            zone: Offset(network.zone),
            tag: network.tag,
            ballast: Ballast::of(bytes_of(&network.graph)),
            movers,
            free_seats: state.free_seats.iter().map(number).collect(),
            motor_seats: state.motors.len() as u32,
            entered: Count(state.entered),
            gates: state.gates.iter(network).collect(),
            forks: ForksRecord::of(&state.forks),
            strained: state.strain.movers.iter().map(number).collect(),
            overfull: (state.strain.lanes.iter())
                .map(|&lane| network.lanes[lane].first_edge)
                .collect(),
            notices: (state.notices.iter())
                .map(|&(entity, edge)| (Who(entity), edge))
                .collect(),
        }
    }

    fn network(&self) -> Result<Network, LoadError> {
        let least = self.rules.max_gap();
        ensure(
            (least..=least.max(to_milli(self.rules.max_zone))).contains(&self.zone.0),
            "its zones do not fit its rules",
        )?;
        self.ballast.allow(bytes_of(&self.graph), "its edges")?;
        let mut network = Network::derive(&self.graph, self.rules, self.zone.0, None);
        network.tag = self.tag;
        Ok(network)
    }

    /// Sizes all that is kept by seat.
    fn lay_seats(&self, state: &mut State) -> Result<(), LoadError> {
        let taken = self.movers.iter().map(|mover| mover.seat);
        let mut seats = Vec::from_iter(taken.chain(self.free_seats.iter().copied()));
        seats.sort_unstable();
        let count = seats.len();
        ensure(
            seats.into_iter().eq(0..count as u32) && self.motor_seats as usize <= count,
            "its seats are not each taken or free",
        )?;
        state.seats.resize(count, Default::default());
        state.places.resize(count, Default::default());
        state
            .motors
            .resize(self.motor_seats as usize, Motor::default());
        state.trips.resize(count);
        state.free_seats.extend(
            self.free_seats
                .iter()
                .map(|&seat| SeatId::new(seat as usize)),
        );
        Ok(())
    }

    fn restore(self) -> Result<Traffic, LoadError> {
        let mut traffic = Traffic::on(self.network()?);
        let (network, state) = (&*traffic.network, &mut traffic.state);
        self.lay_seats(state)?;
        for gate in self.gates {
            ensure(
                gate.edges().into_iter().all(|edge| network.has(edge)),
                "a gate is on no edge",
            )?;
            state.gates.set(network, gate, true);
        }
        let mut routes = Routes::new();
        for mover in self.movers {
            let entity = mover.entity.0;
            (mover.restore(network, state, &mut routes))
                .map_err(|error| error.within(&format!("{entity:?}")))?;
        }
        state.fit(network);
        (state.forks, state.entered) = (self.forks.restore(network)?, self.entered.0);
        for seat in self.strained.into_iter().map(|seat| seat as usize) {
            ensure(
                state
                    .seats
                    .get(seat)
                    .is_some_and(|seat| seat.entity.is_some()),
                "a free seat is under strain",
            )?;
            state.strain.movers.push(SeatId::new(seat));
        }
        for edge in self.overfull {
            ensure(network.has(edge), "a lane that is not there is too full")?;
            state.strain.lanes.push(network.lane_id(edge));
        }
        state.strain.tidy();
        state
            .notices
            .extend(self.notices.iter().map(|&(entity, edge)| (entity.0, edge)));
        Ok(traffic)
    }
}
