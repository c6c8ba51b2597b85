//! Building, and a tick.

use std::error::Error;

use ecs_crowd::{Collider, Crowd, FieldId, Grid, Ground, Layers, Navigate, Separate, Shot, Walls};
use ecs_motion::hecs::Ref;
use ecs_motion::*;
use spawn::{Context, Cursor, Draft, Placer, Profile, Random, Registry, SpawnEventKind, VarySpeed};

use crate::{Creep, Kind, RADIUS, SHOT_RADIUS, SHOT_SPEED, Setup, Tower};

pub const DT: f32 = 1.0 / 60.0;
const CREEPS: Layers = Layers::nth(1);
const TOWERS: Layers = Layers::nth(2);

#[derive(Default)]
pub struct State {
    pub(crate) registry: Registry,
    pub gold: u32,
    pub lives: u32,
    pub wave: u32,
    pub kills: u32,
}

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
    pub(crate) crowd: Crowd,
    field: FieldId,
    motion: Motion,
    /// It is empty, since all go by the field.
    paths: PathSet,
}

fn creeps(setup: &Setup, field: FieldId) -> Profile {
    let health = setup.health;
    let toughen = move |draft: &mut Draft, cursor: Cursor, _: &mut Random, _: &Context| {
        draft.insert(Creep::new(health * (1.0 + 0.3 * cursor.wave as f32)));
        Ok(())
    };
    let gates = Placer::line([0.5, 0.5], [0.5, setup.size[1] as f32 - 0.5]);
    Profile::new((
        Move2D::at_speed(2.0),
        Direction::default(),
        Navigate::new(field),
        Collider::new(RADIUS).on(CREEPS),
        Separate::new(),
        Pace::default(),
        KnockBack::default(),
        PreviousPosition::default(),
    ))
    .with_placer(gates.scattered())
    .with_initializer(VarySpeed::new(0.9, 1.1))
    .with_initializer(toughen)
    .with_waves(setup.waves.clone())
}

impl Game {
    pub fn new(setup: Setup) -> Result<Self, Box<dyn Error>> {
        let (mut world, mut grid) = (World::new(), Grid::new(setup.size[0], setup.size[1])?);
        let keep = grid.center([setup.size[0] - 1, setup.size[1] / 2]);
        let (field, mut state) = (grid.add_field([keep], RADIUS)?, State::default());
        world.spawn((grid,));
        state.registry.add("creeps", creeps(&setup, field))?;
        (state.gold, state.lives) = (setup.gold, setup.lives);
        let (crowd, motion, paths) = Default::default();
        Ok(Self {
            world,
            state,
            keep,
            crowd,
            field,
            motion,
            paths,
        })
    }

    pub fn grid(&self) -> Ref<'_, Grid> {
        ecs_crowd::grid(&self.world).expect("the map is never despawned")
    }

    fn set(&mut self, cell: [u32; 2], ground: Ground) -> Option<()> {
        ecs_crowd::grid_mut(&mut self.world)?.set(cell, ground).ok()
    }

    pub fn may_build(&self, cell: [u32; 2], kind: Kind) -> Result<(), Refusal> {
        let grid = self.grid();
        if cell[0] == 0 || grid.get(cell) != Some(Ground::FREE) || grid.center(cell) == self.keep {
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
        self.set(cell, Ground::SOLID).ok_or(Refusal::Taken)?;
        self.state.gold -= kind.stats().cost;
        let (tower, at) = (Tower { kind, reload: 0 }, self.grid().center(cell));
        let (body, facing) = (Collider::new(0.4).on(TOWERS), Heading::default());
        Ok(self.world.spawn((tower, Position(at), body, facing)))
    }

    /// For half of its cost.
    pub fn sell(&mut self, cell: [u32; 2]) -> Option<()> {
        self.crowd.reindex(&mut self.world).ok()?;
        let (here, index) = (self.grid().center(cell), self.crowd.index());
        let tower = index.nearest(here, 0.0, TOWERS)?.id;
        self.state.gold += self.world.get::<&Tower>(tower).ok()?.kind.stats().cost / 2;
        self.world.despawn(tower).ok()?;
        self.set(cell, Ground::FREE)
    }

    pub fn tick(&mut self) -> Result<(), Box<dyn Error>> {
        self.shoot();
        let (world, state, motion) = (&mut self.world, &mut self.state, &mut self.motion);
        for (creep, pace) in world.query_mut::<(&mut Creep, &mut Pace)>() {
            creep.slowed = creep.slowed.saturating_sub(1);
            *pace = Pace::new(if creep.slowed > 0 { 0.5 } else { 1.0 });
        }
        self.crowd.before_step(world, motion)?;
        motion.step(world, &self.paths, DT)?;
        state.registry.step(world, &self.paths, motion, DT)?;
        self.crowd.after_step(world, motion, DT)?;

        let spawned = (state.registry.events()).find(|event| event.kind == SpawnEventKind::Spawned);
        state.wave = spawned.map_or(state.wave, |event| event.wave + 1);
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
        let (world, paths, mut shots) = (&self.world, &self.paths, Vec::new());
        for (tower, &at, heading) in &mut world.query::<(&mut Tower, &Position, &mut Heading)>() {
            let stats = tower.kind.stats();
            let in_range = self.crowd.pick(world, at.0, stats.range, CREEPS);
            tower.reload = tower.reload.saturating_sub(1);
            if tower.reload == 0
                && let Some(first) = in_range.first(paths)
                && let Some(way) = Trajectory::of(world, first.id, paths, self.motion.behaviours())
            {
                let aim = way.intercept(at.0, SHOT_SPEED).direction;
                (tower.reload, *heading) = (stats.reload, Heading::new(aim.vector()));
                shots.push((
                    tower.kind,
                    at,
                    aim,
                    PreviousPosition(at.0),
                    Move2D::at_speed(SHOT_SPEED),
                    Collider::new(SHOT_RADIUS),
                    Lifetime::new(1.3 * stats.range / SHOT_SPEED),
                    Shot::single(CREEPS),
                    Walls::Ignore,
                ));
            }
        }
        self.world.extend(shots);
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
