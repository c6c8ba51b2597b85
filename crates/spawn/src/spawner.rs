//! A profile at work: its clock, its counters and its place in its waves.

use std::sync::Arc;

use ecs_motion::math::{overdue, time_in_step};
use ecs_motion::{Entity, PathId, StateHasher, Trajectory, World, impl_state_hash};

use crate::build::{Order, Site};
use crate::census::{Census, ON_DEMAND, OpenWave, count_living};
use crate::hashing::IfAny;
use crate::{
    Cursor, Emitter, InitError, Placer, Profile, Source, SpawnError, SpawnEvent, SpawnEventKind,
    Spawned, Wave,
};

/// Bounds a step's work for any dt: the most entities and waves that one spawner starts in it.
pub(crate) const MOST_IN_A_STEP: u32 = 1 << 22;

/// Names a spawner in events and tags. It follows from the spawner's name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpawnerId(pub(crate) u64);

impl_state_hash!(SpawnerId(hash));

impl SpawnerId {
    /// The id of the spawner with this name.
    pub fn named(name: &str) -> Self {
        Self(StateHasher::hash(name))
    }
}

/// A [`Profile`] at work in a [`Registry`](crate::Registry).
#[derive(Debug)]
pub struct Spawner {
    id: SpawnerId,
    name: Arc<str>,
    pub(crate) profile: Arc<Profile>,
    /// Whether any of its waves has a cap.
    pub(crate) has_cap: bool,
    pub(crate) placer: Option<Placer>,
    pub(crate) source: Option<Source>,
    pub(crate) path: Option<PathId>,
    pub(crate) paused: bool,
    /// Its seconds so far. In f64, so that a sum of steps stays exact for days.
    pub(crate) clock: f64,
    pub(crate) spawned: u64,
    pub(crate) wave: u32,
    /// How many entities of that wave have been spawned.
    pub(crate) done: u64,
    /// The time from which that wave's start counts, unless it waits for a clear.
    pub(crate) since: Option<f64>,
    pub(crate) open: Vec<OpenWave>,
    /// Whether any of its waves waits for a clear.
    waits: bool,
    /// When one of its entities last ended, if that was in its last step.
    pub(crate) ended: Option<f64>,
    /// The admission's note on its next entity, while that waits and its values cannot change.
    refusal: Option<[u64; 4]>,
}

// Components and initializers are the game's code, not its state.
impl_state_hash!(Spawner {
    id, name => (), profile => &profile.waves, has_cap => (), placer, source, paused, clock, spawned,
    wave, done, since, open, refusal => (), waits => (), ended => IfAny(0, *ended),
    path => IfAny(1, *path),
});

impl Clone for Spawner {
    fn clone(&self) -> Self {
        self.with_open(self.open.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        let mut open = std::mem::take(&mut self.open);
        open.clone_from(&source.open);
        *self = source.with_open(open);
    }
}

impl Spawner {
    pub(crate) fn new(name: Arc<str>, profile: Arc<Profile>) -> Self {
        Self {
            id: SpawnerId::named(&name),
            name,
            has_cap: profile.waves.has_cap(),
            placer: profile.placer.clone(),
            source: profile.source.clone(),
            path: None,
            waits: profile.waves.waits_for_clears(),
            ended: None,
            profile,
            paused: false,
            clock: 0.0,
            spawned: 0,
            wave: 0,
            done: 0,
            since: Some(0.0),
            open: Vec::new(),
            refusal: None,
        }
    }

    /// A copy, but for its open waves.
    fn with_open(&self, open: Vec<OpenWave>) -> Self {
        Self {
            name: Arc::clone(&self.name),
            profile: Arc::clone(&self.profile),
            placer: self.placer.clone(),
            source: self.source.clone(),
            open,
            ..*self
        }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self::new(self.name.clone(), self.profile.clone());
    }

    /// Its id.
    pub fn id(&self) -> SpawnerId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Moves or re-aims it.
    pub fn set_source(&mut self, source: Source) {
        (self.source, self.refusal) = (Some(source), None);
    }

    /// Replaces its placer.
    pub fn set_placer(&mut self, placer: Placer) {
        (self.placer, self.refusal) = (Some(placer), None);
    }

    /// Sends its later followers along another path, in place of that of its
    /// [`FollowPath`](crate::FollowPath). Those under way keep theirs.
    pub fn set_path(&mut self, path: PathId) {
        (self.path, self.refusal) = (Some(path), None);
    }

    /// Whether what it spawns are children.
    pub(crate) fn has_parent(&self) -> bool {
        self.source
            .as_ref()
            .is_some_and(|source| source.parent.is_some())
    }

