//! The step of a world.

use hecs::{DynamicBundle, Entity, World};
use path_core::PathSet;

use super::Rows;
use super::archetypes::Archetypes;
use super::compose::{Composer, Occasion};
use super::hand_over::{attach, hand_over};
use super::happenings::Happenings;
use super::scattered::Scattered;
use crate::batch::Batch;
use crate::behaviour::{FOLLOW, Fit, PARENT, Runner};
use crate::error::check_dt;
use crate::time::{time_in_step, within};
use crate::{Behaviours, Event, EventKind, Jump, MotionError, Parent, Position, Step, System};

/// Steps a world, and holds the events of the last step.
///
/// It owns scratch memory only, never simulation state, so a rollback need not save it. Once its
/// buffers have grown to fit, a step allocates nothing.
#[derive(Clone, Debug)]
pub struct Motion {
    behaviours: Behaviours,
    /// In the order of a step.
    turns: Vec<Turn>,
    archetypes: Archetypes,
    scattered: Scattered,
    /// For the entity that last caught up. The next one is mostly alike.
    newcomer: Fit,
    batch: Batch,
    composer: Composer,
    happened: Happenings,
    /// Whether the game asks for jumps. Children need them either way.
    shows_jumps: bool,
}

/// One behaviour's turn in a step.
#[derive(Clone, Debug)]
struct Turn {
    /// Its bit in a set of the list's behaviours.
    bit: u64,
    stage: System,
    runner: Box<dyn Runner>,
}

impl Default for Motion {
    fn default() -> Self {
        Self::new()
    }
}

