//! The step.

use fearless_simd::Level;
use hecs::{Entity, World};
use path_core::PathSet;

use crate::error::check_dt;
use crate::free::Stages;
use crate::patrol::Grid;
use crate::single::Single;
use crate::survey::{Finding, Part, Survey};
use crate::timer::time_in_step;
use crate::workers::{Worker, Workers};
use crate::{Event, EventKind, MotionError, follow, free, lifetime, patrol};

/// The systems, in the order in which [`Motion::step`] runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum System {
    /// Each [`Goal`](crate::Goal) sets a steering target, a direction and a throttle.
    Goals,
    /// Each [`Steering`](crate::Steering) turns a heading.
    Steering,
    /// [`ThrustAlongHeading`](crate::ThrustAlongHeading) copies the heading to the direction.
    Direction,
    /// Each [`Patrol`](crate::Patrol) moves.
    Patrols,
    /// Each [`Move2D`](crate::Move2D) moves.
    Move2D,
    /// Each [`Arena`](crate::Arena) wraps, bounces or reports.
    Arenas,
    /// Each [`Follow`](crate::Follow) moves.
    Follow,
    /// Each [`Lifetime`](crate::Lifetime) runs down.
    Lifetimes,
}

/// Steps a world, and holds the events of the last step.
///
/// It owns scratch memory only, never simulation state, so a rollback need not save it. Once its
/// buffers have grown to fit, a step allocates nothing.
#[derive(Clone, Debug)]
pub struct Motion {
    survey: Survey,
    workers: Workers,
    grid: Grid,

    /// For the entity that last caught up. The next one is mostly alike.
    single: Finding,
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
            grid: Grid::default(),

            single: Finding::default(),
        }
    }

    /// Shares large archetypes of followers and of free motion out among the threads of the
    /// current rayon pool, or keeps to the calling thread, which is the default. Bits and events
    /// are the same for any number of threads.
    ///
    /// It needs the `parallel` feature. Choose the number with rayon's `ThreadPoolBuilder`.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn with_parallel(mut self, parallel: bool) -> Self {
        self.workers.chunks = parallel.then(Vec::new);
        self
    }

    /// Runs every [`System`] for `dt` seconds, and replaces the events. It never despawns.
    ///
    /// # Errors
    /// A `dt` that is negative or not finite moves nothing. An entity with missing or conflicting
    /// components is left alone and named, after all others have moved. The events are valid
    /// either way.
    pub fn step(&mut self, world: &mut World, paths: &PathSet, dt: f32) -> Result<(), MotionError> {
        self.clear_events();
        self.run_systems(|_| true, world, paths, dt)
    }

    /// Runs one system alone, and adds its events to those that are there.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn run(
        &mut self,
        system: System,
        world: &mut World,
        paths: &PathSet,
        dt: f32,
    ) -> Result<(), MotionError> {
        self.run_systems(|other: System| other == system, world, paths, dt)
    }

    fn run_systems(
        &mut self,
        wanted: impl Fn(System) -> bool,
        world: &mut World,
        paths: &PathSet,
        dt: f32,
    ) -> Result<(), MotionError> {
        let dt: f32 = check_dt(dt)?;
        let fault: Result<(), MotionError> = self.survey.refresh(world);
        let Self {
            survey,
            workers,
            grid,
            ..
        } = self;
        let stages: Stages = Stages {
            steering: wanted(System::Steering),
            direction: wanted(System::Direction),
            movement: wanted(System::Move2D),
            arena: wanted(System::Arenas),
        };

        // Blocks and targets are read before anything moves. No entity has both a patrol and a
        // `Move2D`, so patrols can wait until the systems around them have run together.
        if wanted(System::Patrols) {
            patrol::read_blocks(grid, survey, world, dt);
        }
        if wanted(System::Goals) {
            survey
                .tables(world, &[Part::Goal])
                .for_each(|table| free::run_goals(table, world, dt, workers));
        }
        for table in survey.tables(
            world,
            &[Part::Steering, Part::ThrustAlongHeading, Part::Move2D],
        ) {
            free::run_bodies(table, stages, dt, workers);
        }
        if wanted(System::Patrols) {
            survey
                .tables(world, &[Part::Patrol])
                .for_each(|table| patrol::run(table, grid, dt, &mut workers.main.events));
        }
        if wanted(System::Follow) && !follow::run_small(survey, world, paths, dt, &mut workers.main)
        {
            survey
                .tables(world, &[Part::Follow])
                .for_each(|table| follow::run(table, paths, dt, workers));
        }
        if wanted(System::Lifetimes) {
            survey
                .tables(world, &[Part::Lifetime])
                .for_each(|table| lifetime::run(table, dt, &mut workers.main.events));
        }
        workers.main.events.sort();
        fault
    }

    /// Moves entities that joined during a step of `dt`, each from its time in that step to the
    /// step's end, and adds their events in order. Spawners use it, so that spacing does not
    /// depend on the tick rate. Other entities are seen where they are now, and a despawned one
    /// is skipped.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn catch_up(
        &mut self,
        world: &mut World,
        paths: &PathSet,
        dt: f32,
        entities: impl IntoIterator<Item = (Entity, f32)>,
    ) -> Result<(), MotionError> {
        let dt: f32 = check_dt(dt)?;
        let mut result: Result<(), MotionError> = Ok(());
        let mut blocks_read: bool = false;
        for (entity, joined) in entities {
            let Ok(found) = world.entity(entity) else {
                continue;
            };
            self.single.update(|| found.component_types());
            if self.single.faulty {
                result = result.and(self.single.parts.check(entity));
                continue;
            }
            if !blocks_read && self.single.parts.has(Part::Patrol) {
                // Faults of other entities are for the step to report.
                let _: Result<(), MotionError> = self.survey.refresh(world);
                patrol::read_blocks(&mut self.grid, &self.survey, world, dt);
                blocks_read = true;
            }
            let single: Single<'_> = Single {
                entity: found,
                parts: self.single.parts,
                dt: time_in_step(dt, f64::from(joined)),
            };
            let Worker {
                events, dampings, ..
            } = &mut self.workers.main;
            single.step(
                world,
                paths,
                &self.grid,
                dampings,
                |kind: EventKind, time: f32| {
                    events.push(entity, time_in_step(dt, f64::from(single.dt - time)), kind);
                },
            );
        }
        self.workers.main.events.sort();
        result
    }

    /// What happened in the last step: by time, then entity, then the order in which it happened.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        self.workers.main.events.iter()
    }

    /// Forgets the events, as a game must do in each frame if it only runs systems alone.
    pub fn clear_events(&mut self) {
        self.workers.main.events.clear();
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
