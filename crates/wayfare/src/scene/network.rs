//! `[network]`: the graph, its rules, its forks and its gates.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use anyhow::Result;
use ecs_motion::{PathId, StateHasher};
use ecs_traffic::{
    EdgeId, Fork, Gate, GraphBuilder, Merge, NetworkWarning, NodeId, PathGraph, Road, Rules,
    Traffic,
};
use path_core::Edge;
use path_import::{Level, RoadNetwork};

use super::Stage;
use super::document::{Item, Table};
use super::shapes::{self, Shapes};
use crate::limits::MAX_NUMBER;
use crate::script::Signal;

const KEYS: &[&str] = &[
    "edges",
    "file",
    "select",
    "join",
    "clearance",
    "max_radius",
    "merge",
    "patience",
    "wide_zones",
    "forks",
    "gates",
];
const MERGES: &[(&str, Merge)] = &[
    ("soonest", Merge::Soonest),
    ("first-come", Merge::FirstCome),
];
/// The most that `Rules` takes for a radius, a clearance or a zone.
const MAX_SIZE: f64 = 100_000.0;
/// How many of a level's warnings about its roads are shown.
const WARNINGS_SHOWN: usize = 5;

/// One direction of a road, as edges in the order of travel. A level's roads are split into several.
type Way = Vec<EdgeId>;
/// The ways under each name. A level may give several roads the same one.
type Names = BTreeMap<String, Vec<Way>>;

pub(super) struct Network {
    pub(super) traffic: Traffic,
    names: Names,
}

impl Network {
    /// The edges that a name stands for: at least one.
    pub(super) fn way(&self, item: &Item<'_>) -> Result<&[EdgeId]> {
        self.way_named(item.text()?, item)
    }

    fn way_named(&self, name: &str, item: &Item<'_>) -> Result<&[EdgeId]> {
        match &item.find(name, "edge", &self.names)?[..] {
            [way] => Ok(way),
            ways => Err(item.error(format!(
                "{} roads have this name; give the id of one, which `wayfare paths` lists",
                ways.len()
            ))),
        }
    }
}

pub(super) fn radius(item: &Item<'_>) -> Result<f32> {
    Ok(item.within(0.001, MAX_SIZE)? as f32)
}

/// A `[network]` whose roads have been read and counted.
pub(super) struct Plan<'a> {
    table: Table<'a>,
    roads: Roads<'a>,
}

enum Roads<'a> {
    /// Each edge, with the index of its shape.
    Drawn(Vec<(Table<'a>, usize)>),
    Imported(Level),
}

pub(super) fn plan<'a>(
    item: &Item<'a>,
    shapes: &mut Shapes<'a>,
    stage: &mut Stage<'_>,
) -> Result<Plan<'a>> {
    let table = item.table(KEYS)?;
    let (key, source) = table.one_of(&["edges", "file"])?;
    let roads = if key == "edges" {
        table.forbid(&["select"], key)?;
        let mut edges = Vec::new();
        for item in source.list()? {
            let edge = item.table(&[shapes::KEYS, &["name", "speed_limit", "two_way"]].concat())?;
            let shape = shapes.drawn(&edge)?;
            edges.push((edge, shape));
        }
        Roads::Drawn(edges)
    } else {
        let level = shapes::read_level(source, stage)?;
        shapes.count_roads(source, &shapes::selection(&table, &level)?)?;
        Roads::Imported(level)
    };
    Ok(Plan { table, roads })
}

/// `paths` has the path of each shape. `largest` is the largest radius that any spawner drives with.
pub(super) fn build(
    Plan { table, roads }: &Plan<'_>,
    paths: &[PathId],
    largest: Option<f32>,
    stage: &mut Stage<'_>,
) -> Result<Network> {
    let join = table.read("join", Item::amount)?.unwrap_or(0.0);
    let source = table.one_of(&["edges", "file"])?.1;
    let (graph, names) = match roads {
        Roads::Drawn(edges) => drawn(source, edges, paths, join, stage)?,
        Roads::Imported(level) => imported(table, source, level, join, stage)?,
    };
    let traffic = source.blame(Traffic::new(&graph, rules(table, largest)?))?;
    summarise(&traffic, stage);
    let mut network = Network { traffic, names };
    let mut forked: BTreeSet<NodeId> = BTreeSet::new();
    for (index, item) in (0_u64..).zip(table.list("forks")?) {
        let seed = StateHasher::hash(&(stage.simulation.registry.seed(), index));
        let is_new = forked.insert(fork(&item, seed, &mut network)?);
        item.ensure(is_new, "another fork is at the same node")?;
    }
    for item in table.list("gates")? {
        stage.simulation.script.signals.push(gate(&item, &network)?);
    }
    Ok(network)
}

fn rules(table: &Table<'_>, largest: Option<f32>) -> Result<Rules> {
    let size = |item: &Item<'_>| Ok(item.within(0.0, MAX_SIZE)? as f32);
    let mut rules = Rules::new(
        table.read("max_radius", radius)?.or(largest).unwrap_or(1.0),
        table.read("clearance", size)?.unwrap_or(0.0),
    );
    rules = table.apply(rules, "merge", |item| item.word(MERGES), Rules::with_merge)?;
    rules = table.apply(rules, "patience", Item::amount, Rules::with_patience)?;
    table.apply(rules, "wide_zones", size, Rules::with_wide_zones)
}

