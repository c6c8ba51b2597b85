//! Spawners whose source names entities that did not exist when the scene was read.

use std::collections::BTreeMap;

use ecs_motion::{Entity, Heading, Parent, Vec2};
use spawn::Source;

use crate::script::Target;

/// What a spawner stands on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Footing {
    Point(Vec2),
    Emitter(Target),
    Parent {
        parent: Target,
        place: Vec2,
        turns: bool,
    },
}

/// A spawner's source, as the scene gives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mount {
    pub(crate) footing: Footing,
    pub(crate) heading: Option<Heading>,
    /// Whom its shots lead.
    pub(crate) lead: Option<Target>,
}

impl Mount {
    /// The entities that it waits for.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Target> + use<> {
        let under = match self.footing {
            Footing::Point(_) => None,
            Footing::Emitter(target) | Footing::Parent { parent: target, .. } => Some(target),
        };
        under.into_iter().chain(self.lead)
    }

    /// Its source, once all those have spawned.
    pub(crate) fn source(&self, known: &BTreeMap<Target, Option<Entity>>) -> Option<Source> {
        let find = |target| *known.get(&target)?;
        let mut source = match self.footing {
            Footing::Point(point) => Source::at(point),
            Footing::Emitter(target) => Source::entity(find(target)?),
            Footing::Parent {
                parent,
                place,
                turns,
            } => {
                let parent = Parent::new(find(parent)?)
                    .with_place(place)
                    .with_turning(turns);
                Source::in_frame_of(parent.with_facing(self.heading.unwrap_or_default().vector()))
            }
        };
        if let Some(target) = self.lead {
            source = source.with_target(find(target)?);
        }
        // A spawner at a point always has one.
        let is_point = matches!(self.footing, Footing::Point(_));
        let heading = self.heading.or(is_point.then(Heading::default));
        Some(heading.into_iter().fold(source, |source, heading| {
            source.with_heading(heading.vector())
        }))
    }
}
