//! The game loop that every subcommand shares.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ecs_crowd::Crowd;
use ecs_motion::{Entity, EventKind, Motion, PathId, PathSet, Schema, World};
use ecs_traffic::{Traffic, TrafficEventKind};
use spawn::{Registry, Spawned, Spawner, SpawnerId};

use crate::journal::Journal;
use crate::landscape::Landscape;
use crate::limits::MAX_ENTITIES;
use crate::others::Others;
use crate::roadworks::{Booking, Roadworks};
use crate::script::Script;

/// A world with all that steps it.
pub(crate) struct Simulation {
    /// The file or built-in scene that it came from.
    pub(crate) file: String,
    pub(crate) title: String,
    /// A hash of what its scene or the command line says, but for the title, length and seed.
    pub(crate) fingerprint: u64,
    /// The level files that it has read.
    pub(crate) levels: Vec<PathBuf>,
    /// The scene's own file, unless it is built in.
    pub(crate) scene_file: Option<PathBuf>,
    /// The name and text of its scene, if that is built in.
    pub(crate) built_in: Option<(String, String)>,
    pub(crate) world: World,
    pub(crate) paths: PathSet,
    /// The paths that are drawn only while they are edges of the network.
    pub(crate) roads: BTreeSet<PathId>,
    pub(crate) registry: Registry,
    pub(crate) traffic: Option<Traffic>,
    /// Only if the network changes.
    pub(crate) roadworks: Option<Roadworks>,
    pub(crate) motion: Motion,
    /// Only if some bodies hit, separate, flock, navigate or meet walls.
    pub(crate) crowd: Option<Crowd>,
    pub(crate) landscape: Option<Landscape>,
    pub(crate) script: Script,
    pub(crate) journal: Journal,
    /// Each fixed block's place in the scene's list.
    pub(crate) blocks: BTreeMap<Entity, u32>,
    /// Whether it has read a map, on which +y is north.
    pub(crate) has_map: bool,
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
    pub(crate) fn new(file: String, tick_rate: f64, ticks: u64, seed: Option<u64>) -> Self {
        Self {
            title: file.clone(),
            file,
            fingerprint: 0,
            levels: Vec::new(),
            scene_file: None,
            built_in: None,
            world: World::new(),
            paths: PathSet::new(),
            roads: BTreeSet::new(),
            registry: seed.map_or_else(Registry::new, |seed| Registry::new().with_seed(seed)),
            traffic: None,
            roadworks: None,
            motion: Motion::new(),
            crowd: None,
            landscape: None,
            script: Script::default(),
            journal: Journal::default(),
            blocks: BTreeMap::new(),
            tick_rate,
            ticks,
            tick: 0,
            has_map: false,
            finished: 0,
        }
    }

    /// Spawns what is due at time 0.
    pub(crate) fn start(&mut self) -> Result<()> {
        self.frame(0.0).with_context(|| self.file.clone())
    }

    /// Goes on to the next tick.
    pub(crate) fn step(&mut self) -> Result<()> {
        self.tick += 1;
        self.frame(self.dt())
            .with_context(|| format!("{}: tick {}", self.file, self.tick))
    }

    /// The length of a step in seconds, as the systems get it.
    pub(crate) fn dt(&self) -> f32 {
        (1.0 / self.tick_rate) as f32
    }

    /// The middle of the tick's step, so that no rounding moves a switch that falls on a tick.
    pub(crate) fn switch_time(&self) -> f64 {
        (self.tick as f64 - 0.5).max(0.0) / self.tick_rate
    }

    fn frame(&mut self, dt: f32) -> Result<()> {
        self.journal.clear();
        let time = self.switch_time();
        // Tick 0 has nobody yet whom a change could block.
        if let Some(landscape) = self.landscape.as_mut().filter(|_| self.tick > 0) {
            landscape.step(&mut self.world, &self.script, time)?;
        }
        if let Some(crowd) = &mut self.crowd {
            crowd.before_step(&mut self.world, &mut self.motion)?;
        }
        self.motion.step(&mut self.world, &self.paths, dt)?;
        if let Some(traffic) = &mut self.traffic {
            if let Some(works) = &mut self.roadworks {
                works.step(traffic, &mut self.world, &self.paths, time)?;
            }
            self.script.work_gates(traffic, time);
            traffic.step(&mut self.world, dt)?;
            self.motion.compose(&mut self.world)?;
        }
        self.spawn(dt)?;
        if let Some(crowd) = &mut self.crowd {
            crowd.after_step(&mut self.world, &mut self.motion, dt)?;
            self.journal.note_hits(&self.world, crowd);
            (self.script.pushes).apply(&self.world, crowd, self.motion.behaviours());
        }
        // What waited for a new emitter, parent or target spawns in the same tick as that does.
        while let Some(due) = self.script.mount_emitters(&mut self.registry) {
            let others = Others::set_aside(&mut self.registry, &due);
            let (first, spawned) = (self.journal.spawns.len(), self.spawn(0.0));
            others.put_back(&mut self.registry);
            spawned?;
            let children = self.journal.date_children(&self.world, first);
            if dt > 0.0 {
                (self.motion).catch_up(&mut self.world, &self.paths, dt, children)?;
            }
        }
        self.script.wake_goals(&mut self.world);
        self.despawn_finished(dt);
        Ok(())
    }

