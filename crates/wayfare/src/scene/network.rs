//! `[network]`: the graph, its rules, and each state that its changes leave it in.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use anyhow::Result;
use ecs_motion::{PathId, World};
use ecs_traffic::{GraphBuilder, Merge, NetworkWarning, Rules, Side, Traffic};
use path_import::Level;

use super::document::{Item, Table};
use super::roads::{self, Drawn, Names};
use super::shapes::{self, Shapes};
use super::{Stage, controls, drive};
use crate::limits::MAX_EDGES_OVER_TIME;
use crate::roadworks::{Change, Roadworks};

const KEYS: &[&str] = &[
    "edges",
    "file",
    "join",
    "clearance",
    "max_radius",
    "merge",
    "patience",
    "wide_zones",
    "junctions",
    "keep",
    "forks",
    "gates",
    "changes",
];
const MERGES: &[(&str, Merge)] = &[
    ("soonest", Merge::Soonest),
    ("first-come", Merge::FirstCome),
];
/// The most that `Rules` takes for a radius, a clearance or a zone.
const MAX_SIZE: f64 = 100_000.0;
/// A smaller network counts as having so many edges, for what any state of one takes.
const LEAST_EDGES: usize = 100;

pub(super) struct Network {
    /// Without movers: as it starts, and as each change leaves it.
    pub(super) states: Vec<Traffic>,
    pub(super) names: Names,
    /// The number of each kind of mover.
    pub(super) kinds: BTreeMap<String, u16>,
}

pub(super) fn radius(item: &Item<'_>) -> Result<f32> {
    Ok(item.within(0.001, MAX_SIZE)? as f32)
}

/// A `[network]` whose roads have been read and counted.
pub(super) struct Plan<'a> {
    table: Table<'a>,
    roads: Roads<'a>,
    /// Each with its time and the edges that it adds, in the order of time.
    changes: Vec<(Table<'a>, f64, Drawn<'a>)>,
}

enum Roads<'a> {
    Drawn(Drawn<'a>),
    Imported(Level),
}

pub(super) fn plan<'a>(
    item: &Item<'a>,
    shapes: &mut Shapes<'a>,
    stage: &mut Stage<'_>,
) -> Result<Plan<'a>> {
    let table = item.table(&[KEYS, shapes::LEVEL_KEYS].concat())?;
    let (key, source) = table.one_of(&["edges", "file"])?;
    let roads = if key == "edges" {
        table.forbid(shapes::LEVEL_KEYS, key)?;
        Roads::Drawn(Drawn::read(&source.list()?, shapes)?)
    } else {
        let level = shapes::read_level(&table, source, stage)?;
        shapes.count_roads(source, &shapes::selection(&table, &level)?)?;
        Roads::Imported(level)
    };
    let mut changes: Vec<(Table<'a>, f64, Drawn<'a>)> = Vec::new();
    for item in table.list("changes")? {
        let change = item.table(&["time", "add", "remove"])?;
        let does_something = change.get("add").or(change.get("remove")).is_some();
        item.ensure(does_something, "a change needs `add` or `remove`")?;
        let time = change.need("time")?.seconds()?;
        let added = Drawn::read(&change.list("add")?, shapes)?;
        changes.push((change, time, added));
    }
    changes.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(Plan {
        table,
        roads,
        changes,
    })
}

