//! One entity, from its profile into the world.

use ecs_motion::hecs::{Component, EntityBuilder, EntityRef};
use ecs_motion::internal::Fit;
use ecs_motion::{
    Behaviours, Entity, InheritedVelocity, MotionError, Parent, PathId, PathSet, Placement,
    Position, PreviousPosition, StateHash, StateHasher, Steering, Trajectory, World,
};

use crate::template::Stock;
use crate::{
    Admission, Context, Cursor, Draft, Emitter, InitError, Placer, Profile, Random, Source,
    Spawned, SpawnerId,
};

/// Where entities are built, and what they enter.
pub(crate) struct Site<'a, 'b> {
    pub(crate) world: &'a mut World,
    paths: &'a PathSet,
    pub(crate) admission: Option<&'a mut (dyn Admission + 'b)>,
    stock: Stock<'a>,
    seed: u64,
    /// The last spawner to build, and the hash of the seed with its id.
    stream: Option<(SpawnerId, StateHasher)>,
    /// For the last entity that had more than its tuple. The next is mostly alike.
    whole: Fit,
}

/// One entity to build.
pub(crate) struct Order<'a> {
    pub(crate) profile: &'a Profile,
    pub(crate) placer: Option<&'a Placer>,
    pub(crate) emitter: Option<Emitter>,
    pub(crate) source: Option<&'a Source>,
    pub(crate) target: Option<&'a Trajectory<'a>>,
    pub(crate) path: Option<PathId>,
    pub(crate) cursor: Cursor,
    pub(crate) tag: Spawned,
    pub(crate) onto: Option<Entity>,
    /// The time that it has had in this step.
    pub(crate) seconds: f32,
}

impl<'a, 'b> Site<'a, 'b> {
    pub(crate) fn new(
        world: &'a mut World,
        paths: &'a PathSet,
        admission: Option<&'a mut (dyn Admission + 'b)>,
        list: &'a Behaviours,
        added: &'a mut EntityBuilder,
        seed: u64,
    ) -> Self {
        let given = Fit::default();
        Self {
            world,
            paths,
            admission,
            stock: Stock { added, list, given },
            seed,
            stream: None,
            whole: Fit::default(),
        }
    }

    /// A source as it stands now.
    pub(crate) fn emitter(&self, source: &Source) -> Result<Emitter, InitError> {
        source.emitter(self.world, self.paths, self.stock.list)
    }

    /// The trajectory of a source's target as it is now.
    pub(crate) fn trajectory(&self, source: &Source) -> Option<Trajectory<'a>> {
        source.trajectory(self.world, self.paths, self.stock.list)
    }

    #[inline]
    fn stream_of(&mut self, spawner: SpawnerId) -> StateHasher {
        self.stream.take_if(|(last, _)| *last != spawner);
        let start = || {
            let mut stream = StateHasher::new();
            (self.seed, spawner).hash_state(&mut stream);
            (spawner, stream)
        };
        self.stream.get_or_insert_with(start).1.clone()
    }

    /// Returns the entity, unless the admission makes it wait. An error changes nothing.
    pub(crate) fn build(&mut self, order: &Order<'_>) -> Result<Option<Entity>, InitError> {
        if let Some(entity) = order.onto.filter(|&entity| !self.world.contains(entity)) {
            return Err(InitError::Gone { entity });
        }
        let (list, given) = (self.stock.list, || order.profile.types.iter().copied());
        self.stock.given.update(list, &given);
        let stream = self.stream_of(order.tag.spawner);
        let is_faulty = self.stock.given.faulty;
        let mut edit = |draft: &mut Draft<'_>, world: &World| {
            let reused = order.onto.and_then(|entity| world.entity(entity).ok());
            if let Some(reused) = reused {
                forget::<PreviousPosition>(reused, draft);
                forget::<InheritedVelocity>(reused, draft);
            }
            order.set_up(draft, world, self.paths, stream.clone())?;
            if is_faulty || draft.has_added() || reused.is_some() {
                let old = || reused.iter().flat_map(EntityRef::component_types);
                let types = || given().chain(draft.added_types()).chain(old());
                (self.whole.check(list, Entity::DANGLING, types)).map_err(misfit)?;
            }
            if let Some(admission) = &mut self.admission
                && !admission.admit(draft, world, order.seconds)?
            {
                return Ok(false);
            }
            if draft.get::<PreviousPosition>().is_some() {
                draft.insert(PreviousPosition(draft.position()));
            }
            Ok(true)
        };
        let (template, stock) = (&order.profile.template, &mut self.stock);
        let built = template.instantiate(self.world, stock, order.onto, order.tag, &mut edit)?;
        if let (Some(entity), Some(admission)) = (built, &mut self.admission) {
            admission.entered(entity);
        }
        Ok(built)
    }
}

