//! What a tick's events need, and the world and the registry no longer hold at its end.

use std::collections::HashMap;

use ecs_crowd::{Crowd, Shot};
use ecs_motion::{Entity, Parent, World};
use spawn::{Registry, SpawnEvent, SpawnEventKind, Spawned};

use crate::script::Target;

#[derive(Default)]
pub(crate) struct Journal {
    /// The events of all the tick's spawn passes, timed from the start of the tick.
    pub(crate) spawns: Vec<SpawnEvent>,
    /// When so many of them were born. It is filled only for the sake of children.
    births: (usize, HashMap<Entity, f32>),
    /// The shots that were spent and the bodies that were killed, each with its time, in order.
    pub(crate) struck: Vec<(Entity, f32)>,
    /// The entities that it despawned, and who they were.
    pub(crate) gone: Vec<(Entity, Target)>,
}

impl Journal {
    pub(crate) fn clear(&mut self) {
        self.spawns.clear();
        self.births.0 = 0;
        self.births.1.clear();
        self.struck.clear();
        self.gone.clear();
    }

    /// Keeps the events of a pass that began `start` seconds into the tick.
    pub(crate) fn note_spawns(&mut self, registry: &Registry, start: f32) {
        self.spawns.extend(registry.events().map(|mut event| {
            event.time += start;
            event
        }));
    }

    /// Dates the children among the spawns from `first` on, which were made as the tick ended, back
    /// to when they were due or their parent was born. Returns them with those times.
    pub(crate) fn date_children(&mut self, world: &World, first: usize) -> Vec<(Entity, f32)> {
        let ((known, births), mut children) = (&mut self.births, Vec::new());
        for index in first..self.spawns.len() {
            let event = self.spawns[index];
            let parent = world.get::<&Parent>(event.entity).ok();
            let Some(parent) = parent.filter(|_| event.kind == SpawnEventKind::Spawned) else {
                continue;
            };
            let earlier = self.spawns[std::mem::replace(known, index)..index].iter();
            let earlier = earlier.filter(|event| event.kind == SpawnEventKind::Spawned);
            births.extend(earlier.map(|event| (event.entity, event.time)));
            let birth = births.get(&parent.entity()).copied().unwrap_or(0.0);
            self.spawns[index].time = birth.max(event.time - event.late);
            children.push((event.entity, self.spawns[index].time));
        }
        children
    }

    pub(crate) fn note_hits(&mut self, world: &World, crowd: &Crowd) {
        for hit in crowd.impacts() {
            let kills = world.get::<&Shot>(hit.shot).is_ok_and(|shot| shot.kills());
            self.struck.extend(kills.then_some((hit.target, hit.time)));
            self.struck
                .extend(hit.is_last.then_some((hit.shot, hit.time)));
        }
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
