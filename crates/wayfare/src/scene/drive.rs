//! `drive`: movers on the network.

use std::collections::BTreeMap;

use anyhow::{Error, Result};
use ecs_motion::StateHasher;
use ecs_traffic::{Cost, Drive, EdgeId, End, EnterError, Traffic};
use spawn::{Context, Cursor, Draft, Profile, Random, SpawnerId};

use super::document::{Item, Table};
use super::network::{self, Network};
use super::{Stage, follow};
use crate::itinerary::{Course, DRAWS, Ends, Obstacle, Vehicle, all_edges};
use crate::limits::MAX_TRIPS;
use crate::roadworks::Booking;

const KEYS: &[&str] = &[
    "route",
    "from",
    "to",
    "roam",
    "trips",
    "shortest",
    "speed",
    "radius",
    "distance",
    "end",
    "offset",
    "kind",
    "acceleration",
    "braking",
];
const ENDS: &[(&str, End)] = &[("leave", End::Leave), ("hold", End::Hold)];

/// The largest radius of all spawners that drive, and a number from 1 for each kind.
pub(super) fn survey(spawners: &[Table<'_>]) -> Result<(Option<f32>, BTreeMap<String, u16>)> {
    let (mut radii, mut kinds): (Vec<f32>, BTreeMap<String, u16>) = Default::default();
    for item in spawners.iter().filter_map(|table| table.get("drive")) {
        let table = item.table(KEYS)?;
        radii.push(network::radius(table.need("radius")?)?);
        if let Some(kind) = table.read("kind", Item::text)? {
            let next = kinds.len() as u16 + 1;
            kinds.entry(kind.to_owned()).or_insert(next);
        }
    }
    Ok((radii.into_iter().max_by(f32::total_cmp), kinds))
}

/// A `drive` table, with what its drives have in common.
struct Plan<'a> {
    table: &'a Table<'a>,
    network: &'a Network,
    vehicle: Vehicle,
}

pub(super) fn add(
    profile: Profile,
    item: &Item<'_>,
    id: SpawnerId,
    stage: &mut Stage<'_>,
) -> Result<Profile> {
    let table = item.table(KEYS)?;
    let missing = || item.error("the scene has no [network] to drive on");
    let network = stage.network.as_ref().ok_or_else(missing)?;
    let vehicle = vehicle(&table, network)?;
    let plan: Plan<'_> = Plan {
        table: &table,
        network,
        vehicle,
    };
    let (key, source) = table.one_of(&["route", "from", "roam", "trips"])?;
    let (course, drives) = match key {
        "route" => {
            table.forbid(&["to", "shortest"], key)?;
            plan.along(source)?
        }
        "from" => plan.between(source, table.need("to")?)?,
        "roam" => {
            table.forbid(&["to", "shortest"], key)?;
            plan.roaming(source)?
        }
        _ => {
            table.forbid(&["to", "distance"], key)?;
            plan.trips(
                source,
                StateHasher::hash(&(stage.simulation.registry.seed(), id)),
            )?
        }
    };
    if vehicle.end == End::Hold {
        stage.simulation.script.hold_at_end.insert(id);
    }
    let (profile, count) = (follow::add_offset(profile, &table)?, course.drives() as u64);
    let Some(works) = &mut stage.simulation.roadworks else {
        return Ok(profile.with_initializer(
            move |draft: &mut Draft<'_>, cursor: Cursor, _: &mut Random, _: &Context<'_>| {
                draft.insert(drives[(cursor.number % count) as usize].clone());
                Ok(())
            },
        ));
    };
    works.itineraries.insert(id, (vehicle, course));
    Ok(profile.with_initializer(
        move |draft: &mut Draft<'_>, cursor: Cursor, _: &mut Random, _: &Context<'_>| {
            let drive = (cursor.number % count) as u32;
            draft.insert(Booking { spawner: id, drive });
            Ok(())
        },
    ))
}

fn vehicle(table: &Table<'_>, network: &Network) -> Result<Vehicle> {
    let speed = table.need("speed")?.amount()?;
    let costs = [("length", Cost::Length), ("time", Cost::Time(speed))];
    let cost = table.read("shortest", |item| item.word(&costs))?;
    if let Some(Cost::Time(_)) = cost {
        table.need("speed")?.positive()?;
    }
    Ok(Vehicle {
        speed,
        radius: network::radius(table.need("radius")?)?,
        distance: table.read("distance", Item::amount)?,
        end: table
            .read("end", |item| item.word(ENDS))?
            .unwrap_or(End::Leave),
        cost: cost.unwrap_or(Cost::Length),
        kind: table
            .read("kind", Item::text)?
            .map(|kind| network.kinds[kind]),
        acceleration: table.read("acceleration", Item::positive)?,
        braking: table.read("braking", Item::positive)?,
    })
}

