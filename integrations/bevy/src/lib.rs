#![doc = include_str!("../README.md")]

#[cfg(feature = "bridge")]
mod bridge;
mod components;
#[cfg(feature = "crowd")]
mod crowds;
mod messages;
mod step;
mod transforms;

use bevy_app::{App, FixedUpdate, Plugin, PluginGroup, PluginGroupBuilder};
use bevy_ecs::prelude::*;
#[cfg(feature = "bridge")]
pub use bridge::{Bridge, BridgePlugin, SpawnMessage, TrafficMessage, Twin};
pub use components::*;
#[cfg(feature = "crowd")]
pub use crowds::*;
#[cfg(feature = "crowd")]
pub use ecs_crowd as crowd;
pub use ecs_motion as motion;
pub use messages::MotionMessage;
pub use transforms::{Interpolated, TransformWritePlugin};
#[cfg(feature = "bridge")]
pub use {ecs_traffic as traffic, spawn};

/// The parts of a step in `FixedUpdate`, in order, and the write that follows the fixed main loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
#[non_exhaustive]
pub enum WayfareSystems {
    /// Notes where entities start, and has goals and fields steer them.
    Prepare,
    /// Moves them.
    Step,
    /// Keeps bodies apart and out of walls, finds hits, and builds the index.
    Crowd,
    /// Writes the step's messages. Read them after this.
    Report,
    /// Writes each `Transform`, in `RunFixedMainLoop`.
    WriteTransforms,
}

/// Steps followers, bodies, patrols, shuttles and lifetimes in `FixedUpdate`. It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MotionPlugin;

impl Plugin for MotionPlugin {
    fn build(&self, app: &mut App) {
        use WayfareSystems::{Crowd, Prepare, Report, Step};

        app.init_resource::<Paths>()
            .init_resource::<step::Engine>()
            .add_message::<MotionMessage>()
            .configure_sets(FixedUpdate, (Prepare, Step, Crowd, Report).chain())
            .add_systems(
                FixedUpdate,
                (step::remember, step::aim).chain().in_set(Prepare),
            )
            .add_systems(FixedUpdate, step::systems().in_set(Step))
            .add_systems(FixedUpdate, messages::report.in_set(Report));
    }
}

/// Every plugin of this crate that its features allow.
#[derive(Clone, Copy, Debug, Default)]
pub struct WayfarePlugins;

impl PluginGroup for WayfarePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>();
        let group = group.add(MotionPlugin).add(TransformWritePlugin);
        #[cfg(feature = "crowd")]
        let group = group.add(CrowdPlugin);
        #[cfg(feature = "bridge")]
        let group = group.add(BridgePlugin);
        group
    }
}
