//! Which behaviours a set of component types has, and whether they fit together.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use hecs::Entity;

use super::Behaviours;
use super::follow::EXTRAS;
use crate::MotionError;

/// What was found for one set of types, under one list. It is worked out again only for other types.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    /// A `Motion` may step several worlds, so each says which types it was made for.
    fingerprint: u64,
    /// A bit for each of the list's behaviours that is among the types.
    pub behaviours: u64,
    /// The [`sieve_bits`] of each type. It spares most lookups of a type that is not there.
    pub sieve: u64,
    /// Whether one lacks what it needs, or two conflict.
    pub faulty: bool,
    /// Whether one of them owns the position.
    pub(crate) moved: bool,
    /// Whether it is sound, and has nothing optional that a follower's step would take.
    pub(crate) bare: bool,
}

impl Fit {
    /// Brings it up to date, and returns what a step would find wrong with such an entity.
    #[inline]
    pub fn check<I: Iterator<Item = TypeId>>(
        &mut self,
        list: &Behaviours,
        entity: Entity,
        types: impl Fn() -> I,
    ) -> Result<(), MotionError> {
        self.update(list, &types);
        if self.faulty {
            list.check(entity, |id| types().any(|own| own == id))
        } else {
            Ok(())
        }
    }

    /// Brings it up to date.
    #[inline]
    pub fn update<I: Iterator<Item = TypeId>>(
        &mut self,
        list: &Behaviours,
        types: &impl Fn() -> I,
    ) {
        let fingerprint = types().fold(0, |sum: u64, id| sum.wrapping_add(number_of(id)));
        if fingerprint != self.fingerprint {
            *self = Self::find(list, fingerprint, types);
        }
    }

    #[cold]
    fn find<I: Iterator<Item = TypeId>>(
        list: &Behaviours,
        fingerprint: u64,
        types: &impl Fn() -> I,
    ) -> Self {
        let sieve = types().fold(0, |sieve, id| sieve | sieve_bits(id));
        let has = |id| may_have(sieve, id) && types().any(|own| own == id);
        let bits = list.entries().zip(0..);
        let faulty = list.check(Entity::DANGLING, has).is_err();
        Self {
            fingerprint,
            behaviours: bits.fold(0, |set, (entry, bit)| set | u64::from(has(entry.id)) << bit),
            sieve,
            faulty,
            moved: list.entries().any(|entry| entry.moves() && has(entry.id)),
            bare: !faulty && !EXTRAS.into_iter().any(has),
        }
    }
}

/// Two of 64 bits, picked by a type.
#[inline(always)]
pub fn sieve_bits(id: TypeId) -> u64 {
    1 << (number_of(id) % 64) | 1 << (number_of(id) / 64 % 64)
}

/// Whether a type may be among those whose bits a sieve has.
#[inline(always)]
pub fn may_have(sieve: u64, id: TypeId) -> bool {
    sieve_bits(id) & !sieve == 0
}

/// A type's id is a good hash already.
#[inline(always)]
fn number_of(id: TypeId) -> u64 {
    struct Sum(u64);

    impl Hasher for Sum {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            for word in bytes.as_chunks().0 {
                self.0 = self.0.wrapping_add(u64::from_ne_bytes(*word));
            }
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut sum = Sum(0);
    id.hash(&mut sum);
    sum.0
}
