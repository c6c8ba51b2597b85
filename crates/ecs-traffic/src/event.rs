//! What happened to movers in a step.

use hecs::Entity;
use path_core::EdgeId;

/// Something that happened to a mover in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrafficEvent {
    /// The mover's entity.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened.
    pub kind: TrafficEventKind,
}

/// What can happen to a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrafficEventKind {
    /// It passed from one edge on to the next.
    #[non_exhaustive]
    Entered {
        /// The edge that it is now on.
        edge: EdgeId,
    },
    /// It reached the end of its route, and left the network or holds there.
    Arrived,
    /// A mover, a junction or a gate brought it to a standstill.
    Blocked,
    /// It moves again after it was blocked.
    Released,
    /// An edit removed the edge that it was on. It is no longer in the network.
    Stranded,
    /// An edit broke its route. It waits before the break until it is given another.
    #[non_exhaustive]
    RouteLost {
        /// The last edge of that route, which may be gone too.
        destination: EdgeId,
    },
    /// Something stopped or slowed it at over twice its rate of braking.
    BrakedHard,
    /// It moved although it is under its gap, since a cycle that an edit or a new route had
    /// overfilled could not turn otherwise.
    Squeezed,
}

pub(crate) type Events = ecs_motion::internal::Events<Entity, TrafficEventKind>;