/// `ids` has the path of each shape.
pub(super) fn build(
    plan: &Plan<'_>,
    ids: &[PathId],
    spawners: &[Table<'_>],
    stage: &mut Stage<'_>,
) -> Result<Network> {
    let (table, (largest, kinds)) = (&plan.table, drive::survey(spawners)?);
    let join = table.read("join", Item::amount)?.unwrap_or(0.0);
    let source = table.one_of(&["edges", "file"])?.1;
    let (graph, names) = match &plan.roads {
        Roads::Drawn(edges) => {
            let (mut builder, mut names) =
                (GraphBuilder::new().with_tolerance(join), Names::default());
            edges.add_to(&mut builder, &mut names, ids, &stage.simulation.paths)?;
            (source.blame(builder.build(&stage.simulation.paths))?, names)
        }
        Roads::Imported(level) => roads::imported(table, source, level, join, stage)?,
    };
    let rules = rules(table, largest, stage.simulation.has_map)?;
    let first = source.blame(if graph.edges().len() == 0 && !plan.changes.is_empty() {
        Traffic::empty(rules)
    } else {
        Traffic::new(&graph, rules)
    })?;
    let mut network: Network = Network {
        states: vec![first],
        names,
        kinds,
    };
    let mut changes = rehearse(plan, ids, join, &mut network, stage)?;
    summarise(&network.states, stage);
    let edges = network
        .states
        .iter()
        .flat_map(|state| state.graph().edges());
    (stage.simulation.roads).extend(edges.map(|edge| edge.path().id()));
    let mut forks = controls::forks(table, &network, stage.simulation.registry.seed())?.into_iter();
    for (node, fork) in forks.next().unwrap_or_default() {
        source.blame(network.states[0].set_fork(node, &fork))?;
    }
    (changes.iter_mut().zip(forks)).for_each(|(change, forks)| change.forks = forks);
    for item in table.list("gates")? {
        (stage.simulation.script.signals).push(controls::gate(&item, &network)?);
    }
    stage.simulation.roadworks = (!changes.is_empty()).then(|| Roadworks::new(changes));
    Ok(network)
}

/// Makes every change on an empty network, so that none can fail during the run.
fn rehearse(
    plan: &Plan<'_>,
    ids: &[PathId],
    join: f32,
    network: &mut Network,
    stage: &Stage<'_>,
) -> Result<Vec<Change>> {
    let (paths, mut traffic) = (&stage.simulation.paths, network.states[0].clone());
    let (mut changes, mut edges): (Vec<Change>, usize) = (Vec::new(), 0);
    for (table, time, added) in &plan.changes {
        // Removed edges count, since each keeps its place among the ids.
        edges += traffic.graph().id_counts()[0].max(LEAST_EDGES);
        table.item.ensure(
            edges <= MAX_EDGES_OVER_TIME,
            format_args!(
                "the changes times the network's edges are past the limit of \
                 {MAX_EDGES_OVER_TIME}; put more edges in each change"
            ),
        )?;
        let (mut edit, mut removed) = (traffic.edit().with_tolerance(join), BTreeSet::new());
        added.add_to(&mut edit, &mut network.names, ids, paths)?;
        for name in table.list("remove")? {
            let mut road = network.names.both_ways(&name)?;
            road.retain(|&edge| traffic.graph().get_edge(edge).is_some());
            name.ensure(
                !road.is_empty(),
                "this edge is not in the network before this change",
            )?;
            removed.extend(road);
        }
        removed.into_iter().for_each(|edge| edit.remove(edge));
        (table.item).blame(traffic.apply(&mut World::new(), paths, &edit))?;
        network.states.push(traffic.clone());
        changes.push(Change {
            time: *time,
            edit,
            forks: Vec::new(),
        });
    }
    Ok(changes)
}

fn rules(table: &Table<'_>, largest: Option<f32>, y_up: bool) -> Result<Rules> {
    let size = |item: &Item<'_>| Ok(item.within(0.0, MAX_SIZE)? as f32);
    let mut rules = Rules::new(
        table.read("max_radius", radius)?.or(largest).unwrap_or(1.0),
        table.read("clearance", size)?.unwrap_or(0.0),
    );
    rules = table.apply(rules, "merge", |item| item.word(MERGES), Rules::with_merge)?;
    rules = table.apply(rules, "patience", Item::amount, Rules::with_patience)?;
    rules = table.apply(rules, "wide_zones", size, Rules::with_wide_zones)?;
    let junctions = [("single-file", false), ("shared", true)];
    let is_shared = table.read("junctions", |item| item.word(&junctions))? == Some(true);
    if let Some(keep) = table.get("keep") {
        keep.ensure(is_shared, "this needs `junctions = \"shared\"`")?;
    }
    // A scene's sides are those of its picture, which is mirrored unless +y is up.
    let keeps_left = table.read("keep", |item| {
        item.word(&[("right", false), ("left", true)])
    })?;
    Ok(match (is_shared, keeps_left.unwrap_or(false) == y_up) {
        (false, _) => rules,
        (true, true) => rules.with_shared_junctions(Side::Left),
        (true, false) => rules.with_shared_junctions(Side::Right),
    })
}

/// One line for each kind of warning, since a town has thousands.
fn summarise(states: &[Traffic], stage: &mut Stage<'_>) {
    let mut kinds: Vec<(NetworkWarning, usize)> = Vec::new();
    let mut earlier: BTreeSet<String> = BTreeSet::new();
    for state in states {
        let mut found = Vec::from_iter(state.warnings());
        found.retain(|warning| !earlier.contains(&warning.to_string()));
        earlier.extend(found.iter().map(ToString::to_string));
        for warning in found {
            let kind = discriminant(&warning);
            match kinds
                .iter_mut()
                .find(|(first, _)| discriminant(first) == kind)
            {
                Some((_, more)) => *more += 1,
                None => kinds.push((warning, 0)),
            }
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