fn drawn(
    source: &Item<'_>,
    edges: &[(Table<'_>, usize)],
    paths: &[PathId],
    join: f32,
    stage: &Stage<'_>,
) -> Result<(PathGraph, Names)> {
    let mut builder = GraphBuilder::new().with_tolerance(join);
    let mut names = Names::new();
    for (table, index) in edges {
        let path = paths[*index];
        let length = stage.simulation.paths.path(path).length();
        let shape = table.one_of(&["points", "curve"])?.1;
        shape.ensure(length > 0.0, "an edge needs a length")?;
        let road = table.apply(
            Road::new(path),
            "speed_limit",
            Item::positive,
            Road::with_speed_limit,
        )?;
        let ids = if table.flag("two_way")? {
            builder.add_two_way(road).to_vec()
        } else {
            vec![builder.add(road)]
        };
        let Some(name) = table.get("name") else {
            continue;
        };
        for (sign, id) in ["", "-"].into_iter().zip(ids) {
            let taken = names.insert(format!("{sign}{}", name.text()?), vec![vec![id]]);
            name.ensure(taken.is_none(), "another edge has this name")?;
        }
    }
    Ok((source.blame(builder.build(&stage.simulation.paths))?, names))
}

fn imported(
    table: &Table<'_>,
    file: &Item<'_>,
    level: &Level,
    join: f32,
    stage: &mut Stage<'_>,
) -> Result<(PathGraph, Names)> {
    let chosen = shapes::selection(table, level)?;
    let roads = file.blame(RoadNetwork::new(chosen, join, &mut stage.simulation.paths))?;
    let name = file.text()?;
    for warning in roads.warnings().iter().take(WARNINGS_SHOWN) {
        stage.warnings.push(format!("{name}: {warning}"));
    }
    if roads.warnings().len() > WARNINGS_SHOWN {
        let more = roads.warnings().len() - WARNINGS_SHOWN;
        stage
            .warnings
            .push(format!("{name}: {more} more warnings about its roads"));
    }
    Ok((roads.graph().clone(), road_names(&roads)))
}

/// Each road under its name and its id, and its way back under the same with a minus sign.
fn road_names(roads: &RoadNetwork<'_>) -> Names {
    let graph = roads.graph();
    let edges: Vec<EdgeId> = graph.edges().map(Edge::id).collect();
    let mut names = Names::new();
    for stretches in edges.chunk_by(|&a, &b| std::ptr::eq(roads.source(a), roads.source(b))) {
        let road = roads.source(stretches[0]);
        let (mut back, along): (Way, Way) = stretches
            .iter()
            .partition(|&&id| graph.edge(id).is_reversed());
        back.reverse();
        let labels: BTreeSet<&str> = road.id().into_iter().chain([road.name()]).collect();
        let ways = [along, back].into_iter().filter(|way| !way.is_empty());
        for (sign, way) in ["", "-"].into_iter().zip(ways) {
            for label in &labels {
                names
                    .entry(format!("{sign}{label}"))
                    .or_default()
                    .push(way.clone());
            }
        }
    }
    names
}

/// One line for each kind of warning, since a town has thousands.
fn summarise(traffic: &Traffic, stage: &mut Stage<'_>) {
    let mut kinds: Vec<(NetworkWarning, usize)> = Vec::new();
    for warning in traffic.warnings() {
        let kind = discriminant(&warning);
        match kinds
            .iter_mut()
            .find(|(first, _)| discriminant(first) == kind)
        {
            Some((_, more)) => *more += 1,
            None => kinds.push((warning, 0)),
        }
    }
    for (first, more) in kinds {
        let others = match more {
            0 => String::new(),
            1 => ", and at 1 other place".to_owned(),
            _ => format!(", and at {more} other places"),
        };
        let file = &stage.simulation.file;
        stage
            .warnings
            .push(format!("{file}: network: {first}{others}"));
    }
}

/// Sets a fork, and returns its node.
fn fork(item: &Item<'_>, seed: u64, network: &mut Network) -> Result<NodeId> {
    let table = item.table(&["weights"])?;
    let list = table.need("weights")?;
    let mut node: Option<NodeId> = None;
    let mut weights: Vec<(EdgeId, f32)> = Vec::new();
    for (name, weight) in list.entries()? {
        let edge = network.way_named(name, &weight)?[0];
        let from = network.traffic.graph().edge(edge).from();
        weight.ensure(
            *node.get_or_insert(from) == from,
            "this edge does not start where the fork's first does",
        )?;
        weights.push((edge, weight.amount()?));
    }
    let node = node
        .filter(|_| weights.iter().any(|&(_, weight)| weight > 0.0))
        .ok_or_else(|| list.error("some edge needs a weight above 0"))?;
    list.blame(
        network
            .traffic
            .set_fork(node, &Fork::weighted(seed, weights)),
    )?;
    Ok(node)
}

fn gate(item: &Item<'_>, network: &Network) -> Result<Signal> {
    let table = item.table(&["edge", "at", "start", "closed_for", "every"])?;
    let way = network.way(table.need("edge")?)?;
    let (first, last) = (Gate::Start(way[0]), Gate::End(way[way.len() - 1]));
    let every = table.read("every", |item| item.within(0.001, MAX_NUMBER))?;
    if every.is_some() {
        table.need("closed_for")?;
    }
    Ok(Signal {
        gate: table
            .read("at", |item| item.word(&[("start", first), ("end", last)]))?
            .unwrap_or(last),
        start: table.read("start", Item::seconds)?.unwrap_or(0.0),
        closed_for: table
            .read("closed_for", Item::seconds)?
            .unwrap_or(f64::INFINITY),
        every,
    })
}
