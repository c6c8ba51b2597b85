//! A world with all that steps it.

use ecs_crowd::{Collider, Crowd, FieldId, Grid, Navigate, Separate};
use ecs_motion::{
    Direction, Entity, EventKind, Goal, Motion, Move2D, PathSet, Position, Vec2, World,
};
use spawn::Registry;

pub(crate) const DT: f32 = 1.0 / 60.0;

#[derive(Default)]
pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) paths: PathSet,
    pub(crate) motion: Motion,
    pub(crate) registry: Registry,
    pub(crate) crowd: Crowd,
}

pub(crate) fn gait(speed: f32) -> Move2D {
    Move2D::new()
        .with_max_speed(speed)
        .with_instant_acceleration()
}

impl Game {
    pub(crate) fn on(grid: Grid) -> Self {
        let mut game = Self::default();
        game.world.spawn((grid,));
        game
    }

    pub(crate) fn grid(&mut self) -> &mut Grid {
        self.world
            .query_mut::<&mut Grid>()
            .into_iter()
            .next()
            .unwrap()
    }

    /// A point that goes by a field.
    pub(crate) fn navigator(
        &mut self,
        at: impl Into<Vec2>,
        mover: Move2D,
        field: FieldId,
    ) -> Entity {
        self.world.spawn((
            Position(at.into()),
            Direction::default(),
            mover,
            Navigate::new(field),
        ))
    }

    /// What happens in so many ticks.
    pub(crate) fn watch(&mut self, ticks: usize) -> Vec<EventKind> {
        let tick = |_| {
            self.step(DT);
            self.motion
                .events()
                .map(|event| event.kind)
                .collect::<Vec<_>>()
        };
        (0..ticks).flat_map(tick).collect()
    }

    pub(crate) fn step(&mut self, dt: f32) {
        let Self {
            world,
            paths,
            motion,
            registry,
            crowd,
        } = self;
        crowd.before_step(world, motion).unwrap();
        motion.step(world, paths, dt).unwrap();
        registry.step(world, paths, motion, dt).unwrap();
        crowd.after_step(world, motion, dt).unwrap();
    }

    pub(crate) fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.step(DT));
    }

    /// A body with a steady velocity.
    pub(crate) fn flyer(&mut self, at: [f32; 2], velocity: [f32; 2], body: Collider) -> Entity {
        let flight = gait(Vec2::from(velocity).length()).with_throttle(1.0);
        self.world
            .spawn((Position(at.into()), Direction::new(velocity), flight, body))
    }

    /// A body that keeps apart, and goes nowhere.
    pub(crate) fn idler(&mut self, at: impl Into<Vec2>, radius: f32) -> Entity {
        let (at, body) = (Position(at.into()), Collider::new(radius));
        self.world
            .spawn((at, Direction::default(), gait(3.0), body, Separate::new()))
    }

    /// One that walks to a goal, at 3 a second.
    pub(crate) fn seeker(&mut self, at: impl Into<Vec2>, radius: f32, goal: [f32; 2]) -> Entity {
        let seeker = self.idler(at, radius);
        self.world.insert_one(seeker, Goal::seek(goal)).unwrap();
        seeker
    }

    pub(crate) fn at(&self, entity: Entity) -> Vec2 {
        self.world.get::<&Position>(entity).unwrap().0
    }

    /// Each body's centre and radius, by entity.
    pub(crate) fn circles(&mut self) -> Vec<([f32; 2], f32)> {
        let bodies = self.world.query_mut::<(Entity, &Position, &Collider)>();
        let mut bodies: Vec<_> = bodies.into_iter().collect();
        bodies.sort_by_key(|body| body.0);
        bodies
            .iter()
            .map(|(_, at, body)| (at.0.into(), body.radius()))
            .collect()
    }

    /// Runs until nothing has moved for two seconds, which must be within two minutes.
    #[track_caller]
    pub(crate) fn settle(&mut self) {
        let mut still = 0;
        let rests = (0..120 * 60).any(|_| {
            let before = self.circles();
            self.step(DT);
            still = if self.circles() == before {
                still + 1
            } else {
                0
            };
            still == 120
        });
        assert!(rests, "it never comes to rest");
    }
}
