//! The step of plain slices, for engines that have no hecs world.

mod bodies;
mod events;

use hecs::Entity;
use path_core::PathSet;

use bodies::Stages;
pub use bodies::{Bodies, Turrets};
pub use events::RowEvents;
use events::stand_in;

use crate::batch::{Batch, Column, Events};
use crate::behaviour::lifetime::age_all;
use crate::behaviour::patrol::{Solid, reaches};
use crate::behaviour::{follow, patrol, shuttle};
use crate::error::check_dt;
use crate::{
    Block, EventKind, Followers, KnockBack, Lifetime, MotionError, Patrols, Position, RowJump,
    Shuttles,
};

/// It keeps notes on the rows of so many sets of columns. More are right too, but slower.
const TABLES: usize = 64;

/// Steps components that are kept in slices, with the kernels and the bits of
/// [`Motion`](crate::Motion). Each call takes the columns of one table, and returns its events.
///
/// ```
/// use ecs_motion::*;
///
/// let (mut paths, mut stepper) = (PathSet::new(), Stepper::new());
/// let road = paths.add([[0.0, 0.0], [10.0, 0.0]])?;
/// let mut follows = [4.0, 20.0].map(|speed| Follow::new(paths.path(road), speed));
/// let mut positions = [Position::default(); 2];
///
/// for event in stepper.follow(Followers::new(&mut follows, &mut positions), &paths, 1.0)? {
///     assert_eq!((event.row, event.time, event.kind), (1, 0.5, EventKind::Finished));
/// }
/// assert_eq!(positions.map(|position| position.0.x), [4.0, 10.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// For the bits of `Motion`, keep its order: [`set_blocks`](Self::set_blocks) and
/// [`steer`](Self::steer) come before anything moves. A stepper owns scratch memory and the blocks
/// that it was last given, so a rollback need not save it.
///
/// # Errors
/// Each call refuses a `dt` that is negative or not finite, and slices that differ in length.
/// Nothing has then changed.
#[derive(Clone, Debug)]
pub struct Stepper {
    batch: Batch,
    events: Events<u32, EventKind>,
    jumps: Vec<RowJump>,
    /// The address of each set of columns that it has notes on.
    tables: Vec<usize>,
    follow: follow::Scratch,
    shuttle: shuttle::Scratch,
    stages: Stages,
    patrol: patrol::Scratch,
}

impl Default for Stepper {
    fn default() -> Self {
        Self::new()
    }
}

