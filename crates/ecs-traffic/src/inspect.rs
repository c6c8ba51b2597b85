//! What a game can read of junctions.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use hecs::Entity;
use path_core::{EdgeId, NodeId};

use crate::Traffic;
use crate::car::{Car, Home};
use crate::units::{FAR, Milli, to_units};

impl Traffic {
    /// The movers that have leave to pass a node, in the order in which they got it: the first
    /// holds the node. Nodes that are fused into one junction have the same holders.
    ///
    /// # Panics
    /// If the node is not in this network.
    #[track_caller]
    pub fn holders(&self, node: NodeId) -> impl Iterator<Item = Entity> + '_ {
        let junction = self.network.junction_at(self.graph().node(node).id());
        (self.state.tickets_at(junction).iter()).map(|ticket| self.state.entity_in(ticket.car.seat))
    }

    /// How many units short of an edge's end its front mover must stay, as things stand: 0 if it
    /// may drive to the end, and `None` if nobody is on the edge.
    ///
    /// # Panics
    /// If the edge is not in this network.
    #[track_caller]
    pub fn end_traverse(&self, edge: EdgeId) -> Option<f32> {
        let stretch = self.network.checked_stretch(edge);
        let (distance, car) = self.cars_on(edge).next()?;
        let stop = self.state.stop_of(&self.network, car);
        let furthest = distance + (self.bound_of(car).min(stop) - car.at).max(0);
        Some(to_units((stretch.end - stretch.start - furthest).max(0)))
    }

    /// How many units lie between a node and the centre of the nearest mover past it, along any
    /// of the edges that lead on. `None` if there is no such mover. This search allocates.
    ///
    /// # Panics
    /// If the node is not in this network.
    #[track_caller]
    pub fn free_space(&self, node: NodeId) -> Option<f32> {
        let mut nearest = FAR;
        let mut seen: BTreeSet<NodeId> = BTreeSet::new();
        let mut open: BinaryHeap<Reverse<(Milli, NodeId)>> = [Reverse((0, node))].into();
        while let Some(Reverse((reached, node))) = open.pop()
            && reached < nearest
        {
            if !seen.insert(node) {
                continue;
            }
            for edge in self.graph().node(node).outgoing() {
                if let Some((distance, _)) = self.cars_on(edge).next_back() {
                    nearest = nearest.min(reached + distance.max(0));
                }
                let stretch = self.network.stretch(edge);
                let beyond = reached + stretch.end - stretch.start;
                open.push(Reverse((beyond, self.graph().edge(edge).to())));
            }
        }
        (nearest < FAR).then(|| to_units(nearest))
    }

    /// How far others and the hold line let a mover's centre go, were nobody else to move.
    fn bound_of(&self, car: &Car) -> Milli {
        let (network, spot) = (&self.network, self.state.spot_of(&self.network, car.seat));
        let mut bound = match spot.home {
            Home::Lane(lane) => network.holds[lane],
            Home::Junction(_) => FAR,
        };
        self.state
            .bonds(network, spot, |bond| bound = bound.min(car.at + bond.slack));
        bound
    }
}
