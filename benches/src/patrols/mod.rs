//! Walkers and flyers among blocks, at the same density for every size.

mod baseline;
mod careful;
mod cast;
mod plain;

pub use careful::careful;
use ecs_motion::{Block, Motion, PathSet, Patrol, Position, World};
pub use plain::plain;

use crate::{DT, Workload};
use cast::{HALF, WARM_UP, cast};

/// Patrols and blocks under `Motion::step`.
pub fn ours(count: usize) -> Workload {
    let (boxes, routes) = cast(count);
    let (mut world, paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
    for route in routes {
        let patrol = Patrol::new(route.from, route.to, route.speed)
            .with_size([2.0 * HALF; 2])
            .with_mass(f32::from(route.walks));
        world.spawn((Position(route.from), patrol));
    }
    for block in boxes {
        world.spawn((Position(block.center), Block::new(block.half * 2.0)));
    }
    Workload::new(world, move |world| motion.step(world, &paths, DT).unwrap()).with_warm_up(WARM_UP)
}
