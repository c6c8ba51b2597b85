//! Piercing shots that fly through as many moving targets.

use ecs_crowd::{Collider, Crowd, Layers, Shot};
use ecs_motion::{Arena, ArenaEdge, Direction, Entity, Move2D, Position, World};
use test_support::Dice;

use super::tick;
use crate::Workload;

const TARGETS: Layers = Layers::nth(1);

/// Half are shots, which cover a target's diameter in a tick. About one in 13 then hits.
pub fn ours(crowd: Crowd, count: usize) -> Workload {
    let (mut world, mut dice, half) = (World::new(), Dice::new(11), (2.0 * count as f32).sqrt());
    for number in 0..count {
        let (speed, body) = match number % 2 {
            0 => (60.0, Collider::new(0.1)),
            _ => (3.0, Collider::new(0.5).on(TARGETS)),
        };
        let flight = Move2D::new().with_instant_acceleration().with_throttle(1.0);
        let entity = world.spawn((
            Position(dice.point(half).into()),
            Direction::from_angle(dice.range(-3.0, 3.0)),
            flight.with_max_speed(speed),
            Arena::new([-half; 2], [half; 2], ArenaEdge::Wrap),
            body,
        ));
        if number % 2 == 0 {
            world.insert_one(entity, Shot::piercing(TARGETS)).unwrap();
        }
    }
    let (mut tick, mut ticks) = (tick(crowd), 0_u32);
    Workload::new(world, move |world| {
        tick(world);
        // As if each were replaced after half a second.
        ticks += 1;
        if ticks % 30 == 0 {
            (world.query_mut::<&mut Shot>().into_iter())
                .for_each(|shot| shot.forget(|_: Entity| true));
        }
    })
}
