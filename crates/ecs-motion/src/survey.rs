//! Which of our components each archetype has, and whether they fit together.

use std::any::TypeId;
use std::sync::OnceLock;

use hecs::{Archetype, ArchetypeColumnMut, Component, Entity, World};

use crate::rows::Rows;
use crate::{Follow, Heading, MotionError, NextPath, Position, PreviousPosition, SideOffset};

/// The traffic mover's type, which lives in a crate that depends on this one.
static MOVER: OnceLock<TypeId> = OnceLock::new();

/// Tells the survey which component is the traffic mover.
pub fn declare_mover<T: Component>() {
    MOVER.get_or_init(TypeId::of::<T>);
}

/// The name of a behaviour of this crate that moves the archetype's entities.
pub fn other_behaviour(archetype: &Archetype) -> Option<&'static str> {
    let parts: Parts = Parts::of(archetype.component_types());
    BEHAVIOURS
        .into_iter()
        .find(|&part| part != Part::Mover && parts.has(part))
        .map(Part::name)
}

/// A component that is one of the [`Part`]s.
pub(crate) trait Known: Component {
    const PART: Part;
}

macro_rules! parts {
    ($($part:ident),*) => {
        /// One of our components.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Part {
            Mover,
            $($part),*
        }

        $(impl Known for $part {
            const PART: Part = Part::$part;
        })*

        impl Part {
            fn of(id: TypeId) -> Option<Self> {
                $(if id == TypeId::of::<$part>() {
                    return Some(Self::$part);
                })*
                (MOVER.get() == Some(&id)).then_some(Self::Mover)
            }

            fn name(self) -> &'static str {
                match self {
                    Self::Mover => "Mover",
                    $(Self::$part => stringify!($part)),*
                }
            }
        }
    };
}

parts!(
    Position,
    PreviousPosition,
    Heading,
    SideOffset,
    Follow,
    NextPath
);

/// An entity may have at most one of these.
const BEHAVIOURS: [Part; 2] = [Part::Follow, Part::Mover];

/// A component, and those of which it needs at least one.
const NEEDS: [(Part, &[Part]); 1] = [(Part::Follow, &[Part::Position])];

/// A set of our components.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parts(u32);

impl Parts {
    pub(crate) fn of(types: impl Iterator<Item = TypeId>) -> Self {
        Self(
            types
                .filter_map(Part::of)
                .fold(0, |set: u32, part: Part| set | 1 << part as u32),
        )
    }

    #[inline]
    pub(crate) fn has(self, part: Part) -> bool {
        self.0 & 1 << part as u32 != 0
    }

    /// What is wrong with an entity that has these components, if anything.
    pub(crate) fn check(self, entity: Entity) -> Result<(), MotionError> {
        let mut behaviours = BEHAVIOURS.into_iter().filter(|&part| self.has(part));
        if let (Some(first), Some(second)) = (behaviours.next(), behaviours.next()) {
            return Err(MotionError::ConflictingComponents {
                entity,
                first: first.name(),
                second: second.name(),
            });
        }
        for (part, any_of) in NEEDS {
            if self.has(part) && !any_of.iter().any(|&needed| self.has(needed)) {
                return Err(MotionError::MissingComponent {
                    entity,
                    component: any_of[0].name(),
                    needed_by: part.name(),
                });
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
struct Finding {
    /// A `Motion` may step several worlds, so each finding says which types it was made for.
    types: Vec<TypeId>,
    parts: Parts,
    faulty: bool,
}

/// What was found for each archetype. It spares small archetypes a lookup for each component.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey(Vec<Finding>);

impl Survey {
    /// Brings the findings up to date, and returns the fault of the least faulty entity.
    pub(crate) fn refresh(&mut self, world: &World) -> Result<(), MotionError> {
        if self.0.len() < world.archetypes().len() {
            self.0
                .resize_with(world.archetypes().len(), Finding::default);
        }
        let mut least: Option<(Entity, Parts)> = None;
        for (rows, finding) in Rows::with_empty(world).zip(&mut self.0) {
            let archetype: &Archetype = rows.archetype();
            if !archetype
                .component_types()
                .eq(finding.types.iter().copied())
            {
                finding.types.clear();
                finding.types.extend(archetype.component_types());
                finding.parts = Parts::of(archetype.component_types());
                finding.faulty = finding.parts.check(Entity::DANGLING).is_err();
            }
            if finding.faulty {
                let entities = (0..rows.len()).map(|row: usize| (rows.entity(row), finding.parts));
                least = entities.chain(least).min_by_key(|&(entity, _)| entity);
            }
        }
        least.map_or(Ok(()), |(entity, parts)| parts.check(entity))
    }

    /// The sound archetypes that hold entities with any of the wanted components.
    pub(crate) fn tables<'a>(
        &'a self,
        world: &'a World,
        wanted: &[Part],
    ) -> impl Iterator<Item = Table<'a>> + use<'a> {
        let wanted: u32 = wanted
            .iter()
            .fold(0, |set: u32, &part: &Part| set | 1 << part as u32);
        (Rows::with_empty(world).zip(&self.0))
            .filter(move |(rows, found)| {
                found.parts.0 & wanted != 0 && !found.faulty && rows.len() > 0
            })
            .map(|(rows, found)| Table {
                rows,
                parts: found.parts,
            })
    }
}

/// An archetype whose components fit together.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub(crate) rows: Rows<'a>,
    pub(crate) parts: Parts,
}

impl<'a> Table<'a> {
    /// The column of `T`, if the archetype has it.
    #[inline]
    pub(crate) fn column<T: Known>(self) -> Option<ArchetypeColumnMut<'a, T>> {
        (self.parts.has(T::PART)).then(|| self.rows.archetype().get::<&mut T>())?
    }
}
