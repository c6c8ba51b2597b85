//! Why a step was refused, or left an entity alone.

use hecs::Entity;

/// Why a step was refused, or left an entity alone.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MotionError {
    /// The time step is negative or not finite. Nothing has moved.
    #[error("dt must be a finite number of seconds, at least 0, not {dt}")]
    #[non_exhaustive]
    BadDt {
        /// The time step given.
        dt: f32,
    },
    /// An entity lacks a component. It was left alone, and all others have moved.
    #[error("entity {entity:?} has {needed_by} but no {component}")]
    #[non_exhaustive]
    MissingComponent {
        /// The entity; of several, the least.
        entity: Entity,
        /// The component that it lacks.
        component: &'static str,
        /// The component that needs it.
        needed_by: &'static str,
    },
    /// Two components would both move an entity. It was left alone, and all others have moved.
    #[error("entity {entity:?} has both {first} and {second}, and only one may move it")]
    #[non_exhaustive]
    ConflictingComponents {
        /// The entity; of several, the least.
        entity: Entity,
        /// One of the components.
        first: &'static str,
        /// The other.
        second: &'static str,
    },
}

/// Passes on a usable time step, with -0 turned into 0.
#[inline]
pub fn check_dt(dt: f32) -> Result<f32, MotionError> {
    if dt >= 0.0 && dt.is_finite() {
        Ok(dt.abs())
    } else {
        Err(MotionError::BadDt { dt })
    }
}
