//! `drive`: movers on the network.

use anyhow::{Error, Result};
use ecs_motion::StateHasher;
use ecs_traffic::{Cost, Drive, EdgeId, End, EnterError};
use path_core::Edge;
use spawn::{Context, Cursor, Draft, Profile, Random, SpawnerId};

use super::document::{Item, Table};
use super::network::{self, Network};
use super::{Stage, follow};
use crate::limits::MAX_TRIPS;

const KEYS: &[&str] = &[
    "route", "from", "to", "roam", "trips", "shortest", "speed", "radius", "distance", "end",
    "offset",
];
const ENDS: &[(&str, End)] = &[("leave", End::Leave), ("hold", End::Hold)];
/// How many pairs of edges are drawn for one trip, before the network counts as having none.
const DRAWS: usize = 1000;

/// The largest radius of all spawners that drive.
pub(super) fn largest_radius(spawners: &[Table<'_>]) -> Result<Option<f32>> {
    let mut radii: Vec<f32> = Vec::new();
    for item in spawners.iter().filter_map(|table| table.get("drive")) {
        radii.push(network::radius(item.table(KEYS)?.need("radius")?)?);
    }
    Ok(radii.into_iter().max_by(f32::total_cmp))
}

/// A `drive` table, with what its drives have in common.
struct Plan<'a> {
    table: &'a Table<'a>,
    network: &'a Network,
    speed: f32,
    radius: f32,
    distance: Option<f32>,
    end: End,
}

pub(super) fn add(
    profile: Profile,
    item: &Item<'_>,
    id: SpawnerId,
    stage: &mut Stage<'_>,
) -> Result<Profile> {
    let table = item.table(KEYS)?;
    let missing = || item.error("the scene has no [network] to drive on");
    let plan = Plan {
        table: &table,
        network: stage.network.as_ref().ok_or_else(missing)?,
        speed: table.need("speed")?.amount()?,
        radius: network::radius(table.need("radius")?)?,
        distance: table.read("distance", Item::amount)?,
        end: table
            .read("end", |item| item.word(ENDS))?
            .unwrap_or(End::Leave),
    };
    let (key, source) = table.one_of(&["route", "from", "roam", "trips"])?;
    let drives = match key {
        "route" => {
            table.forbid(&["to", "shortest"], key)?;
            vec![plan.along(source)?]
        }
        "from" => vec![plan.between(source, table.need("to")?)?],
        "roam" => {
            table.forbid(&["to", "shortest"], key)?;
            vec![plan.roaming(source)?]
        }
        _ => {
            table.forbid(&["to", "distance"], key)?;
            plan.trips(
                source,
                StateHasher::hash(&(stage.simulation.registry.seed(), id)),
            )?
        }
    };
    if plan.end == End::Hold {
        stage.simulation.script.hold_at_end.insert(id);
    }
    Ok(follow::add_offset(profile, &table)?.with_initializer(
        move |draft: &mut Draft<'_>, cursor: Cursor, _: &mut Random, _: &Context<'_>| {
            draft.insert(drives[(cursor.number % drives.len() as u64) as usize].clone());
            Ok(())
        },
    ))
}

impl Plan<'_> {
    /// `route`: edges by name.
    fn along(&self, route: &Item<'_>) -> Result<Drive> {
        let graph = self.network.traffic.graph();
        let mut edges: Vec<EdgeId> = Vec::new();
        let mut before = "";
        for name in route.list()? {
            let way = self.network.way(&name)?;
            let joins = |&last| graph.edge(last).to() == graph.edge(way[0]).from();
            name.ensure(
                edges.last().is_none_or(joins),
                format_args!("this edge does not start where {before:?} ends"),
            )?;
            edges.extend(way);
            before = name.text()?;
        }
        self.checked(Drive::new(edges, self.speed, self.radius), route)
    }

    /// `from` and `to`: a shortest route.
    fn between(&self, from: &Item<'_>, to: &Item<'_>) -> Result<Drive> {
        let (first, last) = (self.network.way(from)?, self.network.way(to)?);
        let graph = self.network.traffic.graph();
        let Some(route) = graph.route_between_edges(first[0], last[last.len() - 1], self.cost()?)
        else {
            return Err(to.error(format!("no route leads here from {:?}", from.text()?)));
        };
        self.checked(Drive::new(route, self.speed, self.radius), from)
    }

    fn roaming(&self, first: &Item<'_>) -> Result<Drive> {
        let edge = self.network.way(first)?[0];
        self.checked(Drive::roam(edge, self.speed, self.radius), first)
    }

    /// `trips`: shortest routes between seeded pairs of edges.
    fn trips(&self, count: &Item<'_>, seed: u64) -> Result<Vec<Drive>> {
        let graph = self.network.traffic.graph();
        let edges: Vec<EdgeId> = graph.edges().map(Edge::id).collect();
        let (mut random, cost) = (Random::new(seed), self.cost()?);
        let mut edge = || edges[random.below(edges.len() as u32) as usize];
        let mut trip = || {
            for _ in 0..DRAWS {
                let Some(route) = graph.route_between_edges(edge(), edge(), cost) else {
                    continue;
                };
                let drive = Drive::new(route, self.speed, self.radius).with_end(self.end);
                match self.network.traffic.check(&drive) {
                    Ok(()) => return Ok(drive),
                    Err(EnterError::InJunction { .. }) => {}
                    Err(error) => return Err(self.explain(&error, count)),
                }
            }
            Err(count.error(format!(
                "none of {DRAWS} pairs of edges has a route with room to enter; \
                 try a smaller radius or clearance"
            )))
        };
        (0..count.whole(1, MAX_TRIPS)?).map(|_| trip()).collect()
    }

    fn cost(&self) -> Result<Cost> {
        let costs = [("length", Cost::Length), ("time", Cost::Time(self.speed))];
        let cost = self.table.read("shortest", |item| item.word(&costs))?;
        if let Some(Cost::Time(_)) = cost {
            self.table.need("speed")?.positive()?;
        }
        Ok(cost.unwrap_or(Cost::Length))
    }

    fn checked(&self, drive: Drive, source: &Item<'_>) -> Result<Drive> {
        let drive = self
            .distance
            .into_iter()
            .fold(drive.with_end(self.end), Drive::with_distance);
        match self.network.traffic.check(&drive) {
            Ok(()) => Ok(drive),
            Err(error) => Err(self.explain(&error, source)),
        }
    }

    /// The library's error in the scene's terms, which have no edge ids.
    fn explain(&self, error: &EnterError, source: &Item<'_>) -> Error {
        let at = |key, cause: &str| self.table.get(key).unwrap_or(source).error(cause);
        match error {
            EnterError::BadRadius { .. } => at("radius", &error.to_string()),
            EnterError::StartPastEnd { .. } => at("distance", "this is past the first edge's end"),
            EnterError::InJunction { .. } => at(
                "distance",
                "the start lies in a junction, where nothing can enter; \
                 junctions shrink with the radius and the clearance",
            ),
            _ => source.error(error),
        }
    }
}
