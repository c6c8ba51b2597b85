//! Looping followers on random-walk paths.

mod baseline;
mod careful;
mod cast;
mod ours;
mod plain;

pub use baseline::{Driver, Follower};
pub use careful::careful;
pub use cast::{CURVES, ROADS, Shape, Start, Variant};
pub use ours::populate;
pub use ours::{after_removal, on_slices, ours, some_paused};
pub use plain::plain;

/// What the game does with an event, on every side.
#[inline(always)]
fn read_event(entity: ecs_motion::Entity, time: f32, waypoint: u32) {
    std::hint::black_box(entity.id() ^ time.to_bits() ^ waypoint);
}
