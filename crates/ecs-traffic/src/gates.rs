//! Gates, and where they stop movers.

use path_core::{EdgeId, StateHash, StateHasher};

use crate::bits::Bits;
use crate::ids::LaneId;
use crate::network::Network;
use crate::state::clone_by_field;
use crate::trip::{Trip, Way};
use crate::units::Milli;

/// A barrier that a game opens and closes. All are open at first.
///
/// A mover's centre may reach a closed gate but not pass it. If the gate is in a junction or its
/// zones, movers wait at the hold line instead, and those that already hold a ticket drive on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Gate {
    /// At the start of an edge: it closes one branch of a fork.
    Start(EdgeId),
    /// At the end of an edge: a traffic light, or a machine that is busy.
    End(EdgeId),
    /// One movement, as an arrow on a traffic light: from the end of the first edge to the start of
    /// the second, at one node or through one junction.
    Turn(EdgeId, EdgeId),
}

/// The gates that lie on a lane at one edge, in the order of travel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Post {
    Start,
    End,
    /// A turn on to the next edge of the same lane.
    Onward,
}

const POSTS: [Post; 3] = [Post::Start, Post::End, Post::Onward];

/// Numbers grow along each lane, and from one lane to the next.
fn number(network: &Network, edge: EdgeId, post: Post) -> usize {
    POSTS.len() * network.stretch(edge).order as usize + post as usize
}

fn post_of(network: &Network, number: usize) -> (EdgeId, Post) {
    (
        network.edges[number / POSTS.len()],
        POSTS[number % POSTS.len()],
    )
}

/// Which gates are closed.
#[derive(Debug)]
pub(crate) struct Gates {
    /// The numbers of those that lie on a lane, and how many they are.
    closed: Bits,
    count: u64,
    /// In order.
    turns: Vec<[EdgeId; 2]>,
}

clone_by_field!(Gates {
    closed,
    count,
    turns
});

impl StateHash for Gates {
    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.count, &self.turns).hash_state(hasher);
        self.closed
            .iter()
            .for_each(|number| (number as u64).hash_state(hasher));
    }
}

impl Gates {
    pub(crate) fn new(network: &Network) -> Self {
        Self {
            closed: Bits::new(POSTS.len() * network.edges.len()),
            count: 0,
            turns: Vec::new(),
        }
    }

