//! A scene's paths, merges and gates, as they come and go during a run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ecs_motion::{Path, PathId, Vec2};
use ecs_traffic::Gate;
use path_core::{EdgeId, Node, NodeId, PathGraph};

use crate::script::Signal;
use crate::simulation::Simulation;

/// The end of what stays.
const NEVER: u64 = u64::MAX;

/// Something to draw, and the ticks at which it is there.
#[derive(Debug)]
pub(super) struct Timed<T> {
    pub(super) shape: T,
    pub(super) ticks: Range<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    /// A closed path repeats its first point.
    pub(super) paths: Vec<Timed<Vec<Vec2>>>,
    /// The nodes where streams of traffic join.
    pub(super) merges: Vec<Timed<Vec2>>,
    /// Each gate's place, and the unit vector across the road there.
    pub(super) gates: Vec<[Vec2; 2]>,
    /// The ticks at which the network is laid out anew.
    pub(super) changes: Vec<u64>,
    /// The places in `paths` of the present roads, and in `merges` of the present merges.
    roads: BTreeMap<PathId, usize>,
    nodes: BTreeMap<NodeId, usize>,
    /// How many of the scene's changes it has seen.
    made: usize,
}

impl Layout {
    pub(super) fn of(start: &Simulation) -> Self {
        let mut layout: Self = Self {
            gates: vec![[Vec2::NAN; 2]; signals(start).len()],
            ..Self::default()
        };
        let is_plain = |path: &Path<'_>| !start.roads.contains(&path.id());
        let plain = start.paths.iter().filter(is_plain).map(|path| Timed {
            shape: points(path),
            ticks: 0..NEVER,
        });
        layout.paths.extend(plain);
        layout.survey(start);
        layout
    }

    /// Adds the changes of this tick.
    pub(super) fn note(&mut self, now: &Simulation) {
        if let Some(works) = &now.roadworks
            && std::mem::replace(&mut self.made, works.made) != works.made
        {
            self.changes.push(now.tick);
            self.survey(now);
        }
    }

    /// How often the network has changed by a tick.
    pub(super) fn made_by(&self, tick: u64) -> usize {
        self.changes.partition_point(|&made| made <= tick)
    }

    fn survey(&mut self, now: &Simulation) {
        let Some(traffic) = &now.traffic else { return };
        let graph = traffic.graph();
        let roads = graph.edges().map(|edge| edge.path().id()).collect();
        let road = |id| points(now.paths.path(id));
        update(&mut self.paths, &mut self.roads, &roads, now.tick, road);
        let merges = graph
            .nodes()
            .filter(|node| is_merge(graph, node))
            .map(Node::id)
            .collect();
        let place = |id| graph.node(id).position();
        update(&mut self.merges, &mut self.nodes, &merges, now.tick, place);
        for (place, signal) in self.gates.iter_mut().zip(signals(now)) {
            if signal.is_in(traffic) {
                *place = place_gate(graph, signal.gate);
            }
        }
    }
}

/// The shapes that are there at a tick.
pub(super) fn at<T>(all: &[Timed<T>], tick: u64) -> impl Iterator<Item = &T> {
    (all.iter().filter(move |one| one.ticks.contains(&tick))).map(|one| &one.shape)
}

/// Ends what is no longer `present`, and starts what is new there.
fn update<K: Copy + Ord, T>(
    all: &mut Vec<Timed<T>>,
    shown: &mut BTreeMap<K, usize>,
    present: &BTreeSet<K>,
    tick: u64,
    shape: impl Fn(K) -> T,
) {
    for (_, place) in shown.extract_if(.., |key, _| !present.contains(key)) {
        all[place].ticks.end = tick;
    }
    for &key in present {
        shown.entry(key).or_insert_with(|| {
            all.push(Timed {
                shape: shape(key),
                ticks: tick..NEVER,
            });
            all.len() - 1
        });
    }
}

fn points(path: Path<'_>) -> Vec<Vec2> {
    let closing = path.is_closed().then(|| path.start());
    path.waypoints().chain(closing).collect()
}

/// Whether two edges feed one way out. Turning back along a two-way road is no way out.
fn is_merge(graph: &PathGraph, node: &Node<'_>) -> bool {
    node.outgoing().any(|out| {
        let out = graph.edge(out);
        let feeds = |edge: &EdgeId| Some(*edge) != out.opposite();
        node.incoming().filter(feeds).count() > 1
    })
}

/// The scene's first 256, so that a byte tells them apart.
fn signals(now: &Simulation) -> &[Signal] {
    &now.script.signals[..now.script.signals.len().min(256)]
}

/// The places among [`Layout::gates`] of those that are closed.
pub(super) fn closed_gates(now: &Simulation) -> Vec<u8> {
    let is_closed = |signal: &Signal| {
        (now.traffic.iter()).any(|traffic| signal.is_in(traffic) && traffic.is_closed(signal.gate))
    };
    (signals(now).iter().zip(0..=u8::MAX))
        .filter_map(|(signal, place)| is_closed(signal).then_some(place))
        .collect()
}

/// A turn's gate lies across the corner.
fn place_gate(graph: &PathGraph, gate: Gate) -> [Vec2; 2] {
    let end_of = |id: EdgeId, is_start: bool| -> [Vec2; 2] {
        let edge = graph.edge(id);
        let path = edge.path();
        let along = if is_start == edge.is_reversed() {
            path.length()
        } else {
            0.0
        };
        let sign = if edge.is_reversed() { -1.0 } else { 1.0 };
        [
            path.position_at(along),
            sign * path.direction_at(along).perp(),
        ]
    };
    match gate {
        Gate::Start(edge) => end_of(edge, true),
        Gate::End(edge) => end_of(edge, false),
        Gate::Turn(from, to) => {
            let [place, before] = end_of(from, false);
            [place, (before + end_of(to, true)[1]).normalize_or(before)]
        }
        _ => [Vec2::NAN; 2],
    }
}
