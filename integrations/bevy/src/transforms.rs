//! From positions and headings to transforms.

use bevy_app::{App, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Quat;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use ecs_motion::Vec2;

use crate::WayfareSystems;
use crate::components::{Follow, Heading, Paths, Position, PreviousPosition, Shuttle};

/// Writes the x and y of each entity that has a [`Position`] into its `Transform`, and turns that
/// about z by its [`Heading`]. Leave it out if you draw by other means.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TransformWritePlugin;

impl Plugin for TransformWritePlugin {
    fn build(&self, app: &mut App) {
        let set = WayfareSystems::WriteTransforms;
        app.configure_sets(
            RunFixedMainLoop,
            set.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .add_systems(RunFixedMainLoop, write.in_set(set));
    }
}

/// Draws an entity between its last two positions, so that it moves smoothly at any frame rate.
#[derive(Clone, Copy, Debug, Default, Component)]
#[require(PreviousPosition, Transform)]
pub struct Interpolated;

type Drawn<'a> = (
    &'a mut Transform,
    &'a Position,
    Option<&'a PreviousPosition>,
    Has<Interpolated>,
    Option<&'a Heading>,
);

fn write(time: Res<Time<Fixed>>, mut query: Query<Drawn>) -> Result {
    let fraction = time.overstep_fraction();
    for (mut transforms, positions, previous, is_interpolated, headings) in
        query.contiguous_iter_mut()?
    {
        let transforms: &mut [Transform] = &mut transforms;
        let rows = transforms.iter_mut().zip(positions);
        match previous.filter(|_| is_interpolated) {
            Some(previous) => (rows.zip(previous)).for_each(|((transform, now), before)| {
                shift(transform, before.interpolate(now.0, fraction))
            }),
            None => rows.for_each(|(transform, position)| shift(transform, position.0.0)),
        }
        for (transform, heading) in transforms.iter_mut().zip(headings.unwrap_or_default()) {
            transform.rotation = rotation(heading.vector());
        }
    }
    Ok(())
}

#[inline(always)]
fn shift(transform: &mut Transform, to: Vec2) {
    (transform.translation.x, transform.translation.y) = (to.x, to.y);
}

/// Half of the angle lies along the sum of the heading and +x. Behind, its other form loses no digits.
#[inline(always)]
fn rotation(Vec2 { x, y }: Vec2) -> Quat {
    let half = if x < 0.0 {
        Vec2::new(y, 1.0 - x)
    } else {
        Vec2::new(1.0 + x, y)
    }
    .normalize();
    Quat::from_xyzw(0.0, 0.0, half.y, half.x)
}

/// A new entity is where its path has it, or else, if it was given no position, at its transform.
pub(crate) fn adopt(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let on_path = world.get_resource::<Paths>().and_then(|paths| {
        let shuttled = || {
            let shuttle = world.get::<Shuttle>(entity)?;
            Some(paths.get(shuttle.path())?.start())
        };
        (world.get::<Follow>(entity)).map_or_else(shuttled, |follow| follow.position_in(paths, 0.0))
    });
    let drawn = world
        .get::<Transform>(entity)
        .map(|own| Vec2::new(own.translation.x, own.translation.y));
    if let Some(mut position) = world.get_mut::<Position>(entity) {
        let at = position.0.0;
        position.0.0 = on_path.or(drawn.filter(|_| at == Vec2::ZERO)).unwrap_or(at);
    }
}

/// An entity that is put somewhere is drawn there at once, and does not glide there.
pub(crate) fn place(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(at) = world.get::<Position>(entity).map(|position| position.0.0) else {
        return;
    };
    if let Some(mut previous) = world.get_mut::<PreviousPosition>(entity) {
        previous.0.0 = at;
    }
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        shift(&mut transform, at);
    }
}
