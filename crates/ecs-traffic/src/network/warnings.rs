//! Where a network's shape defeats its rules: sharp angles, and too many short lanes.

use std::fmt;

use ecs_motion::internal::try_unit;
use glam::Vec2;
use path_core::{Edge, EdgeId, Node, NodeId, PathGraph};

use super::Network;
use crate::ids::{JunctionId, Per};
use crate::units::{Milli, to_milli, to_units};

/// Something that a network's designer may want to change. The network works all the same.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NetworkWarning {
    /// Movers of the largest radius can overlap on screen across a bend. More clearance helps.
    #[non_exhaustive]
    SharpBend {
        /// The edge that has the bend, or that ends in it.
        edge: EdgeId,
        /// Where the first such bend of the edge is.
        position: Vec2,
    },
    /// Movers of the largest radius can overlap on screen on two branches that meet at a sharp
    /// angle. [`Rules::with_wide_zones`](crate::Rules::with_wide_zones) helps.
    #[non_exhaustive]
    AcuteBranches {
        /// The node at which they meet.
        node: NodeId,
        /// Where it is.
        position: Vec2,
    },
    /// Short lanes fused most of the network, or all of one separate part, into one junction.
    /// Movers cannot enter there, and pass it in turn. A smaller largest radius helps.
    #[non_exhaustive]
    Fused {
        /// One node of the junction.
        node: NodeId,
        /// Where it is.
        position: Vec2,
        /// The length of all the lanes inside it, in units.
        length: f32,
        /// The length from which a lane does not fuse.
        least_lane: f32,
    },
}

impl fmt::Display for NetworkWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, position) = match self {
            Self::SharpBend { position, .. } => ("movers can overlap across the bend", position),
            Self::AcuteBranches { position, .. } => {
                ("movers can overlap on the branches", position)
            }
            Self::Fused {
                position,
                length,
                least_lane,
                ..
            } => {
                return write!(
                    formatter,
                    "short lanes fuse into one great junction at {position}, {length} long in all: \
                     make them at least {least_lane} long, or lower the largest radius or the clearance"
                );
            }
        };
        write!(formatter, "{what} at {position}")
    }
}

/// The end and the direction of each segment of an edge that has a length.
fn segments(edge: Edge<'_>) -> impl Iterator<Item = (Vec2, Vec2)> + '_ {
    (edge.points().zip(edge.points().skip(1)))
        .filter_map(|(start, end)| Some((end, try_unit(end - start)?)))
}

/// The sine of the sharpest angle between two ways into a node or two ways out: 1 if none is acute.
fn sharpest_sine(graph: &PathGraph, node: Node<'_>) -> f32 {
    let ins = node
        .incoming()
        .filter_map(|edge| segments(graph.edge(edge)).last());
    let outs = node
        .outgoing()
        .filter_map(|edge| segments(graph.edge(edge)).next());
    let sides: [Vec<(Vec2, Vec2)>; 2] = [ins.collect(), outs.collect()];
    let mut least: f32 = 1.0;
    for side in &sides {
        for (index, &(_, a)) in side.iter().enumerate() {
            for &(_, b) in &side[..index] {
                let sine = (a.x * b.y - a.y * b.x).abs();
                if a.dot(b) > 0.0 && sine < least {
                    least = sine;
                }
            }
        }
    }
    least
}

/// The zone length at which all branches are `max_gap` apart, or `cap` if that is less.
pub(super) fn zone_length(graph: &PathGraph, max_gap: Milli, cap: Milli) -> Milli {
    if graph.edges().len() == 0 {
        // Nothing is known of the angles that are yet to be built.
        return cap.max(max_gap);
    }
    let needed = |node| {
        to_milli(f64::from(to_units(max_gap)) / f64::from(sharpest_sine(graph, node))).min(cap)
    };
    graph
        .nodes()
        .filter(|_| cap > max_gap)
        .map(needed)
        .fold(max_gap, Milli::max)
}

impl Network {
    pub(crate) fn warnings(&self) -> impl Iterator<Item = NetworkWarning> + '_ {
        let bends = (self.graph.edges()).filter_map(|edge| self.sharp_bend(edge));
        let branches = self.graph.nodes().filter_map(|node| {
            let apart = to_units(self.zone) * sharpest_sine(&self.graph, node);
            (apart < self.touching()).then(|| NetworkWarning::AcuteBranches {
                node: node.id(),
                position: node.position(),
            })
        });
        self.fused().chain(branches).chain(bends)
    }

    /// The distance under which two of the largest movers overlap by more than rounding.
    fn touching(&self) -> f32 {
        2.0 * self.rules.max_radius * 0.999
    }

    fn sharp_bend(&self, edge: Edge<'_>) -> Option<NetworkWarning> {
        let last = segments(edge).last()?;
        let onward = (self.graph.node(edge.to()).outgoing())
            .filter(|&next| Some(next) != edge.opposite())
            .filter_map(|next| Some((last, segments(self.graph.edge(next)).next()?)));
        // Across a turn, movers a gap apart are gap x cos(turn / 2) apart on screen.
        let mut turns = segments(edge).zip(segments(edge).skip(1)).chain(onward);
        let ((position, _), _) = turns.find(|((_, a), (_, b))| {
            to_units(self.max_gap) * 0.5 * (*a + *b).length() < self.touching()
        })?;
        Some(NetworkWarning::SharpBend {
            edge: edge.id(),
            position,
        })
    }

    fn fused(&self) -> impl Iterator<Item = NetworkWarning> + '_ {
        let mut insides: Per<JunctionId, Milli> = self.junctions.iter().map(|_| 0).collect();
        let mut total: Milli = 0;
        for lane in self.lanes.iter() {
            total += lane.length;
            // A two-way road with nothing at either end is a ring, but nothing is wrong with it.
            let is_stub = self.graph.node(lane.from).incoming().len() == 1
                && lane.from == lane.to
                && self.graph.edge(lane.first_edge).opposite().is_some();
            if let Some(junction) = lane.upstream.filter(|_| lane.interior && !is_stub) {
                insides[junction] += lane.length;
            }
        }
        self.junctions.ids().iter().filter_map(move |id| {
            let (junction, length) = (&self.junctions[id], insides[id]);
            let cut_off = junction.entry_count == 0 && junction.exit_count == 0;
            (length > 0 && (cut_off || 2 * length > total)).then(|| NetworkWarning::Fused {
                node: junction.node,
                position: self.graph.node(junction.node).position(),
                length: to_units(length),
                least_lane: to_units(self.least_lane()),
            })
        })
    }
}
