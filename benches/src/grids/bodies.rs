//! Bodies that cross a grid of 256 x 256.

use ecs_crowd::{Collider, Crowd, Navigate};
use ecs_motion::hecs::DynamicBundle;
use ecs_motion::{Behaviours, Direction, Goal, Motion, Move2D, PathSet, Position, Vec2, World};
use path_grid::FieldId;
use test_support::Dice;

use super::{Map, SIZES};
use crate::{DT, Workload};

/// In cells a second.
const SPEED: f32 = 3.0;
/// After so many ticks all are put back, long before they would gather at the goal.
const LAP: usize = 600;

/// How the bodies gather speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// At once.
    Instant,
    /// In a quarter of a second.
    Momentum,
}

/// The base case: they go straight for the goal, through the walls.
pub fn seeking(gait: Gait, count: usize) -> Workload {
    workload(gait, count, |goal, _| (Goal::seek(goal),), steps())
}

/// They go by the field. It is the same step, with another behaviour.
pub fn navigating(gait: Gait, count: usize) -> Workload {
    workload(gait, count, |_, field| (Navigate::new(field),), steps())
}

/// They have bodies too, and a `Crowd` stops them at walls and builds its index.
pub fn among_walls(count: usize) -> Workload {
    let body = |_, field| (Navigate::new(field), Collider::new(0.3));
    workload(
        Gait::Instant,
        count,
        body,
        crate::crowds::tick(Crowd::new()),
    )
}

fn steps() -> impl FnMut(&mut World) {
    let mut motion = Motion::new().with_behaviours(&Behaviours::new().with::<Navigate>());
    let paths = PathSet::new();
    move |world| motion.step(world, &paths, DT).unwrap()
}

fn workload<Guide: DynamicBundle>(
    gait: Gait,
    count: usize,
    guide: impl Fn(Vec2, FieldId) -> Guide,
    mut step: impl FnMut(&mut World) + 'static,
) -> Workload {
    let (mut world, mut grid, mut dice) =
        (World::new(), Map::Scattered.grid(SIZES[0]), Dice::new(14));
    let goal = grid.center(Map::corners(&grid)[0]);
    let field = grid.add_field([goal], 0.3).unwrap();
    let has_way = |&at: &Vec2| !grid.is_solid_at(at) && grid.field(field).distance(at).is_some();
    let anywhere = std::iter::repeat_with(|| Vec2::from(dice.point(128.0)) + 128.0);
    let starts: Vec<Vec2> = anywhere.filter(has_way).take(count).collect();
    let mover = match gait {
        Gait::Instant => Move2D::new().with_instant_acceleration(),
        Gait::Momentum => Move2D::new().with_acceleration(4.0 * SPEED),
    };
    for &at in &starts {
        let body = world.spawn((
            Position(at),
            Direction::default(),
            mover.with_max_speed(SPEED),
        ));
        world.insert(body, guide(goal, field)).unwrap();
    }
    world.spawn((grid,));
    let mut ticks = 0;
    let workload = Workload::new(world, move |world| {
        ticks += 1;
        if ticks % LAP == 0 {
            (world.query_mut::<&mut Position>().into_iter().zip(&starts))
                .for_each(|(position, &start)| position.0 = start);
        }
        step(world);
    });
    workload.with_warm_up(30)
}
