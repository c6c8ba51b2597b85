//! A network's roads, drawn or from a level, and their names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use ecs_motion::{PathId, PathSet};
use ecs_traffic::{EdgeId, GraphBuilder, PathGraph, Road};
use path_import::{Level, RoadNetwork};

use super::Stage;
use super::document::{Item, Table};
use super::shapes::{self, Shapes};
use crate::itinerary::all_edges;
use crate::limits::MAX_NUMBER;

const KEYS: &[&str] = &["name", "speed_limit", "two_way", "priority"];
/// How many of a level's warnings about its roads are shown.
const WARNINGS_SHOWN: usize = 5;

/// One direction of a road, as edges in the order of travel. A level's roads are split into several.
type Way = Vec<EdgeId>;

/// The ways under each name. A level may give several roads the same one.
#[derive(Default)]
pub(super) struct Names(BTreeMap<String, Vec<Way>>);

impl Names {
    /// The edges that a name stands for: at least one.
    pub(super) fn way(&self, item: &Item<'_>) -> Result<&[EdgeId]> {
        self.way_named(item.text()?, item)
    }

    pub(super) fn way_named(&self, name: &str, item: &Item<'_>) -> Result<&[EdgeId]> {
        match &item.find(name, "edge", &self.0)?[..] {
            [way] => Ok(way),
            ways => Err(item.error(format!(
                "{} roads have this name; give the id of one, which `wayfare paths` lists",
                ways.len()
            ))),
        }
    }

    /// The edges that a name stands for, and those of its way back.
    pub(super) fn both_ways(&self, item: &Item<'_>) -> Result<Vec<EdgeId>> {
        let back = self.0.get(&format!("-{}", item.text()?));
        let back = back.into_iter().flatten().flatten();
        Ok(self.way(item)?.iter().chain(back).copied().collect())
    }
}

/// Edges that have been read, each with the index of its shape.
pub(super) struct Drawn<'a>(Vec<(Table<'a>, usize)>);

impl<'a> Drawn<'a> {
    pub(super) fn read(edges: &[Item<'a>], shapes: &mut Shapes<'a>) -> Result<Self> {
        let read = |item: &Item<'a>| {
            let edge = item.table(&[shapes::KEYS, KEYS].concat())?;
            let shape = shapes.drawn(&edge)?;
            Ok((edge, shape))
        };
        edges.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// `ids` has the path of each shape.
    pub(super) fn add_to(
        &self,
        builder: &mut GraphBuilder,
        names: &mut Names,
        ids: &[PathId],
        paths: &PathSet,
    ) -> Result<()> {
        for (table, index) in &self.0 {
            let path = ids[*index];
            let shape = table.one_of(&["points", "curve"])?.1;
            shape.ensure(paths.path(path).length() > 0.0, "an edge needs a length")?;
            let mut road = Road::new(path);
            road = table.apply(road, "speed_limit", Item::positive, Road::with_speed_limit)?;
            road = table.apply(road, "priority", priority, Road::with_priority)?;
            let edges = if table.flag("two_way")? {
                builder.add_two_way(road).to_vec()
            } else {
                vec![builder.add(road)]
            };
            let Some(name) = table.get("name") else {
                continue;
            };
            for (sign, id) in ["", "-"].into_iter().zip(edges) {
                let taken = (names.0).insert(format!("{sign}{}", name.text()?), vec![vec![id]]);
                name.ensure(taken.is_none(), "another edge has this name")?;
            }
        }
        Ok(())
    }
}

fn priority(item: &Item<'_>) -> Result<i32> {
    let priority = item.within(-MAX_NUMBER, MAX_NUMBER)?;
    item.ensure(priority.fract() == 0.0, "expected a whole number")?;
    Ok(priority as i32)
}

pub(super) fn imported(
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
    let edges = all_edges(graph);
    let mut names = Names::default();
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
                    .0
                    .entry(format!("{sign}{label}"))
                    .or_default()
                    .push(way.clone());
            }
        }
    }
    names
}
