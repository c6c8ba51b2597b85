//! A tower defense: growing waves on a road, towers that lead their shots, and lives.

use std::error::Error;

use ecs_crowd::{Collider, Crowd, Layers, Shot};
use ecs_motion::{
    Direction, Entity, EventKind, Follow, Lifetime, Motion, Move2D, PathId, PathSet, Position,
    Vec2, World, impl_state_hash,
};
use spawn::{FollowPath, Inherit, Profile, Registry, Request, Source, VarySpeed, Wave, Waves};

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
const LIVES: u32 = 10;
const RANGE: f32 = 90.0;
const SHOT_SPEED: f32 = 200.0;
const ORCS: Layers = Layers::nth(1);

#[derive(Clone)]
pub(crate) struct Health(u32);

#[derive(Clone)]
pub(crate) struct Tower {
    /// The ticks until it can fire.
    reload: u32,
}

/// All that the game keeps beside its world.
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) paths: PathSet,
    pub(crate) registry: Registry,
    pub(crate) road: PathId,
    pub(crate) lives: u32,
    pub(crate) kills: u32,
}

// These are for rollback and desync checks. A game without them can leave them out.
impl_state_hash!(Health(points));
impl_state_hash!(Tower { reload });
impl_state_hash!(Game {
    paths,
    registry,
    road,
    lives,
    kills
});

impl Game {
    pub(crate) fn new() -> Outcome<Self> {
        let (mut paths, mut registry) = (PathSet::new(), Registry::new());
        let road = paths.add([[0.0, 0.0], [200.0, 0.0], [200.0, 120.0], [400.0, 120.0]])?;

        let wave = Wave::new(8)
            .with_start(1.0)
            .with_interval(0.4)
            .after_clear();
        let orcs = Profile::new((Health(3), Collider::new(6.0).on(ORCS)))
            .with_initializer(FollowPath::new(road, 70.0))
            .with_initializer(VarySpeed::new(0.8, 1.3))
            .with_waves(Waves::from(wave).repeating().with_growth(4, 1.0));
        registry.add("orcs", orcs)?;

        let flight = Move2D::new()
            .with_max_speed(SHOT_SPEED)
            .with_instant_acceleration();
        let (point, shot) = (Collider::new(0.0), Shot::single(ORCS));
        let shots = Profile::new((
            point,
            shot,
            Direction::default(),
            flight,
            Lifetime::new(0.7),
        ));
        registry.add("shots", shots.with_initializer(Inherit::new()))?;
        Ok(Self {
            paths,
            registry,
            road,
            lives: LIVES,
            kills: 0,
        })
    }

    /// Builds a tower, unless it would stand on the road.
    pub(crate) fn build(&self, world: &mut World, at: Vec2) -> Option<Entity> {
        let beside = self.paths.path(self.road).distance_to(at) >= 15.0;
        beside.then(|| world.spawn((Position(at), Tower { reload: 0 })))
    }

    pub(crate) fn tick(
        &mut self,
        world: &mut World,
        motion: &mut Motion,
        crowd: &mut Crowd,
    ) -> Outcome {
        crowd.before_step(world, motion)?;
        motion.step(world, &self.paths, DT)?;
        self.registry.step(world, &self.paths, motion, DT)?;
        crowd.after_step(world, motion, DT)?;
        for event in motion.events() {
            match event.kind {
                EventKind::Hit { target } => self.wound(world, target),
                // An orc may have died earlier in this step.
                EventKind::Finished if world.despawn(event.entity).is_ok() => {
                    self.lives = self.lives.saturating_sub(1);
                }
                EventKind::Spent | EventKind::Expired => _ = world.despawn(event.entity),
                _ => {}
            }
        }
        self.fire(world, crowd)
    }

    /// Starts over with the same waves, and keeps the towers.
    pub(crate) fn reset(&mut self, world: &mut World) {
        self.registry.reset_and_despawn(world);
        world
            .query_mut::<&mut Tower>()
            .into_iter()
            .for_each(|tower| tower.reload = 0);
        (self.lives, self.kills) = (LIVES, 0);
    }

    fn wound(&mut self, world: &mut World, orc: Entity) {
        if let Ok(Health(health)) = world.query_one_mut::<&mut Health>(orc) {
            *health -= 1;
            if *health == 0 && world.despawn(orc).is_ok() {
                self.kills += 1;
            }
        }
    }

    fn fire(&mut self, world: &mut World, crowd: &Crowd) -> Outcome {
        let mut muzzles: Vec<(Entity, Source)> = Vec::new();
        for (entity, at, tower) in &mut world.query::<(Entity, &Position, &mut Tower)>() {
            tower.reload = tower.reload.saturating_sub(1);
            if tower.reload == 0
                && let Some(aim) = self.aim(world, crowd, at.0)
            {
                tower.reload = 20;
                muzzles.push((entity, Source::at(at.0).with_heading(aim - at.0)));
            }
        }
        // Row order must not decide which shot gets which id.
        muzzles.sort_by_key(|&(tower, _)| tower);
        for (_, muzzle) in &muzzles {
            let shot = Request::new("shots", 1).with_source(muzzle);
            self.registry.spawn(world, &self.paths, shot)?;
        }
        Ok(())
    }

    /// Where a shot will meet the orc in range that is nearest to the base.
    fn aim(&self, world: &World, crowd: &Crowd, tower: Vec2) -> Option<Vec2> {
        let orc = crowd.pick(world, tower, RANGE, ORCS).first(&self.paths)?;
        let follow = world.get::<&Follow>(orc.id).ok()?;
        // Each round corrects the time of flight for how far the orc has gone by then.
        (0..3).try_fold(orc.position, |aim, _| {
            follow.position_in(&self.paths, aim.distance(tower) / SHOT_SPEED)
        })
    }
}
