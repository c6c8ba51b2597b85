//! A network's `forks` and `gates`.

use std::collections::BTreeSet;

use anyhow::Result;
use ecs_motion::StateHasher;
use ecs_traffic::{EdgeId, Fork, Gate, NodeId, PathGraph, Traffic};

use super::document::{Item, Table};
use super::network::Network;
use crate::limits::MAX_NUMBER;
use crate::script::Signal;

/// What a fork says of one edge, and where it says so.
struct Branch<'a> {
    item: Item<'a>,
    edge: EdgeId,
    rule: Rule,
}

enum Rule {
    Weight(f32),
    Kinds(Vec<u16>),
}

/// For each state of the network, the forks to set on coming to it: those that have gained a branch.
pub(super) fn forks(
    table: &Table<'_>,
    network: &Network,
    seed: u64,
) -> Result<Vec<Vec<(NodeId, Fork)>>> {
    let mut settings: Vec<Vec<(NodeId, Fork)>> = vec![Vec::new(); network.states.len()];
    let mut taken: BTreeSet<(usize, NodeId)> = BTreeSet::new();
    for (index, item) in (0_u64..).zip(table.list("forks")?) {
        let (branches, seed) = (branches(&item, network)?, StateHasher::hash(&(seed, index)));
        let mut before: (Option<NodeId>, Vec<EdgeId>) = (None, Vec::new());
        for (state, graph) in network.states.iter().map(Traffic::graph).enumerate() {
            let is_built = |branch: &&Branch<'_>| graph.get_edge(branch.edge).is_some();
            let built = Vec::from_iter(branches.iter().filter(is_built));
            let node = common_start(&built, graph)?;
            if let Some(node) = node {
                item.ensure(
                    taken.insert((state, node)),
                    "another fork is at the same node",
                )?;
                if before.0 != Some(node) || built.iter().any(|new| !before.1.contains(&new.edge)) {
                    settings[state].push((node, fork(&built, seed)));
                }
            }
            before = (node, built.iter().map(|branch| branch.edge).collect());
        }
    }
    Ok(settings)
}

fn branches<'a>(item: &Item<'a>, network: &Network) -> Result<Vec<Branch<'a>>> {
    let table = item.table(&["weights", "kinds"])?;
    let mut branches: Vec<Branch<'a>> = Vec::new();
    let mut add = |name: &str, item: Item<'a>, rule: Rule| -> Result<()> {
        let edge = network.names.way_named(name, &item)?[0];
        branches.push(Branch { item, edge, rule });
        Ok(())
    };
    if table.get("weights").is_some() || table.get("kinds").is_none() {
        let (list, mut total) = (table.need("weights")?, 0.0);
        for (name, item) in list.entries()? {
            let weight = item.amount()?;
            total += weight;
            add(name, item, Rule::Weight(weight))?;
        }
        list.ensure(total > 0.0, "some edge needs a weight above 0")?;
    }
    for (name, item) in table.read("kinds", Item::entries)?.unwrap_or_default() {
        let number = |kind: &Item<'_>| kind.find(kind.text()?, "kind", &network.kinds).copied();
        let kinds = item.list()?.iter().map(number).collect::<Result<_>>()?;
        add(name, item, Rule::Kinds(kinds))?;
    }
    Ok(branches)
}

fn common_start(branches: &[&Branch<'_>], graph: &PathGraph) -> Result<Option<NodeId>> {
    let mut node: Option<NodeId> = None;
    for branch in branches {
        let from = graph.edge(branch.edge).from();
        branch.item.ensure(
            *node.get_or_insert(from) == from,
            "this edge does not start where the fork's first does",
        )?;
    }
    Ok(node)
}

/// It deals in turn while no branch with a weight is built.
fn fork(branches: &[&Branch<'_>], seed: u64) -> Fork {
    let weights = Vec::from_iter(branches.iter().filter_map(|branch| match branch.rule {
        Rule::Weight(weight) => Some((branch.edge, weight)),
        Rule::Kinds(_) => None,
    }));
    let dealt = if weights.iter().any(|&(_, weight)| weight > 0.0) {
        Fork::weighted(seed, weights)
    } else {
        Fork::in_turn()
    };
    branches
        .iter()
        .fold(dealt, |fork, branch| match &branch.rule {
            Rule::Weight(_) => fork,
            Rule::Kinds(kinds) => fork.with_filter(branch.edge, kinds.iter().copied()),
        })
}

pub(super) fn gate(item: &Item<'_>, network: &Network) -> Result<Signal> {
    let table = item.table(&["edge", "at", "to", "start", "closed_for", "every"])?;
    let way = network.names.way(table.need("edge")?)?;
    let (first, last) = (way[0], way[way.len() - 1]);
    let gate = match table.at_most_one(&["at", "to"])? {
        Some(("to", to)) => turn(last, to, network)?,
        Some((_, at)) => at.word(&[("start", Gate::Start(first)), ("end", Gate::End(last))])?,
        None => Gate::End(last),
    };
    let every = table.read("every", |item| item.within(0.001, MAX_NUMBER))?;
    if every.is_some() {
        table.need("closed_for")?;
    }
    Ok(Signal {
        gate,
        start: table.read("start", Item::seconds)?.unwrap_or(0.0),
        closed_for: table
            .read("closed_for", Item::seconds)?
            .unwrap_or(f64::INFINITY),
        every,
    })
}

fn turn(from: EdgeId, to: &Item<'_>, network: &Network) -> Result<Gate> {
    let next = network.names.way(to)?[0];
    let joins = |graph: &PathGraph| {
        let both = graph.get_edge(from).zip(graph.get_edge(next));
        both.is_some_and(|(from, next)| from.to() == next.from())
    };
    to.ensure(
        network.states.iter().map(Traffic::graph).any(joins),
        "this edge does not start where the gate's `edge` ends",
    )?;
    Ok(Gate::Turn(from, next))
}
