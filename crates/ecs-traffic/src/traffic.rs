//! A running network: building it, stepping it and setting its gates and forks.

use std::sync::Arc;

use ecs_motion::Behaviours;
use ecs_motion::internal::check_dt;
use hecs::World;
use path_core::{NodeId, PathGraph, StateHash, StateHasher};

use crate::behaviour::declare;
use crate::event::Events;
use crate::network::Network;
use crate::placing::Newcomer;
use crate::rows::{Survey, write_poses};
use crate::state::State;
use crate::tick::{Scratch, Tick};
use crate::units::{Milli, slower, to_units};
use crate::waiting::Wait;
use crate::{
    Fork, Gate, MAX_SUB_STEPS, NetworkError, NetworkWarning, Rules, TrafficError, TrafficEvent,
};

/// Movers on a [`PathGraph`] that queue, merge and keep their distance.
///
/// It holds all of the movers' state but what is in their [`Mover`](crate::Mover) components, so
/// save and restore it together with the world. A clone shares the graph and its geometry.
#[derive(Debug)]
pub struct Traffic {
    pub(crate) network: Arc<Network>,
    pub(crate) state: State,
    pub(crate) scratch: Scratch,
    /// The mover that an admission has let in, until its entity is known.
    pub(crate) admitted: Option<Newcomer>,
    pub(crate) behaviours: Behaviours,
    /// The last drive that found no room.
    pub(crate) refused: Option<Wait>,
    survey: Survey,
    events: Events,
}

impl Traffic {
    /// An empty network on a graph.
    ///
    /// # Errors
    /// If a rule is out of its range, or the graph has no edges.
    pub fn new(graph: &PathGraph, rules: Rules) -> Result<Self, NetworkError> {
        let network = Network::new(graph, rules)?;
        declare();
        Ok(Self {
            state: State::new(&network),
            network: Arc::new(network),
            scratch: Scratch::default(),
            admitted: None,
            behaviours: Behaviours::new(),
            refused: None,
            survey: Survey::default(),
            events: Events::default(),
        })
    }

    /// Knowing these behaviours, so that a mover conflicts with a game's own too.
    #[must_use]
    pub fn with_behaviours(mut self, behaviours: &Behaviours) -> Self {
        self.behaviours = behaviours.clone();
        self
    }

    /// Moves every mover of this network by `dt` seconds, and writes its `Position`, and its
    /// `Heading` and `PreviousPosition` if it has them. A `Steering` keeps the heading for itself.
    /// It despawns nothing.
    ///
    /// # Errors
    /// A `dt` that is negative, not finite or too long changes nothing and leaves no events. An
    /// entity with missing or conflicting components is left alone and named, and the others move.
    pub fn step(&mut self, world: &mut World, dt: f32) -> Result<(), TrafficError> {
        self.events.clear();
        self.survey
            .take(world, &self.behaviours, &self.network, &self.state.seats);
        let ticks = self.count_ticks(dt)?;
        self.reserve();
        self.state.update_stops(&self.network);
        (self.survey).apply(&self.network, &mut self.state, &mut self.scratch.untidy);
        for index in 0..ticks {
            self.tick(index, f64::from(dt) / f64::from(ticks)).run();
        }
        write_poses(
            world,
            &self.behaviours,
            &self.network,
            &self.state,
            &self.survey,
        );
        for slot in self.scratch.left.drain(..) {
            self.state.vacate(slot);
        }
        self.state.losses.note_step();
        self.events.sort();
        self.survey.fault.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Into how many ticks a step must be split, so that nobody moves more than a gap in one.
    fn count_ticks(&self, dt: f32) -> Result<u32, TrafficError> {
        check_dt(dt).or(Err(TrafficError::BadDt { dt }))?;
        let speed = slower(self.survey.top_speed, self.network.top_speed);
        let least_gap = 2 * Milli::from(self.survey.least_radius) + self.network.clearance;
        // An inexact dt must not split a step of exactly one gap.
        let gaps = f64::from(speed) * f64::from(dt) * (1000.0 - 1e-4) / least_gap as f64;
        if gaps > f64::from(MAX_SUB_STEPS) {
            return Err(TrafficError::StepTooLong { dt, speed });
        }
        Ok((gaps.ceil() as u32).max(u32::from(dt > 0.0)))
    }

    /// Sizes the buffers by the number of movers, so that what they later do allocates nothing.
    fn reserve(&mut self) {
        self.state.reserve(&self.network);
        self.scratch.reserve(&self.network, self.state.len());
        self.events.reserve(2 * self.state.len());
    }

    fn tick(&mut self, index: u32, seconds: f64) -> Tick<'_> {
        Tick {
            network: &self.network,
            state: &mut self.state,
            scratch: &mut self.scratch,
            events: &mut self.events,
            start: f64::from(index) * seconds,
            seconds,
        }
    }

