//! The records of one component in one table.
//!
//! A format reaches them through erased-serde, at 20 to 70 ns a field. So in a binary format those
//! of Wayfare's own types are packed into one string of postcard's bytes, which is ten times as
//! fast. A game's types are not, since they may need a format that describes itself.

use std::fmt;
use std::marker::PhantomData;

use erased_serde::Error;
use path_core::LoadError;
use path_core::internal::{refuse, take_refusal};
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer, ser};

fn is_packed(name: &str, is_human_readable: bool) -> bool {
    name.starts_with("wayfare::") && !is_human_readable
}

/// A component's name, and its records.
pub(super) struct Column<Record>(pub(super) &'static str, pub(super) Vec<Record>);

impl<Record: Serialize> Serialize for Column<Record> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match is_packed(self.0, to.is_human_readable()) {
            true => to.serialize_bytes(&postcard::to_stdvec(&self.1).map_err(ser::Error::custom)?),
            false => self.1.serialize(to),
        }
    }
}

/// Reads at most so many records. Those of no bytes could otherwise go on for ever.
pub(super) fn read_column<Record: DeserializeOwned>(
    name: &str,
    from: &mut dyn erased_serde::Deserializer<'_>,
    most: usize,
) -> Result<Vec<Record>, Error> {
    match is_packed(name, from.is_human_readable()) {
        true => from.deserialize_byte_buf(UpTo(most, PhantomData)),
        false => from.deserialize_seq(UpTo(most, PhantomData)),
    }
}

struct UpTo<Record>(usize, PhantomData<Record>);

impl<'de, Record: DeserializeOwned> Visitor<'de> for UpTo<Record> {
    type Value = Vec<Record>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} records", self.0)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Vec<Record>, E> {
        let read = postcard::Deserializer::from_bytes(bytes).deserialize_seq(self);
        read.map_err(|error| refuse(take_refusal().unwrap_or_else(|| LoadError::unreadable(error))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Record>, A::Error> {
        let mut records: Vec<Record> = Vec::with_capacity(self.0);
        while let Some(record) = list.next_element()? {
            if records.len() == self.0 {
                return Err(de::Error::invalid_length(self.0 + 1, &self));
            }
            records.push(record);
        }
        Ok(records)
    }
}
