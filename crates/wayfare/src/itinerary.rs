//! Where a spawner's movers drive, on the network as it is at some time.

use ecs_motion::StateHasher;
use ecs_traffic::{Cost, Drive, EdgeId, End, EnterError, PathGraph, Traffic};
use path_core::Edge;
use spawn::Random;

/// How many pairs of edges are drawn for one trip, before the network counts as having none.
pub(crate) const DRAWS: usize = 1000;

/// The first and the last edge of a route.
pub(crate) type Ends = [EdgeId; 2];

#[derive(Clone, Debug)]
pub(crate) enum Course {
    Route(Vec<EdgeId>),
    Between(Ends),
    /// From the first of a road's edges on which a mover can enter.
    Roam(Vec<EdgeId>),
    /// A trip that has become impossible gives way to one that is drawn from the seed.
    Trips {
        ends: Vec<Ends>,
        seed: u64,
    },
}

/// Why nobody can set out.
#[derive(Debug)]
pub(crate) enum Obstacle {
    NoRoute,
    NoTrip,
    Refused(EnterError),
}

/// What the drives of a spawner have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vehicle {
    pub(crate) speed: f32,
    pub(crate) radius: f32,
    pub(crate) distance: Option<f32>,
    pub(crate) end: End,
    pub(crate) cost: Cost,
    pub(crate) kind: Option<u16>,
    pub(crate) acceleration: Option<f32>,
    pub(crate) braking: Option<f32>,
}

impl Course {
    /// How many drives its movers take in turn.
    pub(crate) fn drives(&self) -> usize {
        match self {
            Self::Trips { ends, .. } => ends.len(),
            _ => 1,
        }
    }
}

impl Vehicle {
    /// One of a course's [drives](Course::drives).
    pub(crate) fn plan(
        &self,
        traffic: &Traffic,
        course: &Course,
        index: usize,
    ) -> Result<Drive, Obstacle> {
        match course {
            Course::Route(edges) => self.along(traffic, edges.iter().copied()),
            Course::Between(ends) => self.between(traffic, *ends),
            Course::Roam(edges) => {
                let from = |edge| self.checked(traffic, Drive::roam(edge, self.speed, self.radius));
                from(edges[0]).or_else(|obstacle| {
                    let mut later = edges[1..].iter().filter(|_| self.distance.is_none());
                    later.find_map(|&edge| from(edge).ok()).ok_or(obstacle)
                })
            }
            Course::Trips { ends, seed } => self.between(traffic, ends[index]).or_else(|_| {
                let mut random = Random::new(StateHasher::hash(&(*seed, index as u64)));
                let edges = all_edges(traffic.graph());
                Ok(self.draw_trip(traffic, &edges, &mut random)?.1)
            }),
        }
    }

    /// A shortest route between two of `edges`.
    pub(crate) fn draw_trip(
        &self,
        traffic: &Traffic,
        edges: &[EdgeId],
        random: &mut Random,
    ) -> Result<(Ends, Drive), Obstacle> {
        for _ in (0..DRAWS).filter(|_| !edges.is_empty()) {
            let ends: Ends = [(); 2].map(|()| edges[random.below(edges.len() as u32) as usize]);
            match self.between(traffic, ends) {
                Err(Obstacle::NoRoute | Obstacle::Refused(EnterError::InJunction { .. })) => {}
                drive => return Ok((ends, drive?)),
            }
        }
        Err(Obstacle::NoTrip)
    }

    fn between(&self, traffic: &Traffic, [first, last]: Ends) -> Result<Drive, Obstacle> {
        let graph = traffic.graph();
        let route = (graph.get_edge(first).and(graph.get_edge(last)))
            .and_then(|_| graph.route_between_edges(first, last, self.cost));
        self.along(traffic, route.ok_or(Obstacle::NoRoute)?)
    }

    fn along(
        &self,
        traffic: &Traffic,
        route: impl IntoIterator<Item = EdgeId>,
    ) -> Result<Drive, Obstacle> {
        self.checked(traffic, Drive::new(route, self.speed, self.radius))
    }

    fn checked(&self, traffic: &Traffic, mut drive: Drive) -> Result<Drive, Obstacle> {
        drive = self.distance.into_iter().fold(drive, Drive::with_distance);
        drive = self.kind.into_iter().fold(drive, Drive::with_kind);
        drive = (self.acceleration.into_iter()).fold(drive, Drive::with_acceleration);
        drive = self.braking.into_iter().fold(drive, Drive::with_braking);
        traffic.check(&drive).map_err(Obstacle::Refused)?;
        Ok(drive.with_end(self.end))
    }
}

pub(crate) fn all_edges(graph: &PathGraph) -> Vec<EdgeId> {
    graph.edges().map(Edge::id).collect()
}
