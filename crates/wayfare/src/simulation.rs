//! The game loop that every subcommand shares.

use anyhow::{Context, Result, ensure};
use ecs_motion::{EventKind, Motion, PathSet, Schema, World};
use ecs_traffic::{Traffic, TrafficEventKind};
use spawn::{Registry, Spawner};

use crate::limits::MAX_ENTITIES;

/// A world with all that steps it.
pub(crate) struct Simulation {
    pub(crate) title: String,
    pub(crate) world: World,
    pub(crate) paths: PathSet,
    pub(crate) registry: Registry,
    pub(crate) traffic: Option<Traffic>,
    pub(crate) motion: Motion,
    /// Steps a second.
    pub(crate) tick_rate: f64,
    /// The length of the run.
    pub(crate) ticks: u64,
    /// The steps taken so far. Tick 0 has what spawned at time 0.
    pub(crate) tick: u64,
    /// How many entities have finished, and so been despawned.
    pub(crate) finished: u64,
}

impl Simulation {
    /// An empty one. Fill it, and then [`start`](Self::start) it.
    pub(crate) fn new(title: String, tick_rate: f64, ticks: u64, seed: Option<u64>) -> Self {
        Self {
            title,
            world: World::new(),
            paths: PathSet::new(),
            registry: seed.map_or_else(Registry::new, |seed: u64| Registry::new().with_seed(seed)),
            traffic: None,
            motion: Motion::new(),
            tick_rate,
            ticks,
            tick: 0,
            finished: 0,
        }
    }

    /// Spawns what is due at time 0.
    pub(crate) fn start(&mut self) -> Result<()> {
        self.frame(0.0).with_context(|| self.title.clone())
    }

    /// Goes on to the next tick.
    pub(crate) fn step(&mut self) -> Result<()> {
        self.tick += 1;
        self.frame((1.0 / self.tick_rate) as f32)
            .with_context(|| format!("{}: tick {}", self.title, self.tick))
    }

    fn frame(&mut self, dt: f32) -> Result<()> {
        self.motion.step(&mut self.world, &self.paths, dt)?;
        if let Some(traffic) = &mut self.traffic {
            traffic.step(&mut self.world, dt)?;
        }
        self.spawn(dt)?;
        self.despawn_finished();
        Ok(())
    }

    fn spawn(&mut self, dt: f32) -> Result<()> {
        let (world, paths, motion): (&mut World, &PathSet, &mut Motion) =
            (&mut self.world, &self.paths, &mut self.motion);
        match &mut self.traffic {
            Some(traffic) => self.registry.step_with(world, paths, motion, traffic, dt)?,
            None => self.registry.step(world, paths, motion, dt)?,
        }
        ensure!(
            world.len() <= MAX_ENTITIES,
            "past the limit of {MAX_ENTITIES} entities alive at once"
        );
        Ok(())
    }

    /// Goes by the order of events, since the order of despawns decides later ids.
    fn despawn_finished(&mut self) {
        for event in self.motion.events() {
            if matches!(event.kind, EventKind::Finished | EventKind::Expired) {
                // An entity can finish and expire in one tick.
                self.finished += u64::from(self.world.despawn(event.entity).is_ok());
            }
        }
        for event in self.traffic.iter().flat_map(Traffic::events) {
            if event.kind == TrafficEventKind::Arrived {
                self.finished += u64::from(self.world.despawn(event.entity).is_ok());
            }
        }
    }

    /// How many entities have spawned so far.
    pub(crate) fn spawned(&self) -> u64 {
        self.registry.iter().map(Spawner::spawned).sum()
    }

    /// How many spawned entities are in the world. Fixed blocks are not among them.
    pub(crate) fn alive(&self) -> u64 {
        self.spawned() - self.finished
    }

    /// How many entities are due, and could not spawn yet.
    pub(crate) fn pending(&self) -> u64 {
        let each = self.registry.iter().map(Spawner::pending);
        each.fold(0, u64::saturating_add)
    }

    /// A hash of all that decides the future.
    pub(crate) fn hash(&self) -> Result<u64> {
        let schema: Schema = ecs_traffic::register(spawn::register(Schema::new()));
        let state: (&PathSet, &Registry, &Option<Traffic>) =
            (&self.paths, &self.registry, &self.traffic);
        Ok(schema.hash(&self.world, &state)?)
    }
}
