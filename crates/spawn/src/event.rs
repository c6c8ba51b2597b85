//! What a registry's step has done.

use ecs_motion::Entity;

use crate::SpawnerId;

/// Something that a spawner did during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnEvent {
    /// The new entity; for a cleared wave, the last that it spawned.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// For how many seconds it had been due by then. That is 0 unless something held it back.
    pub late: f32,
    /// What happened.
    pub kind: SpawnEventKind,
    /// Whose doing it was.
    pub spawner: SpawnerId,
    /// The wave, counted from 0 through all repeats.
    pub wave: u32,
}

/// What a spawner did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpawnEventKind {
    /// An entity has entered the world.
    Spawned,
    /// A wave has spawned all its entities, and none of them counts any more.
    Cleared,
}
