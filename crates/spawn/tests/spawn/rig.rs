//! A world with a registry, and short ways to look at them.

use ecs_motion::hecs::Component;
use ecs_motion::*;
use spawn::*;

#[derive(Default)]
pub(crate) struct Rig {
    pub(crate) world: World,
    pub(crate) paths: PathSet,
    pub(crate) motion: Motion,
    pub(crate) registry: Registry,
}

/// An entity that moves 10 units a second once it is launched.
pub(crate) fn shot() -> Profile {
    let mover = Move2D::new()
        .with_max_speed(10.0)
        .with_instant_acceleration();
    Profile::new((Position::default(), Direction::default(), mover))
}

impl Rig {
    /// With one spawner, named "a".
    pub(crate) fn with(profile: Profile) -> Self {
        let mut rig = Self::default();
        rig.registry.add("a", profile).unwrap();
        rig
    }

    pub(crate) fn spawn(&mut self, name: &str, count: u32) -> Vec<Entity> {
        self.registry
            .spawn(&mut self.world, &self.paths, Request::new(name, count))
            .unwrap()
            .collect()
    }

    /// Spawns from "a", and returns a component of each entity.
    pub(crate) fn batch<T: Component + Copy>(&mut self, count: u32) -> Vec<T> {
        self.spawn("a", count)
            .into_iter()
            .map(|e| self.get(e))
            .collect()
    }

    pub(crate) fn positions(&mut self, count: u32) -> Vec<Vec2> {
        self.batch::<Position>(count)
            .iter()
            .map(|position| position.0)
            .collect()
    }

    pub(crate) fn directions(&mut self, count: u32) -> Vec<Vec2> {
        self.batch::<Direction>(count)
            .iter()
            .map(|direction| direction.vector())
            .collect()
    }

    pub(crate) fn get<T: Component + Copy>(&self, entity: Entity) -> T {
        *self.world.get::<&T>(entity).unwrap()
    }

    /// Runs a frame, and returns the new entities.
    pub(crate) fn step(&mut self, dt: f32) -> Vec<Entity> {
        self.motion.step(&mut self.world, &self.paths, dt).unwrap();
        self.registry
            .step(&mut self.world, &self.paths, &mut self.motion, dt)
            .unwrap();
        self.registry
            .events()
            .filter(|event| event.kind == SpawnEventKind::Spawned)
            .map(|event| event.entity)
            .collect()
    }

    pub(crate) fn spawner(&self) -> &Spawner {
        self.registry.get("a").unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_points(actual: &[Vec2], expected: &[[f32; 2]]) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        test_support::assert_at(actual, expected, 1e-3);
    }
}
