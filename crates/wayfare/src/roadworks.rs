//! What a game's own code would do to a running network: build, pull down, and find its movers new
//! ways.

use std::collections::BTreeMap;

use anyhow::Result;
use ecs_motion::{Entity, PathSet, World};
use ecs_traffic::{Drive, Fork, GraphBuilder, NodeId, Traffic};
use path_core::impl_state_hash;
use path_core::internal::saved_fields;
use spawn::{Admission, Draft, InitError, SpawnerId};

use crate::itinerary::{Course, Vehicle};

#[derive(Debug)]
pub(crate) struct Change {
    /// In seconds.
    pub(crate) time: f64,
    pub(crate) edit: GraphBuilder,
    /// The forks to which it adds a branch.
    pub(crate) forks: Vec<(NodeId, Fork)>,
}

/// Asks for one of a spawner's drives, which is planned only when the mover enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Booking {
    pub(crate) spawner: SpawnerId,
    pub(crate) drive: u32,
}

impl_state_hash!(Booking { spawner, drive });
saved_fields!(Booking {
    spawner: SpawnerId,
    drive: u32
});

#[derive(Debug, Default)]
pub(crate) struct Roadworks {
    /// In the order of their times.
    changes: Vec<Change>,
    /// How many of them have been made.
    pub(crate) made: usize,
    pub(crate) itineraries: BTreeMap<SpawnerId, (Vehicle, Course)>,
    /// What has been planned since the last change. `None` if there is no way.
    planned: BTreeMap<Booking, Option<Drive>>,
}

impl Roadworks {
    pub(crate) fn new(changes: Vec<Change>) -> Self {
        Self {
            changes,
            ..Self::default()
        }
    }

    fn due_by(&self, time: f64) -> usize {
        self.changes.partition_point(|change| change.time <= time)
    }

    /// Counts the changes that are due by `time` as made.
    pub(crate) fn skip_to(&mut self, time: f64) {
        self.made = self.due_by(time);
        self.planned.clear();
    }

    /// Makes the changes that are due by `time`, and sends on the movers that have lost their routes.
    pub(crate) fn step(
        &mut self,
        traffic: &mut Traffic,
        world: &mut World,
        paths: &PathSet,
        time: f64,
    ) -> Result<()> {
        let due = self.due_by(time);
        if due == self.made {
            return Ok(());
        }
        for change in &self.changes[self.made..due] {
            traffic.apply(world, paths, &change.edit)?;
            (change.forks.iter()).try_for_each(|(node, fork)| traffic.set_fork(*node, fork))?;
        }
        self.made = due;
        self.planned.clear();
        for (entity, last) in Vec::from_iter(traffic.lost()) {
            if let Ok(booking) = world.get::<&Booking>(entity)
                && let Some((Vehicle { cost, .. }, _)) = self.itineraries.get(&booking.spawner)
            {
                // With no way there it waits, and the next change tries again.
                traffic.send_to(world, entity, last, *cost).ok();
            }
        }
        Ok(())
    }

    pub(crate) fn entrance<'a>(&'a mut self, traffic: &'a mut Traffic) -> Entrance<'a> {
        Entrance {
            works: self,
            traffic,
            had_way: true,
        }
    }
}

/// Gives each [`Booking`] its drive, and keeps it pending while there is none.
pub(crate) struct Entrance<'a> {
    works: &'a mut Roadworks,
    traffic: &'a mut Traffic,
    /// Whether the last draft got as far as the network.
    had_way: bool,
}

impl Admission for Entrance<'_> {
    fn admit(
        &mut self,
        draft: &mut Draft<'_>,
        world: &World,
        seconds: f32,
    ) -> Result<bool, InitError> {
        if let Some(&booking) = draft.get::<Booking>() {
            let (vehicle, course) = &self.works.itineraries[&booking.spawner];
            let plan = || (vehicle.plan(self.traffic, course, booking.drive as usize)).ok();
            let drive = self.works.planned.entry(booking).or_insert_with(plan);
            self.had_way = drive.is_some();
            let Some(drive) = drive else {
                return Ok(false);
            };
            draft.insert(drive.clone());
        }
        self.traffic.admit(draft, world, seconds)
    }

    fn entered(&mut self, entity: Entity) {
        self.traffic.entered(entity);
    }

    fn visit_ends(&self, visit: &mut dyn FnMut(Entity, f32)) {
        self.traffic.visit_ends(visit);
    }

    fn last_refusal(&self) -> Option<[u64; 4]> {
        self.traffic.last_refusal().filter(|_| self.had_way)
    }

    fn still_refuses(&mut self, refusal: [u64; 4], world: &mut World, seconds: f32) -> bool {
        self.traffic.still_refuses(refusal, world, seconds)
    }
}
