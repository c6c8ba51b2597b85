//! Giving a running mover another route.

use hecs::{Entity, World};
use path_core::{Cost, EdgeId};

use super::reseat::Cause;
use crate::car::{Car, Home};
use crate::drive::Route;
use crate::ids::SeatId;
use crate::mover::Phase;
use crate::{Mover, RouteError, Traffic};

impl Traffic {
    /// Gives a mover a new route from where it is. That starts with its own edge, or with one that
    /// leaves the end of it. A mover that holds at the end of its old route drives on.
    ///
    /// # Errors
    /// If the entity is no mover of this network, or the route is at fault. Nothing has then changed.
    pub fn reroute(
        &mut self,
        world: &World,
        entity: Entity,
        route: impl IntoIterator<Item = EdgeId>,
    ) -> Result<(), RouteError> {
        let (seat, own) = self.running(world, entity)?;
        let edges = Vec::from_iter(route);
        (self.network.check_route(&edges)).map_err(RouteError::BadRoute)?;
        let (first, graph) = (edges[0], self.graph());
        if first != own && graph.edge(first).from() != graph.edge(own).to() {
            return Err(RouteError::Detached { first, own });
        }
        self.set_route(
            seat,
            Route::new((first != own).then_some(own).into_iter().chain(edges)),
        );
        Ok(())
    }

    /// Sends a mover the shortest way to the end of an edge.
    ///
    /// # Errors
    /// If the entity is no mover of this network, or no route leads there. Nothing has then changed.
    ///
    /// # Panics
    /// If the cost has a top speed that is not a finite number above zero.
    #[track_caller]
    pub fn send_to(
        &mut self,
        world: &World,
        entity: Entity,
        destination: EdgeId,
        cost: Cost,
    ) -> Result<(), RouteError> {
        let (seat, own) = self.running(world, entity)?;
        let route = self
            .network
            .has(destination)
            .then(|| self.graph().route_between_edges(own, destination, cost));
        self.set_route(
            seat,
            Route::new(
                route
                    .flatten()
                    .ok_or(RouteError::NoRoute { own, destination })?,
            ),
        );
        Ok(())
    }

    /// Takes a mover's route away, so that forks deal its way from here on.
    ///
    /// # Errors
    /// If the entity is no mover of this network.
    pub fn let_roam(&mut self, world: &World, entity: Entity) -> Result<(), RouteError> {
        let (seat, own) = self.running(world, entity)?;
        if !self.state.trips.of(seat).route.roams {
            self.set_route(seat, Route::roaming(own));
        }
        Ok(())
    }

    /// The seat and the edge of an entity that is in this network.
    fn running(&self, world: &World, entity: Entity) -> Result<(SeatId, EdgeId), RouteError> {
        let mover = world
            .get::<&Mover>(entity)
            .ok()
            .filter(|mover| self.knows(entity, mover));
        mover
            .map(|mover| {
                (
                    mover.seat,
                    self.network.pieces[self.state.places[mover.seat].piece].edge,
                )
            })
            .ok_or(RouteError::NotInNetwork { entity })
    }

    /// The route starts with the mover's edge.
    fn set_route(&mut self, seat: SeatId, route: Route) {
        let (network, state) = (&*self.network, &mut self.state);
        let (spot, edge) = (state.spot_of(network, seat), route.edges[0]);
        let mut loose = Vec::new();
        if let Home::Junction(junction) = spot.home {
            state.loosen(network, spot.home, &mut loose);
            state.tickets.retain(junction, |ticket| {
                ticket.exit.iter().for_each(|&exit| state.coming[exit] -= 1);
                false
            });
        }
        let goes_on = match route.roams {
            true => {
                network
                    .graph
                    .node(network.graph.edge(edge).to())
                    .outgoing()
                    .len()
                    > 0
            }
            false => route.edges.len() > 1,
        };
        if state.places[seat].phase == Phase::Holding && goes_on {
            state.places[seat].phase = Phase::Driving;
        }
        let trip = state.trips.of_mut(seat);
        (trip.route, trip.leg, trip.lost) = (route, 0, None);
        trip.dealt.clear();
        trip.settle(network, edge);
        let goes_on = trip.way.end > network.lane_of(edge).hold;
        match spot.home {
            Home::Lane(_) => {
                *state.car_at_mut(spot) = state.refreshed(
                    network,
                    Car {
                        goes_on,
                        ..*state.car_at(spot)
                    },
                )
            }
            Home::Junction(_) => {
                state.reseat(network, &mut self.scratch.search, loose, Cause::Reroute)
            }
        }
    }
}
