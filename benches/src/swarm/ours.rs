//! Ships under `Motion::step`.

use ecs_motion::{
    Direction, Entity, Goal, Heading, Motion, Move2D, PathSet, Position, Steering,
    ThrustAlongHeading, World,
};
use test_support::Dice;

use super::cast::{DAMPING, STOP_SPEED};
use super::{RADIUS, Swarm};
use crate::{DT, Workload};

/// How a swarm departs from the uniform case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    /// Not at all.
    None,
    /// So many dampings, in random order.
    Dampings(usize),
    /// No two ships have the same damping.
    DampingEach,
    /// Every eighth row has its goal, steering and mover paused.
    SomePaused,
    /// Every ship turns at once.
    InstantTurns,
    /// Every seeker reports its arrival.
    Radius,
    /// The goals are on so many entities, in random order.
    Targets(usize),
    /// Each goal is on an entity of its own, in random order.
    TargetEach,
}

/// Goals, steering, direction and `Move2D`, through a given `Motion`.
pub fn ours(mut motion: Motion, swarm: &Swarm, twist: Twist) -> Workload {
    let (mut world, paths, count) = (World::new(), PathSet::new(), swarm.ships.len());
    let targets = match twist {
        Twist::Targets(targets) => targets,
        Twist::TargetEach => count,
        _ => 0,
    };
    let targets: Vec<Entity> = (swarm.ships.iter().take(targets))
        .map(|ship| world.spawn((Position(ship.target),)))
        .collect();
    let mut ships = Vec::new();
    for (row, (ship, lot)) in swarm.ships.iter().zip(shuffled(count)).enumerate() {
        let mut goal = if swarm.arrives {
            Goal::arrive(ship.target, RADIUS)
        } else {
            Goal::seek(ship.target)
        };
        let mut steering = Steering::new().with_turn_rate(ship.turn_rate);
        let mut mover = Move2D::new()
            .with_max_speed(ship.max_speed)
            .with_acceleration(ship.acceleration)
            .with_damping(DAMPING)
            .with_stop_speed(STOP_SPEED);
        let damping = |kinds| DAMPING * (0.5 + (lot % kinds) as f32 / kinds as f32);
        match twist {
            Twist::Dampings(kinds) => mover = mover.with_damping(damping(kinds)),
            Twist::DampingEach => mover = mover.with_damping(damping(count)),
            Twist::SomePaused if row % 8 == 0 => {
                goal.set_paused(true);
                steering.set_paused(true);
                mover.set_paused(true);
            }
            Twist::InstantTurns => steering = steering.with_instant_turn(),
            Twist::Radius => goal = goal.with_radius(RADIUS),
            Twist::Targets(_) | Twist::TargetEach => goal.set_entity(targets[lot % targets.len()]),
            Twist::None | Twist::SomePaused => {}
        }
        ships.push(world.spawn((
            Position(ship.position),
            goal,
            steering,
            Heading::from_angle(ship.angle),
            ThrustAlongHeading,
            Direction::default(),
            mover,
        )));
    }
    let step = move |world: &mut World| motion.step(world, &paths, DT).unwrap();
    if targets.is_empty() {
        swarm.workload(world, |goal: &mut Goal, to| goal.set_point(to), ships, step)
    } else {
        swarm.workload(world, |at: &mut Position, to| at.0 = to, targets, step)
    }
}

/// The numbers below `count`, in random order.
fn shuffled(count: usize) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..count).collect();
    Dice::new(8).shuffle(&mut numbers);
    numbers
}
