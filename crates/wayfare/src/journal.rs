//! What a tick's events need, and the world and the registry no longer hold at its end.

use ecs_motion::{Entity, World};
use spawn::{Registry, SpawnEvent, Spawned};

use crate::script::Target;

#[derive(Default)]
pub(crate) struct Journal {
    /// The events of all the tick's spawn passes, timed from the start of the tick.
    pub(crate) spawns: Vec<SpawnEvent>,
    /// The entities that it despawned, and who they were.
    pub(crate) gone: Vec<(Entity, Target)>,
}

impl Journal {
    pub(crate) fn clear(&mut self) {
        self.spawns.clear();
        self.gone.clear();
    }

    /// Keeps the events of a pass that began `start` seconds into the tick.
    pub(crate) fn note_spawns(&mut self, registry: &Registry, start: f32) {
        self.spawns.extend(registry.events().map(|mut event| {
            event.time += start;
            event
        }));
    }

    /// Despawns an entity, and returns whether it was still there.
    pub(crate) fn despawn(&mut self, world: &mut World, entity: Entity) -> bool {
        self.gone
            .extend(identify(world, entity).map(|who| (entity, who)));
        world.despawn(entity).is_ok()
    }
}

/// The spawner and index of an entity that is alive.
pub(crate) fn identify(world: &World, entity: Entity) -> Option<Target> {
    let tag = world.get::<&Spawned>(entity).ok()?;
    Some(Target {
        spawner: tag.spawner(),
        index: tag.number(),
    })
}
