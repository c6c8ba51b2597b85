//! One entity, from its profile into the world.

use std::any::Any;

use ecs_motion::hecs::{Component, EntityBuilder, EntityRef};
use ecs_motion::internal::Finding;
use ecs_motion::{
    Entity, Follow, Heading, InheritedVelocity, MotionError, PathSet, Patrol, Position,
    PreviousPosition, SideOffset, StateHash, StateHasher, Steering, Vec2, World,
};

use crate::{
    Admission, Context, Cursor, Draft, Emitter, InitError, Placer, Profile, Random, Spawned,
};

/// Where entities are built, and what they enter.
pub(crate) struct Site<'a, 'b> {
    pub(crate) world: &'a mut World,
    pub(crate) paths: &'a PathSet,
    pub(crate) admission: Option<&'a mut (dyn Admission + 'b)>,
    pub(crate) builder: &'a mut EntityBuilder,
    pub(crate) seed: u64,
    /// For the last draft. The next is mostly alike.
    pub(crate) finding: Finding,
}

/// One entity to build.
pub(crate) struct Order<'a> {
    pub(crate) profile: &'a Profile,
    pub(crate) placer: Option<&'a Placer>,
    pub(crate) emitter: Option<Emitter>,
    pub(crate) payload: Option<&'a dyn Any>,
    pub(crate) cursor: Cursor,
    pub(crate) tag: Spawned,
    pub(crate) onto: Option<Entity>,
    /// The time that it has had in this step.
    pub(crate) seconds: f32,
}

impl Site<'_, '_> {
    /// Returns the entity, unless the admission makes it wait. An error changes nothing.
    pub(crate) fn build(&mut self, order: &Order<'_>) -> Result<Option<Entity>, InitError> {
        if let Some(entity) = order
            .onto
            .filter(|&entity: &Entity| !self.world.contains(entity))
        {
            return Err(InitError::Gone { entity });
        }
        let mut edit = |draft: &mut Draft<'_>, world: &World| {
            let reused: Option<EntityRef<'_>> = order
                .onto
                .and_then(|entity: Entity| world.entity(entity).ok());
            if let Some(reused) = reused {
                forget::<PreviousPosition>(reused, draft);
                forget::<InheritedVelocity>(reused, draft);
            }
            order.set_up(draft, self.paths, self.seed)?;
            let own = || {
                order
                    .profile
                    .types
                    .iter()
                    .copied()
                    .chain(draft.added_types())
            };
            match reused {
                Some(reused) => self.finding.check(|| own().chain(reused.component_types())),
                None => self.finding.check(own),
            }
            .map_err(misfit)?;
            if let Some(admission) = &mut self.admission
                && !admission.admit(draft, world, order.seconds)?
            {
                return Ok(false);
            }
            let position: Vec2 = draft.position();
            draft
                .get_mut::<PreviousPosition>()
                .into_iter()
                .for_each(|previous| previous.0 = position);
            Ok(true)
        };
        let built: Option<Entity> = order.profile.template.instantiate(
            self.world,
            self.builder,
            order.onto,
            order.tag,
            &mut edit,
        )?;
        if let (Some(entity), Some(admission)) = (built, &mut self.admission) {
            admission.entered(entity);
        }
        Ok(built)
    }
}

impl Order<'_> {
    fn set_up(&self, draft: &mut Draft<'_>, paths: &PathSet, seed: u64) -> Result<(), InitError> {
        // Generators follow from these alone, so nothing that another spawner, entity or
        // initializer does can reach them.
        let mut stream: StateHasher = StateHasher::new();
        (seed, self.tag.spawner, self.cursor.number).hash_state(&mut stream);
        let lend = |index: usize| {
            let mut hasher: StateHasher = stream.clone();
            (index as u64).hash_state(&mut hasher);
            Random::from_hash(hasher.finish())
        };

        self.profile.extras.iter().for_each(|add| add(draft));
        let (position, center): (Vec2, Vec2) = match (self.placer, self.emitter) {
            (Some(placer), _) => placer.place(self.cursor, &mut lend(0), paths, self.emitter)?,
            (None, Some(emitter)) => (emitter.position, emitter.position),
            (None, None) => (draft.position(), draft.position()),
        };
        draft.insert(Position(position));
        let context: Context<'_> = Context {
            paths,
            emitter: self.emitter,
            center,
            payload: self.payload,
        };
        for (index, initializer) in self.profile.initializers.iter().enumerate() {
            initializer.initialize(draft, self.cursor, &mut lend(index + 1), &context)?;
        }
        settle(draft, paths)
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
        other => InitError::other(other),
    }
}

/// Puts a follower or a patrol where a step of no time would.
fn settle(draft: &mut Draft<'_>, paths: &PathSet) -> Result<(), InitError> {
    let (position, heading): (Position, Heading) =
        if let Some(mut follow) = draft.get::<Follow>().copied() {
            let pose = follow
                .advance(paths, None, 0.0, |_, _| {})
                .map_err(InitError::other)?
                .ok_or(InitError::PathRemoved)?;
            let shifted: Option<Vec2> = draft
                .get()
                .map(|offset: &SideOffset| offset.apply(pose.position, pose.heading));
            (Position(shifted.unwrap_or(pose.position)), pose.heading)
        } else if let Some(mut patrol) = draft.get::<Patrol>().copied() {
            let mut position: Position = Position(draft.position());
            let heading: Heading = patrol
                .advance(&mut position, 0.0, |_, _| {})
                .map_err(InitError::other)?;
            (position, heading)
        } else {
            return Ok(());
        };
    draft.insert(position);
    if draft.get::<Steering>().is_none() {
        draft
            .get_mut::<Heading>()
            .into_iter()
            .for_each(|own| *own = heading);
    }
    Ok(())
}
