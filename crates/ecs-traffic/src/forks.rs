//! How a node chooses a branch for a mover without a route.

use std::sync::Arc;

use ecs_motion::internal::{not_negative, prefetch};
use path_core::{EdgeId, NodeId, StateHash, StateHasher, impl_state_hash};

use crate::NetworkError;
use crate::ids::LaneId;
use crate::network::Network;
use crate::state::clone_by_field;

/// How a node deals its outgoing edges to movers without a route. Either way it skips a branch
/// that is closed or has no room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fork {
    setting: Setting,
    weights: Vec<(EdgeId, f32)>,
}

/// What is set on a node.
#[derive(Clone, Debug, Default, PartialEq)]
struct Setting {
    /// `None` if it deals in turn.
    seed: Option<u64>,
    /// Each branch that has a filter: once without a kind, and once with each that it takes.
    filters: Vec<(EdgeId, Option<u16>)>,
}

impl_state_hash!(Setting { seed, filters });

impl Setting {
    #[inline]
    fn takes(&self, branch: EdgeId, kind: u16) -> bool {
        let (mut is_named, mut has_filter) = (false, false);
        for &(edge, taken) in &self.filters {
            if (edge, taken) == (branch, Some(kind)) {
                return true;
            }
            (is_named, has_filter) = (
                is_named | (taken == Some(kind)),
                has_filter | (edge == branch),
            );
        }
        !is_named && !has_filter
    }
}

impl Fork {
    /// Each branch in turn, in the order in which the edges were added. Every node starts so.
    pub fn in_turn() -> Self {
        Self::default()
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
        let setting = Setting {
            seed: Some(seed),
            filters: Vec::new(),
        };
        Self { setting, weights }
    }

    /// Lets a branch take only movers of these [kinds](crate::Drive::with_kind). A kind that is
    /// named takes only the branches that name it, and any other only those without a filter.
    #[must_use]
    pub fn with_filter(mut self, branch: EdgeId, kinds: impl IntoIterator<Item = u16>) -> Self {
        let kinds = kinds.into_iter().map(Some).chain([None]);
        self.setting
            .filters
            .extend(kinds.map(|kind| (branch, kind)));
        self
    }
}

#[derive(Clone, Debug, Default)]
struct Settings {
    /// By the ids of the nodes. Both are empty until a fork is set.
    nodes: Vec<Setting>,
    /// By the ids of the edges.
    weights: Vec<f64>,
}

/// The forks of all nodes.
#[derive(Debug, Default)]
pub(crate) struct Forks {
    settings: Arc<Settings>,
    /// For each node: the id from which the next branch is sought, or how many numbers it has drawn.
    turns: Vec<u64>,
}

clone_by_field!(Forks { settings, turns });

impl StateHash for Forks {
    /// Only what is set counts, so that equal forks hash alike however they came about.
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Settings { nodes, weights } = &*self.settings;
        let set = (0_u32..)
            .zip(nodes)
            .filter(|(_, setting)| **setting != Setting::default());
        set.for_each(|setting| setting.hash_state(hasher));
        let weighted = (0_u32..).zip(weights).filter(|(_, weight)| **weight > 0.0);
        weighted.for_each(|weight| weight.hash_state(hasher));
        self.turns.hash_state(hasher);
    }
}

impl Forks {
    /// Makes room for a network's nodes, and forgets the branches that it has not. A fork that is
    /// left with no weight deals in turn.
    pub(crate) fn fit(&mut self, network: &Network) {
        self.turns.resize(network.graph.id_counts()[1], 0);
        for node in network.graph.nodes() {
            let index = node.id().index();
            let Some(setting) = self.settings.nodes.get(index) else {
                break;
            };
            let is_branch =
                |filter: &(EdgeId, Option<u16>)| node.outgoing().any(|edge| edge == filter.0);
            let lacks_weight =
                setting.seed.is_some() && node.outgoing().all(|edge| self.weight_of(edge) == 0.0);
            if lacks_weight || !setting.filters.iter().all(is_branch) {
                let setting = &mut Arc::make_mut(&mut self.settings).nodes[index];
                setting.filters.retain(is_branch);
                if lacks_weight {
                    (setting.seed, self.turns[index]) = (None, 0);
                }
            }
        }
    }

    pub(crate) fn set(
        &mut self,
        network: &Network,
        node: NodeId,
        Fork { setting, weights }: &Fork,
    ) -> Result<(), NetworkError> {
        let view = (network.graph.get_node(node)).ok_or(NetworkError::UnknownNode { node })?;
        let mut named = (weights.iter().map(|weight| weight.0))
            .chain(setting.filters.iter().map(|filter| filter.0));
        if let Some(edge) = named.find(|&edge| {
            network
                .graph
                .get_edge(edge)
                .is_none_or(|edge| edge.from() != node)
        }) {
            return Err(NetworkError::NotABranch { node, edge });
        }
        if setting.seed.is_some() && weights.iter().all(|weight| weight.1 == 0.0) {
            return Err(NetworkError::NoWeight { node });
        }
        let (settings, [edge_ids, node_ids]) =
            (Arc::make_mut(&mut self.settings), network.graph.id_counts());
        settings.nodes.resize(node_ids, Setting::default());
        settings.weights.resize(edge_ids, 0.0);
        settings.nodes[node.index()].clone_from(setting);
        view.outgoing()
            .for_each(|edge| settings.weights[edge.index()] = 0.0);
        for &(edge, weight) in weights {
            settings.weights[edge.index()] += f64::from(weight);
        }
        self.turns[node.index()] = 0;
        Ok(())
    }

