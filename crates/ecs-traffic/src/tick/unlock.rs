//! Keeping strained places moving.
//!
//! A mover that is under its gap waits, and a lane that is overfull admits nobody. On a cycle, that
//! can leave all waiting for each other. So the waits are followed from each strained place. If they
//! close into a knot that waits for nothing else, those in it that lack a ticket get one or, if none
//! does, all of it moves on together.

use std::collections::BTreeMap;

use super::Tick;
use super::ask::heads_for_junction;
use crate::TrafficEventKind;
use crate::car::{Car, Home};
use crate::ids::{JunctionId, LaneId, SeatId};
use crate::network::strong_components;
use crate::state::{Room, Spot};
use crate::units::Milli;

/// A mover that wishes to move, and cannot.
#[derive(Clone, Copy)]
struct Waiter {
    spot: Spot,
    /// It waits for something that is not another waiter.
    waits_for_other: bool,
    /// The lane at whose hold line it waits for room.
    asks_on: Option<LaneId>,
}

/// Who waits for whom.
#[derive(Default)]
struct Waits {
    waiters: Vec<Waiter>,
    indices: BTreeMap<SeatId, u32>,
    links: Vec<(usize, u32)>,
}

impl Waits {
    /// The groups in which all wait for each other, and for nothing else.
    fn knots(self) -> Vec<Vec<Waiter>> {
        let Self { waiters, links, .. } = self;
        let labels = strong_components(waiters.len(), &links);
        let mut is_knot = vec![true; waiters.len()];
        for (from, to) in links {
            is_knot[labels[from] as usize] &= labels[from] == labels[to as usize];
        }
        for (waiter, &label) in waiters.iter().zip(&labels) {
            is_knot[label as usize] &= !waiter.waits_for_other;
        }
        let mut knots: BTreeMap<u32, Vec<Waiter>> = BTreeMap::new();
        for (waiter, label) in waiters
            .into_iter()
            .zip(labels)
            .filter(|(_, label)| is_knot[*label as usize])
        {
            knots.entry(label).or_default().push(waiter);
        }
        knots.into_values().collect()
    }
}

