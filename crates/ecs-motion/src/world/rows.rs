//! The entities that a behaviour steps in one call, and their columns.

use std::any::TypeId;
use std::ops::{Deref, DerefMut};
use std::{fmt, slice};

use hecs::{ArchetypeColumn, ArchetypeColumnMut, Component, Entity, EntityRef, Ref, RefMut, World};

use super::Table;
use crate::behaviour::{Fit, may_have};
use crate::error::name_of;
use crate::{Heading, Steering};

/// All of a table, or one entity of it.
#[derive(Clone, Copy)]
enum Either<All, One> {
    All(All),
    One(One),
}

/// Entities that have the same components: an archetype, or one entity that catches up.
///
/// # Panics
/// As in hecs, taking a column panics while that column is being written, and so does writing one
/// that is being read. A behaviour's own column is being written all through its step.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    source: Either<Table<'a>, EntityRef<'a>>,
    sieve: u64,
    moved: bool,
    /// Whether they have nothing optional that a follower's step would take.
    pub(crate) bare: bool,
    /// The archetype's place in its world, by which a kernel finds what it noted for these rows.
    pub(crate) index: usize,
}

impl<'a> Rows<'a> {
    #[inline]
    pub(super) fn all(table: Table<'a>, index: usize, fit: &Fit) -> Self {
        Self {
            source: Either::All(table),
            sieve: fit.sieve,
            moved: fit.moved,
            bare: fit.bare,
            index,
        }
    }

    #[inline]
    pub(super) fn one(entity: EntityRef<'a>, fit: &Fit) -> Self {
        Self {
            source: Either::One(entity),
            sieve: fit.sieve,
            moved: fit.moved,
            bare: fit.bare,
            index: 0,
        }
    }

    /// One of them alone.
    pub(crate) fn only(self, world: &'a World, row: usize) -> Self {
        let entity = world
            .entity(self.entity(row))
            .expect("a row's entity is in its world");
        Self {
            source: Either::One(entity),
            ..self
        }
    }

    /// Whether a behaviour owns their position.
    #[inline]
    pub(crate) fn is_moved(self) -> bool {
        self.moved
    }

    /// The entity in a row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn entity(self, row: usize) -> Entity {
        match self.source {
            Either::All(table) => table.entity(row),
            Either::One(entity) => [entity.entity()][row],
        }
    }

    #[inline(always)]
    fn may_have<T: Component>(self) -> bool {
        may_have(self.sieve, TypeId::of::<T>())
    }

    /// Whether they have this component.
    #[inline]
    pub fn has<T: Component>(self) -> bool {
        self.may_have::<T>()
            && match self.source {
                Either::All(table) => table.archetype().has::<T>(),
                Either::One(entity) => entity.has::<T>(),
            }
    }

    /// A column to read.
    ///
    /// # Panics
    /// If they lack it. They have all that the behaviour [needs](crate::Description::needs).
    #[inline(always)]
    #[track_caller]
    pub fn read<T: Component>(self) -> Column<'a, T> {
        match self.try_read() {
            Some(column) => column,
            None => lacks(name_of::<T>()),
        }
    }

    /// A column to write.
    ///
    /// # Panics
    /// As for [`read`](Self::read).
    #[inline(always)]
    #[track_caller]
    pub fn write<T: Component>(self) -> ColumnMut<'a, T> {
        match self.try_write() {
            Some(column) => column,
            None => lacks(name_of::<T>()),
        }
    }

    /// A column to read, if they have it.
    #[inline(always)]
    pub fn try_read<T: Component>(self) -> Option<Column<'a, T>> {
        self.may_have::<T>().then_some(())?;
        let (mut all, mut one) = (None, None);
        match self.source {
            Either::All(table) => all = table.archetype().get::<&T>(),
            Either::One(entity) => one = entity.get::<&T>(),
        }
        (all.is_some() || one.is_some()).then_some(Column { all, one })
    }

    /// A column to write, if they have it.
    #[inline(always)]
    pub fn try_write<T: Component>(self) -> Option<ColumnMut<'a, T>> {
        self.may_have::<T>().then_some(())?;
        let (mut all, mut one) = (None, None);
        match self.source {
            Either::All(table) => all = table.archetype().get::<&mut T>(),
            Either::One(entity) => one = entity.get::<&mut T>(),
        }
        (all.is_some() || one.is_some()).then_some(ColumnMut { all, one })
    }

    /// The headings, for a behaviour to face the way of travel. There are none if a [`Steering`]
    /// has taken them over.
    #[inline]
    pub fn travel_headings(self) -> Option<ColumnMut<'a, Heading>> {
        self.try_write().filter(|_| !self.has::<Steering>())
    }
}

#[cold]
#[track_caller]
fn lacks(component: &str) -> ! {
    panic!("these rows have no {component}: name it in the behaviour's `needs`")
}

impl fmt::Debug for Rows<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rows").finish_non_exhaustive()
    }
}

/// One component of each of some [`Rows`], as a slice to read.
pub struct Column<'a, T: Component> {
    // Not an enum, which is copied in pieces that stall the processor.
    all: Option<ArchetypeColumn<'a, T>>,
    one: Option<Ref<'a, T>>,
}

/// One component of each of some [`Rows`], as a slice to write.
pub struct ColumnMut<'a, T: Component> {
    all: Option<ArchetypeColumnMut<'a, T>>,
    one: Option<RefMut<'a, T>>,
}

macro_rules! read_as_slice {
    ($($column:ident),*) => {$(
        impl<T: Component> Deref for $column<'_, T> {
            type Target = [T];

            #[inline]
            fn deref(&self) -> &[T] {
                match &self.all {
                    Some(column) => column,
                    None => self.one.as_deref().map_or(&[], slice::from_ref),
                }
            }
        }

        impl<T: Component + fmt::Debug> fmt::Debug for $column<'_, T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(formatter)
            }
        }
    )*};
}

read_as_slice!(Column, ColumnMut);

impl<T: Component> DerefMut for ColumnMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.all {
            Some(column) => column,
            None => self.one.as_deref_mut().map_or(&mut [], slice::from_mut),
        }
    }
}
