//! A steady churn: in each tick, 1% of the entities are despawned and as many spawned.

use std::collections::VecDeque;

use ecs_motion::{Direction, Entity, Motion, Move2D, PathSet, Position, Vec2, World};
use spawn::{MoveInitializer, Placer, Profile, Registry, VarySpeed, Wave};
use test_support::Dice;

use crate::{DT, Workload};

const RADIUS: f32 = 500.0;
/// An entity lives for this many ticks.
const LIFE: usize = 100;

#[derive(Clone)]
struct Health(#[expect(dead_code, reason = "it stands for the game's own data")] u32);

/// Runs `spawn` in each tick, and despawns the oldest entities.
fn churn(
    count: usize,
    mut spawn: impl FnMut(&mut World, &mut VecDeque<Entity>) + 'static,
) -> Workload {
    let mut living = VecDeque::new();
    let tick = move |world: &mut World| {
        spawn(world, &mut living);
        for entity in living.drain(..living.len().saturating_sub(count)) {
            world.despawn(entity).unwrap();
        }
    };
    Workload::new(World::new(), tick).with_warm_up(2 * LIFE)
}

/// A wave of one batch a tick.
pub fn batched(count: usize) -> Workload {
    ours(count, Wave::endless(DT).with_batch((count / LIFE) as u32))
}

/// A wave of single entities at even times, which are each moved through the rest of their step.
pub fn spread(count: usize) -> Workload {
    ours(count, Wave::endless(DT / (count / LIFE) as f32))
}

/// A spawner with a placer and two initializers.
fn ours(count: usize, wave: Wave) -> Workload {
    let profile = Profile::new((
        Position::default(),
        Direction::default(),
        Move2D::new(),
        Health(10),
    ))
    .with_placer(Placer::disc(Vec2::ZERO, RADIUS))
    .with_initializer(MoveInitializer::Random)
    .with_initializer(VarySpeed::new(0.8, 1.2))
    .with_waves(wave);
    let (mut registry, paths, mut motion) = (Registry::new(), PathSet::new(), Motion::new());
    registry.add("shots", profile).unwrap();
    churn(count, move |world, living| {
        registry.step(world, &paths, &mut motion, DT).unwrap();
        living.extend(registry.events().map(|event| event.entity));
    })
}

/// The same entities from a `world.spawn` loop.
pub fn plain(count: usize) -> Workload {
    let mut dice = Dice::new(4);
    churn(count, move |world, living| {
        living.extend((0..count / LIFE).map(|_| world.spawn(shot(&mut dice))));
    })
}

/// The same entities from one `world.spawn_batch` a tick.
pub fn careful(count: usize) -> Workload {
    let mut dice = Dice::new(4);
    churn(count, move |world, living| {
        living.extend(world.spawn_batch((0..count / LIFE).map(|_| shot(&mut dice))));
    })
}

/// An entity from the same samplers as the spawner's.
#[inline(always)]
fn shot(dice: &mut Dice) -> (Position, Direction, Move2D, Health) {
    let position = Position(in_disc(dice) * RADIUS);
    let direction = Direction::new(in_disc(dice));
    let mover = Move2D::new()
        .with_max_speed(30.0 * dice.range(0.8, 1.2))
        .with_throttle(1.0);
    (position, direction, mover, Health(10))
}

#[inline]
fn in_disc(dice: &mut Dice) -> Vec2 {
    loop {
        let point = Vec2::from(dice.point(1.0));
        if point.length_squared() <= 1.0 && point != Vec2::ZERO {
            return point;
        }
    }
}
