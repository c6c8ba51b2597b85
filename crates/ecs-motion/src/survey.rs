//! Which of our components each archetype has, and whether they fit together.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use hecs::{Archetype, ArchetypeColumn, ArchetypeColumnMut, Component, Entity, World};

use crate::rows::Rows;
use crate::{
    Arena, Block, Direction, Follow, Goal, Heading, InheritedVelocity, Lifetime, MotionError,
    Move2D, NextPath, Patrol, Position, PreviousPosition, Schema, SideOffset, Steering,
    ThrustAlongHeading,
};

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

        /// Adds all of them to a schema.
        pub(crate) fn with_our_components(schema: Schema) -> Schema {
            schema$(.with::<$part>(concat!("wayfare::", stringify!($part))))*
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
    NextPath,
    Direction,
    ThrustAlongHeading,
    Move2D,
    InheritedVelocity,
    Steering,
    Goal,
    Arena,
    Lifetime,
    Patrol,
    Block
);

/// An entity may have at most one of these.
const BEHAVIOURS: [Part; 4] = [Part::Follow, Part::Move2D, Part::Patrol, Part::Mover];

/// A component, and those of which it needs at least one.
const NEEDS: [(Part, &[Part]); 11] = [
    (Part::Follow, &[Part::Position]),
    (Part::Move2D, &[Part::Position]),
    (Part::Move2D, &[Part::Direction]),
    (Part::Patrol, &[Part::Position]),
    (Part::Block, &[Part::Position]),
    (Part::Steering, &[Part::Heading]),
    (Part::ThrustAlongHeading, &[Part::Heading]),
    (Part::ThrustAlongHeading, &[Part::Direction]),
    (Part::Goal, &[Part::Position]),
    (Part::Goal, &[Part::Steering, Part::Direction]),
    (Part::Arena, &[Part::Move2D]),
];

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

    #[inline]
    pub(crate) fn has_any(self, parts: &[Part]) -> bool {
        self.0 & Self::with(parts).0 != 0
    }

    #[inline]
    fn with(parts: &[Part]) -> Self {
        Self(
            parts
                .iter()
                .fold(0, |set: u32, &part: &Part| set | 1 << part as u32),
        )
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
        // A direction that follows the heading leaves a goal only the steering to work with.
        let nosed: Option<(Part, &[Part])> = self
            .has(Part::ThrustAlongHeading)
            .then_some((Part::Goal, &[Part::Steering]));
        for (part, any_of) in NEEDS.into_iter().chain(nosed) {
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

/// What was found for one list of component types.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finding {
    /// A `Motion` may step several worlds, so each finding says which types it was made for.
    fingerprint: u64,
    pub(crate) parts: Parts,
    pub(crate) faulty: bool,
}

impl Finding {
    /// What a step would find wrong with an entity of these types, which has no id yet.
    #[inline]
    pub fn check<I: Iterator<Item = TypeId>>(
        &mut self,
        types: impl Fn() -> I,
    ) -> Result<(), MotionError> {
        self.update(types);
        if self.faulty {
            self.parts.check(Entity::DANGLING)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn update<I: Iterator<Item = TypeId>>(&mut self, types: impl Fn() -> I) {
        let mut sum: Fingerprint = Fingerprint(0);
        types().for_each(|id: TypeId| id.hash(&mut sum));
        if sum.0 != self.fingerprint {
            self.fingerprint = sum.0;
            self.parts = Parts::of(types());
            self.faulty = self.parts.check(Entity::DANGLING).is_err();
        }
    }
}

/// Adds up type ids, which are good hashes already.
struct Fingerprint(u64);

impl Hasher for Fingerprint {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.as_chunks::<8>().0 {
            self.0 = self.0.wrapping_add(u64::from_ne_bytes(*word));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// What was found for each archetype. It spares small archetypes a lookup for each component.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    findings: Vec<Finding>,
    /// All parts that occur, so that a system with nothing to do costs nothing.
    present: Parts,
    followers: Tally,
}

/// The archetypes that hold entities with some component, summed up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) archetypes: usize,
    pub(crate) rows: usize,
    pub(crate) parts: Parts,
    pub(crate) faulty: bool,
}

impl Survey {
    /// Brings the findings up to date, and returns the fault of the least faulty entity.
    pub(crate) fn refresh(&mut self, world: &World) -> Result<(), MotionError> {
        if self.findings.len() < world.archetypes().len() {
            self.findings
                .resize_with(world.archetypes().len(), Finding::default);
        }
        (self.present, self.followers) = Default::default();
        let mut least: Option<(Entity, Parts)> = None;
        for (rows, finding) in Rows::with_empty(world).zip(&mut self.findings) {
            finding.update(|| rows.archetype().component_types());
            self.present.0 |= finding.parts.0;
            if finding.parts.has(Part::Follow) && rows.len() > 0 {
                self.followers.archetypes += 1;
                self.followers.rows += rows.len();
                self.followers.parts.0 |= finding.parts.0;
                self.followers.faulty |= finding.faulty;
            }
            if finding.faulty {
                let entities = (0..rows.len()).map(|row: usize| (rows.entity(row), finding.parts));
                least = entities.chain(least).min_by_key(|&(entity, _)| entity);
            }
        }
        least.map_or(Ok(()), |(entity, parts)| parts.check(entity))
    }

    pub(crate) fn followers(&self) -> Tally {
        self.followers
    }

    /// The sound archetypes that hold entities with any of the wanted components.
    pub(crate) fn tables<'a>(
        &'a self,
        world: &'a World,
        wanted: &[Part],
    ) -> impl Iterator<Item = Table<'a>> + use<'a> {
        let wanted: u32 = Parts::with(wanted).0;
        let findings: &[Finding] = if wanted & self.present.0 == 0 {
            &[]
        } else {
            &self.findings
        };
        (Rows::with_empty(world).zip(findings))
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

    /// As [`column`](Self::column), to read only.
    #[inline]
    pub(crate) fn read<T: Known>(self) -> Option<ArchetypeColumn<'a, T>> {
        (self.parts.has(T::PART)).then(|| self.rows.archetype().get::<&T>())?
    }

    /// The headings, unless a `Steering` has taken them over from the direction of travel.
    #[inline]
    pub(crate) fn travel_headings(self) -> Option<ArchetypeColumnMut<'a, Heading>> {
        self.column::<Heading>()
            .filter(|_| !self.parts.has(Part::Steering))
    }
}
