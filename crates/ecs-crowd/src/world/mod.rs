//! The crowd of a hecs world.

mod apart;
mod columns;
mod line;
mod map;
mod picks;
mod shots;
mod starts;
mod walled;

use ecs_motion::hecs::Component;
use ecs_motion::{Direction, Entity, Motion, Move2D, Position, World};
use fearless_simd::Level;

use apart::Apart;
use columns::{any, read, write};
use line::Line;
use map::Beacons;
pub use map::{grid, grid_mut, would_block, would_block_for};
pub use picks::Pick;
use shots::Shots;
use walled::Walled;

use crate::error::check_dt;
use crate::{
    Collider, CrowdError, Flock, Flocking, Hits, Impact, Index, Navigate, Separate, Separation,
    Shot,
};

type Flockers<'a> = (&'a Position, &'a Collider, &'a Direction, &'a Flock);

/// Flocks, separates and hits the bodies of a world, and keeps an [`Index`] of them. If one of the
/// world's entities holds a [`Grid`](crate::Grid), it also stops them at its [`Walls`](crate::Walls).
///
/// Call [`before_step`](Self::before_step), then all that moves or spawns, and then
/// [`after_step`](Self::after_step). It owns no simulation state, so a rollback need not save it.
/// Once its buffers have grown to fit, neither call allocates, but for the list of a shot that has
/// hit more than two bodies.
#[derive(Clone, Debug)]
pub struct Crowd {
    index: Index<Entity>,
    line: Line,
    /// Whether the line has the starts of this step.
    has_begun: bool,
    flocking: Flocking,
    flocks: Vec<Flock>,
    directions: Vec<Direction>,
    apart: Apart,
    beacons: Beacons,
    walled: Walled,
    shots: Shots,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::new()
    }
}

impl Crowd {
    /// Picks the best vector instructions that this processor has. All give the same bits.
    pub fn new() -> Self {
        Self::at(Level::new())
    }

    pub(crate) fn at(level: Level) -> Self {
        Self {
            index: Index::at(level),
            line: Line::default(),
            has_begun: false,
            flocking: Flocking::at(level),
            flocks: Vec::new(),
            directions: Vec::new(),
            apart: Apart::new(Separation::at(level)),
            beacons: Beacons::default(),
            walled: Walled::default(),
            shots: Shots::new(Hits::at(level)),
        }
    }