impl Tick<'_> {
    #[inline]
    pub(super) fn unlock_strained(&mut self) {
        if !self.state.strain.is_empty() {
            self.unlock();
        }
    }

    #[cold]
    fn unlock(&mut self) {
        self.keep_behind_later_holders();
        let strained = self.ease_strain();
        let knots = self.follow_waits(strained).knots();
        let steps = Vec::from_iter(knots.iter().map(|knot| self.common_step(knot)));
        let mut squeezed: Vec<SeatId> = Vec::new();
        for (knot, _) in knots.iter().zip(&steps).filter(|(_, step)| **step > 0) {
            squeezed.extend(knot.iter().filter_map(|waiter| self.under_gap(waiter.spot)));
        }
        for (knot, step) in knots.iter().zip(steps) {
            knot.iter()
                .for_each(|waiter| self.state.car_at_mut(waiter.spot).step = step);
        }
        for seat in squeezed {
            self.events.push(
                self.state.entity_in(seat),
                self.start as f32,
                TrafficEventKind::Squeezed,
            );
            self.state.strain.movers.push(seat);
        }
        self.force_tickets(
            knots
                .iter()
                .flatten()
                .filter_map(|waiter| waiter.asks_on)
                .collect(),
        );
        self.state.strain.tidy();
    }

    /// Where a strained mover is, if it is still in the network and in this tick's part.
    fn strained_spot(&self, seat: SeatId) -> Option<Spot> {
        let place = &self.state.places[seat];
        let is_here = place.phase.is_in_network()
            && self
                .part
                .lanes
                .contains(self.network.stretch_of(place.piece).lane);
        is_here.then(|| self.state.spot_of(self.network, seat))
    }

    /// Where tickets may be out of order, keeps each holder from running into a later one.
    fn keep_behind_later_holders(&mut self) {
        let spots = self
            .state
            .strain
            .movers
            .iter()
            .filter_map(|&seat| self.strained_spot(seat));
        let mut junctions: Vec<JunctionId> =
            Vec::from_iter(spots.filter_map(|spot| match spot.home {
                Home::Junction(junction) => Some(junction),
                Home::Lane(_) => None,
            }));
        junctions.sort_unstable();
        junctions.dedup();
        for junction in junctions {
            for index in 0..self.state.tickets.get(junction).len() {
                let mut slack = self.network.max_gap + self.network.zone;
                self.state
                    .bonds_to_later(self.network, junction, index, |bond| {
                        slack = slack.min(bond.slack)
                    });
                let car = &mut self.state.tickets.get_mut(junction)[index].car;
                car.limit(car.at + slack);
            }
            self.settle_again(junction);
        }
    }

    /// Stops watching what is as usual again, and returns the movers to look at for the rest.
    fn ease_strain(&mut self) -> Vec<Spot> {
        let (mut strain, mut spots) = (std::mem::take(&mut self.state.strain), Vec::new());
        strain.movers.retain(|&seat| {
            let Some(spot) = self.strained_spot(seat) else {
                return true;
            };
            spots.push(spot);
            self.state.car_at(spot).step == 0 || self.under_gap(spot).is_some()
        });
        strain.lanes.retain(|&lane| {
            !self.part.lanes.contains(lane) || {
                spots.extend(self.front_of(lane));
                self.state.is_overfull(self.network, lane)
            }
        });
        self.state.strain = strain;
        spots
    }

    fn under_gap(&self, spot: Spot) -> Option<SeatId> {
        let mut is_under = false;
        self.state
            .bonds(self.network, spot, |bond| is_under |= bond.is_under_gap);
        is_under.then_some(self.state.car_at(spot).seat)
    }

    /// The mover that must get on for a full lane to have room.
    fn front_of(&self, id: LaneId) -> Option<Spot> {
        let (lane, state) = (&self.network.lanes[id], &*self.state);
        if !state.cars.get(id).is_empty() {
            return Some(Spot {
                home: Home::Lane(id),
                index: 0,
            });
        }
        let leaving = state
            .tickets_at(lane.downstream)
            .iter()
            .rposition(|ticket| ticket.entry == Some(id) && ticket.car.at < lane.hold);
        let coming = state
            .tickets_at(lane.upstream)
            .iter()
            .position(|ticket| ticket.exit == Some(id));
        let (junction, index) = lane.downstream.zip(leaving).or(lane.upstream.zip(coming))?;
        Some(Spot {
            home: Home::Junction(junction),
            index,
        })
    }

    /// The index of the mover at a spot among the waiters, if it is one.
    fn enlist(&self, waits: &mut Waits, spot: Spot) -> Option<u32> {
        let car: &Car = self.state.car_at(spot);
        if car.step > 0 || car.at >= car.stop || self.stride().wish(car).0 == 0 {
            return None;
        }
        Some(*waits.indices.entry(car.seat).or_insert_with(|| {
            waits.waiters.push(Waiter {
                spot,
                waits_for_other: false,
                asks_on: None,
            });
            waits.waiters.len() as u32 - 1
        }))
    }

    fn follow_waits(&mut self, from: Vec<Spot>) -> Waits {
        let (network, mut waits) = (self.network, Waits::default());
        from.into_iter()
            .for_each(|spot| _ = self.enlist(&mut waits, spot));
        let (mut next, mut causes): (usize, Vec<Option<Spot>>) = (0, Vec::new());
        while let Some(&Waiter { spot, .. }) = waits.waiters.get(next) {
            self.state.bonds(network, spot, |bond| {
                causes.extend((bond.slack <= 0).then_some(Some(bond.leader)))
            });
            let car = *self.state.car_at(spot);
            if let Home::Lane(lane) = spot.home
                && spot.index == 0
                && car.at >= network.holds[lane]
            {
                let prospect = heads_for_junction(&car, &network.lanes[lane]).then(|| {
                    self.scratch
                        .search
                        .prospect(network, self.state, lane, car.seat)
                });
                let full = prospect.flatten().filter(|&(_, room)| room == Room::Full);
                causes.push(full.and_then(|(way, _)| self.front_of(way.exit_lane(network)?)));
                waits.waiters[next].asks_on = Some(lane);
            }
            waits.waiters[next].waits_for_other = causes.is_empty();
            for cause in causes.drain(..) {
                match cause.and_then(|cause| self.enlist(&mut waits, cause)) {
                    Some(index) => waits.links.push((next, index)),
                    None => waits.waiters[next].waits_for_other = true,
                }
            }
            next += 1;
        }
        waits
    }

    /// The longest step that all of a knot can take together: none if one waits at a hold line.
    fn common_step(&self, knot: &[Waiter]) -> i32 {
        let mut step: Milli = i32::MAX.into();
        for &Waiter { spot, .. } in knot {
            let car = self.state.car_at(spot);
            step = step
                .min(self.stride().wish(car).0.into())
                .min(car.stop - car.at);
            if let Home::Lane(lane) = spot.home {
                step = step.min(self.network.holds[lane] - car.at);
            }
            // The bonds that have no slack are all within the knot.
            self.state.bonds(self.network, spot, |bond| {
                let moves_too = || knot.iter().any(|waiter| waiter.spot == bond.leader);
                if (1..step).contains(&bond.slack) && (bond.is_under_gap || !moves_too()) {
                    step = bond.slack;
                }
            });
        }
        step as i32
    }

    /// Gives the front movers of these lanes tickets, although their exits are full.
    fn force_tickets(&mut self, mut lanes: Vec<LaneId>) {
        let state = &*self.state;
        lanes.sort_by_key(|&lane| state.trips.of(state.cars.get(lane)[0].seat).serial);
        for lane in lanes {
            let seat = self.state.cars.get(lane)[0].seat;
            if self.choose_way(lane, seat).is_some() {
                self.book_way(seat);
                self.issue_ticket(lane);
                let exit = self.state.trips.of(seat).way.exit_lane(self.network);
                self.state.strain.lanes.extend(exit);
            }
        }
    }
}
