//! The spawners of a game, under their names and one seed.

use std::fmt;
use std::sync::Arc;

use ecs_motion::hecs::EntityBuilder;
use ecs_motion::internal::check_dt;
use ecs_motion::{Behaviours, Entity, EventKind, Motion, PathSet, World, impl_state_hash};

use crate::build::Site;
use crate::census::{Census, find_witnesses};
#[cfg(feature = "serde")]
use crate::save::Saving;
use crate::{
    Admission, Batch, Profile, Request, SpawnError, SpawnEvent, SpawnEventKind, Spawned, Spawner,
    SpawnerId,
};

/// The spawners of a game, under their names and one seed.
///
/// An entity's random values follow from the seed, its spawner's name and its spawn number alone.
/// Spawners take their turns in an order that their names fix. Two registries that share a world
/// must not share a name.
#[derive(Debug)]
pub struct Registry {
    pub(crate) seed: u64,
    /// Sorted by id.
    pub(crate) spawners: Vec<Spawner>,
    behaviours: Option<Behaviours>,
    pub(crate) saving: Saving,
    scratch: Scratch,
}

#[cfg(not(feature = "serde"))]
type Saving = std::marker::PhantomData<()>;

impl_state_hash!(Registry { seed, spawners, behaviours => (), saving => (), scratch => () });

/// A copy has no events and no last batch. `clone_from` keeps the warm buffers.
impl Clone for Registry {
    fn clone(&self) -> Self {
        Self {
            seed: self.seed,
            spawners: self.spawners.clone(),
            behaviours: self.behaviours.clone(),
            saving: Clone::clone(&self.saving),
            scratch: Scratch::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.seed = source.seed;
        self.spawners.clone_from(&source.spawners);
        self.behaviours.clone_from(&source.behaviours);
        self.saving.clone_from(&source.saving);
        self.scratch.events.clear();
        self.scratch.batch.clear();
    }
}

/// Reused buffers.
#[derive(Default)]
struct Scratch {
    builder: EntityBuilder,
    events: Vec<SpawnEvent>,
    batch: Vec<Entity>,
    census: Census,
}

impl fmt::Debug for Scratch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Scratch").finish_non_exhaustive()
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// No spawners, and the seed 12345.
    pub fn new() -> Self {
        Self {
            seed: 12345,
            spawners: Vec::new(),
            behaviours: None,
            saving: Saving::default(),
            scratch: Scratch::default(),
        }
    }

    /// With this seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Knowing these behaviours. Without a list, a step goes by its `Motion`'s, but
    /// [`spawn`](Self::spawn) knows only those that are built in.
    #[must_use]
    pub fn with_behaviours(mut self, behaviours: &Behaviours) -> Self {
        self.behaviours = Some(behaviours.clone());
        self
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Adds a spawner. Its clock starts with the next step.
    ///
    /// # Errors
    /// If the name is taken, or if waves without end would all be due at once.
    pub fn add(&mut self, name: &str, profile: Profile) -> Result<SpawnerId, SpawnError> {
        let Err(index) = self.find(SpawnerId::named(name)) else {
            return Err(SpawnError::DuplicateName { name: name.into() });
        };
        if profile.waves.is_endless_at_once() {
            return Err(SpawnError::EndlessAtOnce { name: name.into() });
        }
        self.spawners
            .insert(index, Spawner::new(name.into(), Arc::new(profile)));
        Ok(self.spawners[index].id())
    }

    /// Removes a spawner with all that it has pending. Its entities stay, but no longer count.
    /// Returns whether there was one.
    pub fn remove(&mut self, world: &mut World, name: &str) -> bool {
        let id = SpawnerId::named(name);
        let Ok(index) = self.find(id) else {
            return false;
        };
        self.spawners.remove(index);
        #[cfg(feature = "serde")]
        self.saving.note_removal(id);
        for tag in world.query_mut::<&mut Spawned>() {
            tag.counts &= tag.spawner != id;
        }
        true
    }

    /// The spawner of this name.
    pub fn get(&self, name: &str) -> Option<&Spawner> {
        self.by_id(SpawnerId::named(name))
    }

    /// The spawner of this name, to move, re-aim or pause.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Spawner> {
        self.find(SpawnerId::named(name))
            .ok()
            .map(|index| &mut self.spawners[index])
    }

