//! Maps whose items have types that only a name tells.

use std::fmt;

use erased_serde::Error;
use path_core::LoadError;
use path_core::internal::{refuse, take_refusal};
use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};

/// A record of any type.
pub type Written = Box<dyn erased_serde::Serialize + Send>;

/// Records under their names.
#[derive(Default)]
#[allow(missing_debug_implementations, reason = "a record has none")]
pub struct Named(pub Vec<(&'static str, Written)>);

impl Serialize for Named {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, record)| (name, record)))
    }
}

/// Reads what was written as [`Named`], and has `read` take each record.
pub fn read_named<'de>(
    read: impl FnMut(&str, &mut dyn erased_serde::Deserializer<'de>) -> Result<(), Error>,
) -> impl DeserializeSeed<'de, Value = ()> {
    Entries(read)
}

struct Entries<F>(F);

struct Entry<'a, F>(&'a str, &'a mut F);

impl<'de, F> DeserializeSeed<'de> for Entries<F>
where
    F: FnMut(&str, &mut dyn erased_serde::Deserializer<'de>) -> Result<(), Error>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_map(self)
    }
}

impl<'de, F> Visitor<'de> for Entries<F>
where
    F: FnMut(&str, &mut dyn erased_serde::Deserializer<'de>) -> Result<(), Error>,
{
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("records under their names")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            map.next_value_seed(Entry(&name, &mut self.0))?;
        }
        Ok(())
    }
}

impl<'de, F> DeserializeSeed<'de> for Entry<'_, F>
where
    F: FnMut(&str, &mut dyn erased_serde::Deserializer<'de>) -> Result<(), Error>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let read = (self.1)(self.0, &mut <dyn erased_serde::Deserializer>::erase(from));
        read.map_err(|error| {
            let cause = || LoadError::unreadable(format_args!("{}: {error}", self.0));
            refuse(take_refusal().map_or_else(cause, |cause| cause.within(self.0)))
        })
    }
}