impl Motion {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::with(Behaviours::new(), Batch::new())
    }

    fn with(behaviours: Behaviours, batch: Batch) -> Self {
        let mut turns: Vec<Turn> = (behaviours.entries().zip(0..))
            .filter_map(|(entry, index)| {
                let ((stage, runner), bit) = (entry.start()?, 1 << index);
                Some(Turn { bit, stage, runner })
            })
            .collect();
        turns.sort_by_key(|turn| turn.stage as u8);
        Self {
            behaviours,
            turns,
            archetypes: Archetypes::default(),
            scattered: Scattered::default(),
            newcomer: Fit::default(),
            batch,
            composer: Composer::default(),
            happened: Happenings::default(),
            shows_jumps: false,
        }
    }

    /// Steps these behaviours, in place of only those that are built in.
    #[must_use]
    pub fn with_behaviours(self, behaviours: &Behaviours) -> Self {
        let shows_jumps = self.shows_jumps;
        Self {
            shows_jumps,
            ..Self::with(behaviours.clone(), self.batch)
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
        self.batch.parallel = parallel;
        self
    }

    /// The behaviours that it steps.
    pub fn behaviours(&self) -> &Behaviours {
        &self.behaviours
    }

    /// Runs every [`System`] for `dt` seconds, and replaces the events. It never despawns.
    ///
    /// # Errors
    /// A `dt` that is negative or not finite moves nothing. An entity with missing or conflicting
    /// components is left alone and named, after all others have moved. The events are valid
    /// either way.
    pub fn step(&mut self, world: &mut World, paths: &PathSet, dt: f32) -> Result<(), MotionError> {
        self.clear_events();
        self.run_stages(None, world, paths, dt)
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
        self.run_stages(Some(system), world, paths, dt)
    }

    fn run_stages(
        &mut self,
        only: Option<System>,
        world: &mut World,
        paths: &PathSet,
        dt: f32,
    ) -> Result<(), MotionError> {
        let dt = check_dt(dt)?;
        let fault = self.archetypes.refresh(&self.behaviours, world);
        let (tables, present) = (self.archetypes.tables(world), self.archetypes.present);
        self.batch.reported.keeps_jumps = self.shows_jumps || present & PARENT != 0;
        let is_due =
            |turn: &&mut Turn| turn.bit & present != 0 && only.is_none_or(|one| one == turn.stage);
        for turn in self.turns.iter_mut().filter(is_due) {
            turn.runner.prepare(tables, dt);
        }
        for Turn { bit, runner, .. } in self.turns.iter_mut().filter(is_due) {
            if *bit == FOLLOW
                && !self.batch.reported.keeps_jumps
                && self.scattered.step(
                    &self.archetypes,
                    world,
                    paths,
                    dt,
                    &mut self.happened.events,
                )
            {
                continue;
            }
            let mut step = start(&mut self.batch, &self.behaviours, world, paths, dt);
            for rows in self
                .archetypes
                .tables(world)
                .sound(|fit| fit.behaviours & *bit != 0)
            {
                runner.step(&rows, &mut step);
                self.happened
                    .collect(&mut step.batch.reported, rows, |time| time);
            }
        }
        self.happened.sort();
        if only.is_none_or(|one| one == System::Parents) {
            return fault.and(self.place_children(world, Occasion::Step));
        }
        fault
    }

    /// Puts every child into its [`Parent`]'s frame again. A step ends with that, so call this only
    /// after something else has moved a parent: traffic, a crowd or the game. It can be repeated.
    ///
    /// # Errors
    /// Entities that are their own ancestors are left alone, with their children, and one is named.
    pub fn compose(&mut self, world: &mut World) -> Result<(), MotionError> {
        self.compose_again(world)
    }

    fn compose_again(&mut self, world: &World) -> Result<(), MotionError> {
        // The faults of other entities are for the step to report.
        _ = self.archetypes.refresh(&self.behaviours, world);
        self.place_children(world, Occasion::Again)
    }

    fn place_children(&mut self, world: &World, occasion: Occasion) -> Result<(), MotionError> {
        if self.archetypes.present & PARENT == 0 {
            return Ok(());
        }
        let tables = self.archetypes.tables(world);
        let result = self.composer.compose(tables, occasion, &mut self.happened);
        self.happened.sort();
        result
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
        let (dt, world) = (check_dt(dt)?, &*world);
        let (mut result, mut prepared) = (Ok(()), 0);
        self.batch.reported.keeps_jumps = self.shows_jumps;
        for (entity, joined) in entities {
            let Ok(found) = world.entity(entity) else {
                continue;
            };
            let types = || found.component_types();
            if let Err(fault) = self.newcomer.check(&self.behaviours, entity, types) {
                result = result.and(Err(fault));
                continue;
            }
            let (rows, own) = (Rows::one(found, &self.newcomer), self.newcomer.behaviours);
            if own & !prepared != 0 {
                self.prepare(own & !prepared, prepared == 0, world, dt);
                prepared |= own;
            }
            let part = time_in_step(dt, f64::from(joined));
            let in_whole = |time| time_in_step(dt, f64::from(part - time));
            if self.batch.reported.keeps_jumps
                && let Some(position) = found.get::<&Position>()
            {
                self.happened
                    .jumps
                    .push(entity, in_whole(0.0), (None, position.0));
            }
            let mut step = start(&mut self.batch, &self.behaviours, world, paths, part);
            for turn in self.turns.iter_mut().filter(|turn| turn.bit & own != 0) {
                turn.runner.step(&rows, &mut step);
            }
            self.happened
                .collect(&mut step.batch.reported, rows, in_whole);
        }
        self.happened.sort();
        if prepared & PARENT != 0 {
            result = result.and(self.compose_again(world));
        }
        result
    }

    /// Lets a set of behaviours read the world before entities catch up.
    fn prepare(&mut self, set: u64, is_first: bool, world: &World, dt: f32) {
        if is_first {
            // The faults of other entities are for the step to report.
            _ = self.archetypes.refresh(&self.behaviours, world);
        }
        let mut tables = self.archetypes.tables(world);
        tables.starts_step = false;
        for turn in self.turns.iter_mut().filter(|turn| turn.bit & set != 0) {
            turn.runner.prepare(tables, dt);
        }
    }

    /// Hands an entity to another behaviour: it loses its parent and whatever moved it, with all behaviours that
    /// needed that, and gains the components. With `()`, it stays where it is.
    ///
    /// ```
    /// use ecs_motion::*;
    ///
    /// let (mut world, motion) = (World::new(), Motion::new());
    /// let guard = world.spawn((Position::default(), Patrol::new([0.0, 0.0], [9.0, 0.0], 3.0)));
    /// motion.hand_over(&mut world, guard, (Move2D::new(), Direction::default(), Goal::seek([5.0, 5.0])))?;
    /// assert!(world.get::<&Patrol>(guard).is_err());
    /// # Ok::<(), MotionError>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such entity, or a step would refuse it afterwards. Nothing has then changed.
    pub fn hand_over(
        &self,
        world: &mut World,
        entity: Entity,
        components: impl DynamicBundle,
    ) -> Result<(), MotionError> {
        hand_over(&self.behaviours, world, entity, components)
    }

    /// Makes an entity the child of another, where it stands: a [`hand_over`](Self::hand_over) to a
    /// [`Parent`] whose place and facing are worked out for it. Give the parent's entity, or a
    /// `Parent` that does not turn.
    ///
    /// # Errors
    /// If either is gone or has no position, or the child would be its own ancestor. Nothing has
    /// then changed.
    pub fn attach(
        &self,
        world: &mut World,
        child: Entity,
        parent: impl Into<Parent>,
    ) -> Result<(), MotionError> {
        attach(&self.behaviours, world, child, parent.into())
    }

    /// Leaves a child where it stands, with no parent and nothing that moves it. To send it off
    /// as well, use [`hand_over`](Self::hand_over).
    ///
    /// # Errors
    /// If there is no such entity. One that is no child is left as it is.
    pub fn detach(&self, world: &mut World, child: Entity) -> Result<(), MotionError> {
        if world
            .entity(child)
            .is_ok_and(|found| !found.has::<Parent>())
        {
            return Ok(());
        }
        self.hand_over(world, child, ())
    }

    /// What happened in the last step: by time, then entity, then the order in which it happened.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        (self.happened.events.iter()).map(|(entity, time, kind)| Event { entity, time, kind })
    }

    /// Sorts more events in with those of the last step, which was `dt` long. This is for a system
    /// that runs after the step. A time outside the step counts as its nearer end.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing is added then.
    pub fn add_events(
        &mut self,
        dt: f32,
        events: impl IntoIterator<Item = (Entity, f32, EventKind)>,
    ) -> Result<(), MotionError> {
        let dt = check_dt(dt)?;
        let timed = |(entity, time, kind)| (entity, within(time, dt), kind);
        self.happened.events.extend(events.into_iter().map(timed));
        self.happened.sort();
        Ok(())
    }

    /// Makes later steps note their [`jumps`](Self::jumps), or not, which is the default.
    pub fn set_keep_jumps(&mut self, keep: bool) {
        self.shows_jumps = keep;
    }

    /// Who jumped in the last step or was born in it, in the order of [`events`](Self::events).
    /// There are none unless [`set_keep_jumps`](Self::set_keep_jumps) has asked for them.
    pub fn jumps(&self) -> impl ExactSizeIterator<Item = Jump> + Clone {
        (self.happened.jumps()).take(if self.shows_jumps { usize::MAX } else { 0 })
    }

    /// Forgets the events and jumps, as a game must do in each frame if it only runs systems alone.
    pub fn clear_events(&mut self) {
        self.happened.clear();
    }
}

#[inline]
fn start<'a>(
    batch: &'a mut Batch,
    list: &'a Behaviours,
    world: &'a World,
    paths: &'a PathSet,
    dt: f32,
) -> Step<'a> {
    // A behaviour that panicked may have left some.
    batch.reported.clear();
    Step {
        dt,
        paths,
        world,
        list,
        batch,
    }
}

/// A `Motion` for each instruction set that this processor has, so that tests can compare them.
pub fn motion_for_each_instruction_set() -> Vec<Motion> {
    let batches = Batch::for_each_instruction_set();
    (batches.map(|batch| Motion::with(Behaviours::new(), batch))).collect()
}
