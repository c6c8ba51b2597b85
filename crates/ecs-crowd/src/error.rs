//! Why a call was refused, or left an entity alone.

use ecs_motion::Entity;

/// Why a call was refused, or left an entity alone.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// The time step is negative or not finite. Nothing has changed.
    #[error("dt must be a finite number of seconds, at least 0, not {dt}")]
    #[non_exhaustive]
    BadDt {
        /// The time step given.
        dt: f32,
    },
    /// [`Crowd::after_step`](crate::Crowd::after_step) does not know where the bodies started. Nothing
    /// has changed.
    #[error("call Crowd::before_step once before each Crowd::after_step")]
    NotBegun,
    /// An entity lacks a component. It was left alone, and all others were not.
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
    /// Walls or a field are needed, and there is no grid. Navigators have been left alone.
    #[error("there is no grid: spawn one in the world, or give it to the moves by with_walls")]
    NoGrid,
    /// A world holds more than one grid. That of the least entity has been used.
    #[error("a world may hold one Grid, and this one holds {count}")]
    #[non_exhaustive]
    ManyGrids {
        /// How many it holds.
        count: usize,
    },
    /// A field could not follow its [`Beacon`](crate::Beacon)s, and has kept its goals. All else
    /// has been done.
    #[error("a beacon's field has kept its goals: {0}")]
    Beacon(#[source] path_grid::GridError),
    /// Slices differ in length. Nothing has changed.
    #[error("the column of {component} has {rows} rows, where the first has {expected}")]
    #[non_exhaustive]
    UnequalColumns {
        /// What the first slice that differs holds.
        component: &'static str,
        /// Its length.
        rows: usize,
        /// The number of ids.
        expected: usize,
    },
    /// A row is named that the slices do not have. Nothing has changed.
    #[error("there is no row {row} among {rows}")]
    #[non_exhaustive]
    NoSuchRow {
        /// The row.
        row: usize,
        /// The number of ids.
        rows: usize,
    },
    /// There are more than 2^28 bodies. Nothing has changed.
    #[error("{bodies} bodies are more than the limit of {MOST_BODIES}")]
    #[non_exhaustive]
    TooManyBodies {
        /// How many were given.
        bodies: usize,
    },
}

/// Slots and cells are counted in 31 bits, with room to spare.
const MOST_BODIES: usize = 1 << 28;

/// Passes on a usable time step, with -0 turned into 0.
pub(crate) fn check_dt(dt: f32) -> Result<f32, CrowdError> {
    let is_usable = (0.0..=f32::MAX).contains(&dt);
    (is_usable.then_some(dt.abs())).ok_or(CrowdError::BadDt { dt })
}

/// Checks that each named column has a row for each of so many ids.
pub(crate) fn check_columns(
    expected: usize,
    columns: &[(&'static str, usize)],
) -> Result<(), CrowdError> {
    match columns.iter().find(|&&(_, rows)| rows != expected) {
        Some(&(component, rows)) => Err(CrowdError::UnequalColumns {
            component,
            rows,
            expected,
        }),
        None if expected > MOST_BODIES => Err(CrowdError::TooManyBodies { bodies: expected }),
        None => Ok(()),
    }
}
