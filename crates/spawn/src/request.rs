//! A spawn on demand.

use std::{fmt, slice};

use ecs_motion::Entity;

use crate::{Admission, Source};

/// A spawn on demand, for [`Registry::spawn`](crate::Registry::spawn). A name alone asks for one entity.
#[must_use]
pub struct Request<'a> {
    pub(crate) name: &'a str,
    pub(crate) count: u32,
    pub(crate) source: Option<&'a Source>,
    pub(crate) onto: Option<Entity>,
    pub(crate) admission: Option<&'a mut dyn Admission>,
}

impl<'a> Request<'a> {
    /// A batch of `count` entities from the spawner of this name.
    pub fn new(name: &'a str, count: u32) -> Self {
        Self {
            name,
            count,
            source: None,
            onto: None,
            admission: None,
        }
    }

    /// Sets up an entity that exists, as a game that pools does. It gets the profile's components
    /// afresh and keeps its others, with its inherited velocity and previous position cleared.
    pub fn onto(name: &'a str, entity: Entity) -> Self {
        Self {
            onto: Some(entity),
            ..Self::new(name, 1)
        }
    }

    /// From this source, in place of the spawner's own.
    pub fn with_source(mut self, source: &'a Source) -> Self {
        self.source = Some(source);
        self
    }

    /// Through an admission, such as a traffic network. The batch ends at its first refusal.
    pub fn with_admission(mut self, admission: &'a mut dyn Admission) -> Self {
        self.admission = Some(admission);
        self
    }
}

impl<'a> From<&'a str> for Request<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name, 1)
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Request")
            .field("name", &self.name)
            .field("count", &self.count)
            .finish_non_exhaustive()
    }
}

/// The entities of a spawn on demand. They are in the world whether or not this is read.
#[derive(Clone, Debug)]
pub struct Batch<'a>(pub(crate) slice::Iter<'a, Entity>);

impl Iterator for Batch<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.0.next().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Batch<'_> {}
