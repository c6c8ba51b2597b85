//! The plugins in an app with no window, against the same entities in hecs.

#[cfg(feature = "bridge")]
mod bridge;
#[cfg(feature = "crowd")]
mod crowds;
mod motion;

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_wayfare::{Position, WayfarePlugins};

/// Bevy's own step.
const DT: f32 = 1.0 / 64.0;

/// Each update takes so many steps.
fn app(steps: f32) -> App {
    let mut app = App::new();
    let frame = Time::<Fixed>::default().timestep().mul_f32(steps);
    app.add_plugins((TimePlugin, WayfarePlugins));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .update();
    assert_eq!(
        app.world().resource::<Time<Fixed>>().elapsed(),
        Duration::ZERO
    );
    app
}

fn at(app: &App, entity: Entity) -> [f32; 2] {
    app.world().get::<Position>(entity).unwrap().0.0.to_array()
}

fn placed(x: f32, y: f32) -> Position {
    Position(bevy_wayfare::motion::Position([x, y].into()))
}

fn drain<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut()
        .resource_mut::<Messages<M>>()
        .drain()
        .collect()
}

/// The messages of so many updates.
fn run<M: Message>(app: &mut App, updates: usize) -> Vec<M> {
    let once = |_| {
        app.update();
        drain(app)
    };
    (0..updates).flat_map(once).collect()
}
