//! A step's events, as messages.

use bevy_ecs::prelude::*;
use ecs_motion::EventKind;

use crate::step::Engine;

/// Something that happened to an entity in a step. They come by time, and then by entity.
#[derive(Clone, Copy, Debug, PartialEq, Message)]
#[non_exhaustive]
pub struct MotionMessage {
    /// To whom it happened.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened. It names no entity.
    pub kind: EventKind,
    /// The block that a patrol hit.
    pub block: Option<Entity>,
}

impl MotionMessage {
    pub(crate) fn new(entity: Entity, time: f32, kind: EventKind) -> Self {
        Self {
            entity,
            time,
            kind,
            block: None,
        }
    }
}

/// A key that orders entities by index, as hecs does.
pub(crate) fn rank(entity: Entity) -> u64 {
    u64::from(entity.index_u32()) << 32 | u64::from(entity.generation().to_bits())
}

pub(crate) fn report(mut engine: ResMut<Engine>, mut out: MessageWriter<MotionMessage>) {
    let messages = &mut engine.messages;
    messages.sort_by(|a, b| {
        a.time
            .total_cmp(&b.time)
            .then(rank(a.entity).cmp(&rank(b.entity)))
    });
    out.write_batch(messages.drain(..));
}
