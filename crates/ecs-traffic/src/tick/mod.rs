//! One tick: a step, or a share of one in which nobody moves further than the smallest gap.

mod advance;
mod ask;
mod convoy;
mod grant;
mod limit;
mod plan;
mod priority;
mod rivals;
mod unlock;

pub(crate) use convoy::Convoy;

use crate::car::{Home, Stride};
use crate::event::Events;
use crate::ids::{JunctionId, LaneId, Per, SeatId};
use crate::motor::Lead;
use crate::network::{Network, Part};
use crate::state::State;
use crate::ways::Search;

/// How many movers ahead a loop starts to fetch what lies by their seats, in no order.
const AHEAD: usize = 8;

/// The buffers of a tick. Nothing in them outlasts a step.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    askers: Vec<ask::Asker>,
    /// The index of a lane's asker, if that finds its exit full.
    stuck: Per<LaneId, Option<u32>>,
    pub(crate) search: Search,
    undecided: rivals::Undecided,
    /// Whether a way through a junction has been booked in this tick.
    is_booked: Per<JunctionId, bool>,
    extents: Per<LaneId, limit::Extent>,
    leaders: convoy::Leaders,
    /// The last mover on each lane, while motors plan.
    leads: Per<LaneId, Lead>,
    /// The lanes whose front movers wish to pass the hold line.
    asking: Vec<LaneId>,
    /// The lanes whose front movers are about to brake for the hold line.
    nearing: Vec<LaneId>,
    /// The junctions whose tickets must be limited again, and whether a junction is one.
    unsettled: Vec<JunctionId>,
    is_unsettled: Per<JunctionId, bool>,
    /// The junctions in which a ticket has reached its release line.
    releasing: Vec<JunctionId>,
    /// The queues that must be tidied.
    pub(crate) untidy: Vec<Home>,
    /// The seats of the movers that are no longer in the network, until they are freed.
    pub(crate) departed: Vec<SeatId>,
}

impl Scratch {
    /// Sizes every buffer for the most that a tick with these movers can put in it.
    pub(crate) fn reserve(&mut self, network: &Network, state: &State) {
        let (lanes, junctions, movers) =
            (network.lanes.len(), network.junctions.len(), state.len());
        self.askers.clear();
        self.askers.reserve(lanes);
        self.asking.reserve(lanes);
        self.stuck.resize(lanes, None);
        self.search.reserve(network);
        self.undecided.reserve(lanes.min(movers));
        self.leaders.reserve(lanes);
        self.extents.resize(lanes, limit::Extent::default());
        if !state.motors.is_empty() {
            self.leads.resize(lanes, Lead::NOBODY);
            self.nearing.reserve(lanes);
        }
        self.unsettled.reserve(junctions);
        self.is_unsettled.resize(junctions, false);
        self.is_booked.resize(junctions, false);
        self.releasing.reserve(junctions);
        self.untidy.reserve(movers);
        self.departed.reserve(movers);
    }
}

pub(crate) struct Tick<'a> {
    pub(crate) network: &'a Network,
    /// The lanes and junctions that it moves.
    pub(crate) part: Part,
    pub(crate) state: &'a mut State,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) events: &'a mut Events,
    /// When it starts within the step, and how long it lasts, in seconds.
    pub(crate) start: f64,
    pub(crate) seconds: f64,
}

impl Tick<'_> {
    pub(crate) fn run(&mut self) {
        self.plan_speeds();
        self.wish_and_ask();
        self.find_full_cycles();
        self.give_way();
        self.grant_tickets();
        self.limit_steps();
        self.unlock_strained();
        self.advance_movers();
        self.release_tickets();
    }

    fn stride(&self) -> Stride {
        Stride::new(self.seconds)
    }
}