/// A course, and its drives on the first state of the network that allows them.
type Planned = (Course, Vec<Drive>);

impl Plan<'_> {
    /// `route`: edges by name.
    fn along(&self, route: &Item<'_>) -> Result<Planned> {
        let names = route.list()?;
        let ways = names.iter().map(|name| self.network.names.way(name));
        let ways: Vec<&[EdgeId]> = ways.collect::<Result<_>>()?;
        self.at_some_time(&ways.concat(), route, |traffic| {
            let graph = traffic.graph();
            for (way, name) in ways.windows(2).zip(names.windows(2)) {
                name[1].ensure(
                    graph.edge(way[0][way[0].len() - 1]).to() == graph.edge(way[1][0]).from(),
                    format_args!("this edge does not start where {:?} ends", name[0].text()?),
                )?;
            }
            self.single(traffic, Course::Route(ways.concat()), route)
        })
    }

    /// `from` and `to`: a shortest route.
    fn between(&self, from: &Item<'_>, to: &Item<'_>) -> Result<Planned> {
        let (first, last) = (self.network.names.way(from)?, self.network.names.way(to)?);
        let ends: Ends = [first[0], last[last.len() - 1]];
        self.at_some_time(&ends, to, |traffic| {
            self.single(traffic, Course::Between(ends), from)
        })
    }

    fn roaming(&self, first: &Item<'_>) -> Result<Planned> {
        let way = self.network.names.way(first)?;
        self.at_some_time(way, first, |traffic| {
            self.single(traffic, Course::Roam(way.to_vec()), first)
        })
    }

    /// `trips`: shortest routes between seeded pairs of edges.
    fn trips(&self, item: &Item<'_>, seed: u64) -> Result<Planned> {
        let count = item.whole(1, MAX_TRIPS)?;
        self.at_some_time(&[], item, |traffic| {
            let (edges, mut random) = (all_edges(traffic.graph()), Random::new(seed));
            let trips = (0..count).map(|_| self.vehicle.draw_trip(traffic, &edges, &mut random));
            let (ends, drives) = (trips.collect::<Result<_, _>>())
                .map_err(|obstacle| self.explain(&obstacle, item))?;
            Ok((Course::Trips { ends, seed }, drives))
        })
    }

    /// Tries each state of the network that has all of `edges`. The last one's error counts.
    fn at_some_time(
        &self,
        edges: &[EdgeId],
        source: &Item<'_>,
        plan: impl Fn(&Traffic) -> Result<Planned>,
    ) -> Result<Planned> {
        let mut planned: Option<Result<Planned>> = None;
        for traffic in &self.network.states {
            let has_all = (edges.iter()).all(|&edge| traffic.graph().get_edge(edge).is_some());
            if has_all && planned.insert(plan(traffic)).is_ok() {
                break;
            }
        }
        planned.ok_or_else(|| source.error("its edges are never in the network together"))?
    }

    fn single(&self, traffic: &Traffic, course: Course, source: &Item<'_>) -> Result<Planned> {
        match self.vehicle.plan(traffic, &course, 0) {
            Ok(drive) => Ok((course, vec![drive])),
            Err(obstacle) => Err(self.explain(&obstacle, source)),
        }
    }

    /// In the scene's terms, which have no edge ids.
    fn explain(&self, obstacle: &Obstacle, source: &Item<'_>) -> Error {
        let at = |key, cause: &str| self.table.get(key).unwrap_or(source).error(cause);
        match obstacle {
            Obstacle::NoRoute => {
                let from = source.text().unwrap_or_default();
                at("to", &format!("no route leads here from {from:?}"))
            }
            Obstacle::NoTrip => source.error(format!(
                "none of {DRAWS} pairs of edges has a route with room to enter; \
                 try a smaller radius or clearance"
            )),
            Obstacle::Refused(error @ EnterError::BadRadius { .. }) => {
                at("radius", &error.to_string())
            }
            Obstacle::Refused(EnterError::StartPastEnd { .. }) => {
                at("distance", "this is past the first edge's end")
            }
            Obstacle::Refused(EnterError::InJunction { .. }) => at(
                "distance",
                "the start lies in a junction, where nothing can enter; \
                 junctions shrink with the radius and the clearance",
            ),
            Obstacle::Refused(error) => source.error(error),
        }
    }
}
