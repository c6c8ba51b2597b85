//! Spawners and traffic, which need a hecs world, beside Bevy's.

use std::fmt;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use ecs_motion::{self as motion, EventKind, Motion, hecs};
use ecs_traffic::{Traffic, TrafficEventKind};
use spawn::{Registry, SpawnEventKind, SpawnerId};

use crate::components::{Heading, Paths, Position};
use crate::step::Engine;
use crate::{MotionMessage, WayfareSystems};

/// Steps the [`Bridge`] with the [`MotionPlugin`](crate::MotionPlugin), and keeps its twins.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BridgePlugin;

impl Plugin for BridgePlugin {
    fn build(&self, app: &mut App) {
        let system = step.after(crate::step::age).in_set(WayfareSystems::Step);
        app.init_resource::<Bridge>()
            .add_message::<SpawnMessage>()
            .add_message::<TrafficMessage>()
            .add_systems(FixedUpdate, system);
    }
}

/// A hecs world that is stepped on Bevy's [`Paths`]. Each of its entities that has a position gets a [`Twin`].
#[derive(Default, Resource)]
pub struct Bridge {
    /// Its entities.
    pub world: hecs::World,
    /// Its spawners.
    pub registry: Registry,
    /// Its network, if it has one.
    pub traffic: Option<Traffic>,
    /// What steps the rest. Give it your own behaviours.
    pub motion: Motion,
    /// Each entity with its twin, by its id.
    twins: Vec<Option<(hecs::Entity, Entity)>>,
}

impl fmt::Debug for Bridge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Bridge")
            .field("entities", &self.world.len())
            .finish_non_exhaustive()
    }
}

impl Bridge {
    /// The twin of one of its entities, from the end of that one's first step.
    pub fn twin(&self, entity: hecs::Entity) -> Option<Entity> {
        let (known, twin) = (*self.twins.get(entity.id() as usize)?)?;
        (known == entity).then_some(twin)
    }
}

/// Marks a Bevy entity that has the [`Position`] and [`Heading`] of one in the [`Bridge`]. To despawn
/// either is to despawn both, by the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Component)]
#[component(immutable)]
pub struct Twin(hecs::Entity);

impl Twin {
    /// The entity in the bridge's world.
    pub fn entity(self) -> hecs::Entity {
        self.0
    }
}

/// What a spawner of the [`Bridge`] did.
#[derive(Clone, Copy, Debug, PartialEq, Message)]
#[non_exhaustive]
pub struct SpawnMessage {
    /// The twin of what it spawned. A clear has none.
    pub entity: Option<Entity>,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened.
    pub kind: SpawnEventKind,
    /// Which spawner.
    pub spawner: SpawnerId,
    /// Which of its waves.
    pub wave: u32,
}

/// What happened to a mover of the [`Bridge`].
#[derive(Clone, Copy, Debug, PartialEq, Message)]
#[non_exhaustive]
pub struct TrafficMessage {
    /// Its twin.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened.
    pub kind: TrafficEventKind,
}

type Twins<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static Twin,
        &'static mut Position,
        Option<&'static mut Heading>,
    ),
>;

fn step(
    (mut bridge, mut engine, mut commands): (ResMut<Bridge>, ResMut<Engine>, Commands),
    (time, paths): (Res<Time>, Res<Paths>),
    (mut spawns, mut moves): (MessageWriter<SpawnMessage>, MessageWriter<TrafficMessage>),
    mut twins: Twins,
) -> Result {
    let bridge = &mut *bridge;
    for slot in &mut bridge.twins {
        if let Some((entity, _)) = slot.take_if(|(_, twin)| !twins.contains(*twin)) {
            _ = bridge.world.despawn(entity);
        }
    }
    // A fault is of one entity, and the others have moved.
    let stepped = bridge.step(&paths, time.delta_secs());
    bridge.mirror(&mut twins, &mut commands);

    for event in bridge.motion.events() {
        let (kind, block) = match event.kind {
            EventKind::Blocked { block } => (EventKind::Blocked { block: None }, block),
            kind => (kind, None),
        };
        engine
            .messages
            .extend(bridge.twin(event.entity).map(|twin| MotionMessage {
                block: block.and_then(|block| bridge.twin(block)),
                ..MotionMessage::new(twin, event.time, kind)
            }));
    }
    moves.write_batch(
        bridge
            .traffic
            .iter()
            .flat_map(Traffic::events)
            .filter_map(|event| {
                Some(TrafficMessage {
                    entity: bridge.twin(event.entity)?,
                    time: event.time,
                    kind: event.kind,
                })
            }),
    );
    spawns.write_batch(bridge.registry.events().map(|event| SpawnMessage {
        entity: bridge.twin(event.entity),
        time: event.time,
        kind: event.kind,
        spawner: event.spawner,
        wave: event.wave,
    }));
    stepped
}

impl Bridge {
    fn step(&mut self, paths: &Paths, dt: f32) -> Result {
        let Self {
            world,
            registry,
            motion,
            ..
        } = self;
        let moved = motion.step(world, paths, dt);
        match &mut self.traffic {
            Some(traffic) => {
                let driven = traffic.step(world, dt);
                let composed = motion.compose(world);
                registry.step_with(world, paths, motion, traffic, dt)?;
                driven?;
                composed?;
            }
            None => registry.step(world, paths, motion, dt)?,
        }
        Ok(moved?)
    }

    fn mirror(&mut self, twins: &mut Twins, commands: &mut Commands) {
        let poses = self
            .world
            .view_mut::<(&motion::Position, Option<&motion::Heading>)>();
        for (twin, &Twin(entity), mut position, heading) in twins {
            let Some((&at, facing)) = poses.get(entity) else {
                commands.entity(twin).try_despawn();
                self.twins[entity.id() as usize].take_if(|known| known.1 == twin);
                continue;
            };
            position.0 = at;
            if let Some((mut heading, &facing)) = heading.zip(facing) {
                heading.0 = facing;
            }
        }
        drop(poses);
        for (entity, &at, facing) in
            self.world
                .query_mut::<(hecs::Entity, &motion::Position, Option<&motion::Heading>)>()
        {
            let id = entity.id() as usize;
            self.twins.resize(self.twins.len().max(id + 1), None);
            self.twins[id].get_or_insert_with(|| {
                let core = (Twin(entity), Position(at));
                (
                    entity,
                    match facing {
                        Some(&facing) => commands.spawn((core, Heading(facing))).id(),
                        None => commands.spawn(core).id(),
                    },
                )
            });
        }
    }
}
