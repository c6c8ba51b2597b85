//! Who is on an edge, without a look at any other mover.

use hecs::{Entity, World};
use path_core::EdgeId;

use crate::car::Car;
use crate::ids::{JunctionId, LaneId};
use crate::placing::Refusal;
use crate::units::{FAR, Milli, to_milli, to_units};
use crate::{Drive, Traffic};

impl Traffic {
    /// The movers on an edge, each with its distance along it: from the front to the back, or the
    /// other way round with `rev`. Those that the game has removed from the world do not count.
    ///
    /// # Panics
    /// If the edge is not in this network.
    #[track_caller]
    pub fn movers_on<'a>(
        &'a self,
        world: &'a World,
        edge: EdgeId,
    ) -> impl DoubleEndedIterator<Item = (Entity, f32)> + 'a {
        (self
            .cars_on(edge)
            .filter(|(_, car)| !self.is_gone(world, car.seat)))
        .map(|(distance, car)| (self.state.entity_in(car.seat), to_units(distance)))
    }

    /// The mover that is furthest along an edge.
    ///
    /// # Panics
    /// If the edge is not in this network.
    #[track_caller]
    pub fn first_on(&self, world: &World, edge: EdgeId) -> Option<Entity> {
        self.movers_on(world, edge).next().map(|(entity, _)| entity)
    }

    /// The mover that is nearest to an edge's start.
    ///
    /// # Panics
    /// If the edge is not in this network.
    #[track_caller]
    pub fn last_on(&self, world: &World, edge: EdgeId) -> Option<Entity> {
        self.movers_on(world, edge)
            .next_back()
            .map(|(entity, _)| entity)
    }

    /// The mover whose body covers the point at a distance along an edge. Its centre may lie on the
    /// edge before or after, unless there is a junction between. Of two, it is the nearer.
    ///
    /// # Panics
    /// If the edge is not in this network.
    #[track_caller]
    pub fn mover_at(&self, world: &World, edge: EdgeId, distance: f32) -> Option<Entity> {
        let (stretch, reach) = (self.network.checked_stretch(edge), self.network.max_gap);
        let along = to_milli(distance.abs()) * if distance < 0.0 { -1 } else { 1 };
        let point = Some(stretch.start + along).filter(|_| distance.is_finite())?;
        let near = self.cars_between(stretch.lane, [point - reach, point + reach]);
        let covers = |&(at, car): &(Milli, &Car)| {
            (at - point).abs() <= car.radius.into() && !self.is_gone(world, car.seat)
        };
        let (_, car) = near
            .filter(covers)
            .min_by_key(|(at, _)| (at - point).abs())?;
        Some(self.state.entity_in(car.seat))
    }

    /// Whether [`spawn`](Self::spawn) would now let a mover in with this drive.
    pub fn has_room(&self, world: &World, drive: &Drive) -> bool {
        let Ok(start) = self.network.start_of(drive) else {
            return false;
        };
        let counts = |car: &Car| !self.is_gone(world, car.seat);
        let found: Result<_, Refusal> =
            self.state
                .find_room(&self.network, drive, start, 0.0, counts);
        found.is_ok()
    }

    /// The movers on an edge, front first, each with its distance along it.
    #[track_caller]
    pub(crate) fn cars_on(&self, edge: EdgeId) -> impl DoubleEndedIterator<Item = (Milli, &Car)> {
        let stretch = self.network.checked_stretch(edge);
        // A mover from a lead-in may be behind its edge's start.
        let span = [stretch.start - self.network.zone, stretch.end];
        (self.cars_between(stretch.lane, span))
            .filter(move |(_, car)| self.state.position_of(&self.network, car).0 == edge)
            .map(|(at, car)| (at - stretch.start, car))
    }

    /// The movers between two positions on a lane, front first, each with its own.
    fn cars_between(
        &self,
        id: LaneId,
        [from, to]: [Milli; 2],
    ) -> impl DoubleEndedIterator<Item = (Milli, &Car)> {
        let (lane, cars) = (&self.network.lanes[id], self.state.cars.get(id));
        let queued = &cars
            [cars.partition_point(|car| car.at > to)..cars.partition_point(|car| car.at >= from)];
        let release = lane.upstream.map_or(-FAR, |_| self.network.zone);
        let leaving = self.holders_between(lane.downstream, id, [from.max(release), to]);
        let coming = self.holders_between(lane.upstream, id, [from, to.min(release - 1)]);
        leaving
            .chain(queued.iter().map(|car| (car.at, car)))
            .chain(coming)
    }

    /// The same for the holders of one junction's tickets.
    fn holders_between(
        &self,
        junction: Option<JunctionId>,
        lane: LaneId,
        [from, to]: [Milli; 2],
    ) -> impl DoubleEndedIterator<Item = (Milli, &Car)> {
        let holders = self
            .state
            .tickets_at(junction.filter(|_| from <= to))
            .iter()
            .filter_map(move |ticket| {
                let (edge, distance) = self.state.position_of(&self.network, &ticket.car);
                let stretch = self.network.stretch(edge);
                let at = stretch.start + distance;
                (stretch.lane == lane && (from..=to).contains(&at)).then_some((at, &ticket.car))
            });
        // They are few, and in order but for strain. Picking each by its rank allocates nothing.
        let ranked = holders.enumerate();
        (0..ranked.clone().count()).filter_map(move |rank| {
            let ahead_of = |(index, (at, _)): (usize, (Milli, &Car))| {
                ranked
                    .clone()
                    .filter(|&(other, (further, _))| (further, index) > (at, other))
                    .count()
            };
            ranked
                .clone()
                .find(|&holder| ahead_of(holder) == rank)
                .map(|(_, holder)| holder)
        })
    }
}