#[expect(clippy::missing_errors_doc, reason = "the type says them once")]
impl Stepper {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::with(Batch::new())
    }

    fn with(batch: Batch) -> Self {
        Self {
            batch,
            events: Events::default(),
            jumps: Vec::new(),
            tables: Vec::new(),
            follow: follow::Scratch::default(),
            shuttle: shuttle::Scratch::default(),
            stages: Stages::default(),
            patrol: patrol::Scratch::default(),
        }
    }

    /// As [`Motion::with_parallel`](crate::Motion::with_parallel), for long slices.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn with_parallel(mut self, parallel: bool) -> Self {
        self.batch.parallel = parallel;
        self
    }

    /// Whether to note [`jumps`](Self::jumps), which hits need.
    pub fn set_keep_jumps(&mut self, keep: bool) {
        self.batch.reported.keeps_jumps = keep;
    }

    /// The jumps of the last call that stepped, if they are kept. Those of one row are in order.
    pub fn jumps(&self) -> &[RowJump] {
        &self.jumps
    }

    /// Moves followers along their paths.
    pub fn follow(
        &mut self,
        mut followers: Followers<'_>,
        paths: &PathSet,
        dt: f32,
    ) -> Result<RowEvents<'_>, MotionError> {
        followers.check(followers.follows.len())?;
        let dt = check_dt(dt)?;
        if let Some(knocks) = followers.knocks.take() {
            let laps = followers.laps.as_deref_mut();
            KnockBack::slide_all(knocks, followers.follows, laps, followers.paces, paths, dt);
        }
        followers.step(paths, dt, &mut self.batch, &mut self.follow);
        Ok(self.events())
    }

    /// Moves shuttles from stop to stop.
    pub fn shuttle(
        &mut self,
        shuttles: Shuttles<'_>,
        paths: &PathSet,
        dt: f32,
    ) -> Result<RowEvents<'_>, MotionError> {
        shuttles.check(shuttles.shuttles.len())?;
        shuttles.step(paths, check_dt(dt)?, &mut self.batch, &mut self.shuttle);
        Ok(self.events())
    }

    /// Aims, turns, moves and confines bodies.
    pub fn travel(&mut self, bodies: Bodies<'_>, dt: f32) -> Result<RowEvents<'_>, MotionError> {
        bodies.check()?;
        let table = self.table(bodies.columns.movers);
        bodies.step(check_dt(dt)?, table, &mut self.batch, &mut self.stages);
        Ok(self.events())
    }

    /// Aims and turns entities that are not bodies.
    pub fn steer(&mut self, turrets: Turrets<'_>, dt: f32) -> Result<RowEvents<'_>, MotionError> {
        turrets.check(turrets.steerings.len())?;
        let table = self.table(turrets.steerings);
        turrets.step(check_dt(dt)?, table, &mut self.batch, &mut self.stages);
        Ok(self.events())
    }

    /// Replaces the blocks that patrols meet. Events count them from 0 in this order, and of two
    /// that are hit at once they name the first. Call it again whenever one has changed.
    pub fn set_blocks(&mut self, blocks: impl IntoIterator<Item = (Block, Position)>) {
        let obstacles = &mut self.patrol.obstacles;
        obstacles.clear();
        (blocks.into_iter().enumerate())
            .filter_map(|(index, (block, position))| Solid::new(block, position, stand_in(index)))
            .for_each(|solid| obstacles.add(solid));
    }

    /// Moves patrols, and turns them at the blocks.
    pub fn patrol(&mut self, patrols: Patrols<'_>, dt: f32) -> Result<RowEvents<'_>, MotionError> {
        patrols.check()?;
        let (dt, table) = (check_dt(dt)?, self.table(patrols.patrols));
        self.patrol.obstacles.index(reaches(&*patrols.patrols, dt));
        let first = patrols.first_block;
        let block = |row| first.map_or(Entity::DANGLING, |first| stand_in(first + row));
        patrols.find_meetings(&block, dt, &mut self.patrol);
        patrols.step(&block, dt, table, &mut self.batch, &mut self.patrol);
        Ok(self.events())
    }

    /// Runs lifetimes down.
    pub fn age(
        &mut self,
        lifetimes: &mut [Lifetime],
        dt: f32,
    ) -> Result<RowEvents<'_>, MotionError> {
        age_all(lifetimes, check_dt(dt)?, &mut self.batch);
        Ok(self.events())
    }

    /// Tells one set of columns from the others. A wrong answer costs only time.
    fn table<T>(&mut self, column: &[T]) -> usize {
        let address = column.as_ptr().addr();
        let known = self.tables.iter().position(|&known| known == address);
        known.unwrap_or_else(|| {
            if self.tables.len() == TABLES {
                self.tables.clear();
            }
            self.tables.push(address);
            self.tables.len() - 1
        })
    }

    fn events(&mut self) -> RowEvents<'_> {
        self.events.clear();
        self.events.extend(self.batch.reported.events.drain(..));
        self.events.sort();
        self.jumps.clear();
        let jumps = self.batch.reported.jumps.drain(..);
        self.jumps
            .extend(jumps.map(|(row, time, from, to)| RowJump {
                row: row as usize,
                time,
                from,
                to,
            }));
        RowEvents::new(&self.events)
    }
}

/// A `Stepper` for each instruction set that this processor has, so that tests can compare them.
pub fn stepper_for_each_instruction_set() -> Vec<Stepper> {
    (Batch::for_each_instruction_set().map(Stepper::with)).collect()
}
