//! Bodies that keep apart, while they seek one point or fly as a flock.

use ecs_crowd::{Collider, Crowd, Flock, Separate};
use ecs_motion::hecs::DynamicBundle;
use ecs_motion::{Arena, ArenaEdge, Direction, Goal, Move2D, Position, Vec2, World};
use test_support::Dice;

use super::tick;
use crate::Workload;

/// That of a body.
pub const RADIUS: f32 = 0.5;
/// Three diameters a second.
pub const SPEED: f32 = 3.0;
/// The ticks in which the crowd closes up.
pub const WARM_UP: usize = 60;

/// A body that walks to a goal.
pub fn walker(at: Vec2, radius: f32, goal: Vec2) -> impl DynamicBundle {
    let gait = Move2D::new()
        .with_max_speed(SPEED)
        .with_instant_acceleration();
    (
        Position(at),
        Direction::default(),
        gait,
        Goal::seek(goal),
        Collider::new(radius),
        Separate::new(),
    )
}

/// A disc of places that are a little more than a diameter apart, in random order. The seekers
/// start there, so that what is timed is a packed crowd at any size.
pub fn packed(count: usize) -> Vec<Vec2> {
    let (mut dice, side) = (Dice::new(9), count.isqrt() as i32);
    let lattice = (-side..=side).flat_map(|y| (-side..=side).map(move |x| (x as f32, y as f32)));
    let mut places: Vec<Vec2> = lattice
        .map(|(x, y)| Vec2::new(x + y * 0.5, y * 0.866) * 1.15 + Vec2::from(dice.point(0.05)))
        .collect();
    places.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    places.truncate(count);
    dice.shuffle(&mut places);
    places
}

/// Where the seekers' goal is in a tick. It circles, so that the crowd never rests.
pub fn goal(tick: usize) -> Vec2 {
    Vec2::from_angle(tick as f32 * 0.005) * 8.0
}

/// All seek one entity.
pub fn seeking(crowd: Crowd, count: usize) -> Workload {
    let (mut world, mut tick, mut ticks) = (World::new(), tick(crowd), 0);
    let prey = world.spawn((Position::default(),));
    for at in packed(count) {
        let seeker = world.spawn(walker(at, RADIUS, Vec2::ZERO));
        world.get::<&mut Goal>(seeker).unwrap().set_entity(prey);
    }
    let workload = Workload::new(world, move |world| {
        ticks += 1;
        world.get::<&mut Position>(prey).unwrap().0 = goal(ticks);
        tick(world);
    });
    workload.with_warm_up(WARM_UP)
}

/// Birds in a wrapping arena, each with about a dozen in range at first.
pub fn flocking(crowd: Crowd, count: usize) -> Workload {
    let (mut world, mut dice, half) = (World::new(), Dice::new(10), (count as f32).sqrt());
    let flight = Move2D::new().with_max_speed(SPEED).with_throttle(1.0);
    world.extend((0..count).map(|_| {
        (
            Position(dice.point(half).into()),
            Direction::from_angle(dice.range(-3.0, 3.0)),
            flight.with_acceleration(2.0 * SPEED),
            Arena::new([-half; 2], [half; 2], ArenaEdge::Wrap),
            Collider::new(RADIUS),
            Flock::new(4.0),
            Separate::new(),
        )
    }));
    Workload::new(world, tick(crowd)).with_warm_up(WARM_UP)
}
