//! Following, written on bevy_ecs with bevy's curves.
//!
//! A bevy curve is sampled by a search for the distance, where our follower keeps a cursor. So
//! these rows measure the algorithm, and say nothing about bevy_ecs against hecs.

use benches::follow::{Shape, Start};
use benches::{DT, Workload};
use bevy_curve::{Curve, UnevenSampleAutoCurve};
use bevy_ecs::prelude::{Component, World};
use bevy_math::Vec2;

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
    let (mut distance, mut last) = (0.0_f32, Vec2::from(points[0]));
    let samples = points.into_iter().map(Vec2::from).map(|point| {
        (distance, last) = (distance + last.distance(point), point);
        (distance, point)
    });
    UnevenSampleAutoCurve::new(samples).unwrap()
}

pub(crate) fn follow(shape: Shape, count: usize) -> Workload {
    let (paths, starts) = shape.cast(count);
    let curves: Vec<UnevenSampleAutoCurve<Vec2>> = paths.into_iter().map(by_distance).collect();
    let lengths: Vec<f32> = curves.iter().map(|curve| curve.domain().end()).collect();
    let mut world = World::new();
    for Start { path, share, speed } in starts {
        let distance = share * lengths[path];
        world.spawn((
            Position(Vec2::ZERO),
            Follower {
                path,
                distance,
                speed,
            },
        ));
    }
    let mut query = world.query::<(&mut Position, &mut Follower)>();
    Workload::without_world(move || {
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
