//! What many records of one list have in common is written once.

use std::collections::BTreeMap;

use path_core::LoadError;
use serde::{Deserialize, Serialize};

/// A record, or the number of an earlier one in the same list.
#[derive(Debug, Serialize, Deserialize)]
pub enum Shared<Record> {
    /// Its first use.
    New(Record),
    /// Counted among the new ones, from 0.
    Same(u32),
}

/// The number of each record that has been written, by its hash.
#[derive(Debug, Default)]
pub struct Sharer(BTreeMap<u64, u32>);

impl Sharer {
    /// The record of what has this hash.
    pub fn share<Record>(&mut self, hash: u64, record: impl FnOnce() -> Record) -> Shared<Record> {
        let next = self.0.len() as u32;
        match *self.0.entry(hash).or_insert(next) {
            number if number == next => Shared::New(record()),
            number => Shared::Same(number),
        }
    }
}

impl<Record> Shared<Record> {
    /// Its value. `earlier` keeps those of the list so far.
    pub fn restore<T: Clone>(
        self,
        earlier: &mut Vec<T>,
        restore: impl FnOnce(Record) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let index = match self {
            Self::Same(number) => number as usize,
            Self::New(record) => {
                earlier.push(restore(record)?);
                earlier.len() - 1
            }
        };
        (earlier.get(index).cloned())
            .ok_or_else(|| LoadError::invalid("it shares a record that is not there"))
    }
}
