//! Entities that each turn toward a fixed point, accelerate, are clamped and move.

use std::f32::consts::{PI, TAU};

use ecs_motion::{
    Direction, Goal, Heading, Motion, Move2D, PathSet, Position, Steering, ThrustAlongHeading,
    Vec2, World,
};
use test_support::Dice;

use crate::{DT, Tick};

/// The baseline's component, and how every ship starts.
struct Ship {
    target: Vec2,
    angle: f32,
    turn_rate: f32,
    velocity: Vec2,
    max_speed: f32,
    acceleration: f32,
    damping: f32,
}

fn cast(count: usize) -> impl Iterator<Item = (Position, Ship)> {
    let mut dice: Dice = Dice::new(2);
    (0..count).map(move |_| {
        let ship: Ship = Ship {
            target: dice.point(1000.0).into(),
            angle: dice.range(-PI, PI),
            turn_rate: dice.range(1.0, 4.0),
            velocity: Vec2::ZERO,
            max_speed: dice.range(30.0, 120.0),
            acceleration: dice.range(30.0, 120.0),
            damping: 0.1,
        };
        (Position(dice.point(1000.0).into()), ship)
    })
}

/// Goals, steering, direction and `Move2D`, through a given `Motion`.
pub fn ours(mut motion: Motion, count: usize) -> Tick {
    let (mut world, paths): (World, PathSet) = (World::new(), PathSet::new());
    for (position, ship) in cast(count) {
        world.spawn((
            position,
            Goal::seek(ship.target),
            Steering::new().with_turn_rate(ship.turn_rate),
            Heading::from_angle(ship.angle),
            ThrustAlongHeading,
            Direction::default(),
            Move2D::new()
                .with_max_speed(ship.max_speed)
                .with_acceleration(ship.acceleration),
        ));
    }
    Box::new(move || motion.step(&mut world, &paths, DT).unwrap())
}

/// One hecs query with angles: `atan2`, `sin_cos` and `powf` for each entity.
pub fn with_angles(count: usize) -> Tick {
    let mut world: World = World::new();
    world.extend(cast(count));
    Box::new(move || {
        let query = world.query_mut::<(&mut Position, &mut Ship)>();
        query.into_iter().for_each(|(position, ship)| {
            let offset: Vec2 = ship.target - position.0;
            let turn: f32 = wrapped(offset.y.atan2(offset.x) - ship.angle);
            ship.angle =
                wrapped(ship.angle + turn.clamp(-ship.turn_rate * DT, ship.turn_rate * DT));
            let limit: f32 = ship
                .max_speed
                .max(ship.velocity.length() * ship.damping.powf(DT));
            let (sin, cos): (f32, f32) = ship.angle.sin_cos();
            ship.velocity = (ship.velocity + Vec2::new(cos, sin) * ship.acceleration * DT)
                .clamp_length_max(limit);
            position.0 += ship.velocity * DT;
        });
    })
}

fn wrapped(angle: f32) -> f32 {
    match angle {
        _ if angle > PI => angle - TAU,
        _ if angle < -PI => angle + TAU,
        _ => angle,
    }
}
