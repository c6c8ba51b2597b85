//! What a spawner spawns, where and when.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use ecs_motion::hecs::Component;

use crate::template::Template;
use crate::{Components, Draft, Initializer, Placer, Source, Spawned, Waves};

/// Adds a copy of one component to a draft.
type Extra = dyn Fn(&mut Draft<'_>) + Send + Sync;

/// What a spawner spawns, where and when.
///
/// A draft starts as a copy of the components. It is placed, and then each initializer edits it
/// in turn. Every entity gets a `Position` and a [`Spawned`].
#[derive(Clone)]
#[must_use]
pub struct Profile {
    pub(crate) template: Arc<dyn Template>,
    /// The types in the template.
    pub(crate) types: Vec<TypeId>,
    pub(crate) extras: Vec<Arc<Extra>>,
    pub(crate) initializers: Vec<Arc<dyn Initializer>>,
    pub(crate) placer: Option<Placer>,
    pub(crate) source: Option<Source>,
    pub(crate) waves: Waves,
}

impl Profile {
    /// Entities that start with copies of these components, your own among them. Without
    /// [waves](Self::with_waves) they spawn only on demand.
    ///
    /// # Panics
    /// If two of them are of one type, or one is a `Spawned`.
    #[track_caller]
    pub fn new<T: Components>(components: T) -> Self {
        let types = T::types();
        let repeats = |(index, id)| types[..index].contains(id) || *id == TypeId::of::<Spawned>();
        assert!(
            !types.iter().enumerate().any(repeats),
            "a profile's components must differ in type, and not be Spawned"
        );
        Self {
            types,
            template: Arc::new(components),
            extras: Vec::new(),
            initializers: Vec::new(),
            placer: None,
            source: None,
            waves: Waves::new([]),
        }
    }

    /// With one more component, for a profile that is put together at run time.
    pub fn with_component<T: Component + Clone>(mut self, component: T) -> Self {
        self.extras
            .push(Arc::new(move |draft| draft.insert(component.clone())));
        self
    }

    /// With a placer. Without one, an entity starts on the source, or else keeps the position
    /// among its components.
    pub fn with_placer(mut self, placer: Placer) -> Self {
        self.placer = Some(placer);
        self
    }

    /// With one more initializer. Each draws from a generator of its own.
    pub fn with_initializer(mut self, initializer: impl Initializer) -> Self {
        self.initializers.push(Arc::new(initializer));
        self
    }

    /// Spawning from a point or an entity.
    pub fn with_source(mut self, source: Source) -> Self {
        self.source = Some(source);
        self
    }

    /// Spawning in one [`Wave`](crate::Wave) or in several.
    pub fn with_waves(mut self, waves: impl Into<Waves>) -> Self {
        self.waves = waves.into();
        self
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Profile")
            .field("placer", &self.placer)
            .field("source", &self.source)
            .field("waves", &self.waves)
            .finish_non_exhaustive()
    }
}
