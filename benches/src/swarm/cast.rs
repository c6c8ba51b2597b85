//! The ships and their orders, the same for every side.

use std::f32::consts::PI;

use ecs_motion::hecs::Component;
use ecs_motion::{Entity, Vec2, World};
use test_support::Dice;

use crate::Workload;

/// An arriving ship comes to rest this near to its target.
pub const RADIUS: f32 = 10.0;
pub(super) const DAMPING: f32 = 0.1;
pub(super) const STOP_SPEED: f32 = 0.01;
/// A hand-written arrive thrusts only while the cosine between nose and aim is at least this.
pub(super) const ALIGNED: f32 = 0.9;
/// Ships and targets lie this far from the origin at most, on each axis.
const REACH: f32 = 400.0;
/// The mean ticks for which a target stays where it is.
const STAY: usize = 420;

/// How a ship starts. It is at rest.
#[derive(Clone, Copy, Debug)]
pub struct Ship {
    /// Where it is.
    pub position: Vec2,
    /// Where it heads.
    pub target: Vec2,
    /// Which way it faces, in radians.
    pub angle: f32,
    /// In radians a second.
    pub turn_rate: f32,
    /// In units a second.
    pub max_speed: f32,
    /// In units a second squared.
    pub acceleration: f32,
}

/// A workload's ships.
#[derive(Clone, Debug)]
pub struct Swarm {
    /// In the order of their rows.
    pub ships: Vec<Ship>,
    /// Whether they come to rest at their targets, or overshoot them.
    pub arrives: bool,
    /// Whether targets jump now and then. Otherwise all ships end up circling or at rest.
    pub restless: bool,
}

impl Swarm {
    /// Ships at full throttle.
    pub fn seeking(count: usize) -> Self {
        let mut dice = Dice::new(2);
        let ship = |_| Ship {
            position: dice.point(REACH).into(),
            target: dice.point(REACH).into(),
            angle: dice.range(-PI, PI),
            turn_rate: dice.range(1.0, 4.0),
            max_speed: dice.range(30.0, 120.0),
            acceleration: dice.range(30.0, 120.0),
        };
        Self {
            ships: (0..count).map(ship).collect(),
            arrives: false,
            restless: true,
        }
    }

    /// The same ships, which brake for their targets.
    pub fn arriving(count: usize) -> Self {
        Self {
            arrives: true,
            ..Self::seeking(count)
        }
    }

    /// In each tick, moves a few targets through the `T` that holds them, and then runs `step`.
    /// They are picked at random, so that neighbouring rows are not in the same phase.
    pub(super) fn workload<T: Component>(
        &self,
        world: World,
        retarget: fn(&mut T, Vec2),
        holders: Vec<Entity>,
        mut step: impl FnMut(&mut World) + 'static,
    ) -> Workload {
        let (mut dice, mut owed) = (Dice::new(7), 0);
        let rate = if self.restless { holders.len() } else { 0 };
        let tick = move |world: &mut World| {
            owed += rate;
            for _ in 0..owed / STAY {
                let holder = holders[dice.below(holders.len())];
                retarget(
                    world.query_one_mut::<&mut T>(holder).unwrap(),
                    dice.point(REACH).into(),
                );
            }
            owed %= STAY;
            step(world);
        };
        Workload::new(world, tick).with_warm_up(900)
    }
}
