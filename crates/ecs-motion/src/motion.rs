//! The step.

use fearless_simd::Level;
use hecs::World;
use path_core::PathSet;

use crate::error::check_dt;
use crate::survey::{Part, Survey};
use crate::workers::Workers;
use crate::{Event, MotionError, follow};

/// Steps a world, and holds the events of the last step.
///
/// It owns scratch memory only, never simulation state, so it needs no saving for a rollback.
#[derive(Clone, Debug)]
pub struct Motion {
    survey: Survey,
    workers: Workers,
}

impl Default for Motion {
    fn default() -> Self {
        Self::new()
    }
}

impl Motion {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::at(Level::new())
    }

    fn at(level: Level) -> Self {
        Self {
            survey: Survey::default(),
            workers: Workers::new(level),
        }
    }

    /// Moves every entity by `dt` seconds, and replaces the events. It never despawns.
    ///
    /// # Errors
    /// A `dt` that is negative or not finite moves nothing. An entity with missing or conflicting
    /// components is left alone and named, after all others have moved.
    pub fn step(&mut self, world: &mut World, paths: &PathSet, dt: f32) -> Result<(), MotionError> {
        self.workers.main.events.clear();
        let dt: f32 = check_dt(dt)?;
        let fault: Result<(), MotionError> = self.survey.refresh(world);
        for table in self.survey.tables(world, &[Part::Follow]) {
            follow::run(table, paths, dt, &mut self.workers);
        }
        self.workers.main.events.sort();
        fault
    }

    /// What happened in the last step: by time, then entity, then the order in which it happened.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        self.workers.main.events.iter()
    }
}

/// A `Motion` for each instruction set that this processor has, so that tests can compare them.
pub fn motion_for_each_instruction_set() -> Vec<Motion> {
    let best: Level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels: [Option<Level>; 4] = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels: [Option<Level>; 1] = [Some(best)];
    levels.into_iter().flatten().map(Motion::at).collect()
}
