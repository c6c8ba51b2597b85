//! The game's own value in a save: its fields, each under its name.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{SaveError, Written};
use crate::PathSet;

/// A value that is saved beside a world. [`impl_save_state!`](crate::impl_save_state) makes one of a struct.
pub trait SaveState {
    /// No part of the API.
    #[doc(hidden)]
    fn parts(&self) -> Vec<(&'static str, &dyn Part)>;

    /// No part of the API. The same, in the same order.
    #[doc(hidden)]
    fn parts_mut(&mut self) -> Vec<&mut dyn Part>;
}

/// Lets a struct be [saved](crate::Schema::save) beside a world: `impl_save_state!(Game { paths, registry, gold })`.
///
/// Each field that you list is a spawn `Registry`, or is `Clone`, `Send`, `Serialize` and
/// `Deserialize`. Followers go by the first that is a [`PathSet`]. A load leaves the other fields as
/// they are, and so too those that an older save has not.
#[macro_export]
macro_rules! impl_save_state {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::SaveState for $type {
            fn parts(&self) -> ::std::vec::Vec<(&'static str, &dyn $crate::internal::Part)> {
                ::std::vec![$((::std::stringify!($field), &self.$field)),*]
            }

            fn parts_mut(&mut self) -> ::std::vec::Vec<&mut dyn $crate::internal::Part> {
                ::std::vec![$(&mut self.$field),*]
            }
        }
    };
}

impl_save_state!(() {});

/// As a struct's field `paths`.
impl SaveState for PathSet {
    fn parts(&self) -> Vec<(&'static str, &dyn Part)> {
        vec![("paths", self)]
    }

    fn parts_mut(&mut self) -> Vec<&mut dyn Part> {
        vec![self]
    }
}

/// One field of a [`SaveState`].
pub trait Part: Any {
    /// Its record.
    fn save(&self) -> Result<Written, SaveError>;

    /// Reads the value that is to take its place.
    fn read(
        &self,
        from: &mut dyn erased_serde::Deserializer<'_>,
    ) -> Result<Box<dyn Any>, erased_serde::Error>;

    /// Takes what [`read`](Self::read) gave.
    fn replace(&mut self, new: Box<dyn Any>);
}

impl<T: Any + Clone + Send + Serialize + DeserializeOwned> Part for T {
    fn save(&self) -> Result<Written, SaveError> {
        Ok(Box::new(self.clone()))
    }

    fn read(
        &self,
        from: &mut dyn erased_serde::Deserializer<'_>,
    ) -> Result<Box<dyn Any>, erased_serde::Error> {
        Ok(Box::new(T::deserialize(from)?))
    }

    fn replace(&mut self, new: Box<dyn Any>) {
        *self = *new.downcast().expect("a part reads its own type");
    }
}

pub(super) fn as_paths(part: &dyn Any) -> Option<&PathSet> {
    part.downcast_ref()
}
