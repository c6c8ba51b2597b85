//! What happened in a step.

use glam::Vec2;
use hecs::Entity;

/// Something that happened to an entity during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// To whom it happened.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened.
    pub kind: EventKind,
}

/// A change of place that crossed no ground: a birth inside the step, a wrap, a loop over an open
/// path, or a seek. See [`Motion::set_keep_jumps`](crate::Motion::set_keep_jumps).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    /// Who jumped.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// Where it had got to by then. `None` for a birth, and for a jump before it had moved.
    pub from: Option<Vec2>,
    /// Where it went on from.
    pub to: Vec2,
}

/// Something that happened to a row of the slices that a [`Stepper`](crate::Stepper) stepped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowEvent {
    /// The index into the slices.
    pub row: usize,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened. A [`Blocked`](EventKind::Blocked) names no entity here.
    pub kind: EventKind,
    /// The block that a patrol hit, counted as in [`set_blocks`](crate::Stepper::set_blocks).
    pub block: Option<usize>,
}

/// A [`Jump`] of a row of the slices that a [`Stepper`](crate::Stepper) stepped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowJump {
    /// The index into the slices.
    pub row: usize,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// Where it had got to by then. `None` for a jump before it had moved.
    pub from: Option<Vec2>,
    /// Where it went on from.
    pub to: Vec2,
}

/// What happened to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A follower reached the end of its path, a shuttle its last stop, or a body of `ecs-crowd` a
    /// wall that ends it. It stays there.
    Finished,
    /// A looping follower completed laps. The event's time is that of the last.
    Lap {
        /// How many in this step, at most `u32::MAX`.
        count: u32,
    },
    /// A ping-pong follower or a patrol turned around.
    Turned {
        /// How often: above 1 only when a step spans whole trips, and at most `u32::MAX`.
        count: u32,
    },
    /// A follower that asked for it reached a waypoint between the ends of its path.
    Waypoint {
        /// The waypoint, counted from 0.
        index: u32,
    },
    /// A follower went on to its [`NextPath`](crate::NextPath).
    Switched,
    /// The path of a follower or a shuttle was removed. It stands still until it is given another.
    PathLost,
    /// A step found an entity newly within the radius of its [`Goal`](crate::Goal), or a navigator
    /// of `ecs-crowd` in a goal's cell. The time is 0, unless a body goes right through the
    /// radius in the step: then it is when it enters.
    Arrived,
    /// A goal's target entity has gone. The time is 0.
    TargetLost,
    /// A [`Lifetime`](crate::Lifetime) has run out.
    Expired,
    /// An entity jumped to the opposite edge of its [`Arena`](crate::Arena).
    Wrapped,
    /// An entity bounced off the edge of its arena, once or more.
    Bounced,
    /// An entity left an arena that only reports.
    LeftArena,
    /// A patrol hit something. A [`Turned`](Self::Turned) follows.
    Blocked {
        /// The block, or `None` for a contact that the game reported.
        block: Option<Entity>,
    },
    /// What a game's own [`Behaviour`](crate::Behaviour) reported.
    Custom {
        /// Which of the game's events it is.
        code: u32,
        /// A number that goes with it, such as a count.
        value: u32,
    },
    /// A shot of `ecs-crowd` touched a body.
    Hit {
        /// The body.
        target: Entity,
    },
    /// A shot of `ecs-crowd` has made its last hit, and stays there.
    Spent,
    /// A navigator of `ecs-crowd` has no way to a goal any more, and stands until it has. The time is 0.
    NoWay,
    /// A [`Shuttle`](crate::Shuttle) reached a stop.
    Stopped {
        /// The stop, counted from 0.
        index: u32,
    },
    /// A child's [`Parent`](crate::Parent) has gone. The time is 0.
    ParentLost,
}
