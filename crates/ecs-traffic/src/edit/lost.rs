//! Cutting a broken route short, at a place where its mover is in no junction's way.

use hecs::Entity;
use path_core::EdgeId;

use crate::Traffic;
use crate::drive::Route;
use crate::ids::SeatId;
use crate::network::Network;
use crate::state::State;
use crate::trip::Lost;
use crate::units::Milli;
use crate::ways::Search;

impl Traffic {
    /// The movers that wait for a new route, each with the last edge of the one that it lost. This
    /// looks at every mover, unless none has lost one.
    pub fn lost(&self) -> impl Iterator<Item = (Entity, EdgeId)> + '_ {
        let seats = self.state.any_lost.then(|| self.state.taken_seats());
        let lost = |seat| {
            Some((
                self.state.entity_in(seat),
                self.state.trips.of(seat).lost?.destination,
            ))
        };
        seats.into_iter().flatten().filter_map(lost)
    }
}

/// The edges at the start of a route that still follow on from each other. The first is there.
fn unbroken<'a>(network: &Network, edges: &'a [EdgeId]) -> &'a [EdgeId] {
    let graph = &network.graph;
    let follows = |pair: &&[EdgeId]| {
        graph
            .get_edge(pair[1])
            .is_some_and(|next| next.from() == graph.edge(pair[0]).to())
    };
    &edges[..=edges.windows(2).take_while(follows).count()]
}

/// The last place on some edges that lies outside every junction, and not before `at` on the first:
/// the index of its edge, and its position on that edge's lane.
fn last_free_place(network: &Network, edges: &[EdgeId], at: Milli) -> Option<(usize, Milli)> {
    edges.iter().enumerate().rev().find_map(|(index, &edge)| {
        let stretch = network.stretch(edge);
        let place = stretch.end.min(network.holds[stretch.lane]);
        let is_ahead = place >= if index == 0 { at } else { stretch.start };
        (is_ahead && network.junction_around(stretch.lane, place).is_none())
            .then_some((index, place))
    })
}

impl State {
    /// If a mover's route is broken or was cut short before, decides where it waits. It is at `at`
    /// on the lane of `edge`.
    pub(super) fn mend_route(
        &mut self,
        network: &Network,
        search: &mut Search,
        seat: SeatId,
        (edge, at): (EdgeId, Milli),
    ) {
        let trip = self.trips.of(seat);
        if trip.route.roams {
            return;
        }
        let ahead = &trip.route.edges[trip.leg..];
        let sound = unbroken(network, ahead);
        if sound.len() == ahead.len() && trip.lost.is_none() {
            return;
        }
        let (edges, place) = match last_free_place(network, sound, at) {
            Some((index, place)) => (sound[..=index].to_vec(), place),
            None => self.out_of_junction(network, search, seat, (edge, at)),
        };
        let destination = trip
            .lost
            .map_or(ahead[ahead.len() - 1], |lost| lost.destination);
        if trip.lost.is_none() {
            self.notices.push((self.entity_in(seat), Some(destination)));
        }
        let short = network.stretch(edges[edges.len() - 1]).end - place;
        let trip = self.trips.of_mut(seat);
        (trip.route, trip.leg, trip.lost) =
            (Route::new(edges), 0, Some(Lost { destination, short }));
        self.any_lost = true;
    }

    /// The edges that take a mover out of the junction that it is in, and the position on the last
    /// one's lane at which it is out. If none do, it gets as far as it can.
    fn out_of_junction(
        &self,
        network: &Network,
        search: &mut Search,
        seat: SeatId,
        (edge, at): (EdgeId, Milli),
    ) -> (Vec<EdgeId>, Milli) {
        let lane = network.lane_of(edge);
        let (mut firsts, mut has_exit) = (vec![edge], !lane.interior && at <= lane.hold);
        if !has_exit && let Some(way) = search.way_out(network, self, network.lane_id(edge), seat) {
            firsts.extend(search.dealt(network).chain(way.exit));
            has_exit = way.exit.is_some();
        }
        let last = firsts.pop().expect("its own edge is among them");
        let length = network.lane_of(last).length;
        let place = if has_exit {
            length.min(network.zone)
        } else {
            length
        };
        let on_last = network
            .edges_from(last)
            .iter()
            .filter(|&&edge| edge == last || network.stretch(edge).start < place);
        let edges = firsts
            .into_iter()
            .flat_map(|first| network.edges_from(first))
            .chain(on_last);
        (edges.copied().collect(), place)
    }
}