    /// Starts to fetch a node's fork into the cache.
    #[inline]
    pub(crate) fn warm(&self, node: NodeId) {
        prefetch(&self.turns[node.index()]);
        prefetch(self.settings.nodes.as_ptr().wrapping_add(node.index()));
    }

    #[inline]
    fn weight_of(&self, branch: EdgeId) -> f64 {
        self.settings
            .weights
            .get(branch.index())
            .copied()
            .unwrap_or(0.0)
    }

    /// The lane that a node would deal next, of those that are `open` and take this kind, if any.
    #[inline]
    pub(crate) fn pick(
        &self,
        network: &Network,
        node: NodeId,
        kind: Option<u16>,
        open: impl Fn(LaneId) -> bool,
    ) -> Option<LaneId> {
        let (lanes, turn) = (network.branches(node), self.turns[node.index()]);
        let setting = self.settings.nodes.get(node.index());
        let edge = |lane: LaneId| network.lanes[lane].first_edge;
        // A node with one way on is no fork.
        let sorting = setting.zip(kind).filter(|_| lanes.len() > 1);
        let takes = |lane| sorting.is_none_or(|(setting, kind)| setting.takes(edge(lane), kind));
        let Some(seed) = setting.and_then(|setting| setting.seed) else {
            let served = lanes
                .iter()
                .take_while(|&lane| (edge(lane).index() as u64) < turn)
                .count();
            let mut in_turn = lanes.iter().skip(served).chain(lanes.iter().take(served));
            return in_turn.find(|&lane| takes(lane) && open(lane));
        };
        // Each branch displaces the choice so far with its share of the weight so far.
        let (mut choice, mut total): (Option<LaneId>, f64) = (None, 0.0);
        for (lane, branch) in lanes.iter().zip(0_u32..) {
            let weight = self.weight_of(edge(lane));
            if weight > 0.0 && takes(lane) && open(lane) {
                let bits = StateHasher::hash(&(seed, turn, branch)) >> 32;
                total += weight;
                if bits as f64 * total < weight * (1_u64 << 32) as f64 {
                    choice = Some(lane);
                }
            }
        }
        choice
    }

    /// Notes that a mover takes the branch that was picked for it.
    pub(crate) fn take(&mut self, network: &Network, branch: EdgeId) {
        let node = network.lane_of(branch).from.index();
        self.turns[node] = match self
            .settings
            .nodes
            .get(node)
            .and_then(|setting| setting.seed)
        {
            Some(_) => self.turns[node].wrapping_add(1),
            None => branch.index() as u64 + 1,
        };
    }
}

#[cfg(feature = "serde")]
pub(crate) mod record {
    use path_core::LoadError;
    use path_core::internal::{Bits, Seconds as Weight, ensure};
    use serde::{Deserialize, Serialize};

    use std::sync::Arc;

    use path_core::EdgeId;

    use super::{Forks, Setting, Settings};
    use crate::network::Network;

    /// By the ids of nodes and edges, and only where they differ from those of a new network.
    #[derive(Serialize, Deserialize)]
    pub(crate) struct ForksRecord {
        nodes: Vec<Node>,
        weights: Vec<(u32, Weight)>,
    }

    #[derive(Serialize, Deserialize)]
    struct Node {
        id: u32,
        seed: Option<Bits>,
        filters: Vec<(EdgeId, Option<u16>)>,
        /// The id from which it seeks its next branch, or how many numbers it has drawn.
        turn: Bits,
    }

    impl ForksRecord {
        pub(crate) fn of(Forks { settings, turns }: &Forks) -> Self {
            let nodes = (0..).zip(turns).filter_map(|(id, &turn)| {
                let Setting { seed, filters } =
                    settings.nodes.get(id as usize).cloned().unwrap_or_default();
                let is_set = turn != 0 || seed.is_some() || !filters.is_empty();
                is_set.then_some(Node {
                    id,
                    seed: seed.map(Bits),
                    filters,
                    turn: Bits(turn),
                })
            });
            let weights = (0..)
                .zip(&settings.weights)
                .filter(|(_, weight)| **weight > 0.0);
            Self {
                nodes: nodes.collect(),
                weights: weights.map(|(id, &weight)| (id, weight.into())).collect(),
            }
        }

        pub(crate) fn restore(self, network: &Network) -> Result<Forks, LoadError> {
            let [edge_ids, node_ids] = network.graph.id_counts();
            let (mut settings, mut turns) = (Settings::default(), vec![0; node_ids]);
            for Node {
                id,
                seed,
                filters,
                turn,
            } in self.nodes
            {
                ensure((id as usize) < node_ids, "a fork is at no node")?;
                turns[id as usize] = turn.0;
                if seed.is_some() || !filters.is_empty() {
                    settings.nodes.resize(node_ids, Setting::default());
                    settings.nodes[id as usize] = Setting {
                        seed: seed.map(u64::from),
                        filters,
                    };
                }
            }
            for (id, weight) in self.weights {
                ensure((id as usize) < edge_ids, "a weight is on no edge")?;
                settings.weights.resize(edge_ids, 0.0);
                settings.weights[id as usize] = weight.0;
            }
            Ok(Forks {
                settings: Arc::new(settings),
                turns,
            })
        }
    }
}