    /// The spawner that an event or a tag names.
    pub fn by_id(&self, id: SpawnerId) -> Option<&Spawner> {
        self.find(id).ok().map(|index| &self.spawners[index])
    }

    /// Every spawner, in the order of their turns.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Spawner> {
        self.spawners.iter()
    }

    fn find(&self, id: SpawnerId) -> Result<usize, usize> {
        self.spawners.binary_search_by_key(&id, Spawner::id)
    }

    /// Runs the waves for `dt` seconds, and replaces the events. Call it after
    /// [`Motion::step`], with the same `dt`, and read the events of both afterwards.
    ///
    /// An entity that is due inside the step is moved through the rest of it, and what happens to
    /// it joins `motion`'s events. A step of zero spawns what is due now.
    ///
    /// # Errors
    /// A `dt` that is negative or not finite changes nothing. A spawner whose next entity fails
    /// keeps it pending and is named, after all others have had their turn.
    pub fn step(
        &mut self,
        world: &mut World,
        paths: &PathSet,
        motion: &mut Motion,
        dt: f32,
    ) -> Result<(), SpawnError> {
        self.run(world, paths, motion, None, dt)
    }

    /// As [`step`](Self::step), with each entity offered to an admission, such as a traffic network.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_with(
        &mut self,
        world: &mut World,
        paths: &PathSet,
        motion: &mut Motion,
        admission: &mut dyn Admission,
        dt: f32,
    ) -> Result<(), SpawnError> {
        self.run(world, paths, motion, Some(admission), dt)
    }

    fn run(
        &mut self,
        world: &mut World,
        paths: &PathSet,
        motion: &mut Motion,
        mut admission: Option<&mut dyn Admission>,
        dt: f32,
    ) -> Result<(), SpawnError> {
        let Scratch {
            builder,
            events,
            census,
            ..
        } = &mut self.scratch;
        events.clear();
        let dt = check_dt(dt)?;
        find_witnesses(world, &mut self.spawners);
        census.start(&self.spawners);
        let list = self.behaviours.as_ref().unwrap_or(motion.behaviours());
        let mut site = Site::new(
            world,
            paths,
            admission.as_deref_mut(),
            list,
            builder,
            self.seed,
        );
        let mut result = Ok(());
        for spawner in &mut self.spawners {
            if let Err(error) = spawner.step(&mut site, census, dt, events) {
                result = result.and(Err(error));
            }
        }
        // The last two decide only between a wave's clearing and a pooled entity's reuse.
        events.sort_unstable_by_key(|event| {
            (
                event.time.to_bits(),
                event.entity,
                event.spawner,
                event.wave,
            )
        });
        let early = events
            .iter()
            .filter(|event| event.kind == SpawnEventKind::Spawned && event.time < dt);
        let caught_up = motion.catch_up(
            world,
            paths,
            dt,
            early.map(|event| (event.entity, event.time)),
        );
        // A child that is due as the step ends may have a parent that has only now caught up.
        let has_children = || self.spawners.iter().any(Spawner::has_parent);
        if events.first().is_some_and(|first| first.time < dt)
            && events.last().is_some_and(|last| last.time == dt)
            && has_children()
        {
            // A cycle is for the step to report.
            _ = motion.compose(world);
        }
        if dt > 0.0 && self.spawners.iter().any(Spawner::minds_ends) {
            self.note_ends(world, motion, admission.as_deref(), dt);
        }
        result.and(caught_up.map_err(SpawnError::from))
    }

    fn note_ends(
        &mut self,
        world: &World,
        motion: &Motion,
        admission: Option<&dyn Admission>,
        dt: f32,
    ) {
        use EventKind::{Arrived, Expired, Finished, LeftArena};
        let mut note = |entity, time: f32| self.note_end(world, entity, dt - time);
        let ends = (motion.events())
            .filter(|event| matches!(event.kind, Finished | Expired | LeftArena | Arrived));
        ends.for_each(|event| note(event.entity, event.time));
        admission
            .into_iter()
            .for_each(|admission| admission.visit_ends(&mut note));
    }

    /// Says that an entity ended so many seconds before the end of the last step, as by a hit. Call
    /// it before the despawn. If that clears its wave, the next wave's start counts from then, and
    /// not from the end of the step that finds it gone.
    ///
    /// A step does this itself for those that finish, expire, arrive or leave their arena.
    pub fn note_end(&mut self, world: &World, entity: Entity, ago: f32) {
        if let Ok(tag) = world.get::<&Spawned>(entity)
            && tag.counts
            && tag.wave().is_some()
            && let Ok(index) = self.find(tag.spawner)
        {
            self.spawners[index].note_end(if ago.is_finite() { ago.max(0.0) } else { 0.0 });
        }
    }

    /// What the last step did: by time, then entity.
    pub fn events(&self) -> impl ExactSizeIterator<Item = SpawnEvent> + Clone {
        self.scratch.events.iter().copied()
    }

    /// Spawns one batch now, whatever the waves and their cap say, and returns its entities. It
    /// makes no events.
    ///
    /// # Errors
    /// If there is no such spawner, or an entity fails. Those before it stay, and
    /// [`last_batch`](Self::last_batch) has them.
    pub fn spawn<'a>(
        &mut self,
        world: &mut World,
        paths: &PathSet,
        request: impl Into<Request<'a>>,
    ) -> Result<Batch<'_>, SpawnError> {
        let Request {
            name,
            count,
            source,
            onto,
            admission,
        } = request.into();
        self.scratch.batch.clear();
        let index: usize = self
            .find(SpawnerId::named(name))
            .map_err(|_| SpawnError::UnknownName { name: name.into() })?;
        let Scratch { builder, batch, .. } = &mut self.scratch;
        let list = self.behaviours.clone().unwrap_or_default();
        let mut site = Site::new(world, paths, admission, &list, builder, self.seed);
        self.spawners[index].spawn(&mut site, count, source, onto, batch)?;
        Ok(self.last_batch())
    }

    /// The entities of the last call to [`spawn`](Self::spawn).
    pub fn last_batch(&self) -> Batch<'_> {
        Batch(self.scratch.batch.iter())
    }

    /// Returns every spawner to how it was added, so that the same calls give the same values.
    /// Their entities stay, but no longer count.
    pub fn reset(&mut self, world: &mut World) {
        for tag in world.query_mut::<&mut Spawned>() {
            tag.counts &= self.find(tag.spawner).is_err();
        }
        self.spawners.iter_mut().for_each(Spawner::reset);
        self.scratch.events.clear();
    }

    /// As [`reset`](Self::reset), with another seed.
    pub fn reseed(&mut self, world: &mut World, seed: u64) {
        self.seed = seed;
        self.reset(world);
    }

    /// As [`reset`](Self::reset), and despawns every entity that these spawners have set up.
    pub fn reset_and_despawn(&mut self, world: &mut World) {
        let tagged = world.query_mut::<(Entity, &Spawned)>().into_iter();
        let mut own: Vec<Entity> = tagged
            .filter(|(_, tag)| self.find(tag.spawner).is_ok())
            .map(|(entity, _)| entity)
            .collect();
        // The order of despawns decides later ids, so it must not follow the rows.
        own.sort_unstable();
        for entity in own {
            world.despawn(entity).expect("it was found just now");
        }
        self.reset(world);
    }
}
