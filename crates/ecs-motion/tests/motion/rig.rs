//! A world, its paths and a `Motion`, with short ways to look at them.

use ecs_motion::hecs::{Component, RefMut};
use ecs_motion::*;

#[derive(Default)]
pub(crate) struct Rig {
    pub(crate) world: World,
    pub(crate) paths: PathSet,
    pub(crate) motion: Motion,
}

impl Rig {
    /// A follower with every extra but the offset, on a new path.
    pub(crate) fn follower(&mut self, points: &[[f32; 2]], speed: f32, mode: Mode) -> Entity {
        let id = self.paths.add(points.iter().copied()).unwrap();
        let follow = Follow::new(self.paths.path(id), speed).with_mode(mode);
        let start = Vec2::from(points[0]);
        self.world.spawn((
            Position(start),
            PreviousPosition(start),
            Heading::default(),
            follow,
        ))
    }

    /// A shuttle with a heading and a previous position, on a new path.
    pub(crate) fn shuttle(&mut self, points: &[[f32; 2]], timetable: Timetable) -> Entity {
        let id = self.paths.add(points.iter().copied()).unwrap();
        let shuttle = Shuttle::new(self.paths.path(id), &timetable).unwrap();
        (self.world).spawn((
            Position::default(),
            PreviousPosition::default(),
            Heading::default(),
            shuttle,
        ))
    }

    /// A body at the origin that goes along a direction at once.
    pub(crate) fn body(&mut self, direction: [f32; 2], speed: f32) -> Entity {
        let mover = Move2D::new()
            .with_max_speed(speed)
            .with_instant_acceleration()
            .with_throttle(1.0);
        (self.world).spawn((
            Position::default(),
            PreviousPosition::default(),
            Direction::new(direction),
            mover,
        ))
    }

    /// Gives an entity more components, and returns it.
    pub(crate) fn with(&mut self, entity: Entity, components: impl hecs::DynamicBundle) -> Entity {
        self.world.insert(entity, components).unwrap();
        entity
    }

    pub(crate) fn velocity(&self, entity: Entity) -> Vec2 {
        (self.motion.behaviours()).velocity(&self.world, entity, &self.paths)
    }

    /// Steps, and returns what happened.
    pub(crate) fn step(&mut self, dt: f32) -> Vec<EventKind> {
        self.motion.step(&mut self.world, &self.paths, dt).unwrap();
        self.motion.events().map(|event| event.kind).collect()
    }

    pub(crate) fn steps(&mut self, count: usize, dt: f32) -> Vec<EventKind> {
        (0..count).flat_map(|_| self.step(dt)).collect()
    }

    pub(crate) fn times(&self) -> Vec<f32> {
        self.motion.events().map(|event| event.time).collect()
    }

    pub(crate) fn get<T: Component>(&self, entity: Entity) -> RefMut<'_, T> {
        self.world.get::<&mut T>(entity).unwrap()
    }

    pub(crate) fn at(&self, entity: Entity) -> [f32; 2] {
        self.get::<Position>(entity).0.into()
    }

    pub(crate) fn moved(&self, entity: Entity) -> [f32; 2] {
        self.get::<PreviousPosition>(entity)
            .displacement(*self.get(entity))
            .into()
    }

    pub(crate) fn facing(&self, entity: Entity) -> [f32; 2] {
        self.get::<Heading>(entity).vector().into()
    }

    pub(crate) fn distance(&self, entity: Entity) -> f32 {
        self.get::<Follow>(entity).distance(&self.paths).unwrap()
    }
}

/// A straight path along x.
pub(crate) fn line(length: f32) -> [[f32; 2]; 2] {
    [[0.0, 0.0], [length, 0.0]]
}
