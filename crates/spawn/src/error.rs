//! Why a spawn failed.

use std::error::Error;

use ecs_motion::{Entity, MotionError};

/// Why a registry refused a call, or could not spawn an entity.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// The name is taken.
    #[error("there is already a spawner named {name:?}")]
    #[non_exhaustive]
    DuplicateName {
        /// The name.
        name: String,
    },
    /// No spawner has the name.
    #[error("there is no spawner named {name:?}")]
    #[non_exhaustive]
    UnknownName {
        /// The name.
        name: String,
    },
    /// Waves without end would all be due at the same moment.
    #[error(
        "spawner {name:?} has no end, so it needs an interval, a start or a wait for a cleared wave"
    )]
    #[non_exhaustive]
    EndlessAtOnce {
        /// The spawner's name.
        name: String,
    },
    /// One entity could not be set up. Nothing of it is left, and it is tried again with the same values.
    #[error("spawner {name:?} cannot set up its entity {number}: {cause}")]
    #[non_exhaustive]
    Failed {
        /// The spawner's name.
        name: String,
        /// The entity's spawn number.
        number: u64,
        /// What went wrong.
        cause: InitError,
    },
    /// The time step is bad, or `Motion` could not move a new entity through the rest of it.
    #[error(transparent)]
    Motion(#[from] MotionError),
}

/// Why a placer, an initializer or an admission could not set up an entity.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InitError {
    /// The draft lacks a component. [`Draft::require`](crate::Draft::require) returns this.
    #[error("it needs the component {component}")]
    #[non_exhaustive]
    MissingComponent {
        /// The component's type.
        component: &'static str,
    },
    /// Two of the draft's components would both move it.
    #[error("it has both {first} and {second}, and only one may move it")]
    #[non_exhaustive]
    ConflictingComponents {
        /// One of the components.
        first: &'static str,
        /// The other.
        second: &'static str,
    },
    /// The path to start on has been removed.
    #[error("its path has been removed")]
    PathRemoved,
    /// The spawn has no [`Source`](crate::Source), and needs one.
    #[error("it needs an emitter, and has no source")]
    NoEmitter,
    /// The placer's [test](crate::Placer::with_test) has rejected every place that it tried.
    #[error("its placer's test rejected all {tries} places that were tried")]
    #[non_exhaustive]
    NoPlace {
        /// How many it tried.
        tries: u32,
    },
    /// The emitter, the parent or the entity to set up is gone or has no position.
    #[error("entity {entity:?} is gone, or has no Position")]
    #[non_exhaustive]
    Gone {
        /// That entity.
        entity: Entity,
    },
    /// Any other cause. See [`InitError::other`].
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

impl InitError {
    /// A cause of your own: a message or an error.
    pub fn other(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(cause.into())
    }
}
