//! The limits on a path, and the errors for breaking them.

use glam::Vec2;

/// The largest magnitude of a waypoint's coordinate.
pub const MAX_COORDINATE: f32 = 1e8;
/// The greatest length of one path.
pub const MAX_LENGTH: f32 = 1e9;
/// The most waypoints in one path.
pub const MAX_WAYPOINTS: usize = 4_000_000;

/// Why points or a curve cannot become a path.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// Fewer than two waypoints.
    #[error("a path needs at least 2 waypoints, and this one has {count}")]
    #[non_exhaustive]
    TooFewPoints {
        /// How many there were.
        count: usize,
    },
    /// More than [`MAX_WAYPOINTS`] waypoints.
    #[error("a path may have at most {MAX_WAYPOINTS} waypoints, and this one has more")]
    TooManyPoints,
    /// A coordinate is NaN or infinite.
    #[error("waypoint {index} is not finite")]
    #[non_exhaustive]
    NotFinite {
        /// The waypoint, counted from 0.
        index: usize,
    },
    /// A coordinate is past [`MAX_COORDINATE`].
    #[error("waypoint {index} has a coordinate past the limit of ±{MAX_COORDINATE:e}")]
    #[non_exhaustive]
    TooFar {
        /// The waypoint, counted from 0.
        index: usize,
    },
    /// The path is longer than [`MAX_LENGTH`].
    #[error("the path passes the length limit of {MAX_LENGTH:e} at waypoint {index}")]
    #[non_exhaustive]
    TooLong {
        /// The first waypoint past the limit, counted from 0.
        index: usize,
    },
    /// A curve's tolerance is not a finite number above zero.
    #[error("a curve's tolerance must be a finite number above 0, not {tolerance}")]
    #[non_exhaustive]
    BadTolerance {
        /// The tolerance given.
        tolerance: f32,
    },
    /// The set's buffers cannot take another path of this size. A segment takes the room of one
    /// piece for each 256 units of its length.
    #[error(
        "the path set is full: it holds about 67 million pieces, and a segment takes one for each 256 units of its length"
    )]
    SetFull,
}

/// Checks the point that is to become waypoint `index`.
pub fn check_point(point: Vec2, index: usize) -> Result<(), PathError> {
    if index >= MAX_WAYPOINTS {
        Err(PathError::TooManyPoints)
    } else if !point.is_finite() {
        Err(PathError::NotFinite { index })
    } else if point.x.abs() > MAX_COORDINATE || point.y.abs() > MAX_COORDINATE {
        Err(PathError::TooFar { index })
    } else {
        Ok(())
    }
}

/// Collects at least two valid waypoints, and stops at the first bad one.
pub(crate) fn collect_points(
    points: impl IntoIterator<Item = impl Into<Vec2>>,
) -> Result<Vec<Vec2>, PathError> {
    let mut checked: Vec<Vec2> = Vec::new();
    for point in points {
        let point: Vec2 = point.into();
        check_point(point, checked.len())?;
        checked.push(point);
    }
    match checked.len() {
        count @ 0..2 => Err(PathError::TooFewPoints { count }),
        _ => Ok(checked),
    }
}
