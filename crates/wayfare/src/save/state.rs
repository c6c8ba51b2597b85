//! What of a simulation is saved, and what follows from its scene and its tick.

use anyhow::{Result, ensure};
use ecs_motion::{PathSet, Save, impl_save_state};
use ecs_traffic::Traffic;
use path_core::internal::{Count, Who};
use spawn::{Registry, SpawnerId};

use super::file::Encoded;
use crate::script::Target;
use crate::simulation::{Simulation, schema};

/// A save from before a field was added leaves that as a new run has it.
struct State {
    paths: PathSet,
    registry: Registry,
    traffic: Option<Traffic>,
    tick: Count,
    finished: Count,
    /// The entities that the scene names, by spawner and index, once they have spawned.
    named: Vec<(SpawnerId, Count, Who)>,
}

impl_save_state!(State {
    paths,
    registry,
    traffic,
    tick,
    finished,
    named
});

impl Simulation {
    fn state(&self) -> State {
        let named = |(Target { spawner, index }, entity)| (spawner, Count(index), Who(entity));
        State {
            paths: self.paths.clone(),
            registry: self.registry.clone(),
            traffic: self.traffic.clone(),
            tick: Count(self.tick),
            finished: Count(self.finished),
            named: self.script.known().map(named).collect(),
        }
    }

    pub(crate) fn save(&mut self) -> Result<Save> {
        let state = self.state();
        Ok(schema().save(&mut self.world, &state)?)
    }

    /// Goes on from a save of the same scene. It has not been stepped yet.
    pub(crate) fn load(&mut self, save: Encoded<'_>) -> Result<()> {
        let mut state = self.state();
        save.load(&schema(), &mut self.world, &mut state)?;
        (self.paths, self.registry, self.traffic) = (state.paths, state.registry, state.traffic);
        (self.tick, self.finished) = (state.tick.0, state.finished.0);
        ensure!(
            self.finished <= self.spawned(),
            "the save is damaged: more have finished than spawned"
        );
        for (spawner, Count(index), Who(entity)) in state.named {
            self.script.recall(Target { spawner, index }, entity);
        }
        let time = self.switch_time();
        if let Some(landscape) = self.landscape.as_mut().filter(|_| self.tick > 0) {
            landscape.skip_to(time);
        }
        self.roadworks
            .iter_mut()
            .for_each(|works| works.skip_to(time));
        Ok(())
    }
}
