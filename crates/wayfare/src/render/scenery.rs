//! What stays in place during a run.

use std::collections::BTreeSet;

use ecs_motion::hecs::Or;
use ecs_motion::{Arena, Block, Bounds, Path, Patrol, Position, SideOffset, Vec2};
use ecs_traffic::{Gate, Mover, Traffic};
use path_core::{EdgeId, Node, PathGraph};
use spawn::Spawned;

use super::floor::Floor;
use crate::simulation::Simulation;

/// Each entity may bring its own arena or route. Past this many, more would only hide the rest.
const MOST_BROUGHT: usize = 256;

/// Two points as bits, which can be kept in a set.
type Pair = [[u32; 2]; 2];

#[derive(Debug)]
pub(super) struct Scenery {
    pub(super) floor: Option<Floor>,
    /// A closed path repeats its first point.
    pub(super) paths: Vec<Vec<Vec2>>,
    pub(super) blocks: Vec<Bounds>,
    /// The nodes where streams of traffic join.
    pub(super) merges: Vec<Vec2>,
    /// Each gate's place, and the unit vector across the road there.
    pub(super) gates: Vec<[Vec2; 2]>,
    /// How wide a road must be to hold everyone on it, in units.
    pub(super) breadth: f32,
    arenas: BTreeSet<Pair>,
    routes: BTreeSet<Pair>,
}

impl Scenery {
    pub(super) fn of(now: &Simulation) -> Self {
        let points = |path: Path<'_>| -> Vec<Vec2> {
            let closing = path.is_closed().then(|| path.start());
            path.waypoints().chain(closing).collect()
        };
        let outline = |(position, block): (&Position, &Block)| Bounds {
            min: position.0 - block.size() / 2.0,
            max: position.0 + block.size() / 2.0,
        };
        Self {
            floor: Floor::of(now),
            paths: now.paths.iter().map(points).collect(),
            blocks: (now.world.query::<(&Position, &Block)>())
                .without::<&Spawned>()
                .iter()
                .map(outline)
                .collect(),
            merges: (now.traffic.as_ref()).map_or(Vec::new(), |traffic| merges(traffic.graph())),
            gates: gates(now).map(place_gate).collect(),
            breadth: 0.0,
            arenas: BTreeSet::new(),
            routes: BTreeSet::new(),
        }
    }

    /// Adds the arenas, patrol routes and breadths of the entities that are alive.
    pub(super) fn add_brought(&mut self, now: &Simulation) {
        let add = |set: &mut BTreeSet<Pair>, pair: [Vec2; 2]| {
            if set.len() < MOST_BROUGHT {
                set.insert(pair.map(|point| point.to_array().map(f32::to_bits)));
            }
        };
        for (mover, side) in now
            .world
            .query::<Or<&Mover, &SideOffset>>()
            .iter()
            .map(Or::split)
        {
            let reach =
                mover.map_or(0.0, Mover::radius) + side.copied().unwrap_or_default().0.abs();
            self.breadth = self.breadth.max(2.0 * reach);
        }
        let mut last: Option<Bounds> = None;
        for bounds in now.world.query::<&Arena>().iter().map(Arena::bounds) {
            if last.replace(bounds) != Some(bounds) {
                add(&mut self.arenas, [bounds.min, bounds.max]);
            }
        }
        for patrol in now.world.query::<&Patrol>().iter().take(MOST_BROUGHT) {
            add(&mut self.routes, patrol.ends());
        }
    }

    /// The places that get a diamond: merges, and the goals of fields.
    pub(super) fn marks(&self) -> impl Iterator<Item = Vec2> {
        let goals = self.floor.iter().flat_map(|floor| &floor.goals);
        self.merges.iter().chain(goals).copied()
    }

    /// The least width of a road, in pixels. It shrinks on a dense map.
    pub(super) fn road_width(&self) -> f32 {
        (80.0 / (self.paths.len() as f32).sqrt()).clamp(4.0, 16.0)
    }

    pub(super) fn arenas(&self) -> impl Iterator<Item = Bounds> {
        (self.arenas.iter().map(points)).map(|[min, max]| Bounds { min, max })
    }

    /// The two ends of each patrol.
    pub(super) fn routes(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.routes.iter().map(points)
    }
}

fn points(pair: &Pair) -> [Vec2; 2] {
    pair.map(|bits| bits.map(f32::from_bits).into())
}

/// The nodes with a way out that two edges feed. Turning back along a two-way road is no way out.
fn merges(graph: &PathGraph) -> Vec<Vec2> {
    let is_merge = |node: &Node<'_>| {
        node.outgoing().any(|out| {
            let out = graph.edge(out);
            let feeds = |edge: &EdgeId| Some(*edge) != out.opposite();
            node.incoming().filter(feeds).count() > 1
        })
    };
    graph.nodes().filter(is_merge).map(Node::position).collect()
}

/// The scene's first 256 gates, so that a byte tells them apart.
fn gates(now: &Simulation) -> impl Iterator<Item = (&Traffic, Gate)> {
    (now.script.signals.iter().take(256))
        .filter_map(|signal| Some((now.traffic.as_ref()?, signal.gate)))
}

/// The places among [`Scenery::gates`] of those that are closed.
pub(super) fn closed_gates(now: &Simulation) -> Vec<u8> {
    (gates(now).zip(0..=u8::MAX))
        .filter_map(|((traffic, gate), place)| traffic.is_closed(gate).then_some(place))
        .collect()
}

fn place_gate((traffic, gate): (&Traffic, Gate)) -> [Vec2; 2] {
    let (id, at_start) = match gate {
        Gate::Start(edge) => (edge, true),
        Gate::End(edge) => (edge, false),
        _ => return [Vec2::NAN; 2],
    };
    let edge = traffic.graph().edge(id);
    let path = edge.path();
    let along = if at_start == edge.is_reversed() {
        path.length()
    } else {
        0.0
    };
    [path.position_at(along), path.direction_at(along).perp()]
}
