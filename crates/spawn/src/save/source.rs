//! A source in a save. Its payload is in the list of its type.

use std::any::Any;
use std::sync::Arc;

use ecs_motion::{Heading, LoadError, Parent, SaveError};
use path_core::internal::{AnyPoint, Point, Who};
use serde::{Deserialize, Serialize};

use super::{Payloads, Rules};
use crate::source::Payload;
use crate::{Profile, Source, Spawner};

#[derive(Serialize, Deserialize)]
pub(super) struct SourceRecord {
    entity: Option<Who>,
    position: AnyPoint,
    heading: Option<Heading>,
    velocity: Option<Point>,
    parent: Option<Parent>,
    target: Option<Who>,
    payload: Option<Place>,
}

/// Where a payload is.
#[derive(Serialize, Deserialize)]
enum Place {
    Profile,
    /// The name of its type, and its index among those.
    List(String, u32),
}

fn payload_of(profile: &Profile) -> Option<&Arc<dyn Payload>> {
    profile.source.as_ref()?.payload.as_ref()
}

impl SourceRecord {
    pub(super) fn of(
        source: &Source,
        spawner: &Spawner,
        rules: &Rules,
        payloads: &mut Payloads<&'static str>,
    ) -> Result<Self, SaveError> {
        let place = |payload: &Arc<dyn Payload>| {
            let id = (&**payload as &dyn Any).type_id();
            if let Some((&name, _)) = rules.payloads.iter().find(|(_, kind)| kind.id == id) {
                let list = payloads.entry(name).or_default();
                list.push(payload.clone());
                Ok(Place::List(name.to_owned(), list.len() as u32 - 1))
            } else if payload_of(&spawner.profile).is_some_and(|own| Arc::ptr_eq(own, payload)) {
                Ok(Place::Profile)
            } else {
                let what = format!("the payload of {:?}", spawner.name());
                Err(SaveError::not_saved(what, "Registry::with_saved_payload"))
            }
        };
        Ok(Self {
            entity: source.entity.map(Who),
            position: AnyPoint(source.position),
            heading: source.heading,
            velocity: source.velocity.map(Point),
            parent: source.parent,
            target: source.target.map(Who),
            payload: source.payload.as_ref().map(place).transpose()?,
        })
    }

    pub(super) fn restore(
        self,
        profile: &Profile,
        payloads: &Payloads<String>,
    ) -> Result<Source, LoadError> {
        let payload = match &self.payload {
            None => None,
            Some(Place::Profile) => payload_of(profile),
            Some(Place::List(name, index)) => {
                let found = payloads
                    .get(name)
                    .and_then(|list| list.get(*index as usize));
                Some(found.ok_or_else(|| LoadError::invalid("its payload is missing"))?)
            }
        };
        Ok(Source {
            entity: self.entity.map(Into::into),
            position: self.position.0,
            heading: self.heading,
            velocity: self.velocity.map(Into::into),
            payload: payload.cloned(),
            parent: self.parent,
            target: self.target.map(Into::into),
        })
    }
}
