//! The whole benchmark table, with the same following written on bevy_ecs with bevy's curves.

use benches::follow::{self, CURVES, ROADS, Shape, Start, Variant};
use benches::table::{self, Row};
use benches::{DT, Tick};
use bevy_curve::{Curve, UnevenSampleAutoCurve};
use bevy_ecs::prelude::{Component, QueryState, World};
use bevy_math::Vec2;
use ecs_motion::Motion;

#[derive(Component)]
struct Position(Vec2);

#[derive(Component)]
struct Follower {
    path: usize,
    distance: f32,
    speed: f32,
}

/// A curve whose parameter is the distance along the points.
fn by_distance(points: Vec<[f32; 2]>) -> UnevenSampleAutoCurve<Vec2> {
    let (mut distance, mut last): (f32, Vec2) = (0.0, points[0].into());
    let samples = points.into_iter().map(Vec2::from).map(|point: Vec2| {
        (distance, last) = (distance + last.distance(point), point);
        (distance, point)
    });
    UnevenSampleAutoCurve::new(samples).unwrap()
}

fn on_bevy(shape: Shape, count: usize) -> Tick {
    let (paths, starts): (Vec<Vec<[f32; 2]>>, Vec<Start>) = shape.cast(count);
    let curves: Vec<UnevenSampleAutoCurve<Vec2>> = paths.into_iter().map(by_distance).collect();
    let lengths: Vec<f32> = curves.iter().map(|curve| curve.domain().end()).collect();
    let mut world: World = World::new();
    for Start { path, share, speed } in starts {
        let distance: f32 = share * lengths[path];
        world.spawn((
            Position(Vec2::ZERO),
            Follower {
                path,
                distance,
                speed,
            },
        ));
    }
    let mut query: QueryState<(&mut Position, &mut Follower)> = world.query();
    Box::new(move || {
        query
            .iter_mut(&mut world)
            .for_each(|(mut position, mut follower)| {
                follower.distance += follower.speed * DT;
                if follower.distance >= lengths[follower.path] {
                    follower.distance -= lengths[follower.path];
                }
                position.0 = curves[follower.path].sample_unchecked(follower.distance);
            });
    })
}

fn main() {
    let mut rows: Vec<Row> = table::rows();
    let peers: [Row; 2] = [
        ("roads, against bevy", ROADS),
        ("curves, against bevy", CURVES),
    ]
    .map(|(name, shape)| {
        let ours = move |count: usize| follow::ours(Motion::new(), shape, Variant::Bare, count);
        Row::new(name, ours, "bevy", move |count: usize| {
            on_bevy(shape, count)
        })
    });
    rows.splice(2..2, peers);
    table::print(&rows);
}
