//! What sets up a spawned entity, and what it gets to see.

use std::any::Any;

use ecs_motion::{PathId, PathSet, Trajectory, Vec2};

use crate::{Draft, Emitter, InitError, Random};

/// Sets up the draft of a spawned entity.
///
/// It keeps no state: it counts by the cursor's spawn number and draws from the generator that it
/// is lent. So reset and rollback have nothing to miss. A function or closure with the arguments
/// of [`initialize`](Self::initialize) is an initializer too.
///
/// ```
/// use spawn::{Context, Cursor, Draft, InitError, Profile, Random};
///
/// #[derive(Clone)]
/// struct Health(u32);
///
/// fn toughen(draft: &mut Draft, cursor: Cursor, random: &mut Random, _: &Context) -> Result<(), InitError> {
///     draft.require::<Health>()?.0 += 5 * cursor.wave + random.below(3);
///     Ok(())
/// }
///
/// let profile = Profile::new((Health(10),)).with_initializer(toughen);
/// ```
pub trait Initializer: Send + Sync + 'static {
    /// Edits the draft.
    ///
    /// # Errors
    /// Any error keeps the entity out of the world.
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        random: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError>;

    /// This initializer and then another, as one.
    fn then<Next: Initializer>(self, next: Next) -> Chain<Self, Next>
    where
        Self: Sized,
    {
        Chain(self, next)
    }
}

impl<F> Initializer for F
where
    F: Fn(&mut Draft<'_>, Cursor, &mut Random, &Context<'_>) -> Result<(), InitError>
        + Send
        + Sync
        + 'static,
{
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        random: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        self(draft, cursor, random, context)
    }
}

/// Two initializers, one after the other. See [`Initializer::then`].
#[derive(Clone, Copy, Debug)]
pub struct Chain<First, Next>(First, Next);

impl<First: Initializer, Next: Initializer> Initializer for Chain<First, Next> {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        random: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        self.0.initialize(draft, cursor, random, context)?;
        self.1.initialize(draft, cursor, random, context)
    }
}

/// Which of its spawner's entities a draft is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cursor {
    /// Its place in its batch, from 0.
    pub index: u32,
    /// The size of its batch.
    pub count: u32,
    /// How many entities the spawner has spawned before it, since the last reset.
    pub number: u64,
    /// Its wave, from 0 through all repeats; for a spawn on demand, the wave in progress.
    pub wave: u32,
}

impl Cursor {
    /// This place in the first batch, which has `count` entities, for testing an initializer.
    ///
    /// # Panics
    /// Unless the index is below the count.
    #[track_caller]
    pub fn new(index: u32, count: u32) -> Self {
        assert!(index < count, "a batch of {count} has no entity {index}");
        Self {
            index,
            count,
            number: u64::from(index),
            wave: 0,
        }
    }

    /// Its place in its batch from 0 to 1, both included. A batch of one is at 0.5.
    pub fn fraction(self) -> f32 {
        if self.count > 1 {
            self.index as f32 / (self.count - 1) as f32
        } else {
            0.5
        }
    }

    /// Its place around something whose end is its start: from 0 to just short of 1.
    pub(crate) fn around(self) -> f32 {
        self.index as f32 / self.count as f32
    }
}

/// The circumstances of a spawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The game's paths.
    pub paths: &'a PathSet,
    /// What it is spawned from, if the spawn has a [`Source`](crate::Source).
    pub emitter: Option<Emitter>,
    /// The middle of the placer's shape.
    pub center: Vec2,
    /// The path that the spawner was [given](crate::Spawner::set_path), if any.
    pub path: Option<PathId>,
    /// The trajectory of the source's [target](crate::Source::with_target), from the moment of the spawn.
    pub target: Option<&'a Trajectory<'a>>,
    pub(crate) payload: Option<&'a dyn Any>,
}

impl<'a> Context<'a> {
    /// With no source and its centre at the origin, for testing an initializer. Assign what it needs.
    pub fn new(paths: &'a PathSet) -> Self {
        Self {
            paths,
            emitter: None,
            center: Vec2::ZERO,
            path: None,
            target: None,
            payload: None,
        }
    }

    /// With a payload, as a source would give it.
    #[must_use]
    pub fn with_payload(mut self, payload: &'a dyn Any) -> Self {
        self.payload = Some(payload);
        self
    }

    /// The source's payload, if it has one of this type.
    pub fn payload<T: Any>(&self) -> Option<&'a T> {
        self.payload?.downcast_ref()
    }
}
