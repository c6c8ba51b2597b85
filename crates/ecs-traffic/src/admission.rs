//! Spawners feed a network, and wait for room.

use ecs_motion::{Heading, Pace, Position, Steering};
use hecs::{Entity, World};
use spawn::{Admission, Draft, InitError};

use crate::{Drive, Traffic, TrafficEventKind};

/// A draft with a [`Drive`] enters the network as with [`Traffic::spawn_after`], or stays pending
/// while there is no room. Other drafts pass.
impl Admission for Traffic {
    fn admit(
        &mut self,
        draft: &mut Draft<'_>,
        world: &World,
        seconds: f32,
    ) -> Result<bool, InitError> {
        let Some(drive) = draft.get::<Drive>() else {
            return Ok(true);
        };
        let seconds = draft
            .get()
            .map_or(seconds, |pace: &Pace| pace.times(seconds));
        let newcomer = match self.find_room(world, drive, seconds) {
            Ok(newcomer) => newcomer,
            Err(error) if error.is_temporary() => return Ok(false),
            Err(error) => return Err(InitError::other(error)),
        };
        let (point, heading) =
            newcomer.pose(&self.network, draft.get().copied(), draft.get().copied());
        draft.insert(Position(point));
        draft.insert(newcomer.mover.clone());
        if draft.get::<Steering>().is_none()
            && let Some(facing) = draft.get_mut::<Heading>()
        {
            *facing = heading;
        }
        self.admitted = Some(newcomer);
        Ok(true)
    }

    fn entered(&mut self, entity: Entity) {
        if let Some(newcomer) = self.admitted.take() {
            self.state.board(&self.network, newcomer, entity);
        }
    }

    fn visit_ends(&self, visit: &mut dyn FnMut(Entity, f32)) {
        let arrivals = self
            .events()
            .filter(|event| event.kind == TrafficEventKind::Arrived);
        arrivals.for_each(|event| visit(event.entity, event.time));
    }

    fn last_refusal(&self) -> Option<[u64; 4]> {
        self.refused
    }

    fn still_refuses(&mut self, refusal: [u64; 4], world: &mut World, seconds: f32) -> bool {
        self.must_wait(world, refusal, seconds)
    }
}
