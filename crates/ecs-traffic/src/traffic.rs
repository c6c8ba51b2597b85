//! A running network: building it, stepping it and setting its gates and forks.

use std::sync::Arc;

use ecs_motion::Behaviours;
use hecs::World;
use path_core::{GraphBuilder, NodeId, PathGraph, PathSet, StateHash, StateHasher};

use crate::behaviour::declare;
use crate::event::Events;
use crate::network::{Network, Part};
use crate::placing::Newcomer;
use crate::rows::{Survey, write_poses};
use crate::state::State;
use crate::sub_steps::split;
use crate::tick::{Scratch, Tick};
use crate::units::to_units;
use crate::waiting::Wait;
use crate::{
    Fork, Gate, NetworkError, NetworkWarning, Rules, TrafficError, TrafficEvent, TrafficEventKind,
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
    /// The parts that the step moves, each with its number of ticks.
    parts: Vec<(Part, u32)>,
    events: Events,
}

impl Traffic {
    /// A network on a graph, with no movers yet.
    ///
    /// # Errors
    /// If a rule is out of its range, or the graph has no edges.
    pub fn new(graph: &PathGraph, rules: Rules) -> Result<Self, NetworkError> {
        rules.check()?;
        if graph.edges().len() == 0 {
            return Err(NetworkError::NoEdges);
        }
        Ok(Self::on(Network::new(graph, rules)))
    }

    /// A network without edges, for a game that builds all of it by [edits](Self::edit).
    ///
    /// # Errors
    /// If a rule is out of its range.
    pub fn empty(rules: Rules) -> Result<Self, NetworkError> {
        rules.check()?;
        let graph = GraphBuilder::new()
            .build(&PathSet::new())
            .or(Err(NetworkError::NoEdges))?;
        Ok(Self::on(Network::new(&graph, rules)))
    }

    pub(crate) fn on(network: Network) -> Self {
        declare();
        Self {
            state: State::new(&network),
            network: Arc::new(network),
            scratch: Scratch::default(),
            admitted: None,
            behaviours: Behaviours::new(),
            refused: None,
            survey: Survey::default(),
            parts: Vec::new(),
            events: Events::default(),
        }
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
            .take(world, &self.behaviours, &self.network, &self.state);
        split(
            &self.network,
            &self.state,
            &self.survey,
            dt,
            &mut self.parts,
        )?;
        self.reserve();
        self.report_edits(world);
        self.state.update_stops(&self.network);
        (self.survey).apply(&self.network, &mut self.state, &mut self.scratch.untidy);
        for &(part, ticks) in &self.parts {
            let seconds = f64::from(dt) / f64::from(ticks);
            for index in 0..ticks {
                let mut tick: Tick<'_> = Tick {
                    network: &self.network,
                    part,
                    state: &mut self.state,
                    scratch: &mut self.scratch,
                    events: &mut self.events,
                    start: f64::from(index) * seconds,
                    seconds,
                };
                tick.run();
            }
        }
        write_poses(
            world,
            &self.behaviours,
            &self.network,
            &self.state,
            &self.survey,
        );
        for seat in self.scratch.departed.drain(..) {
            self.state.vacate(seat);
        }
        self.state.losses.note_step();
        self.events.sort();
        self.survey.fault.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Sizes the buffers by the number of movers, so that what they later do allocates nothing.
    fn reserve(&mut self) {
        self.state.reserve(&self.network);
        self.scratch.reserve(&self.network, &self.state);
        self.events.reserve(2 * self.state.len());
    }

    /// Reports what edits have done to the entities that are still there.
    fn report_edits(&mut self, world: &World) {
        for (entity, lost) in self
            .state
            .notices
            .drain(..)
            .filter(|notice| world.contains(notice.0))
        {
            let lost = lost.map(|destination| TrafficEventKind::RouteLost { destination });
            self.events
                .push(entity, 0.0, lost.unwrap_or(TrafficEventKind::Stranded));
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

    /// The graph that it runs on, as the last edit left it.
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
        self.check_gate(gate);
        self.state.gates.is_closed(&self.network, gate)
    }

    #[track_caller]
    fn set_gate(&mut self, gate: Gate, closed: bool) {
        self.check_gate(gate);
        self.state.set_gate(&self.network, gate, closed);
    }

    #[track_caller]
    fn check_gate(&self, gate: Gate) {
        for edge in gate.edges() {
            self.network.checked_stretch(edge);
        }
    }

    /// The gates that are closed, in no particular order.
    pub fn closed_gates(&self) -> impl Iterator<Item = Gate> + '_ {
        self.state.gates.iter(&self.network)
    }

    /// Sets how a node deals movers without a route, and starts its dealing afresh.
    ///
    /// # Errors
    /// If the node is not in this network, an edge with a weight or a filter does not leave it, or no weight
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
            parts: Vec::new(),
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
