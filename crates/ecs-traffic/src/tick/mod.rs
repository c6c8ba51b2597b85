//! One tick: a step, or a part of one in which nobody moves further than the smallest gap.

mod advance;
mod ask;
mod deal;
mod grant;
mod limit;
mod rivals;
mod room;

pub(crate) use limit::Convoy;

use crate::car::{Home, Pace};
use crate::event::Events;
use crate::network::Network;
use crate::state::State;
use crate::units::NONE;

/// The buffers of a tick. Nothing in them outlasts a step.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    askers: Vec<ask::Asker>,
    /// For each lane: the index of its asker, if that finds its exit full. Otherwise `NONE`.
    stuck: Vec<u32>,
    search: deal::Search,
    undecided: rivals::Undecided,
    /// For each lane.
    extents: Vec<limit::Extent>,
    leaders: limit::Leaders,
    /// The junctions whose tickets must be limited again, and for each junction whether it is one.
    unsettled: Vec<u32>,
    is_unsettled: Vec<bool>,
    /// The junctions in which a ticket has reached its release line.
    releasing: Vec<u32>,
    /// The queues that must be tidied.
    pub(crate) untidy: Vec<Home>,
    /// The slots of the movers that have left the network, until they are freed.
    pub(crate) left: Vec<u32>,
}

impl Scratch {
    /// Sizes every buffer for the most that a tick with this many movers can put in it.
    pub(crate) fn reserve(&mut self, network: &Network, movers: usize) {
        let (lanes, junctions) = (network.lanes.len(), network.junctions.len());
        self.askers.clear();
        self.askers.reserve(lanes);
        self.stuck.resize(lanes, NONE);
        self.search.reserve(network);
        self.undecided.reserve(lanes.min(movers));
        self.leaders.reserve(lanes);
        self.extents.resize(lanes, limit::Extent::default());
        self.unsettled.reserve(junctions);
        self.is_unsettled.resize(junctions, false);
        self.releasing.reserve(junctions);
        self.untidy.reserve(movers);
        self.left.reserve(movers);
    }
}

pub(crate) struct Tick<'a> {
    pub(crate) network: &'a Network,
    pub(crate) state: &'a mut State,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) events: &'a mut Events,
    /// When it starts within the step, and how long it lasts, in seconds.
    pub(crate) start: f64,
    pub(crate) seconds: f64,
}

impl Tick<'_> {
    pub(crate) fn run(&mut self) {
        self.wish_and_ask();
        self.find_full_cycles();
        self.give_way_to_sooner();
        self.grant_tickets();
        self.limit_steps();
        self.advance_movers();
        self.release_tickets();
    }

    fn pace(&self) -> Pace {
        Pace::new(self.seconds)
    }
}
