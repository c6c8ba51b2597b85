//! Building, a tick, and saves.

use std::error::Error;

use ecs_crowd::{Collider, Crowd, FieldId, Grid, Ground, Layers, Navigate, Separate, Shot, Walls};
use ecs_motion::hecs::{Ref, RefMut};
use ecs_motion::*;
use spawn::{
    Context, Cursor, Draft, Placer, Profile, Random, Registry, SpawnEventKind, VarySpeed, Wave,
    Waves,
};

use crate::{Creep, Kind, RADIUS, SHOT_RADIUS, SHOT_SPEED, Tower};

pub const DT: f32 = 1.0 / 60.0;
const CREEPS: Layers = Layers::nth(1);

/// Creeps enter along the left edge, and make for the middle of the right one.
pub struct Setup {
    pub size: [u32; 2],
    pub waves: Waves,
    /// That of the first wave's creeps.
    pub health: f32,
    pub gold: u32,
    pub lives: u32,
}

impl Default for Setup {
    fn default() -> Self {
        let wave = Wave::new(10)
            .with_start(5.0)
            .with_interval(0.35)
            .after_clear();
        let waves = Waves::new([wave]).repeating().with_growth(6, 1.0);
        Self {
            size: [24, 13],
            waves,
            health: 10.0,
            gold: 120,
            lives: 20,
        }
    }
}

pub struct State {
    registry: Registry,
    pub gold: u32,
    pub lives: u32,
    pub wave: u32,
    pub kills: u32,
}

