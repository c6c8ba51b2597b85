//! Traffic for hecs entities: carts, cars and conveyor items on linked paths, which queue, merge
//! and keep their distance. Nobody is ever teleported or dropped to escape a jam, and the same
//! inputs give the same bits on every target.
//!
//! ```
//! use ecs_motion::{PathSet, World};
//! use ecs_traffic::{Drive, GraphBuilder, Rules, Traffic, TrafficEventKind};
//!
//! let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
//! let west = builder.add(paths.add([[-100.0, 0.0], [0.0, 0.0]])?);
//! let south = builder.add(paths.add([[0.0, -100.0], [0.0, 0.0]])?);
//! let east = builder.add(paths.add([[0.0, 0.0], [100.0, 0.0]])?);
//! // Radii of up to 5, with a clearance of 2 between bodies.
//! let mut traffic = Traffic::new(&builder.build(&paths)?, Rules::new(5.0, 2.0))?;
//!
//! let mut world = World::new();
//! let slow = traffic.spawn(&mut world, &Drive::new([west, east], 10.0, 5.0), ())?;
//! let fast = traffic.spawn(&mut world, &Drive::new([south, east], 11.0, 5.0), ())?;
//!
//! let mut arrivals = Vec::new();
//! while !world.is_empty() {
//!     traffic.step(&mut world, 1.0 / 60.0)?;
//!     for event in traffic.events() {
//!         if event.kind == TrafficEventKind::Arrived {
//!             arrivals.push(event.entity);
//!             world.despawn(event.entity)?;
//!         }
//!     }
//! }
//! assert_eq!(arrivals, [fast, slow]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admission;
mod behaviour;
mod bits;
mod car;
mod drive;
mod edit;
mod enter;
mod error;
mod event;
mod forks;
mod gates;
mod ids;
mod inspect;
mod motor;
mod mover;
mod network;
mod placing;
mod queries;
mod queues;
mod rounding;
mod rows;
mod rules;
#[cfg(feature = "serde")]
mod save;
mod state;
mod sub_steps;
mod tick;
mod traffic;
mod trip;
mod units;
mod waiting;
mod ways;

pub use drive::{Drive, End};
pub use error::{EditError, EnterError, MAX_SUB_STEPS, NetworkError, RouteError, TrafficError};
pub use event::{TrafficEvent, TrafficEventKind};
pub use forks::Fork;
pub use gates::Gate;
pub use mover::Mover;
pub use network::NetworkWarning;
pub use path_core::{Cost, EdgeId, GraphBuilder, NodeId, PathGraph, Road};
pub use rules::{Merge, Rules, Side};
pub use traffic::Traffic;

/// Adds this crate's components to a schema, for snapshots, hashes and saves.
#[must_use]
pub fn register(schema: ecs_motion::Schema) -> ecs_motion::Schema {
    #[cfg(feature = "serde")]
    let schema = save::register(schema);
    schema
        .with::<Mover>("wayfare::Mover")
        .with::<Drive>("wayfare::Drive")
}
