//! Giving way where it depends on the pair: on who has priority, or on whose movements conflict.

use std::cmp::Ordering;

use super::Tick;
use super::ask::Asker;
use crate::Merge;
use crate::car::{Car, Ticket};
use crate::ids::LaneId;
use crate::network::{Movement, Passing};
use crate::units::{Milli, to_milli};

impl Tick<'_> {
    /// Marks those of one junction's askers that must give way.
    pub(super) fn give_way_in_pairs(&mut self, askers: &mut [Asker]) {
        let network = self.network;
        for &entry in network.entries(askers[0].junction) {
            if matches!(askers, [only] if only.lane == entry) {
                continue;
            }
            let Some(rival) = self.rival_on(entry) else {
                continue;
            };
            // If the rival has room, its exit. That is known if it asks too, and otherwise takes a search.
            let asking = askers.iter().find(|asker| asker.lane == entry);
            let mut exit: Option<Option<Option<LaneId>>> = asking.map(|asker| Some(asker.exit));
            for asker in askers
                .iter_mut()
                .filter(|asker| asker.lane != entry && !asker.gives_way)
            {
                asker.gives_way = self.is_outranked(asker, entry, &rival)
                    && (exit.get_or_insert_with(|| {
                        Some(self.free_way_of(entry, &rival)?.exit_lane(network))
                    }))
                    .is_some_and(|exit| self.meets(asker, [Some(entry), exit]));
            }
        }
    }

    /// Whether an asker must keep its distance from a mover that makes this movement.
    fn meets(&self, asker: &Asker, movement: Movement) -> bool {
        self.network.junctions[asker.junction].passing != Passing::Shared
            || self
                .network
                .conflict([Some(asker.lane), asker.exit], movement)
    }

    /// Whether an asker lets a rival go first, if that has room and their ways meet.
    fn is_outranked(&self, asker: &Asker, entry: LaneId, rival: &Car) -> bool {
        let (lane, patience) = (&self.network.lanes[entry], self.patience_of(asker));
        match lane.priority.cmp(&self.network.lanes[asker.lane].priority) {
            Ordering::Less => false,
            Ordering::Equal => {
                self.network.rules.merge != Merge::FirstCome
                    && self.state.time_to(rival, lane.length) < asker.arrival
                    && self.state.time_to(rival, lane.hold) < patience
            }
            Ordering::Greater => patience > 0.0 && self.would_slow(asker, entry, rival),
        }
    }

    /// Whether an asker that went now would be less than a gap ahead of the rival: when that passes
    /// its hold line, or when the asker passes its own release line.
    fn would_slow(&self, asker: &Asker, entry: LaneId, rival: &Car) -> bool {
        let (network, lane) = (self.network, &self.network.lanes[entry]);
        let own = Ticket {
            car: self.state.cars.get(asker.lane)[0],
            entry: Some(asker.lane),
            exit: asker.exit,
            exit_at: self.state.trips.of(asker.seat).way.exit_at,
            axis: network.lanes[asker.lane].axis,
        };
        let gap = Milli::from(own.car.radius + rival.radius) + network.clearance;
        // Where the asker must be, less where the rival is.
        let lead = lane.axis + gap - own.shift(network.junctions[asker.junction].passing);
        let motor = rival.has_motor.then(|| &self.state.motors[rival.seat]);
        let foresight = motor.map_or(0, |motor| to_milli(motor.braking_distance(motor.cruise)));
        let is_late = |mark: Milli| {
            self.is_later(
                asker,
                &own,
                mark + lead,
                self.state.time_to(rival, mark - foresight),
            )
        };
        is_late(lane.hold) || is_late(lane.hold.max(own.exit_at + network.zone - lead))
    }

    /// Whether an asker needs more than `seconds` to reach a position, behind the holders that it meets.
    fn is_later(&self, asker: &Asker, own: &Ticket, position: Milli, seconds: f64) -> bool {
        let passing = self.network.junctions[asker.junction].passing;
        let (mut follower, mut mark) = (own, position);
        if self.state.time_to(&own.car, mark) > seconds {
            return true;
        }
        let holders = self.state.tickets.get(asker.junction).iter().rev();
        for holder in holders.filter(|holder| self.meets(asker, holder.movement())) {
            let gap = Milli::from(follower.car.radius + holder.car.radius) + self.network.clearance;
            (follower, mark) = (holder, mark + follower.axis + gap - holder.shift(passing));
            if self.state.time_to(&holder.car, mark) > seconds {
                return true;
            }
        }
        false
    }
}
