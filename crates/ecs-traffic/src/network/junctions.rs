//! Fusing nodes into junctions, and the lines and slots of the lanes between them.

use path_core::NodeId;
use path_core::internal::Groups;

use super::cycles::strong_components;
use super::{Junction, Lane, Network};
use crate::units::{Milli, NONE};

impl Network {
    /// Whether a node is a plain source or sink: one that only one edge meets.
    fn is_tip(&self, node: NodeId) -> bool {
        self.graph.node(node).incoming().len() + self.graph.node(node).outgoing().len() == 1
    }

    /// Makes one junction of the nodes that short lanes connect, and sets the hold lines.
    pub(super) fn fuse_junctions(&mut self) {
        let mut groups = Groups::new(self.node_junctions.len());
        let mut joins = vec![false; self.node_junctions.len()];
        for index in 0..self.lanes.len() {
            let Lane {
                from, to, length, ..
            } = self.lanes[index];
            joins[from.index()] = !self.is_tip(from);
            joins[to.index()] = !self.is_tip(to);
            if joins[from.index()] && joins[to.index()] && length < 2 * self.zone + self.max_gap {
                self.lanes[index].interior = true;
                groups.unite(from.index(), to.index());
            }
        }
        for node in (0..joins.len()).filter(|&node| joins[node]) {
            let first = groups.first(node);
            if first == node {
                self.node_junctions[node] = self.junctions.len() as u32;
                self.junctions.push(Junction::default());
            }
            self.node_junctions[node] = self.node_junctions[first];
            let junction = &mut self.junctions[self.node_junctions[node] as usize];
            self.longest_way = self.longest_way.max(junction.node_count as usize);
            junction.node_count += 1;
        }
        for (lane, index) in self.lanes.iter_mut().zip(0..) {
            lane.upstream = self.node_junctions[lane.from.index()];
            lane.downstream = self.node_junctions[lane.to.index()];
            if lane.upstream != NONE && !lane.interior {
                self.junctions[lane.upstream as usize].exit_count += 1;
            }
            if lane.downstream != NONE && !lane.interior {
                self.junctions[lane.downstream as usize].entries.push(index);
                lane.hold = lane.length - self.zone;
            }
        }
    }

    /// Gives each junction's nodes values that grow along every interior lane by its length.
    /// A junction that has no such values is exclusive, and all its nodes count as 0.
    pub(super) fn lay_axes(&mut self) {
        let mut links: Vec<Vec<(usize, Milli)>> = vec![Vec::new(); self.node_junctions.len()];
        for lane in self.lanes.iter().filter(|lane| lane.interior) {
            links[lane.from.index()].push((lane.to.index(), lane.length));
            links[lane.to.index()].push((lane.from.index(), -lane.length));
        }
        let mut values = vec![None; links.len()];
        let mut open: Vec<(usize, Milli)> = Vec::new();
        for root in 0..links.len() {
            if values[root].is_none() {
                open.push((root, 0));
            }
            while let Some((node, value)) = open.pop() {
                if let Some(known) = values[node] {
                    self.junctions[self.node_junctions[node] as usize].exclusive |= known != value;
                    continue;
                }
                values[node] = Some(value);
                open.extend(links[node].iter().map(|&(to, by)| (to, value + by)));
            }
        }
        for lane in self.lanes.iter_mut().filter(|lane| lane.downstream != NONE) {
            let exclusive = self.junctions[lane.downstream as usize].exclusive;
            lane.axis = values[lane.to.index()].filter(|_| !exclusive).unwrap_or(0) - lane.length;
        }
    }

    /// Counts the slots of each lane whose overflow could lock a cycle or block cross traffic.
    pub(super) fn guard_lanes(&mut self) {
        let links: Vec<(u32, u32)> = (self.lanes.iter())
            .filter(|lane| lane.upstream != NONE && lane.downstream != NONE)
            .map(|lane| (lane.upstream, lane.downstream))
            .collect();
        let components = strong_components(self.junctions.len(), &links);
        for lane in &mut self.lanes {
            if lane.interior || lane.upstream == NONE || lane.length < self.zone {
                continue;
            }
            let junction = &self.junctions[lane.upstream as usize];
            let node = self.graph.node(lane.from);
            let lone_ring = node.incoming().len() == 1 && node.outgoing().len() == 1;
            let on_cycle = !lone_ring
                && components.get(lane.downstream as usize)
                    == components.get(lane.upstream as usize);
            if on_cycle || (junction.entries.len() > 1 && junction.exit_count > 1) {
                let free_stretch = lane.hold.min(lane.length) - self.zone;
                // On a cycle one place stays spare, so that the whole cycle can turn.
                let slots = free_stretch / self.max_gap + i64::from(!on_cycle);
                lane.slots = slots.min(i64::from(NONE - 1)) as u32;
            }
        }
    }
}
