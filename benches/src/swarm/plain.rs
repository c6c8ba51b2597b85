//! Ships with angles: `atan2`, `sin_cos` and `powf` for each.

use std::f32::consts::{PI, TAU};

use ecs_motion::{Position, Vec2, World};

use super::cast::{ALIGNED, DAMPING, STOP_SPEED};
use super::{RADIUS, Swarm};
use crate::{DT, Workload};

struct Plain {
    target: Vec2,
    angle: f32,
    turn_rate: f32,
    velocity: Vec2,
    max_speed: f32,
    acceleration: f32,
    damping: f32,
}

impl Plain {
    fn seek(&mut self, position: Vec2) {
        let nose = self.turn(self.target - position);
        self.thrust(nose, self.damping.powf(DT));
    }

    /// Steers the point to which it would coast on to the target, and then coasts.
    fn arrive(&mut self, position: Vec2) {
        let fade = self.damping.powf(DT);
        let miss = self.target - position - self.velocity * (DT * fade / (1.0 - fade));
        if miss.length() > RADIUS / 2.0 {
            let nose = self.turn(miss);
            if nose.dot(miss.normalize()) >= ALIGNED {
                return self.thrust(nose, fade);
            }
        }
        self.velocity *= fade;
        if self.velocity.length() < STOP_SPEED {
            self.velocity = Vec2::ZERO;
        }
    }

    /// Returns the way that it then faces.
    #[inline(always)]
    fn turn(&mut self, toward: Vec2) -> Vec2 {
        let turn = wrapped(toward.y.atan2(toward.x) - self.angle);
        self.angle = wrapped(self.angle + turn.clamp(-self.turn_rate * DT, self.turn_rate * DT));
        let (sin, cos) = self.angle.sin_cos();
        Vec2::new(cos, sin)
    }

    #[inline(always)]
    fn thrust(&mut self, nose: Vec2, fade: f32) {
        let limit = self.max_speed.max(self.velocity.length() * fade);
        self.velocity = (self.velocity + nose * self.acceleration * DT).clamp_length_max(limit);
    }
}

fn wrapped(angle: f32) -> f32 {
    match angle {
        _ if angle > PI => angle - TAU,
        _ if angle < -PI => angle + TAU,
        _ => angle,
    }
}

fn step(world: &mut World, steer: impl Fn(&mut Plain, Vec2)) {
    let query = world.query_mut::<(&mut Position, &mut Plain)>();
    query.into_iter().for_each(|(position, ship)| {
        steer(ship, position.0);
        position.0 += ship.velocity * DT;
    });
}

/// One query with angles.
pub fn plain(swarm: &Swarm) -> Workload {
    let mut world = World::new();
    let ships = swarm.ships.iter().map(|ship| {
        let plain = Plain {
            target: ship.target,
            angle: ship.angle,
            turn_rate: ship.turn_rate,
            velocity: Vec2::ZERO,
            max_speed: ship.max_speed,
            acceleration: ship.acceleration,
            damping: DAMPING,
        };
        world.spawn((Position(ship.position), plain))
    });
    let ships = ships.collect();
    let step: fn(&mut World) = if swarm.arrives {
        |world| step(world, Plain::arrive)
    } else {
        |world| step(world, Plain::seek)
    };
    swarm.workload(world, |ship: &mut Plain, to| ship.target = to, ships, step)
}
