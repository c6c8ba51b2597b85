//! What a game can read of a running network.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use hecs::Entity;
use path_core::{EdgeId, NodeId};

use crate::Traffic;
use crate::car::{Car, Home};
use crate::tick::Convoy;
use crate::units::{FAR, Milli, NONE, to_units};

impl Traffic {
    /// The movers that have leave to pass a node, in the order in which they got it: the first
    /// holds the node. Nodes that are fused into one junction have the same holders.
    ///
    /// # Panics
    /// If the node is not in this network.
    #[track_caller]
    pub fn holders(&self, node: NodeId) -> impl Iterator<Item = Entity> + '_ {
        let junction = self.network.junction_at(self.graph().node(node).id());
        (self.state.tickets_at(junction).iter()).map(|ticket| self.state.entity(&ticket.car))
    }

    /// How many units short of an edge's end its front mover must stay, as things stand: 0 if it
    /// may drive to the end, and `None` if nobody is on the edge.
    ///
    /// # Panics
    /// If the edge is not in this network.
    #[track_caller]
    pub fn end_traverse(&self, edge: EdgeId) -> Option<f32> {
        let stretch = self.network.stretch(self.graph().edge(edge).id());
        let (distance, car) = self.movers_on(edge).max_by_key(|found| found.0)?;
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
                for (distance, _) in self.movers_on(edge) {
                    nearest = nearest.min(reached + distance.max(0));
                }
                let stretch = self.network.stretch(edge);
                let beyond = reached + stretch.end - stretch.start;
                open.push(Reverse((beyond, self.graph().edge(edge).to())));
            }
        }
        (nearest < FAR).then(|| to_units(nearest))
    }

    /// The movers on an edge, each with its distance along it.
    fn movers_on(&self, edge: EdgeId) -> impl Iterator<Item = (Milli, &Car)> {
        let network = &self.network;
        (self.state.around(network, network.stretch(edge).lane)).filter_map(move |car| {
            let piece = network.piece(self.state.seats[car.slot as usize].piece);
            (piece.edge == edge).then_some((piece.reach - Milli::from(car.left), car))
        })
    }

    /// How far others and the hold line let a mover's centre go, were nobody else to move.
    fn bound_of(&self, car: &Car) -> Milli {
        let network = &self.network;
        let junction = match self.state.trips.of(car.slot).home {
            Home::Junction(junction) => junction,
            Home::Lane(lane) => {
                let tail = self.tail_beyond(lane, car.at);
                return (tail - Milli::from(car.radius)).min(network.lane(lane).hold);
            }
        };
        let tickets = self.state.tickets.get(junction);
        let mut convoy = Convoy::new(network, junction);
        let earlier = tickets
            .iter()
            .take_while(|ticket| ticket.car.slot != car.slot);
        let index = earlier.inspect(|ticket| convoy.add(ticket)).count();
        let on_exit = match tickets[index].exit {
            NONE => FAR,
            exit => self.tail_beyond(exit, -FAR),
        };
        convoy.bound(&tickets[index], on_exit, || {
            (tickets[..index].iter()).rfind(|other| other.entry == tickets[index].entry)
        })
    }

    /// The nearest tail of the movers past a position that are on a lane, or leaving it.
    fn tail_beyond(&self, lane: u32, at: Milli) -> Milli {
        let leaving = (self
            .state
            .tickets_at(self.network.lane(lane).downstream)
            .iter())
        .filter(|ticket| ticket.entry == lane)
        .map(|ticket| &ticket.car);
        (leaving.chain(self.state.cars.get(lane)))
            .filter(|car| car.at > at)
            .map(|car| car.tail(self.network.clearance))
            .fold(FAR, Milli::min)
    }
}
