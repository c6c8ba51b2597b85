//! Seeded spawning for hecs: profiles under names, placers, initializers, waves and reset.
//!
//! ```
//! use ecs_motion::{Motion, PathSet, World};
//! use spawn::{FollowPath, Profile, Registry, VarySpeed, Wave};
//!
//! #[derive(Clone)]
//! struct Health(i32);
//!
//! let (mut world, mut paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
//! let road = paths.add([[0.0, 0.0], [500.0, 0.0]])?;
//!
//! let mut registry = Registry::new().with_seed(7);
//! let orcs = Profile::new((Health(10),))
//!     .with_initializer(FollowPath::new(road, 30.0))
//!     .with_initializer(VarySpeed::new(0.9, 1.1))
//!     .with_waves(Wave::new(20).with_interval(0.5));
//! registry.add("orcs", orcs)?;
//!
//! for _ in 0..120 {
//!     motion.step(&mut world, &paths, 1.0 / 60.0)?;
//!     registry.step(&mut world, &paths, &mut motion, 1.0 / 60.0)?;
//! }
//! assert_eq!(world.len(), 5); // at 0, 0.5, 1, 1.5 and 2 seconds
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admission;
mod aim;
mod build;
mod census;
mod draft;
mod error;
mod event;
mod hashing;
mod initializer;
mod placer;
mod profile;
mod random;
mod registry;
mod request;
#[cfg(feature = "serde")]
mod save;
mod source;
mod spawner;
mod start;
mod template;
mod waves;

pub use admission::Admission;
pub use aim::{AimAhead, Fan, Inherit, MoveInitializer, Outward};
pub use census::Spawned;
pub use draft::Draft;
pub use error::{InitError, SpawnError};
pub use event::{SpawnEvent, SpawnEventKind};
pub use initializer::{Chain, Context, Cursor, Initializer};
pub use placer::Placer;
pub use profile::Profile;
pub use random::Random;
pub use registry::Registry;
pub use request::{Batch, Request};
pub use source::{Emitter, Source};
pub use spawner::{Spawner, SpawnerId};
pub use start::{FollowPath, StartPatrol, VarySpeed};
pub use template::Components;
pub use waves::{Wave, Waves};

/// Adds this crate's component to a schema, for snapshots, hashes and saves.
#[must_use]
pub fn register(schema: ecs_motion::Schema) -> ecs_motion::Schema {
    #[cfg(feature = "serde")]
    let schema = schema.with_saved::<Spawned>("wayfare::Spawned");
    schema.with::<Spawned>("wayfare::Spawned")
}
