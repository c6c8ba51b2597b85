//! The longest steps that keep every gap at the end of the tick.
//!
//! Every step starts at its wish and is only ever lowered. The longest steps are unique, so the
//! order of the work does not matter, and a full ring turns as a whole.

use super::{Convoy, Scratch, Tick};
use crate::car::{Car, Stride};
use crate::ids::{JunctionId, LaneId};
use crate::network::Network;
use crate::units::{FAR, Milli};

/// What the junctions at a lane's ends need to know of its movers' steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The front of its first mover reaches no further than this: `FAR` if it has none.
    head: Milli,
    /// How far the front of one more mover at its back may reach.
    tail: Milli,
}

/// Gives a mover the step that it wishes, as far as its stop.
#[inline]
fn wish(car: &mut Car, stride: Stride) {
    car.step = stride.wish(car).0;
    car.limit(car.stop);
}

impl Tick<'_> {
    /// Gives a lane's movers the steps that they wish, behind each other and the hold line. Returns
    /// whether the first wishes to pass that line.
    #[inline(always)]
    pub(super) fn queue_up(&mut self, lane: LaneId, stride: Stride) -> bool {
        let (hold, clearance) = (self.network.holds[lane], self.network.clearance);
        let extent = &mut self.scratch.extents[lane];
        let Some((first, others)) = self.state.cars.get_mut(lane).split_first_mut() else {
            *extent = Extent {
                head: FAR,
                tail: FAR,
            };
            return false;
        };
        wish(first, stride);
        // A mover that stands on the line asks even while its wish rounds to nothing.
        let asks = first.at + Milli::from(first.step.max(1)) > hold;
        first.limit(hold);
        let mut tail = first.tail(clearance);
        for car in others {
            wish(car, stride);
            car.limit(tail - Milli::from(car.radius));
            tail = car.tail(clearance);
        }
        let head = first.at + Milli::from(first.step) + Milli::from(first.radius);
        *extent = Extent { head, tail };
        asks
    }

    /// Gives the ticket holders their steps, and lowers steps until all fit together.
    #[inline(never)]
    pub(super) fn limit_steps(&mut self) {
        let stride = self.stride();
        // Every junction is about to be settled once, and so need not be listed before that.
        self.scratch.is_unsettled.as_mut_slice()[self.part.junctions.indices()].fill(true);
        for junction in self.part.junctions.iter() {
            let tickets = self.state.tickets.get_mut(junction);
            if tickets.is_empty() {
                // It stays marked, which keeps it off the list: it has nothing to settle.
                continue;
            }
            for ticket in tickets {
                wish(&mut ticket.car, stride);
            }
            self.settle_junction(junction);
        }
        self.settle_the_rest();
    }

    /// Makes all steps fit together again, after some in a junction were lowered.
    pub(super) fn settle_again(&mut self, junction: JunctionId) {
        self.scratch.unsettled.push(junction);
        self.settle_the_rest();
    }

    fn settle_the_rest(&mut self) {
        while let Some(junction) = self.scratch.unsettled.pop() {
            self.settle_junction(junction);
        }
    }

    /// Limits a junction's tickets, and then the lanes that they came from.
    #[inline(always)]
    fn settle_junction(&mut self, junction: JunctionId) {
        let (network, scratch): (&Network, &mut Scratch) = (self.network, self.scratch);
        scratch.is_unsettled[junction] = false;
        let tickets = self.state.tickets.get_mut(junction);
        let mut convoy = Convoy::new(network, junction);
        let mut read = 0;
        for index in 0..tickets.len() {
            let (ticket, earlier) = (&tickets[index], &tickets[..index]);
            let on_exit = ticket.exit.map_or(FAR, |exit| scratch.extents[exit].tail);
            let leader = |entry| scratch.leaders.find(earlier, &mut read, entry);
            let bound = convoy.bound((ticket, earlier), on_exit, leader);
            let ticket = &mut tickets[index];
            ticket.car.limit(bound);
            convoy.add(ticket);

            let tail = ticket.car.tail(network.clearance);
            if let Some(entry) = ticket.entry
                && tail < scratch.extents[entry].head
                && hold_back(
                    self.state.cars.get_mut(entry),
                    &mut scratch.extents[entry],
                    tail,
                    network.clearance,
                )
                && let Some(upstream) = network.lanes[entry].upstream
                && !std::mem::replace(&mut scratch.is_unsettled[upstream], true)
            {
                scratch.unsettled.push(upstream);
            }
        }
    }
}

/// Keeps a lane's movers behind `tail`. Returns whether that leaves less room at the lane's back.
#[inline]
fn hold_back(cars: &mut [Car], extent: &mut Extent, mut tail: Milli, clearance: Milli) -> bool {
    for car in cars {
        let before = car.step;
        car.limit(tail - Milli::from(car.radius));
        if car.step == before {
            return false;
        }
        tail = car.tail(clearance);
    }
    let less = tail < extent.tail;
    extent.tail = tail.min(extent.tail);
    less
}
