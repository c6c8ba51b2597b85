//! Followers on Bevy's entities: through the plugin, and by hand-written systems.

use std::time::Duration;

use benches::follow::{self, CURVES, Driver, Follower, ROADS, Shape, Variant};
use benches::table::Row;
use benches::{DT, Workload};
use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use bevy_wayfare::{
    Bridge, BridgePlugin, Follow, Interpolated, MotionPlugin, Paths, TransformWritePlugin,
};
use ecs_motion::Motion;

/// Each update has one fixed step.
fn app() -> App {
    let (mut app, step) = (App::new(), Duration::from_secs_f32(DT));
    app.add_plugins(TimePlugin)
        .insert_resource(Time::<Fixed>::from_duration(step));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(step));
    app
}

fn updating(mut app: App) -> Workload {
    Workload::without_world(move || app.update()).with_warm_up(3)
}

fn ours(shape: Shape, count: usize, extras: impl Bundle + Clone) -> Workload {
    let ((mut world, paths), mut app) = (follow::populate(shape, Variant::Bare, count), app());
    app.add_plugins((MotionPlugin::default(), TransformWritePlugin::default()))
        .insert_resource(Paths(paths));
    for &follow in world.query_mut::<&ecs_motion::Follow>() {
        app.world_mut().spawn((Follow(follow), extras.clone()));
    }
    updating(app)
}

fn bridged(count: usize) -> Workload {
    let ((world, paths), mut app) = (follow::populate(ROADS, Variant::Bare, count), app());
    app.add_plugins((MotionPlugin::default(), BridgePlugin::default()))
        .insert_resource(Paths(paths));
    app.world_mut().resource_mut::<Bridge>().world = world;
    updating(app)
}

#[derive(Component)]
struct Own<F: Follower>(F);

/// A system that moves each follower and writes its transform.
enum ByHand {
    /// In a `for` over a query.
    Plain,
    /// Over whole columns.
    Careful,
}

impl Driver for ByHand {
    fn drive<F: Follower>(self, followers: Vec<F>, paths: F::Paths) -> Workload {
        let mut app = app();
        (app.world_mut()).spawn_batch(
            followers
                .into_iter()
                .map(|own| (Own(own), Transform::default())),
        );
        let step = move |own: &mut Own<F>, transform: &mut Transform| {
            let at = own.0.advance(&paths, DT, |_, _| {});
            (transform.translation.x, transform.translation.y) = (at.x, at.y);
        };
        match self {
            Self::Plain => app.add_systems(
                FixedUpdate,
                move |mut query: Query<(&mut Own<F>, &mut Transform)>| {
                    for (mut own, mut transform) in &mut query {
                        step(&mut own, &mut transform);
                    }
                },
            ),
            Self::Careful => app.add_systems(
                FixedUpdate,
                move |mut query: Query<(&mut Own<F>, &mut Transform)>| {
                    for (mut owns, mut transforms) in query.contiguous_iter_mut().unwrap() {
                        let rows = owns
                            .bypass_change_detection()
                            .iter_mut()
                            .zip(transforms.iter_mut());
                        rows.for_each(|(own, transform)| step(own, transform));
                    }
                },
            ),
        };
        updating(app)
    }
}

pub(crate) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (shape, [bare, written, smooth]) in [
        (
            ROADS,
            [
                "roads, in Bevy",
                "roads in Bevy, transforms",
                "roads in Bevy, interpolated",
            ],
        ),
        (
            CURVES,
            [
                "curves, in Bevy",
                "curves in Bevy, transforms",
                "curves in Bevy, interpolated",
            ],
        ),
    ] {
        let in_hecs = move |count| follow::ours(Motion::new(), shape, Variant::Bare, count);
        let by_hand = |row: Row| {
            row.plain(move |count| follow::plain(shape, ByHand::Plain, count))
                .careful(move |count| follow::careful(shape, ByHand::Careful, count))
        };
        rows.push(Row::new(bare, move |count| ours(shape, count, ())).base(in_hecs));
        rows.push(by_hand(Row::new(written, move |count| {
            ours(shape, count, Transform::default())
        })));
        rows.push(by_hand(Row::new(smooth, move |count| {
            ours(shape, count, Interpolated)
        })));
    }
    let in_hecs = |count| follow::ours(Motion::new(), ROADS, Variant::Bare, count);
    rows.push(Row::new("roads, in Bevy's bridge", bridged).base(in_hecs));
    rows
}
