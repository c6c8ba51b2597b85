//! The longest steps that keep every gap at the end of the tick.
//!
//! Every step starts at its wish and is only ever lowered. The longest steps are unique, so the
//! order of the work does not matter, and a full ring turns as a whole.

use super::{Scratch, Tick};
use crate::car::{Car, Pace, Ticket};
use crate::network::Network;
use crate::state::work;
use crate::units::{FAR, Milli, NONE};

/// What the junctions at a lane's ends need to know of its movers' steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The front of its first mover reaches no further than this: `FAR` if it has none.
    head: Milli,
    /// How far the front of one more mover at its back may reach.
    tail: Milli,
}

/// Goes through a junction's tickets, oldest first, as if all were on one line.
pub(crate) struct Convoy<'a> {
    network: &'a Network,
    exclusive: bool,
    /// The least tail so far, on the junction's axis.
    tail: Milli,
}

impl<'a> Convoy<'a> {
    #[inline]
    pub(crate) fn new(network: &'a Network, junction: u32) -> Self {
        Self {
            network,
            exclusive: network.junctions[junction as usize].exclusive,
            tail: FAR,
        }
    }

    /// How far a ticket's centre may go, given the earlier ones, which have all been added, and
    /// how far a front may reach on its exit lane. `leader` finds the last of them from its lane.
    #[inline]
    pub(crate) fn bound<'t>(
        &self,
        ticket: &Ticket,
        on_exit: Milli,
        leader: impl FnOnce() -> Option<&'t Ticket>,
    ) -> Milli {
        let (hold, radius): (Milli, Milli) = (
            self.network.holds[ticket.entry as usize],
            ticket.car.radius.into(),
        );
        let bound = (self.tail - ticket.axis).min(ticket.exit_at + on_exit) - radius;
        if bound >= hold {
            return bound;
        }
        // Up to its hold line, only a mover from its own lane is in its way.
        leader()
            .map_or(FAR, |leader| {
                leader.car.tail(self.network.clearance) - radius
            })
            .min(hold)
    }

    #[inline]
    pub(crate) fn add(&mut self, ticket: &Ticket) {
        // In an exclusive junction, the next mover's entry node stands for this one's exit node.
        let shift = match self.exclusive {
            true => -ticket.exit_at,
            false => ticket.axis,
        };
        self.tail = self
            .tail
            .min(ticket.car.tail(self.network.clearance) + shift);
    }
}

/// Finds the last ticket from a lane among those of a junction, and reads each only once.
#[derive(Debug, Default)]
pub(super) struct Leaders {
    /// For each lane: the index of the last ticket read that is from it. Without one, any number.
    last: Vec<u32>,
}

impl Leaders {
    pub(super) fn reserve(&mut self, lanes: usize) {
        self.last.resize(lanes, NONE);
    }

    /// `read` counts the tickets that the calls before have read. It starts at 0.
    #[inline]
    fn find<'t>(
        &mut self,
        earlier: &'t [Ticket],
        read: &mut usize,
        entry: u32,
    ) -> Option<&'t Ticket> {
        work::note(earlier.len() - *read);
        for (ticket, index) in earlier[*read..].iter().zip(*read as u32..) {
            self.last[ticket.entry as usize] = index;
        }
        *read = earlier.len();
        (earlier.get(self.last[entry as usize] as usize)).filter(|ticket| ticket.entry == entry)
    }
}

/// Gives a mover the step that it wishes, as far as its stop.
#[inline]
fn wish(car: &mut Car, pace: Pace) {
    car.step = pace.wish(car).0;
    car.limit(car.stop);
}

impl Tick<'_> {
    /// Gives a lane's movers the steps that they wish, behind each other and the hold line. Returns
    /// whether the first wishes to pass that line.
    #[inline(always)]
    pub(super) fn queue_up(&mut self, lane: u32, pace: Pace) -> bool {
        let (hold, clearance) = (self.network.holds[lane as usize], self.network.clearance);
        let extent = &mut self.scratch.extents[lane as usize];
        let Some((first, others)) = self.state.cars.get_mut(lane).split_first_mut() else {
            *extent = Extent {
                head: FAR,
                tail: FAR,
            };
            return false;
        };
        wish(first, pace);
        // A mover that stands on the line asks even while its wish rounds to nothing.
        let asks = first.at + Milli::from(first.step.max(1)) > hold;
        first.limit(hold);
        let mut tail = first.tail(clearance);
        for car in others {
            wish(car, pace);
            car.limit(tail - Milli::from(car.radius));
            tail = car.tail(clearance);
        }
        let head = first.at + Milli::from(first.step) + Milli::from(first.radius);
        *extent = Extent { head, tail };
        asks
    }

    /// Gives the ticket holders their steps, and lowers steps until all fit together.
    pub(super) fn limit_steps(&mut self) {
        let (network, pace) = (self.network, self.pace());
        // Every junction is about to be settled once, and so need not be listed before that.
        self.scratch.is_unsettled.fill(true);
        for junction in 0..network.junctions.len() as u32 {
            let tickets = self.state.tickets.get_mut(junction);
            if tickets.is_empty() {
                // It stays marked, which keeps it off the list: it has nothing to settle.
                continue;
            }
            for ticket in tickets {
                wish(&mut ticket.car, pace);
            }
            self.settle_junction(junction);
        }
        while let Some(junction) = self.scratch.unsettled.pop() {
            self.settle_junction(junction);
        }
    }

    /// Limits a junction's tickets, and then the lanes that they came from.
    #[inline]
    fn settle_junction(&mut self, junction: u32) {
        let (network, scratch): (&Network, &mut Scratch) = (self.network, self.scratch);
        scratch.is_unsettled[junction as usize] = false;
        let tickets = self.state.tickets.get_mut(junction);
        let mut convoy = Convoy::new(network, junction);
        let mut read = 0;
        for index in 0..tickets.len() {
            let exit = scratch.extents.get(tickets[index].exit as usize);
            let on_exit = exit.map_or(FAR, |exit| exit.tail);
            let bound = convoy.bound(&tickets[index], on_exit, || {
                (scratch.leaders).find(&tickets[..index], &mut read, tickets[index].entry)
            });
            let ticket = &mut tickets[index];
            ticket.car.limit(bound);
            convoy.add(ticket);

            let tail = ticket.car.tail(network.clearance);
            let extent = &mut scratch.extents[ticket.entry as usize];
            if tail < extent.head
                && hold_back(
                    self.state.cars.get_mut(ticket.entry),
                    extent,
                    tail,
                    network.clearance,
                )
            {
                let upstream = network.lane(ticket.entry).upstream;
                if upstream != NONE && !scratch.is_unsettled[upstream as usize] {
                    scratch.is_unsettled[upstream as usize] = true;
                    scratch.unsettled.push(upstream);
                }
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