impl_save_state!(State {
    registry,
    gold,
    lives,
    wave,
    kills
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// It is off the map, in the creeps' own column, or has a tower or the keep.
    Taken,
    TooDear,
    Blocks,
}

pub struct Game {
    pub world: World,
    pub state: State,
    pub keep: Vec2,
    pub field: FieldId,
    pub crowd: Crowd,
    map: Entity,
    motion: Motion,
    schema: Schema,
    /// It is empty, since all go by the field.
    paths: PathSet,
}

impl Game {
    pub fn new(
        Setup {
            size: [width, height],
            waves,
            health,
            gold,
            lives,
        }: Setup,
    ) -> Result<Self, Box<dyn Error>> {
        let (mut world, mut grid) = (World::new(), Grid::new(width, height)?);
        let keep = grid.centre([width - 1, height / 2]);
        let field = grid.add_field([keep], RADIUS)?;
        let walk = Move2D::new()
            .with_max_speed(2.0)
            .with_instant_acceleration();
        let creep = Creep {
            health,
            full: health,
            slowed: 0,
        };
        let (body, apart) = (Collider::new(RADIUS).on(CREEPS), Separate::new());
        let toughen = move |draft: &mut Draft, cursor: Cursor, _: &mut Random, _: &Context| {
            let full = health * (1.0 + 0.3 * cursor.wave as f32);
            *draft.require()? = Creep {
                health: full,
                full,
                slowed: 0,
            };
            Ok(())
        };
        let (pace, knock, before) = (
            Pace::default(),
            KnockBack::default(),
            PreviousPosition::default(),
        );
        let creeps = Profile::new((
            creep,
            walk,
            Direction::default(),
            Navigate::new(field),
            body,
            apart,
            pace,
            knock,
            before,
        ))
        .with_placer(Placer::line([0.5, 0.5], [0.5, height as f32 - 0.5]).scattered())
        .with_initializer(VarySpeed::new(0.9, 1.1))
        .with_initializer(toughen);
        let mut registry = Registry::new();
        registry.add("creeps", creeps.with_waves(waves))?;
        let schema = ecs_crowd::register(spawn::register(Schema::new()));
        Ok(Self {
            map: world.spawn((grid,)),
            world,
            state: State {
                registry,
                gold,
                lives,
                wave: 0,
                kills: 0,
            },
            keep,
            field,
            crowd: Crowd::new(),
            motion: Motion::new(),
            schema: (schema
                .with_saved::<Creep>("Creep")
                .with_saved::<Tower>("Tower"))
            .with_saved::<Kind>("Kind"),
            paths: PathSet::new(),
        })
    }

    pub fn grid(&self) -> Ref<'_, Grid> {
        self.world
            .get::<&Grid>(self.map)
            .expect("the map is never despawned")
    }

    fn set(&self, cell: [u32; 2], ground: Ground) {
        let mut grid: RefMut<'_, Grid> = self
            .world
            .get::<&mut Grid>(self.map)
            .expect("the map is never despawned");
        grid.set(cell, ground).expect("the cell is on the map");
    }

    pub fn may_build(&self, cell: [u32; 2], kind: Kind) -> Result<(), Refusal> {
        let grid = self.grid();
        if cell[0] == 0 || grid.get(cell) != Some(Ground::FREE) || grid.centre(cell) == self.keep {
            Err(Refusal::Taken)
        } else if self.state.gold < kind.stats().cost {
            Err(Refusal::TooDear)
        } else if ecs_crowd::would_block_for(&self.world, &[cell], self.field, [[0.5, 0.5]]) {
            Err(Refusal::Blocks)
        } else {
            Ok(())
        }
    }

    pub fn build(&mut self, cell: [u32; 2], kind: Kind) -> Result<Entity, Refusal> {
        self.may_build(cell, kind)?;
        self.set(cell, Ground::SOLID);
        self.state.gold -= kind.stats().cost;
        let at = Position(self.grid().centre(cell));
        Ok(self.world.spawn((
            Tower { kind, reload: 0 },
            at,
            Heading::default(),
            Collider::new(0.4),
        )))
    }

    /// For half of its cost.
    pub fn sell(&mut self, cell: [u32; 2]) -> Option<()> {
        self.crowd.reindex(&mut self.world).ok()?;
        let here = self
            .crowd
            .pick(&self.world, self.grid().centre(cell), 0.0, Layers::ALL);
        let tower = here.most(|_: &Tower| 0)?.id;
        self.state.gold += self.world.get::<&Tower>(tower).ok()?.kind.stats().cost / 2;
        self.set(cell, Ground::FREE);
        self.world.despawn(tower).ok()
    }

    pub fn tick(&mut self) -> Result<(), Box<dyn Error>> {
        self.shoot();
        let Self {
            world,
            state,
            paths,
            motion,
            crowd,
            ..
        } = self;
        for (creep, pace) in world.query_mut::<(&mut Creep, &mut Pace)>() {
            creep.slowed = creep.slowed.saturating_sub(1);
            *pace = Pace::new(if creep.slowed > 0 { 0.5 } else { 1.0 });
        }
        crowd.before_step(world, motion)?;
        motion.step(world, paths, DT)?;
        state.registry.step(world, paths, motion, DT)?;
        crowd.after_step(world, motion, DT)?;

        let spawned = state
            .registry
            .events()
            .filter(|event| event.kind == SpawnEventKind::Spawned);
        state.wave = spawned.last().map_or(state.wave, |event| event.wave + 1);
        for Event { entity, kind, .. } in motion.events() {
            match kind {
                EventKind::Hit { target } => _ = hit(world, state, entity, target),
                EventKind::Spent | EventKind::Expired => _ = world.despawn(entity),
                EventKind::Arrived if world.despawn(entity).is_ok() => {
                    state.lives = state.lives.saturating_sub(1)
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Each loaded tower leads the creep that is nearest to the keep.
    fn shoot(&mut self) {
        let mut shots = Vec::new();
        for (tower, &at, heading) in
            &mut self.world.query::<(&mut Tower, &Position, &mut Heading)>()
        {
            let stats = tower.kind.stats();
            tower.reload = tower.reload.saturating_sub(1);
            if tower.reload == 0
                && let Some(first) = self
                    .crowd
                    .pick(&self.world, at.0, stats.range, CREEPS)
                    .first(&self.paths)
                && let Some(way) =
                    Trajectory::of(&self.world, first.id, &self.paths, self.motion.behaviours())
                && let Some(aim) = (way.intercept(at.0, SHOT_SPEED).point - at.0).try_normalize()
            {
                (tower.reload, *heading) = (stats.reload, Heading::new(aim));
                let flight = Move2D::new()
                    .with_max_speed(SHOT_SPEED)
                    .with_instant_acceleration()
                    .with_throttle(1.0);
                let (body, life) = (
                    Collider::new(SHOT_RADIUS),
                    Lifetime::new(1.3 * stats.range / SHOT_SPEED),
                );
                shots.push((
                    tower.kind,
                    at,
                    PreviousPosition(at.0),
                    Direction::new(aim),
                    flight,
                    body,
                    life,
                    Shot::single(CREEPS),
                    Walls::Ignore,
                ));
            }
        }
        self.world.extend(shots);
    }

    pub fn save(&mut self) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(postcard::to_stdvec(
            &self.schema.save(&mut self.world, &self.state)?,
        )?)
    }

    /// Nothing changes if it fails.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        (self.schema).load(
            &mut postcard::Deserializer::from_bytes(bytes),
            &mut self.world,
            &mut self.state,
        )?;
        Ok(self.crowd.reindex(&mut self.world)?)
    }
}

fn hit(world: &mut World, state: &mut State, shot: Entity, target: Entity) -> Option<()> {
    let (kind, direction) = world.query_one_mut::<(&Kind, &Direction)>(shot).ok()?;
    let (stats, direction) = (kind.stats(), direction.vector());
    let (creep, knock) = world
        .query_one_mut::<(&mut Creep, &mut KnockBack)>(target)
        .ok()?;
    creep.health -= stats.damage;
    creep.slowed = creep.slowed.max(stats.slow);
    if creep.health <= 0.0 {
        (state.gold, state.kills) = (state.gold + 2, state.kills + 1);
        world.despawn(target).ok()?;
    } else if stats.knock > 0.0 {
        knock.push(direction * stats.knock, 0.3);
    }
    Some(())
}
