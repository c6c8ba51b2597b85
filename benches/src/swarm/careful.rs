//! Ships with unit vectors, and with all that depends on the fixed step worked out once.

use ecs_motion::{Position, Vec2, World};

use super::cast::{ALIGNED, DAMPING, STOP_SPEED};
use super::{RADIUS, Swarm};
use crate::{DT, Workload};

struct Careful {
    target: Vec2,
    nose: Vec2,
    velocity: Vec2,
    /// The cosine and sine of a step's turn.
    turn: Vec2,
    max_speed_squared: f32,
    /// The speed that a step of thrust adds.
    gain: f32,
    /// The share of its velocity that a step of coasting leaves.
    fade: f32,
    /// How far it would coast, in seconds of its present velocity.
    coast: f32,
}

impl Careful {
    #[inline(always)]
    fn seek(&mut self, position: Vec2) {
        let offset = self.target - position;
        if offset.length_squared() > 0.0 {
            self.turn(offset / offset.length());
        }
        self.thrust();
    }

    /// Steers the point to which it would coast on to the target, and then coasts.
    #[inline(always)]
    fn arrive(&mut self, position: Vec2) {
        let miss = self.target - position - self.velocity * self.coast;
        if miss.length_squared() > RADIUS * RADIUS / 4.0 {
            let aim = miss / miss.length();
            self.turn(aim);
            if self.nose.dot(aim) >= ALIGNED {
                return self.thrust();
            }
        }
        let moves = self.velocity.length_squared() >= STOP_SPEED * STOP_SPEED;
        self.velocity *= self.fade * f32::from(moves);
    }

    #[inline(always)]
    fn turn(&mut self, aim: Vec2) {
        self.nose = if self.nose.dot(aim) >= self.turn.x {
            aim
        } else {
            let sine = self.turn.y.copysign(self.nose.perp_dot(aim));
            self.nose.rotate(self.turn.with_y(sine))
        };
    }

    #[inline(always)]
    fn thrust(&mut self) {
        let faded = self.velocity.length_squared() * self.fade * self.fade;
        let limit = larger(faded, self.max_speed_squared);
        let pushed = self.velocity + self.nose * self.gain;
        self.velocity = pushed * (limit / larger(pushed.length_squared(), limit)).sqrt();
    }
}

/// One instruction, where `f32::max` takes several to handle NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn step(world: &mut World, steer: impl Fn(&mut Careful, Vec2)) {
    let query = world.query_mut::<(&mut Position, &mut Careful)>();
    query.into_iter().for_each(|(position, ship)| {
        steer(ship, position.0);
        position.0 += ship.velocity * DT;
    });
}

/// One query with no trigonometry and no powers.
pub fn careful(swarm: &Swarm) -> Workload {
    let (mut world, fade) = (World::new(), DAMPING.powf(DT));
    let ships = swarm.ships.iter().map(|ship| {
        let careful = Careful {
            target: ship.target,
            nose: Vec2::from_angle(ship.angle),
            velocity: Vec2::ZERO,
            turn: Vec2::from_angle(ship.turn_rate * DT),
            max_speed_squared: ship.max_speed * ship.max_speed,
            gain: ship.acceleration * DT,
            fade,
            coast: DT * fade / (1.0 - fade),
        };
        world.spawn((Position(ship.position), careful))
    });
    let ships = ships.collect();
    let step: fn(&mut World) = if swarm.arrives {
        |world| step(world, Careful::arrive)
    } else {
        |world| step(world, Careful::seek)
    };
    swarm.workload(
        world,
        |ship: &mut Careful, to| ship.target = to,
        ships,
        step,
    )
}