impl Order<'_> {
    fn set_up(
        &self,
        draft: &mut Draft<'_>,
        world: &World,
        paths: &PathSet,
        mut stream: StateHasher,
    ) -> Result<(), InitError> {
        // Generators follow from the seed, the spawner and this number alone, so nothing that
        // another spawner, entity or initializer does can reach them.
        self.cursor.number.hash_state(&mut stream);
        let lend = |index| {
            let mut hasher = stream.clone();
            (index as u64).hash_state(&mut hasher);
            Random::from_hash(hasher.finish())
        };

        self.profile.extras.iter().for_each(|add| add(draft));
        let (position, center) = match (self.placer, self.emitter) {
            (Some(placer), _) => {
                placer.place(self.cursor, &mut lend(0), (world, paths), self.emitter)?
            }
            (None, Some(emitter)) => (emitter.position, emitter.position),
            (None, None) => (draft.position(), draft.position()),
        };
        draft.insert(Position(position));
        if let Some(parent) = self
            .source
            .and_then(|source| source.parent.as_ref())
            .filter(|_| position.is_finite())
        {
            draft.insert(parent.with_place(position));
        }
        let context = Context {
            paths,
            emitter: self.emitter,
            center,
            path: self.path,
            target: self.target,
            payload: self.source.and_then(Source::payload),
        };
        for (index, initializer) in self.profile.initializers.iter().enumerate() {
            initializer.initialize(draft, self.cursor, &mut lend(index + 1), &context)?;
        }
        if draft.is_placed() {
            settle(draft, world, paths)?;
        }
        Ok(())
    }
}

/// Clears what a reused entity has left of its last life's motion.
fn forget<T: Component + Default>(reused: EntityRef<'_>, draft: &mut Draft<'_>) {
    if reused.has::<T>() && draft.get::<T>().is_none() {
        draft.insert(T::default());
    }
}

fn misfit(error: MotionError) -> InitError {
    match error {
        MotionError::MissingComponent { component, .. } => {
            InitError::MissingComponent { component }
        }
        MotionError::ConflictingComponents { first, second, .. } => {
            InitError::ConflictingComponents { first, second }
        }
        MotionError::PathRemoved => InitError::PathRemoved,
        MotionError::NoSuchEntity { entity, .. } | MotionError::NoPosition { entity, .. } => {
            InitError::Gone { entity }
        }
        other => InitError::other(other),
    }
}

/// Puts it where a step of no time would.
fn settle(draft: &mut Draft<'_>, world: &World, paths: &PathSet) -> Result<(), InitError> {
    let place = draft.get().map_or_else(|| draft.position(), Parent::place);
    let mut placement = Placement::new(place, paths);
    (placement.offset, placement.rounding) = (draft.get().copied(), draft.get().copied());
    let mut result = Ok(());
    draft.for_each_behaviour(|entry, own| result = result.and((entry.place)(own, &mut placement)));
    result.map_err(misfit)?;
    if draft.get::<Steering>().is_some() {
        placement.heading = None;
    }
    if let Some(parent) = draft.get_mut::<Parent>() {
        parent.settle(world, &mut placement).map_err(misfit)?;
    }
    draft.insert(Position(placement.position));
    if let Some(heading) = placement.heading
        && let Some(own) = draft.get_mut()
    {
        *own = heading;
    }
    Ok(())
}
