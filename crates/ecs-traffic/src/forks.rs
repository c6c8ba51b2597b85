//! How a node chooses a branch for a mover without a route.

use std::sync::Arc;

use ecs_motion::internal::not_negative;
use path_core::{EdgeId, NodeId, StateHasher, impl_state_hash};

use crate::NetworkError;
use crate::network::Network;

/// How a node deals its outgoing edges to movers without a route. Either way it skips a branch
/// that is closed or has no room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fork(Option<(u64, Vec<(EdgeId, f32)>)>);

impl Fork {
    /// Each branch in turn, in the order in which the edges were added. Every node starts so.
    pub fn in_turn() -> Self {
        Self(None)
    }

    /// At random from `seed`, in proportion to the weights. A branch without one gets nobody.
    /// Two forks with the same seed draw the same numbers.
    ///
    /// # Panics
    /// If a weight is negative or not finite.
    #[track_caller]
    pub fn weighted(seed: u64, weights: impl IntoIterator<Item = (EdgeId, f32)>) -> Self {
        let weights: Vec<(EdgeId, f32)> = weights.into_iter().collect();
        for &(_, weight) in &weights {
            not_negative(weight, "a weight");
        }
        Self(Some((seed, weights)))
    }
}

#[derive(Clone, Debug)]
struct Settings {
    /// For each node: `None` if it deals in turn.
    seeds: Vec<Option<u64>>,
    /// For each lane, at the node that it leaves.
    weights: Vec<f64>,
}

impl_state_hash!(Settings { seeds, weights });

/// The forks of all nodes.
#[derive(Debug)]
pub(crate) struct Forks {
    settings: Arc<Settings>,
    /// For each node: the branch whose turn it is, or how many numbers it has drawn.
    turns: Vec<u64>,
}

impl_state_hash!(Forks { settings, turns });

impl Clone for Forks {
    fn clone(&self) -> Self {
        Self {
            settings: Arc::clone(&self.settings),
            turns: self.turns.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.settings.clone_from(&source.settings);
        self.turns.clone_from(&source.turns);
    }
}

impl Forks {
    pub(crate) fn new(network: &Network) -> Self {
        let settings = Settings {
            seeds: vec![None; network.graph.nodes().len()],
            weights: vec![1.0; network.lanes.len()],
        };
        Self {
            turns: vec![0; settings.seeds.len()],
            settings: Arc::new(settings),
        }
    }

    pub(crate) fn set(
        &mut self,
        network: &Network,
        node: NodeId,
        fork: &Fork,
    ) -> Result<(), NetworkError> {
        let view = (network.graph.get_node(node)).ok_or(NetworkError::UnknownNode { node })?;
        let mut weights = vec![1.0; view.outgoing().len()];
        if let Some((_, given)) = &fork.0 {
            weights.fill(0.0);
            for &(edge, weight) in given {
                let branch = (view.outgoing().position(|out| out == edge))
                    .ok_or(NetworkError::NotABranch { node, edge })?;
                weights[branch] += f64::from(weight);
            }
            if weights.iter().all(|&weight| weight == 0.0) {
                return Err(NetworkError::NoWeight { node });
            }
        }
        let settings = Arc::make_mut(&mut self.settings);
        settings.seeds[node.index()] = fork.0.as_ref().map(|weighted| weighted.0);
        for (lane, weight) in network.branches(node).zip(weights) {
            settings.weights[lane as usize] = weight;
        }
        self.turns[node.index()] = 0;
        Ok(())
    }

    /// The lane that a node would deal next, of those that are `open`.
    pub(crate) fn pick(
        &self,
        network: &Network,
        node: NodeId,
        open: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let (lanes, turn) = (network.branches(node), self.turns[node.index()]);
        let Some(seed) = self.settings.seeds[node.index()] else {
            let first = lanes.start + turn as u32;
            return (first..lanes.end)
                .chain(lanes.start..first)
                .find(|&lane| open(lane));
        };
        // Each branch displaces the choice so far with its share of the weight so far.
        let (mut choice, mut total): (Option<u32>, f64) = (None, 0.0);
        for (lane, branch) in lanes.zip(0_u32..) {
            let weight = self.settings.weights[lane as usize];
            if weight > 0.0 && open(lane) {
                let bits = StateHasher::hash(&(seed, turn, branch)) >> 32;
                total += weight;
                if bits as f64 * total < weight * (1_u64 << 32) as f64 {
                    choice = Some(lane);
                }
            }
        }
        choice
    }

    /// Notes that a mover takes the lane that was picked for it.
    pub(crate) fn take(&mut self, network: &Network, lane: u32) {
        let node = network.lane(lane).from;
        let turn = &mut self.turns[node.index()];
        *turn = match self.settings.seeds[node.index()] {
            Some(_) => turn.wrapping_add(1),
            None => u64::from(lane - network.branches(node).start + 1),
        };
    }
}
