//! How a junction's earlier tickets limit a later one.

use crate::car::Ticket;
use crate::ids::{JunctionId, LaneId, Per};
use crate::network::{Network, Passing};
use crate::state::work;
use crate::units::{FAR, Milli};

/// Goes through a junction's tickets, oldest first, as if all were on one line.
pub(crate) struct Convoy<'a> {
    network: &'a Network,
    passing: Passing,
    /// The least tail so far, on the junction's axis.
    tail: Milli,
}

impl<'a> Convoy<'a> {
    #[inline]
    pub(crate) fn new(network: &'a Network, junction: JunctionId) -> Self {
        Self {
            network,
            passing: network.junctions[junction].passing,
            tail: FAR,
        }
    }

    /// How far a ticket's front may go behind the `earlier` ones, which have all been added.
    #[inline(always)]
    pub(crate) fn reach(&self, ticket: &Ticket, earlier: &[Ticket]) -> Milli {
        if self.passing != Passing::Shared {
            return self.tail - ticket.axis;
        }
        if earlier.is_empty() {
            FAR
        } else {
            self.reach_among_rivals(ticket, earlier)
        }
    }

    #[inline(never)]
    fn reach_among_rivals(&self, ticket: &Ticket, earlier: &[Ticket]) -> Milli {
        let rivals = earlier
            .iter()
            .filter(|other| self.network.conflict(ticket.movement(), other.movement()));
        let tails = rivals.map(|other| other.car.tail(self.network.clearance) + other.axis);
        tails.fold(FAR, Milli::min) - ticket.axis
    }

    /// How far its centre may go, given also how far a front may reach on its exit lane. `leader`
    /// finds the hindmost of the earlier tickets from a lane.
    #[inline(always)]
    pub(crate) fn bound<'t>(
        &self,
        (ticket, earlier): (&Ticket, &'t [Ticket]),
        on_exit: Milli,
        leader: impl FnOnce(LaneId) -> Option<&'t Ticket>,
    ) -> Milli {
        let radius = Milli::from(ticket.car.radius);
        let bound = self.reach(ticket, earlier).min(ticket.exit_at + on_exit) - radius;
        let Some(entry) = ticket
            .entry
            .filter(|&entry| bound < self.network.holds[entry])
        else {
            return bound;
        };
        // Up to its hold line, only a mover from its own lane is in its way.
        let behind = |leader: &Ticket| leader.car.tail(self.network.clearance) - radius;
        leader(entry)
            .map_or(FAR, behind)
            .min(self.network.holds[entry])
    }

    #[inline]
    pub(crate) fn add(&mut self, ticket: &Ticket) {
        let tail = ticket.car.tail(self.network.clearance) + ticket.shift(self.passing);
        self.tail = self.tail.min(tail);
    }
}

/// Finds the hindmost holder from a lane among those of a junction, and reads each only once.
#[derive(Debug, Default)]
pub(super) struct Leaders {
    /// The index of the hindmost one read that is from a lane. Without one, any number.
    last: Per<LaneId, u32>,
}

impl Leaders {
    pub(super) fn reserve(&mut self, lanes: usize) {
        self.last.resize(lanes, 0);
    }

    /// `read` counts the tickets that the calls before have read. It starts at 0.
    #[inline(never)]
    pub(super) fn find<'t>(
        &mut self,
        earlier: &'t [Ticket],
        read: &mut usize,
        entry: LaneId,
    ) -> Option<&'t Ticket> {
        work::note(earlier.len() - *read);
        let from = |index: u32, entry| {
            earlier
                .get(index as usize)
                .filter(|ticket| ticket.entry == Some(entry))
        };
        for (ticket, index) in earlier[*read..].iter().zip(*read as u32..) {
            let Some(entry) = ticket.entry else { continue };
            // Under strain, the last ticket from a lane may not be the hindmost.
            let is_further_back = |other: &Ticket| other.car.tail(0) < ticket.car.tail(0);
            if !from(self.last[entry], entry).is_some_and(is_further_back) {
                self.last[entry] = index;
            }
        }
        *read = earlier.len();
        from(self.last[entry], entry)
    }
}