    /// The events of the last step: by time, then by entity, then in the order of happening.
    pub fn events(&self) -> impl ExactSizeIterator<Item = TrafficEvent> + Clone {
        (self.events.iter()).map(|(entity, time, kind)| TrafficEvent { entity, time, kind })
    }

    /// The number of movers in the network. One that was despawned counts until the next step.
    pub fn len(&self) -> usize {
        self.state.len()
    }

    /// Whether there are no movers in the network.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The graph that it runs on.
    pub fn graph(&self) -> &PathGraph {
        &self.network.graph
    }

    /// How many units before a junction movers wait, and how many after it they give it up.
    pub fn zone_length(&self) -> f32 {
        to_units(self.network.zone)
    }

    /// The places where the graph's shape sits badly with the rules. Each call looks afresh.
    pub fn warnings(&self) -> impl Iterator<Item = NetworkWarning> + '_ {
        self.network.warnings()
    }

    /// Closes a gate.
    ///
    /// # Panics
    /// If its edge is not in this network.
    #[track_caller]
    pub fn close_gate(&mut self, gate: Gate) {
        self.set_gate(gate, true);
    }

    /// Opens a gate.
    ///
    /// # Panics
    /// If its edge is not in this network.
    #[track_caller]
    pub fn open_gate(&mut self, gate: Gate) {
        self.set_gate(gate, false);
    }

    /// Whether a gate is closed.
    ///
    /// # Panics
    /// If its edge is not in this network.
    #[track_caller]
    pub fn is_closed(&self, gate: Gate) -> bool {
        self.state.gates.is_closed(&self.network, gate)
    }

    #[track_caller]
    fn set_gate(&mut self, gate: Gate, closed: bool) {
        self.state.set_gate(&self.network, gate, closed);
    }

    /// Sets how a node deals movers without a route, and starts its dealing afresh.
    ///
    /// # Errors
    /// If the node is not in this network, an edge with a weight does not leave it, or no weight
    /// is above zero. Nothing has then changed.
    pub fn set_fork(&mut self, node: NodeId, fork: &Fork) -> Result<(), NetworkError> {
        self.state.forks.set(&self.network, node, fork)
    }
}

/// The clone has the same events, and buffers of its own that are not yet warm. `clone_from` keeps
/// the warm ones.
impl Clone for Traffic {
    fn clone(&self) -> Self {
        Self {
            network: Arc::clone(&self.network),
            state: self.state.clone(),
            scratch: Scratch::default(),
            admitted: None,
            behaviours: self.behaviours.clone(),
            refused: None,
            survey: Survey::default(),
            events: self.events.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.network.clone_from(&source.network);
        self.state.clone_from(&source.state);
        (self.admitted, self.refused) = (None, None);
        self.events.clear();
        self.events.extend(source.events.iter());
        self.events.sort();
        self.behaviours.clone_from(&source.behaviours);
    }
}

impl StateHash for Traffic {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.network.digest.hash_state(hasher);
        self.state.hash(&self.network, hasher);
    }
}
