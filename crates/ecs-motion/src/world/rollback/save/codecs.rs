//! How each name in a save is written and read.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use erased_serde::{Deserializer, Error};
use hecs::{Archetype, Component};
use path_core::internal::{ensure, refuse};
use path_core::{LoadError, PathSet, StateHash};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::column::{Column, read_column};
use super::{SaveError, Written};
use crate::world::Kind;
use crate::world::rollback::column::Saved;
use crate::{
    Arena, Block, Direction, Follow, Goal, Grip, Heading, InheritedVelocity, KnockBack, Laps, Lead,
    Lifetime, Move2D, NextPath, Pace, Parent, Patrol, Position, PreviousPosition, Rounding, Schema,
    SideOffset, Steering, ThrustAlongHeading, TurnArc,
};

type Write =
    dyn Fn(&Archetype, &PathSet) -> Result<Written, SaveError> + Send + Sync + RefUnwindSafe;
/// Reads a column of so many rows.
type Read = dyn Fn(&mut dyn Deserializer<'_>, usize, &PathSet) -> Result<Box<dyn Saved>, Error>
    + Send
    + Sync
    + RefUnwindSafe;
/// Reads past a column of so many rows, or else past one record.
type Skip = fn(&str, &mut dyn Deserializer<'_>, Option<usize>) -> Result<(), Error>;
/// Gives a loaded part, the second, what is code in the one that it replaces.
type Bequest = fn(&dyn Any, &mut dyn Any);

#[derive(Clone, Default)]
pub(in crate::world::rollback) struct Codecs {
    writers: BTreeMap<TypeId, Arc<Write>>,
    readers: BTreeMap<&'static str, Arc<Read>>,
    dropped: BTreeMap<&'static str, Skip>,
    pub(super) bequests: Vec<Bequest>,
}

impl fmt::Debug for Codecs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.readers.keys()).finish()
    }
}

impl Codecs {
    pub(super) fn write(
        &self,
        kind: &Kind,
        archetype: &Archetype,
        paths: &PathSet,
    ) -> Result<Written, SaveError> {
        let missing = || {
            SaveError::not_saved(
                format!("the component {:?}", kind.name),
                "Schema::with_saved",
            )
        };
        self.writers.get(&kind.id).ok_or_else(missing)?(archetype, paths)
    }

    /// A column, unless it is dropped.
    pub(super) fn read(
        &self,
        name: &str,
        from: &mut dyn Deserializer<'_>,
        rows: usize,
        paths: &PathSet,
    ) -> Result<Option<Box<dyn Saved>>, Error> {
        match (self.readers.get(name), self.dropped.get(name)) {
            (Some(read), _) => read(from, rows, paths).map(Some),
            (None, Some(skip)) => skip(name, from, Some(rows)).map(|()| None),
            (None, None) => Err(refuse(LoadError::unknown("component", name))),
        }
    }

    pub(super) fn skip_part(
        &self,
        name: &str,
        from: &mut dyn Deserializer<'_>,
    ) -> Result<(), Error> {
        let unknown = || refuse::<Error>(LoadError::unknown("field", name));
        self.dropped.get(name).ok_or_else(unknown)?(name, from, None)
    }

    fn add_reader<T: Component + Clone, Record: DeserializeOwned>(
        &mut self,
        name: &'static str,
        load: impl Fn(Vec<Record>, &PathSet) -> Result<Vec<T>, LoadError>
        + Send
        + Sync
        + RefUnwindSafe
        + 'static,
    ) {
        let read = move |from: &mut dyn Deserializer<'_>, rows: usize, paths: &PathSet| {
            let records: Vec<Record> = read_column(name, from, rows)?;
            let column = ensure(records.len() == rows, "an entity lacks its record")
                .and_then(|()| load(records, paths));
            Ok(Box::new(column.map_err(refuse::<Error>)?) as Box<dyn Saved>)
        };
        self.readers.insert(name, Arc::new(read));
    }
}

/// `collect` knows no length through a `Result`, and so would copy the column as it grows.
fn convert<A, B, E>(
    all: impl ExactSizeIterator<Item = A>,
    to: impl Fn(A) -> Result<B, E>,
) -> Result<Vec<B>, E> {
    let mut column: Vec<B> = Vec::with_capacity(all.len());
    for one in all {
        column.push(to(one)?);
    }
    Ok(column)
}

