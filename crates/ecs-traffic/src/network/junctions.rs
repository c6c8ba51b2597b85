//! Fusing nodes into junctions, and the lines and capacities of the lanes between them.

use std::num::NonZeroU32;

use path_core::NodeId;
use path_core::internal::Groups;

use super::cycles::{Lists, strong_components};
use super::{Junction, Lane, Network, Passing, sign};
use crate::ids::{Id, Ids, LaneId};
use crate::units::Milli;

impl Network {
    /// Whether a node is a plain source or sink: one that only one edge meets.
    fn is_tip(&self, node: NodeId) -> bool {
        let node = self.graph.node(node);
        node.incoming().len() + node.outgoing().len() == 1
    }

    /// A lane between two junctions that is shorter has no room to wait on.
    pub(super) fn least_lane(&self) -> Milli {
        2 * self.zone + self.max_gap
    }

    /// Makes the junctions of one part. Nodes that short lanes connect become one.
    pub(super) fn fuse_junctions(
        &mut self,
        nodes: &[NodeId],
        lanes: Ids<LaneId>,
        fused: &mut Groups,
    ) {
        for lane in lanes.iter() {
            let Lane {
                from, to, length, ..
            } = self.lanes[lane];
            if length < self.least_lane() && !self.is_tip(from) && !self.is_tip(to) {
                self.lanes[lane].interior = true;
                fused.unite(from.index(), to.index());
            }
        }
        for &node in nodes {
            let is_passed =
                self.branches(node).len() == 0 && self.graph.node(node).outgoing().len() > 0;
            if is_passed || self.is_tip(node) {
                continue;
            }
            let id = self.nodes[fused.first(node.index())]
                .junction
                .unwrap_or_else(|| {
                    self.junctions.push(Junction {
                        node,
                        entries: 0..0,
                        entry_count: 0,
                        exit_count: 0,
                        node_count: 0,
                        passing: Passing::SingleFile,
                        ranked: false,
                        signature: 0,
                    });
                    Id::new(self.junctions.len() - 1)
                });
            self.nodes[node.index()].junction = Some(id);
            self.longest_way = self.longest_way.max(self.junctions[id].node_count as usize);
            self.junctions[id].node_count += 1;
        }
    }

    /// Tells lanes and junctions of each other, and sets the hold lines.
    pub(super) fn meet_lanes(&mut self) {
        for (lane, signature) in self.lanes.iter_mut().zip(self.signatures.iter_mut()) {
            lane.upstream = self.nodes[lane.from.index()].junction;
            lane.downstream = self.nodes[lane.to.index()].junction;
            let opposite = self.graph.edge(lane.last_edge).opposite();
            lane.u_turn = opposite.map(|edge| self.stretches[edge.index()].lane);
            let ends = [lane.upstream, lane.downstream].map(|end| u64::from(end.is_some()));
            *signature = sign(*signature, 2 * ends[0] + ends[1]);
            if let Some(junction) = lane.upstream.map(|id| &mut self.junctions[id]) {
                junction.signature = junction.signature.wrapping_add(sign(*signature, 1));
                junction.exit_count += u32::from(!lane.interior);
            }
            if let Some(junction) = lane.downstream.map(|id| &mut self.junctions[id])
                && !lane.interior
            {
                junction.signature = junction.signature.wrapping_add(sign(*signature, 2));
                junction.entry_count += 1;
                lane.hold = lane.length - self.zone;
            }
        }
        let mut start = 0;
        for junction in self.junctions.iter_mut() {
            junction.entries = start..start;
            start += junction.entry_count;
        }
        self.entries.resize(start as usize, LaneId::default());
        for (lane, id) in self.lanes.iter().zip(self.lanes.ids().iter()) {
            if let Some(junction) = lane.downstream.filter(|_| !lane.interior) {
                let Junction {
                    entries, ranked, ..
                } = &mut self.junctions[junction];
                self.entries[entries.end as usize] = id;
                entries.end += 1;
                *ranked |=
                    self.lanes[self.entries[entries.start as usize]].priority != lane.priority;
            }
        }
    }

    /// Gives each junction's nodes values that grow along every interior lane by its length.
    /// A junction that has no such values is exclusive, and all its nodes count as 0.
    pub(super) fn lay_axes(&mut self) {
        let mut links: Vec<(usize, (usize, Milli))> = Vec::new();
        for lane in self.lanes.iter().filter(|lane| lane.interior) {
            let (from, to) = (lane.from.index(), lane.to.index());
            links.extend([(from, (to, lane.length)), (to, (from, -lane.length))]);
        }
        let onward = Lists::new(self.nodes.len(), &links);
        let mut known = vec![false; self.nodes.len()];
        let mut open: Vec<(usize, Milli)> = Vec::new();
        for junction in self.junctions.iter_mut() {
            open.push((junction.node.index(), 0));
            while let Some((node, value)) = open.pop() {
                if !std::mem::replace(&mut known[node], true) {
                    self.nodes[node].axis = value;
                    open.extend(onward.of(node).iter().map(|&(to, by)| (to, value + by)));
                } else if self.nodes[node].axis != value {
                    junction.passing = Passing::Exclusive;
                }
            }
        }
        for (node, _) in links {
            let role = &mut self.nodes[node];
            if role
                .junction
                .is_some_and(|id| self.junctions[id].passing == Passing::Exclusive)
            {
                role.axis = 0;
            }
        }
        for lane in self.lanes.iter_mut() {
            lane.axis = self.nodes[lane.to.index()].axis - lane.length;
        }
    }

    /// Gives a capacity to each lane whose overflow could lock a cycle or block cross traffic.
    pub(super) fn guard_lanes(&mut self) {
        let link = |lane: &Lane| Some((lane.upstream?.index(), lane.downstream?.index() as u32));
        let links = Vec::from_iter(self.lanes.iter().filter_map(link));
        let components = strong_components(self.junctions.len(), &links);
        for lane in self.lanes.iter_mut() {
            lane.cyclic =
                link(lane).is_some_and(|(from, to)| components[from] == components[to as usize]);
            let Some(junction) = lane
                .upstream
                .filter(|_| !lane.interior && lane.length >= self.zone)
            else {
                continue;
            };
            let junction = &self.junctions[junction];
            let lone_ring = (
                junction.node_count,
                junction.entry_count,
                junction.exit_count,
            ) == (1, 1, 1)
                && self.graph.node(lane.from).incoming().len() == 1;
            let on_cycle = lane.cyclic && !lone_ring;
            if on_cycle || (junction.entry_count > 1 && junction.exit_count > 1) {
                let free_stretch = lane.hold.min(lane.length) - self.zone;
                // On a cycle one place stays spare, so that the whole cycle can turn.
                let capacity = free_stretch / self.max_gap + i64::from(!on_cycle);
                lane.capacity = NonZeroU32::new(capacity.min(u32::MAX.into()) as u32);
            }
        }
    }
}