    /// Whether it has a use for the moments at which its entities end.
    pub(crate) fn minds_ends(&self) -> bool {
        self.waits && !self.open.is_empty() && !self.paused
    }

    /// Notes that one of its entities ended so many seconds ago.
    pub(crate) fn note_end(&mut self, ago: f32) {
        let time = self.clock - f64::from(ago);
        if self.minds_ends() && self.ended.is_none_or(|last| last < time) {
            self.ended = Some(time);
        }
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops its clock and its waves, or lets them go on. It still spawns on demand.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// How many entities it has spawned since the last reset.
    pub fn spawned(&self) -> u64 {
        self.spawned
    }

    /// How many of its entities are alive and [count](Spawned). This reads every tag in the world.
    pub fn living(&self, world: &World) -> u64 {
        count_living(world, self.id)
    }

    /// The wave that it is spawning or waiting for, from 0 through all repeats, if any is left.
    pub fn wave(&self) -> Option<u32> {
        self.profile.waves.get(self.wave).map(|_| self.wave)
    }

    /// Whether all its waves have been spawned and cleared.
    pub fn is_finished(&self) -> bool {
        self.wave().is_none() && self.open.is_empty()
    }

    /// How many entities are due, and could not spawn yet.
    pub fn pending(&self) -> u64 {
        let due = self.due().fold(0, u64::saturating_add);
        due.saturating_sub(self.done)
    }

    /// For each wave that has begun, from the present one on: how many of its entities are due.
    pub(crate) fn due(&self) -> impl Iterator<Item = u64> {
        let mut since: Option<f64> = self.since;
        (self.wave..u32::MAX)
            .take(MOST_IN_A_STEP as usize)
            .map_while(move |serial| {
                let (wave, from) = self.profile.waves.get(serial).zip(since)?;
                since = Some(wave.end(from)).filter(|&end| overdue(self.clock, end).is_some());
                (serial == self.wave || !wave.after_clear).then(|| wave.due_by(self.clock, from))
            })
    }

    /// Runs its clock, reports the waves that have no witness as cleared, and spawns what is due.
    pub(crate) fn step(
        &mut self,
        site: &mut Site<'_, '_>,
        census: &mut Census,
        dt: f32,
        events: &mut Vec<SpawnEvent>,
    ) -> Result<(), SpawnError> {
        for cleared in self.open.extract_if(.., |open| open.witness.is_none()) {
            events.push(SpawnEvent {
                entity: cleared.last,
                time: dt,
                late: 0.0,
                kind: SpawnEventKind::Cleared,
                spawner: self.id,
                wave: cleared.wave,
            });
        }
        let ended = std::mem::take(&mut self.ended);
        if self.since.is_none() && self.open.is_empty() {
            self.since = ended;
        } else if dt == 0.0 {
            self.ended = ended;
        }
        if self.paused {
            return Ok(());
        }
        self.clock += f64::from(dt);
        self.refusal = self.refusal.filter(|&refusal| {
            (site.admission.as_mut()).is_some_and(|to| to.still_refuses(refusal, site.world, dt))
        });
        let result = match self.refusal {
            Some(_) => Ok(()),
            None => self.run_waves(site, census, dt, events),
        };
        if let Some(wave) = self
            .profile
            .waves
            .get(self.wave)
            .filter(|wave| !wave.backlog)
            && let Some(since) = &mut self.since
        {
            *since += overdue(self.clock, wave.batch_of(self.done, *since).0).unwrap_or(0.0);
        }
        result
    }

    fn run_waves(
        &mut self,
        site: &mut Site<'_, '_>,
        census: &mut Census,
        dt: f32,
        events: &mut Vec<SpawnEvent>,
    ) -> Result<(), SpawnError> {
        // An emitter that has gone holds the waves back.
        let Ok(emitter) = self
            .source
            .as_ref()
            .map(|source| site.emitter(source))
            .transpose()
        else {
            return Ok(());
        };
        let target = self
            .source
            .as_ref()
            .and_then(|source| site.trajectory(source));
        let mut budget = MOST_IN_A_STEP;
        while let Some(wave) = self.profile.waves.get(self.wave).filter(|_| budget > 0) {
            budget -= 1;
            if self.since.is_none() && self.open.is_empty() {
                self.since = Some(self.clock);
            }
            let Some(since) = self.since else { break };
            let mut run = Run {
                wave,
                since,
                emitter,
                target: target.as_ref(),
                dt,
                budget: &mut budget,
            };
            let before = self.spawned;
            if !self.spawn_due(site, census, &mut run, events)? {
                break;
            }
            if self.has_cap {
                census.add(self.id, self.spawned - before);
            }
            (self.wave, self.done) = (self.wave + 1, 0);
            let waits = self
                .profile
                .waves
                .get(self.wave)
                .is_some_and(|next| next.after_clear);
            self.since = (!waits).then(|| wave.end(since));
        }
        Ok(())
    }

    /// Spawns what is due of one wave. Returns whether that wave is complete.
    fn spawn_due(
        &mut self,
        site: &mut Site<'_, '_>,
        census: &mut Census,
        run: &mut Run<'_>,
        events: &mut Vec<SpawnEvent>,
    ) -> Result<bool, SpawnError> {
        let mut room: Option<u64> = None;
        loop {
            let (due, first, count) = run.wave.batch_of(self.done, run.since);
            let Some(late) = overdue(self.clock, due) else {
                return Ok(false);
            };
            let room = room.get_or_insert_with(|| {
                run.wave.cap.map_or(u64::MAX, |cap| {
                    cap.saturating_sub(census.living(site.world, self.id))
                })
            });
            let time = time_in_step(run.dt, late);
            let seconds = run.dt - time;
            let emitter = run.emitter.map(|emitter| emitter.before(seconds));
            let target = run
                .target
                .map(|trajectory| trajectory.with_head_start(seconds));
            for index in first..count {
                if *room == 0 || *run.budget == 0 {
                    return Ok(false);
                }
                let order = Order {
                    emitter,
                    target: target.as_ref(),
                    seconds,
                    ..self.order(index, count, self.wave, self.source.as_ref())
                };
                let Some(entity) = site.build(&order).map_err(|cause| self.failed(cause))? else {
                    // An emitter may move, and the entity's values with it.
                    let admission = site.admission.as_ref().filter(|_| emitter.is_none());
                    self.refusal = admission.and_then(|admission| admission.last_refusal());
                    return Ok(false);
                };
                events.push(SpawnEvent {
                    entity,
                    time,
                    late: (late - f64::from(run.dt)).max(0.0) as f32,
                    kind: SpawnEventKind::Spawned,
                    spawner: self.id,
                    wave: self.wave,
                });
                (self.spawned, self.done) = (self.spawned + 1, self.done + 1);
                (*room, *run.budget) = (*room - 1, *run.budget - 1);
                if self.done == run.wave.total() {
                    self.open.push(OpenWave {
                        wave: self.wave,
                        last: entity,
                        witness: Some((self.spawned - 1, entity)),
                    });
                }
            }
            if self.done == run.wave.total() {
                return Ok(true);
            }
        }
    }

    /// Spawns one batch now, into `entities`.
    pub(crate) fn spawn(
        &mut self,
        site: &mut Site<'_, '_>,
        count: u32,
        source: Option<&Source>,
        onto: Option<Entity>,
        entities: &mut Vec<Entity>,
    ) -> Result<(), SpawnError> {
        let own = source.or(self.source.as_ref());
        let target = own.and_then(|source| site.trajectory(source));
        let found = own.map(|source| site.emitter(source));
        let emitter = found.transpose().map_err(|cause| self.failed(cause))?;
        for index in 0..count {
            let order = Order {
                emitter,
                target: target.as_ref(),
                onto,
                ..self.order(index, count, ON_DEMAND, source.or(self.source.as_ref()))
            };
            let Some(entity) = site.build(&order).map_err(|cause| self.failed(cause))? else {
                break;
            };
            entities.push(entity);
            (self.spawned, self.refusal) = (self.spawned + 1, None);
        }
        Ok(())
    }

    #[inline]
    fn order<'a>(
        &'a self,
        index: u32,
        count: u32,
        wave: u32,
        source: Option<&'a Source>,
    ) -> Order<'a> {
        Order {
            profile: &self.profile,
            placer: self.placer.as_ref(),
            emitter: None,
            source,
            target: None,
            path: self.path,
            cursor: Cursor {
                index,
                count,
                number: self.spawned,
                wave: self.wave,
            },
            tag: Spawned {
                spawner: self.id,
                number: self.spawned,
                wave,
                counts: true,
            },
            onto: None,
            seconds: 0.0,
        }
    }

    fn failed(&self, cause: InitError) -> SpawnError {
        SpawnError::Failed {
            name: self.name.to_string(),
            number: self.spawned,
            cause,
        }
    }
}

/// One wave's part of a step.
struct Run<'a> {
    wave: Wave,
    since: f64,
    emitter: Option<Emitter>,
    target: Option<&'a Trajectory<'a>>,
    dt: f32,
    budget: &'a mut u32,
}
