//! A behaviour of the game's own: moons that orbit, spawned by a wave.

use std::error::Error;
use std::f32::consts::TAU;

use ecs_motion::*;
use spawn::{Profile, Registry, VarySpeed, Wave};

/// Circles the origin, at a rate of at least 0 radians a second.
#[derive(Clone, Copy)]
struct Orbit {
    radius: f32,
    rate: f32,
    angle: f32,
}
impl_state_hash!(Orbit {
    radius,
    rate,
    angle
});

impl Behaviour for Orbit {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("Orbit").moves()
    }

    fn step(orbits: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, _: &mut ()) {
        let mut positions = rows.write::<Position>();
        for (row, orbit) in orbits.iter_mut().enumerate() {
            let angle = orbit.angle + orbit.rate * step.dt();
            orbit.angle = angle % TAU;
            positions[row].0 = Heading::from_angle(orbit.angle).vector() * orbit.radius;
            if angle >= TAU {
                let (time, count) = (step.dt() - orbit.angle / orbit.rate, (angle / TAU) as u32);
                step.report(row, time, EventKind::Lap { count });
            }
        }
    }

    fn velocity(&self, _: hecs::EntityRef<'_>, _: &PathSet) -> Option<Vec2> {
        Some(Heading::from_angle(self.angle).vector().perp() * self.radius * self.rate)
    }

    fn scale_speed(&mut self, factor: f32) -> bool {
        self.rate *= factor;
        true
    }
}

const MOON: Orbit = Orbit {
    radius: 10.0,
    rate: TAU,
    angle: 0.0,
};

fn main() -> Result<(), Box<dyn Error>> {
    let behaviours = Behaviours::new().with::<Orbit>();
    let mut motion = Motion::new().with_behaviours(&behaviours);
    let mut registry = Registry::new().with_behaviours(&behaviours);
    let moons = Profile::new((MOON,)).with_initializer(VarySpeed::new(0.5, 1.0));
    registry.add("moons", moons.with_waves(Wave::new(3).with_interval(0.4)))?;

    let (mut world, paths, dt) = (World::new(), PathSet::new(), 1.0 / 60.0);
    for tick in 0..240 {
        motion.step(&mut world, &paths, dt)?;
        registry.step(&mut world, &paths, &mut motion, dt)?;
        for event in motion.events() {
            let time = tick as f32 * dt + event.time;
            println!("{time:.3} s: moon {} is round again", event.entity.id());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