    fn spawn(&mut self, dt: f32) -> Result<()> {
        let (world, paths, motion) = (&mut self.world, &self.paths, &mut self.motion);
        match (&mut self.traffic, &mut self.roadworks) {
            (Some(traffic), Some(works)) => {
                let entrance = &mut works.entrance(traffic);
                self.registry
                    .step_with(world, paths, motion, entrance, dt)?;
            }
            (Some(traffic), None) => self.registry.step_with(world, paths, motion, traffic, dt)?,
            (None, _) => self.registry.step(world, paths, motion, dt)?,
        }
        ensure!(
            world.len() <= MAX_ENTITIES,
            "past the limit of {MAX_ENTITIES} entities alive at once"
        );
        self.script.note_spawns(world, &self.registry);
        self.journal.note_spawns(&self.registry, self.dt() - dt);
        Ok(())
    }

    /// Goes by the order of events, since the order of despawns decides later ids.
    fn despawn_finished(&mut self, dt: f32) {
        let (script, world, struck) = (&self.script, &mut self.world, self.journal.struck.len());
        let mut finish = |world: &mut World, journal: &mut Journal, entity, time: f32| {
            self.registry.note_end(world, entity, dt - time);
            // An entity can finish and expire in one tick, and counts once.
            self.finished += u64::from(journal.despawn(world, entity));
        };
        for event in self.motion.events() {
            let finishes = match event.kind {
                EventKind::Finished | EventKind::Expired | EventKind::LeftArena => true,
                EventKind::Arrived => is_among(&script.finish_at_goal, world, event.entity),
                _ => false,
            };
            if finishes {
                finish(world, &mut self.journal, event.entity, event.time);
            }
        }
        for event in self.traffic.iter().flat_map(Traffic::events) {
            let finishes = match event.kind {
                TrafficEventKind::Arrived => !is_among(&script.hold_at_end, world, event.entity),
                kind => kind == TrafficEventKind::Stranded,
            };
            if finishes {
                finish(world, &mut self.journal, event.entity, event.time);
            }
        }
        for index in 0..struck {
            let (entity, time) = self.journal.struck[index];
            finish(world, &mut self.journal, entity, time);
        }
    }

    /// How many entities have spawned so far.
    /// Every file that it was read from.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.levels
            .iter()
            .chain(&self.scene_file)
            .cloned()
            .collect()
    }

    pub(crate) fn spawned(&self) -> u64 {
        self.registry
            .iter()
            .map(Spawner::spawned)
            .fold(0, u64::saturating_add)
    }

    /// How many spawned entities are in the world. Fixed blocks are not among them.
    pub(crate) fn alive(&self) -> u64 {
        self.spawned().saturating_sub(self.finished)
    }

    /// How many entities are due, and could not spawn yet.
    pub(crate) fn pending(&self) -> u64 {
        let each = self.registry.iter().map(Spawner::pending);
        each.fold(0, u64::saturating_add)
    }

    /// A hash of all that decides the future.
    pub(crate) fn hash(&self) -> Result<u64> {
        let state = (&self.paths, &self.registry, &self.traffic);
        Ok(schema().hash(&self.world, &state)?)
    }
}

/// Every component that a scene can have.
pub(crate) fn schema() -> Schema {
    ecs_crowd::register(ecs_traffic::register(spawn::register(Schema::new())))
        .with_saved::<Booking>("wayfare::scene::Booking")
}

/// Whether an entity is alive and from one of these spawners.
fn is_among(spawners: &BTreeSet<SpawnerId>, world: &World, entity: Entity) -> bool {
    world
        .get::<&Spawned>(entity)
        .is_ok_and(|tag| spawners.contains(&tag.spawner()))
}
