//! A hash of simulation state that is the same on every target.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;
use std::sync::Arc;

use glam::Vec2;

/// State that hashes alike on every target and build, unlike with `std::hash`.
///
/// Feed it everything that decides the future. `usize` has no implementation, because its width
/// varies. [`impl_state_hash!`](crate::impl_state_hash) writes the implementation for a struct.
pub trait StateHash {
    /// Feeds this value to the hasher.
    fn hash_state(&self, hasher: &mut StateHasher);
}

/// Takes values through [`StateHash`] and gives 64 bits. It detects a desync; it does not
/// withstand a forger.
#[derive(Clone, Debug, Default)]
pub struct StateHasher(u64);

impl StateHasher {
    /// A hasher that has been fed nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hash of one value.
    pub fn hash(value: &(impl StateHash + ?Sized)) -> u64 {
        let mut hasher = Self::new();
        value.hash_state(&mut hasher);
        hasher.finish()
    }

    /// The hash of all that was fed so far.
    #[inline]
    pub fn finish(&self) -> u64 {
        self.0
    }

    /// One round of SplitMix64, whose every output bit depends on every input bit.
    #[inline]
    fn word(&mut self, word: u64) {
        let z = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = z ^ (z >> 31);
    }
}

/// Implements [`StateHash`] for a struct, or for an enum that is `Copy` and has no fields. Leaving a
/// field out does not compile.
///
/// `field => expression` hashes the expression in place of a field whose type has no
/// implementation, such as `kills => *kills as u64` for a `usize`.
///
/// ```
/// use path_core::{StateHasher, impl_state_hash};
///
/// struct Enemy;
/// struct Health(i32);
/// struct Tower { range: f32, kills: usize }
/// #[derive(Clone, Copy)]
/// enum Team { Red, Blue }
/// impl_state_hash!(enum Team);
/// impl_state_hash!(Enemy);
/// impl_state_hash!(Health(points));
/// impl_state_hash!(Tower { range, kills => *kills as u64 });
///
/// assert_ne!(StateHasher::hash(&Team::Red), StateHasher::hash(&Team::Blue));
/// assert_ne!(StateHasher::hash(&Health(1)), StateHasher::hash(&Health(2)));
/// ```
#[macro_export]
macro_rules! impl_state_hash {
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { &{ let _ = $field; $value } };
    (@impl $type:ident [$($pattern:tt)*] $($field:ident $(=> $value:expr)?),*) => {
        impl $crate::StateHash for $type {
            #[inline]
            fn hash_state(&self, _hasher: &mut $crate::StateHasher) {
                let Self $($pattern)* = self;
                $($crate::StateHash::hash_state(
                    $crate::impl_state_hash!(@value $field $($value)?),
                    _hasher,
                );)*
            }
        }
    };
    (enum $type:ident) => {
        impl $crate::StateHash for $type {
            #[inline]
            fn hash_state(&self, hasher: &mut $crate::StateHasher) {
                $crate::StateHash::hash_state(&(*self as i64), hasher);
            }
        }
    };
    ($type:ident) => {
        $crate::impl_state_hash!(@impl $type []);
    };
    ($type:ident ($($field:ident $(=> $value:expr)?),* $(,)?)) => {
        $crate::impl_state_hash!(@impl $type [($($field),*)] $($field $(=> $value)?),*);
    };
    ($type:ident { $($field:ident $(=> $value:expr)?),* $(,)? }) => {
        $crate::impl_state_hash!(@impl $type [{ $($field),* }] $($field $(=> $value)?),*);
    };
}

macro_rules! hash_as_word {
    ($($($type:ty),+ => |$value:ident| $word:expr;)*) => {$($(
        impl StateHash for $type {
            #[inline]
            fn hash_state(&self, hasher: &mut StateHasher) {
                let $value: $type = *self;
                hasher.word($word);
            }
        }
    )+)*};
}

hash_as_word! {
    bool, char, u8, u16, u32, u64, i8, i16, i32, i64 => |value| value as u64;
    NonZeroU64 => |value| value.get();
    // All NaNs are equal, since targets disagree on the bits of a NaN that they compute.
    f32 => |value| if value.is_nan() { u64::MAX } else { u64::from(value.to_bits()) };
    f64 => |value| if value.is_nan() { u64::MAX } else { value.to_bits() };
}

macro_rules! hash_through {
    ($($type:ty),*) => {$(
        impl<T: StateHash + ?Sized> StateHash for $type {
            #[inline]
            fn hash_state(&self, hasher: &mut StateHasher) {
                (**self).hash_state(hasher);
            }
        }
    )*};
}

hash_through!(&T, Box<T>, Arc<T>);

macro_rules! hash_tuples {
    () => {
        impl StateHash for () {
            fn hash_state(&self, _: &mut StateHasher) {}
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<$first: StateHash, $($rest: StateHash),*> StateHash for ($first, $($rest),*) {
            #[inline]
            #[allow(non_snake_case)]
            fn hash_state(&self, hasher: &mut StateHasher) {
                let ($first, $($rest),*) = self;
                $first.hash_state(hasher);
                $($rest.hash_state(hasher);)*
            }
        }
        hash_tuples!($($rest)*);
    };
}

hash_tuples!(A B C D E F G H);

impl StateHash for Vec2 {
    #[inline]
    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.x, self.y).hash_state(hasher);
    }
}

impl StateHash for str {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.as_bytes().hash_state(hasher);
    }
}

impl StateHash for String {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.as_str().hash_state(hasher);
    }
}

impl<T: StateHash> StateHash for [T] {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.word(self.len() as u64);
        self.iter().for_each(|item| item.hash_state(hasher));
    }
}

impl<T: StateHash, const N: usize> StateHash for [T; N] {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.as_slice().hash_state(hasher);
    }
}

impl<T: StateHash> StateHash for Vec<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.as_slice().hash_state(hasher);
    }
}

impl<Key: StateHash, Value: StateHash> StateHash for BTreeMap<Key, Value> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.word(self.len() as u64);
        self.iter().for_each(|entry| entry.hash_state(hasher));
    }
}

impl<T: StateHash> StateHash for BTreeSet<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.word(self.len() as u64);
        self.iter().for_each(|item| item.hash_state(hasher));
    }
}

#[cfg(feature = "hecs")]
impl StateHash for hecs::Entity {
    #[inline]
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.to_bits().hash_state(hasher);
    }
}

impl<T: StateHash> StateHash for Option<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.as_slice().hash_state(hasher);
    }
}