    /// All that are closed.
    pub(crate) fn iter<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = Gate> + 'a {
        let on_lanes = self
            .closed
            .iter()
            .filter_map(|number| match post_of(network, number) {
                (edge, Post::Start) => Some(Gate::Start(edge)),
                (edge, Post::End) => Some(Gate::End(edge)),
                (_, Post::Onward) => None,
            });
        on_lanes.chain(self.turns.iter().map(|&[from, to]| Gate::Turn(from, to)))
    }

    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.count > 0 || !self.turns.is_empty()
    }

    pub(crate) fn is_closed(&self, network: &Network, gate: Gate) -> bool {
        match gate {
            Gate::Start(edge) => self.closed.contains(number(network, edge, Post::Start)),
            Gate::End(edge) => self.closed.contains(number(network, edge, Post::End)),
            Gate::Turn(from, to) => self.turns.binary_search(&[from, to]).is_ok(),
        }
    }

    /// Returns the gate's lane, if this changes the gate.
    pub(crate) fn set(&mut self, network: &Network, gate: Gate, closed: bool) -> Option<LaneId> {
        if self.is_closed(network, gate) == closed {
            return None;
        }
        let (edge, post) = match gate {
            Gate::Start(edge) => (edge, Some(Post::Start)),
            Gate::End(edge) => (edge, Some(Post::End)),
            Gate::Turn(from, to) => {
                match self.turns.binary_search(&[from, to]) {
                    Ok(index) => _ = self.turns.remove(index),
                    Err(index) => self.turns.insert(index, [from, to]),
                }
                (
                    from,
                    (network.stretch(from).next == Some(to)).then_some(Post::Onward),
                )
            }
        };
        if let Some(post) = post {
            self.closed.flip(number(network, edge, post));
            self.count = if closed {
                self.count + 1
            } else {
                self.count - 1
            };
        }
        Some(network.lane_id(edge))
    }

    /// Whether a gate is closed between the end of an edge and the next, if there is one.
    pub(crate) fn part(&self, network: &Network, edge: EdgeId, next: Option<EdgeId>) -> bool {
        let onward = next
            .into_iter()
            .flat_map(|next| [Gate::Turn(edge, next), Gate::Start(next)]);
        onward
            .chain([Gate::End(edge)])
            .any(|gate| self.is_closed(network, gate))
    }

    /// Whether the turn from any of some lanes into another is closed.
    #[inline]
    pub(crate) fn bar_turn(
        &self,
        network: &Network,
        mut from: impl Iterator<Item = LaneId>,
        to: LaneId,
    ) -> bool {
        let turn = |from| Gate::Turn(network.lanes[from].last_edge, network.lanes[to].first_edge);
        !self.turns.is_empty() && from.any(|from: LaneId| self.is_closed(network, turn(from)))
    }

    /// The first closed gate of a lane from `from` to `to`, on a route that ends at `end`.
    #[inline]
    pub(crate) fn first(
        &self,
        network: &Network,
        lane: LaneId,
        [from, to]: [Milli; 2],
        end: Milli,
    ) -> Option<Milli> {
        if self.count == 0 {
            return None;
        }
        let edges = network.edges_from(network.lanes[lane].first_edge);
        let edge = *edges.get(edges.partition_point(|&edge| network.stretch(edge).end < from))?;
        let post = if network.stretch(edge).start < from {
            Post::End
        } else {
            Post::Start
        };
        self.next_closed(network, (edge, post), to, end)
    }

    /// The same from one gate on.
    fn next_closed(
        &self,
        network: &Network,
        (edge, post): (EdgeId, Post),
        to: Milli,
        end: Milli,
    ) -> Option<Milli> {
        let (found, post) = post_of(network, self.closed.next(number(network, edge, post))?);
        let stretch = network.stretch(found);
        let at = if post == Post::Start {
            stretch.start
        } else {
            stretch.end
        };
        let on_route = at < end || (at == end && post == Post::End);
        (stretch.lane == network.lane_id(edge) && at <= to && on_route).then_some(at)
    }

    /// Where a mover that holds no ticket must stop. It is at `at` on the lane of `edge`. A gate at
    /// that very place which it has passed does not count.
    #[inline]
    pub(crate) fn stop_on_lane(
        &self,
        network: &Network,
        edge: EdgeId,
        at: Milli,
        trip: &Trip,
    ) -> Milli {
        if self.count == 0 {
            return trip.last_stop();
        }
        let passed = trip.drove_in || at > network.stretch(edge).start;
        let post = if passed { Post::End } else { Post::Start };
        let gate = self.next_closed(
            network,
            (edge, post),
            network.lane_of(edge).hold,
            trip.way.end,
        );
        gate.unwrap_or(trip.last_stop())
    }

    /// Where the holder of a ticket must stop. It is at `at`, on an edge that starts at `start`.
    pub(crate) fn stop_with_ticket(
        &self,
        network: &Network,
        (edge, start): (EdgeId, Milli),
        at: Milli,
        trip: &Trip,
    ) -> Milli {
        if !self.any() {
            return trip.last_stop();
        }
        let heeded = trip.pass.map_or(at, |pass| pass.heeds_gates_to);
        if at <= start
            && start < heeded
            && !trip.drove_in
            && self.is_closed(network, Gate::Start(edge))
        {
            return start;
        }
        let mut edges = trip.starts_from(network, (edge, start)).peekable();
        while let Some((edge, start)) = edges.next() {
            let end = start + network.stretch(edge).length();
            if end >= heeded || end > trip.way.end {
                break;
            }
            if self.part(network, edge, edges.peek().map(|next| next.0)) {
                return end;
            }
        }
        let Way { exit_at, end, .. } = trip.way;
        let on_exit = |exit| {
            self.first(
                network,
                exit,
                [network.zone, network.holds[exit]],
                end - exit_at,
            )
        };
        (trip.way.exit_lane(network).and_then(on_exit))
            .map_or(trip.last_stop(), |gate| exit_at + gate)
    }

    /// Whether a closed gate lies on a route between its next hold line and release line.
    pub(crate) fn bar_route(&self, network: &Network, entry: LaneId, trip: &Trip) -> bool {
        if !self.any() {
            return false;
        }
        let (hold, release) = (network.holds[entry], trip.way.exit_at + network.zone);
        let lanes = trip
            .lanes_ahead(network)
            .take_while(|&(_, start, _)| start < release);
        lanes.clone().enumerate().any(|(index, (lane, start, _))| {
            let span = [hold + 1 - start, release - 1 - start];
            self.first(network, lane, span, trip.way.end - start)
                .is_some()
                || self.bar_turn(
                    network,
                    lanes.clone().take(index).map(|before| before.0),
                    lane,
                )
        })
    }
}

impl Gate {
    pub(crate) fn edges(self) -> [EdgeId; 2] {
        match self {
            Self::Start(edge) | Self::End(edge) => [edge; 2],
            Self::Turn(from, to) => [from, to],
        }
    }
}
