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
    /// The entity is not in the world.
    #[error("entity {entity:?} is not in the world")]
    #[non_exhaustive]
    NoSuchEntity {
        /// The entity.
        entity: Entity,
    },
    /// An entity cannot be a parent or a child, since it is nowhere.
    #[error("entity {entity:?} has no Position, or one that is not finite")]
    #[non_exhaustive]
    NoPosition {
        /// The entity.
        entity: Entity,
    },
    /// An entity is its own ancestor. It and its descendants were left alone, and all others have moved.
    #[error("entity {entity:?} is its own ancestor: its parents form a cycle")]
    #[non_exhaustive]
    ParentCycle {
        /// The entity; of several, the least.
        entity: Entity,
    },
    /// An entity cannot be placed, since its path has been removed.
    #[error("its path has been removed")]
    PathRemoved,
    /// The slices given to a [`Stepper`](crate::Stepper) differ in length. Nothing has moved.
    #[error("the column of {component} has {rows} rows, where the first has {expected}")]
    #[non_exhaustive]
    UnequalColumns {
        /// The type of the first slice that differs.
        component: &'static str,
        /// Its length.
        rows: usize,
        /// The length of the first slice.
        expected: usize,
    },
    /// A [`Stepper`](crate::Stepper) was not given a slice that another needs. Nothing has moved.
    #[error("{needed_by} needs a column of {component}")]
    #[non_exhaustive]
    MissingColumn {
        /// The type of the missing slice.
        component: &'static str,
        /// What needs it.
        needed_by: &'static str,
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

/// A type's name without its path, for a message.
pub fn name_of<T: ?Sized>() -> &'static str {
    let path = std::any::type_name::<T>();
    match path.rsplit_once("::") {
        Some((_, name)) if !path.contains('<') => name,
        _ => path,
    }
}