    /// As [`Separation::with_parallel`], for flocks and hits too.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn with_parallel(mut self, parallel: bool) -> Self {
        self.flocking.threads.parallel = parallel;
        self.apart.separation.threads.parallel = parallel;
        self.shots.hits.threads.parallel = parallel;
        self
    }

    /// Notes where the bodies start, lets each [`Flock`] look around, and has fields follow their
    /// [`Beacon`](crate::Beacon)s. It has `motion` keep its jumps, and adds [`Navigate`] and `Flock`
    /// to its behaviours.
    ///
    /// A body that the game moves between this and `after_step` is swept along the way. One that
    /// it moves at any other time jumps.
    ///
    /// # Errors
    /// If there are too many bodies, or a beacon's field is gone or would get too long.
    pub fn before_step(
        &mut self,
        world: &mut World,
        motion: &mut Motion,
    ) -> Result<(), CrowdError> {
        if !(motion.behaviours().has::<Navigate>() && motion.behaviours().has::<Flock>()) {
            let behaviours = motion
                .behaviours()
                .clone()
                .with::<Navigate>()
                .with::<Flock>();
            *motion = std::mem::take(motion).with_behaviours(&behaviours);
        }
        motion.set_keep_jumps(true);
        self.line.starts.note(world);
        self.has_begun = true;
        self.flock(world)?;
        self.beacons.step(world)
    }

    /// Ends a step of `dt`: keeps bodies apart and out of walls, finds the hits, adds them to `motion`'s events as
    /// [`Hit`](ecs_motion::EventKind::Hit) and [`Spent`](ecs_motion::EventKind::Spent), and builds
    /// the index. It never despawns.
    ///
    /// # Errors
    /// Nothing changes if `dt` is negative or not finite, or if `before_step` was not called. An
    /// entity that lacks a component is left alone and named, after all others are done. So is a
    /// grid that is missing, or a second one.
    pub fn after_step(
        &mut self,
        world: &mut World,
        motion: &mut Motion,
        dt: f32,
    ) -> Result<(), CrowdError> {
        let dt = check_dt(dt)?;
        if !std::mem::take(&mut self.has_begun) {
            return Err(CrowdError::NotBegun);
        }
        let (grid, line) = (map::grid_of(world), &mut self.line);
        self.walled.stops.clear();
        let stops = grid.as_ref().map(|grid| (grid, &mut self.walled.stops));
        self.apart.step(world, stops, motion, line, dt)?;
        if let Some(grid) = &grid {
            self.walled.step(world, grid, motion, line, dt)?;
        }
        if grid.is_some() || any::<(&Separate, &Move2D)>(world) {
            // Children go with the parents that were pushed. A cycle is for the step to report.
            _ = motion.compose(world);
        }
        let walled = grid.as_ref().map(|grid| (grid, &self.walled));
        self.shots.step(world, motion, line, walled, dt)?;
        if grid.is_some() {
            self.walled.report(world, motion, dt);
        }
        self.reindex(world)?;
        let faults = [
            lacking::<Collider, Position>(world, "Collider", "Position"),
            lacking::<Shot, Collider>(world, "Shot", "Collider"),
            lacking::<Separate, Collider>(world, "Separate", "Collider"),
        ];
        let least = faults
            .into_iter()
            .flatten()
            .min_by_key(|&(entity, _)| entity);
        least.map_or_else(|| map::check(world), |(_, fault)| Err(fault))
    }

    /// Builds the index from where the bodies are now. It is all that a game calls if it needs only
    /// queries. Call it too before querying a world that has just been restored.
    ///
    /// # Errors
    /// If there are too many bodies.
    pub fn reindex(&mut self, world: &mut World) -> Result<(), CrowdError> {
        let line = &mut self.line;
        line.clear();
        line.add::<()>(world);
        self.index
            .build(&line.ids, &line.positions, &line.colliders)
    }

    /// The bodies, as they were at the end of the last step or at [`reindex`](Self::reindex).
    pub fn index(&self) -> &Index<Entity> {
        &self.index
    }

    /// The hits of the last step, each with its place: by time, then shot, then target.
    pub fn impacts(&self) -> &[Impact<Entity>] {
        &self.shots.hits.impacts
    }

    fn flock(&mut self, world: &mut World) -> Result<(), CrowdError> {
        let Self {
            line,
            flocks,
            directions,
            ..
        } = self;
        line.clear();
        flocks.clear();
        directions.clear();
        read::<Flockers<'_>, _>(world, flocks);
        if flocks.is_empty() {
            return Ok(());
        }
        line.add::<Flockers<'_>>(world);
        read::<Flockers<'_>, _>(world, directions);
        (self.flocking).look(
            &line.ids,
            &line.positions,
            &line.colliders,
            directions,
            flocks,
        )?;
        write::<Flockers<'_>, _>(world, flocks);
        Ok(())
    }
}

/// The least entity that has one component but not the other.
fn lacking<Has: Component, Needed: Component>(
    world: &mut World,
    needed_by: &'static str,
    component: &'static str,
) -> Option<(Entity, CrowdError)> {
    let faulty = world
        .query_mut::<Entity>()
        .with::<&Has>()
        .without::<&Needed>();
    let entity = faulty.into_iter().min()?;
    Some((
        entity,
        CrowdError::MissingComponent {
            entity,
            component,
            needed_by,
        },
    ))
}