impl Schema {
    /// As [`with`](Self::with), and the type is [saved](Self::save) too. A behaviour's name is that
    /// of its [`Description`](crate::Description).
    ///
    /// # Panics
    /// As for [`with`](Self::with).
    #[must_use]
    #[track_caller]
    pub fn with_saved<T>(self, name: &'static str) -> Self
    where
        T: Component + Clone + StateHash + Serialize + DeserializeOwned,
    {
        self.with_saved_column::<T, T>(name, |all, _| Ok(all.to_vec()), |all, _| Ok(all))
    }

    /// The same for a type that is saved as a record, such as one that holds a [`Follow`], or that
    /// has rules to check.
    ///
    /// # Panics
    /// As for [`with`](Self::with).
    #[must_use]
    #[track_caller]
    pub fn with_saved_as<T, Record>(
        self,
        name: &'static str,
        save: fn(&T, &PathSet) -> Result<Record, SaveError>,
        load: fn(Record, &PathSet) -> Result<T, LoadError>,
    ) -> Self
    where
        T: Component + Clone + StateHash,
        Record: Serialize + DeserializeOwned + Send + 'static,
    {
        self.with_saved_column(
            name,
            move |all: &[T], paths| convert(all.iter(), |one| save(one, paths)),
            move |all, paths| convert(all.into_iter(), |one| load(one, paths)),
        )
    }

    /// Loads what older saves have under `old_name` as a `T`. So to change a type, register it under
    /// a new name and keep the old one's shape.
    #[must_use]
    pub fn with_older<Old: DeserializeOwned + Into<T>, T: Component + Clone>(
        mut self,
        old_name: &'static str,
    ) -> Self {
        let load = |all: Vec<Old>, _: &PathSet| Ok(all.into_iter().map(Old::into).collect());
        self.codecs.add_reader::<T, Old>(old_name, load);
        self
    }

    /// Passes over a component, or a field of the state, that older saves have under this name.
    /// `Old` is its shape. In a format that describes itself, `serde::de::IgnoredAny` will do.
    #[must_use]
    pub fn dropping<Old: DeserializeOwned>(mut self, name: &'static str) -> Self {
        self.codecs.readers.remove(name);
        self.codecs
            .dropped
            .insert(name, |name, from, rows| match rows {
                Some(rows) => read_column::<Old>(name, from, rows).map(drop),
                None => Old::deserialize(from).map(drop),
            });
        self
    }

    /// No part of the API. A record for each component, where one may depend on those before it.
    #[doc(hidden)]
    #[must_use]
    #[track_caller]
    pub fn with_saved_column<T, Record>(
        mut self,
        name: &'static str,
        save: impl Fn(&[T], &PathSet) -> Result<Vec<Record>, SaveError>
        + Send
        + Sync
        + RefUnwindSafe
        + 'static,
        load: impl Fn(Vec<Record>, &PathSet) -> Result<Vec<T>, LoadError>
        + Send
        + Sync
        + RefUnwindSafe
        + 'static,
    ) -> Self
    where
        T: Component + Clone + StateHash,
        Record: Serialize + DeserializeOwned + Send + 'static,
    {
        let write = move |archetype: &Archetype, paths: &PathSet| {
            let column = archetype
                .get::<&T>()
                .expect("the archetype has this column");
            Ok(Box::new(Column(name, save(&column, paths)?)) as Written)
        };
        self.codecs
            .writers
            .insert(TypeId::of::<T>(), Arc::new(write));
        self.codecs.add_reader(name, load);
        self.with::<T>(name)
    }

    /// No part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_bequest(mut self, bequest: Bequest) -> Self {
        self.codecs.bequests.push(bequest);
        self
    }

    pub(in crate::world::rollback) fn with_saved_built_ins(self) -> Self {
        crate::behaviour::shuttle::register(self)
            .with_saved::<Arena>("wayfare::Arena")
            .with_saved::<Block>("wayfare::Block")
            .with_saved::<Direction>("wayfare::Direction")
            .with_saved::<Goal>("wayfare::Goal")
            .with_saved::<Grip>("wayfare::Grip")
            .with_saved::<Heading>("wayfare::Heading")
            .with_saved::<InheritedVelocity>("wayfare::InheritedVelocity")
            .with_saved::<KnockBack>("wayfare::KnockBack")
            .with_saved::<Laps>("wayfare::Laps")
            .with_saved::<Lead>("wayfare::Lead")
            .with_saved::<Lifetime>("wayfare::Lifetime")
            .with_saved::<Move2D>("wayfare::Move2D")
            .with_saved::<NextPath>("wayfare::NextPath")
            .with_saved::<Pace>("wayfare::Pace")
            .with_saved::<Parent>("wayfare::Parent")
            .with_saved::<Patrol>("wayfare::Patrol")
            .with_saved::<Position>("wayfare::Position")
            .with_saved::<PreviousPosition>("wayfare::PreviousPosition")
            .with_saved::<Rounding>("wayfare::Rounding")
            .with_saved::<SideOffset>("wayfare::SideOffset")
            .with_saved::<Steering>("wayfare::Steering")
            .with_saved::<ThrustAlongHeading>("wayfare::ThrustAlongHeading")
            .with_saved::<TurnArc>("wayfare::TurnArc")
            .with_saved_as("wayfare::Follow", Follow::to_record, Follow::from_record)
    }
}
