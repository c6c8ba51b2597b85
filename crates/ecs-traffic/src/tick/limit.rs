//! The longest steps that keep every gap at the end of the tick.
//!
//! Every step starts at its wish and is only ever lowered. The longest steps are unique, so the
//! order of the work does not matter, and a full ring turns as a whole.

use super::{Scratch, Tick};
use crate::car::{Car, Pace, Ticket};
use crate::network::{Lane, Network};
use crate::units::{FAR, Milli, NONE};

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

    /// How far a ticket's centre may go, given the `earlier` ones, which have all been added, and
    /// how far a front may reach on its exit lane.
    #[inline]
    pub(crate) fn bound(&self, ticket: &Ticket, earlier: &[Ticket], on_exit: Milli) -> Milli {
        let (entry, radius): (&Lane, Milli) =
            (self.network.lane(ticket.entry), ticket.car.radius.into());
        let bound: Milli = (self.tail - entry.axis).min(ticket.exit_at + on_exit) - radius;
        if bound >= entry.hold {
            return bound;
        }
        // Up to its hold line, only a mover from its own lane is in its way.
        (earlier.iter().rfind(|other| other.entry == ticket.entry))
            .map_or(FAR, |leader: &Ticket| {
                leader.car.tail(self.network.clearance) - radius
            })
            .min(entry.hold)
    }

    #[inline]
    pub(crate) fn add(&mut self, ticket: &Ticket) {
        // In an exclusive junction, the next mover's entry node stands for this one's exit node.
        let shift: Milli = match self.exclusive {
            true => -ticket.exit_at,
            false => self.network.lane(ticket.entry).axis,
        };
        self.tail = self
            .tail
            .min(ticket.car.tail(self.network.clearance) + shift);
    }
}

/// Gives a mover the step that it wishes, as far as its stop.
#[inline]
fn wish(car: &mut Car, pace: Pace) {
    car.step = pace.wish(car).0;
    car.limit(car.stop);
}

impl Tick<'_> {
    pub(super) fn limit_steps(&mut self) {
        let (network, pace): (&Network, Pace) = (self.network, self.pace());
        for ((lane, back), index) in (network.lanes.iter().zip(&mut self.scratch.backs)).zip(0..) {
            let mut behind: Milli = FAR;
            for car in self.state.cars.get_mut(index) {
                wish(car, pace);
                car.limit(lane.hold.min(behind - Milli::from(car.radius)));
                behind = car.tail(network.clearance);
            }
            *back = behind;
        }
        // Every junction is about to be settled once, and so need not be listed before that.
        self.scratch.is_unsettled.fill(true);
        for junction in 0..network.junctions.len() as u32 {
            for ticket in self.state.tickets.get_mut(junction) {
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
        let tickets: &mut [Ticket] = self.state.tickets.get_mut(junction);
        let mut convoy: Convoy<'_> = Convoy::new(network, junction);
        for index in 0..tickets.len() {
            let on_exit: Milli = *scratch
                .backs
                .get(tickets[index].exit as usize)
                .unwrap_or(&FAR);
            let bound: Milli = convoy.bound(&tickets[index], &tickets[..index], on_exit);
            let ticket: &mut Ticket = &mut tickets[index];
            ticket.car.limit(bound);
            convoy.add(ticket);

            let cars: &mut [Car] = self.state.cars.get_mut(ticket.entry);
            let back: &mut Milli = &mut scratch.backs[ticket.entry as usize];
            if hold_back(
                cars,
                back,
                ticket.car.tail(network.clearance),
                network.clearance,
            ) {
                let upstream: u32 = network.lane(ticket.entry).upstream;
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
fn hold_back(cars: &mut [Car], back: &mut Milli, mut tail: Milli, clearance: Milli) -> bool {
    for car in cars {
        let before: i32 = car.step;
        car.limit(tail - Milli::from(car.radius));
        if car.step == before {
            return false;
        }
        tail = car.tail(clearance);
    }
    let less: bool = tail < *back;
    *back = tail.min(*back);
    less
}
