//! A tower defense: growing waves on a road, towers that lead their shots, and lives.

use std::error::Error;

use ecs_motion::{
    Direction, Entity, EventKind, Follow, Lifetime, Motion, Move2D, PathId, PathSet, Position,
    Vec2, World, impl_state_hash,
};
use spawn::{
    FollowPath, Inherit, Profile, Registry, Request, Source, Spawned, VarySpeed, Wave, Waves,
};

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
const LIVES: u32 = 10;
const RANGE: f32 = 90.0;
const SHOT_SPEED: f32 = 200.0;
const HIT_RADIUS: f32 = 6.0;

#[derive(Clone)]
pub(crate) struct Health(u32);

#[derive(Clone)]
pub(crate) struct Shot;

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
impl_state_hash!(Shot);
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
        let orcs = Profile::new((Health(3),))
            .with_initializer(FollowPath::new(road, 70.0))
            .with_initializer(VarySpeed::new(0.8, 1.3))
            .with_waves(Waves::from(wave).repeating().with_growth(4, 1.0));
        registry.add("orcs", orcs)?;

        let flight = Move2D::new()
            .with_max_speed(SHOT_SPEED)
            .with_instant_acceleration();
        let shots = Profile::new((Shot, Direction::default(), flight, Lifetime::new(0.7)));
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

    pub(crate) fn tick(&mut self, world: &mut World, motion: &mut Motion) -> Outcome {
        motion.step(world, &self.paths, DT)?;
        self.registry.step(world, &self.paths, motion, DT)?;
        for event in motion.events() {
            match event.kind {
                EventKind::Finished => self.lives = self.lives.saturating_sub(1),
                EventKind::Expired => {}
                _ => continue,
            }
            world.despawn(event.entity)?;
        }
        self.hit(world)?;
        self.fire(world)?;
        Ok(())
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

    fn hit(&mut self, world: &mut World) -> Outcome {
        let orcs = sorted::<Health>(world);
        for (shot, at) in sorted::<Shot>(world) {
            let touches = |&&(orc, place): &&(Entity, Vec2)| {
                world.contains(orc) && place.distance(at) < HIT_RADIUS
            };
            let Some(&(orc, _)) = orcs.iter().find(touches) else {
                continue;
            };
            world.despawn(shot)?;
            let health = world.query_one_mut::<&mut Health>(orc)?;
            health.0 -= 1;
            if health.0 == 0 {
                world.despawn(orc)?;
                self.kills += 1;
            }
        }
        Ok(())
    }

    fn fire(&mut self, world: &mut World) -> Outcome {
        let orcs = sorted::<Health>(world);
        for (tower, at) in sorted::<Tower>(world) {
            let reload = &mut world.query_one_mut::<&mut Tower>(tower)?.reload;
            *reload = reload.saturating_sub(1);
            if *reload == 0
                && let Some(aim) = self.aim(world, &orcs, at)
            {
                let muzzle = Source::at(at).with_heading(aim - at);
                self.registry.spawn(
                    world,
                    &self.paths,
                    Request::new("shots", 1).with_source(&muzzle),
                )?;
                world.get::<&mut Tower>(tower)?.reload = 20;
            }
        }
        Ok(())
    }

    /// Where a shot will meet the orc in range that is nearest to the base.
    fn aim(&self, world: &World, orcs: &[(Entity, Vec2)], tower: Vec2) -> Option<Vec2> {
        let (_, first, place) = (orcs.iter())
            .filter(|(_, place)| place.distance(tower) <= RANGE)
            .filter_map(|&(orc, place)| {
                let follow = *world.get::<&Follow>(orc).ok()?;
                Some((follow.remaining(&self.paths)?, follow, place))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Each round corrects the time of flight for how far the orc has gone by then.
        (0..3).try_fold(place, |aim, _| {
            first.position_in(&self.paths, aim.distance(tower) / SHOT_SPEED)
        })
    }
}

/// The entities with a component, oldest first. Row order must not decide who is hit first.
fn sorted<T: Send + Sync + 'static>(world: &mut World) -> Vec<(Entity, Vec2)> {
    let query = world.query_mut::<(Entity, &Position)>().with::<&T>();
    let mut found: Vec<(Entity, Vec2)> = query
        .into_iter()
        .map(|(entity, at)| (entity, at.0))
        .collect();
    found.sort_by_key(|&(entity, _)| {
        (
            world.get::<&Spawned>(entity).ok().map(|tag| tag.number()),
            entity,
        )
    });
    found
}
