//! Crowds for hecs: who is near, what was hit, bodies that keep apart, and their way through a maze.
//!
//! ```
//! use ecs_crowd::{Collider, Crowd, Layers, Shot};
//! use ecs_motion::*;
//!
//! const ENEMIES: Layers = Layers::nth(1);
//! let (mut world, paths) = (World::new(), PathSet::new());
//! let (mut motion, mut crowd) = (Motion::new(), Crowd::new());
//!
//! let orc = world.spawn((Position([22.0, 0.0].into()), Collider::new(2.0).on(ENEMIES)));
//! let flight = Move2D::new().with_max_speed(40.0).with_instant_acceleration().with_throttle(1.0);
//! let body = (Position::default(), Collider::new(0.0), Shot::single(ENEMIES));
//! let arrow = world.spawn(body);
//! world.insert(arrow, (Direction::new([1.0, 0.0]), flight))?;
//!
//! crowd.before_step(&mut world, &mut motion)?;
//! motion.step(&mut world, &paths, 1.0)?;
//! crowd.after_step(&mut world, &mut motion, 1.0)?;
//!
//! let hit = motion.events().next().unwrap();
//! assert_eq!((hit.entity, hit.time, hit.kind), (arrow, 0.5, EventKind::Hit { target: orc }));
//! assert_eq!(crowd.pick(&world, [0.0, 0.0], 25.0, ENEMIES).nearest().unwrap().id, orc);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Collider`] makes an entity a body, which the [`Index`] finds. A [`Shot`] hits bodies,
//! [`Separate`] keeps them apart, and a [`Flock`] steers them together. A [`Crowd`] does all that
//! for a world. An engine that has none uses [`Hits`], [`Separation`] and [`Flocking`] on slices.
//!
//! A [`Grid`] in the world gives it [`Walls`], and the fields by which bodies [`Navigate`]. On
//! slices, those are [`Barriers`] and [`Navigators`].

mod check;
mod collider;
mod error;
mod flock;
mod hits;
mod index;
mod lanes;
mod moves;
mod navigate;
mod separation;
mod threads;
mod walls;
mod world;

pub use collider::{Collider, Layers};
pub use error::CrowdError;
pub use flock::{Flock, Flocking};
pub use hits::{Hits, Impact, Shot};
pub use index::{BodyId, Contact, Found, Index};
pub use moves::{Break, Moves};
pub use navigate::{Beacon, Navigate, Navigators};
pub use path_grid::{self, Field, FieldId, Grid, GridError, Ground};
pub use separation::{Separate, Separation};
pub use walls::{Barriers, Crash, Walls};
pub use world::{Crowd, Pick, grid, grid_mut, would_block, would_block_for};

/// Adds this crate's components to a schema, for snapshots, hashes and saves.
#[must_use]
pub fn register(schema: ecs_motion::Schema) -> ecs_motion::Schema {
    macro_rules! with_each {
        ($method:ident: $($type:ident),*) => {
            schema$(.$method::<$type>(concat!("wayfare::", stringify!($type))))*
        };
        ($method:ident) => {
            with_each!($method: Beacon, Collider, Flock, Grid, Navigate, Separate, Shot, Walls)
        };
    }
    #[cfg(feature = "serde")]
    return with_each!(with_saved);
    #[cfg(not(feature = "serde"))]
    with_each!(with)
}

/// What this crate's tests and benchmarks need. It is no part of the API and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::index::Number;
    use crate::lanes::levels;
    use crate::{Crowd, Grid, Index, Navigators};

    /// An index for each instruction set that this processor has.
    pub fn index_for_each_instruction_set() -> Vec<Index> {
        levels().into_iter().map(Index::at).collect()
    }

    /// The bytes that an index has allocated.
    pub fn bytes_of(index: &Index) -> usize {
        index.bytes()
    }

    /// [`Navigators::steer`] for each instruction set, with no checks and no events.
    pub fn steer_for_each_instruction_set() -> Vec<impl Fn(Navigators<'_>, &Grid, f32)> {
        let steer =
            |level| move |all: Navigators<'_>, grid: &Grid, dt| all.run(level, grid, dt, |_, _| {});
        levels().into_iter().map(steer).collect()
    }

    /// A crowd for each instruction set.
    pub fn crowd_for_each_instruction_set() -> Vec<Crowd> {
        levels().into_iter().map(Crowd::at).collect()
    }
}
