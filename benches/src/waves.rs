//! A steady churn: in each tick, 1% of the entities are despawned and as many spawned.

use std::collections::VecDeque;

use ecs_motion::{Direction, Entity, Motion, Move2D, PathSet, Position, Vec2, World};
use spawn::{MoveInitializer, Placer, Profile, Registry, VarySpeed, Wave};
use test_support::Dice;

use crate::{DT, Tick};

const RADIUS: f32 = 500.0;
/// An entity lives for this many ticks.
const LIFE: usize = 100;

#[derive(Clone)]
struct Health(#[expect(dead_code, reason = "it stands for the game's own data")] u32);

/// Runs `spawn` in each tick, and despawns the oldest entities.
fn churn(count: usize, mut spawn: impl FnMut(&mut World, &mut VecDeque<Entity>) + 'static) -> Tick {
    let (mut world, mut living): (World, VecDeque<Entity>) = (World::new(), VecDeque::new());
    let mut tick = move || {
        spawn(&mut world, &mut living);
        for entity in living.drain(..living.len().saturating_sub(count)) {
            world.despawn(entity).unwrap();
        }
    };
    (0..2 * LIFE).for_each(|_| tick());
    Box::new(tick)
}

/// A wave with a placer and two initializers: one batch a tick, or single entities at even times,
/// which are each moved through the rest of their step.
pub fn ours(count: usize, spread: bool) -> Tick {
    let batch: u32 = (count / LIFE) as u32;
    let wave: Wave = if spread {
        Wave::endless(DT / batch as f32)
    } else {
        Wave::endless(DT).with_batch(batch)
    };
    let profile: Profile = Profile::new((
        Position::default(),
        Direction::default(),
        Move2D::new(),
        Health(10),
    ))
    .with_placer(Placer::disc(Vec2::ZERO, RADIUS))
    .with_initializer(MoveInitializer::Random)
    .with_initializer(VarySpeed::new(0.8, 1.2))
    .with_waves(wave);
    let (mut registry, paths, mut motion): (Registry, PathSet, Motion) =
        (Registry::new(), PathSet::new(), Motion::new());
    registry.add("shots", profile).unwrap();
    churn(count, move |world, living| {
        registry.step(world, &paths, &mut motion, DT).unwrap();
        living.extend(registry.events().map(|event| event.entity));
    })
}

/// The same entities from a hand-written `world.spawn` loop, with the same samplers.
pub fn by_hand(count: usize) -> Tick {
    let mut dice: Dice = Dice::new(4);
    churn(count, move |world, living| {
        living.extend((0..count / LIFE).map(|_| {
            let position: Position = Position(in_disc(&mut dice) * RADIUS);
            let direction: Direction = Direction::new(in_disc(&mut dice));
            let mover: Move2D = Move2D::new()
                .with_max_speed(30.0 * dice.range(0.8, 1.2))
                .with_throttle(1.0);
            world.spawn((position, direction, mover, Health(10)))
        }));
    })
}

#[inline]
fn in_disc(dice: &mut Dice) -> Vec2 {
    loop {
        let point: Vec2 = dice.point(1.0).into();
        if point.length_squared() <= 1.0 && point != Vec2::ZERO {
            return point;
        }
    }
}
