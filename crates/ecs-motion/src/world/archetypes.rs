//! Which behaviours each archetype of a world has, and which archetypes are at fault.

use std::fmt;

use hecs::{Component, Entity, World};

use super::{Rows, Table};
use crate::behaviour::{FOLLOW, Fit};
use crate::{Behaviours, MotionError};

/// What was found for each archetype, in the world's order.
#[derive(Clone, Debug, Default)]
pub(super) struct Archetypes {
    fits: Vec<Fit>,
    /// The behaviours that some entity has, so that the others cost nothing.
    pub(super) present: u64,
    /// The rows and the archetypes of followers, if all are bare.
    pub(super) bare_followers: Option<[usize; 2]>,
}

impl Archetypes {
    /// Brings it up to date, and returns the fault of the least faulty entity.
    pub(super) fn refresh(&mut self, list: &Behaviours, world: &World) -> Result<(), MotionError> {
        if self.fits.len() < world.archetypes().len() {
            self.fits.resize(world.archetypes().len(), Fit::default());
        }
        let (mut present, mut rows, mut archetypes, mut all_bare) = (0, 0, 0, true);
        let mut least: Option<(Entity, Table<'_>)> = None;
        let all = Table::with_empty(world).zip(&mut self.fits);
        for (table, fit) in all.filter(|(table, _)| table.len() > 0) {
            fit.update(list, &|| table.archetype().component_types());
            present |= fit.behaviours;
            if fit.behaviours & FOLLOW != 0 {
                (rows, archetypes) = (rows + table.len(), archetypes + 1);
                all_bare &= fit.bare;
            }
            if fit.faulty {
                let entities = (0..table.len()).map(|row| (table.entity(row), table));
                least = entities.chain(least).min_by_key(|&(entity, _)| entity);
            }
        }
        (self.present, self.bare_followers) = (present, all_bare.then_some([rows, archetypes]));
        least.map_or(Ok(()), |(entity, table)| {
            list.check(entity, |id| table.archetype().has_dynamic(id))
        })
    }

    /// The archetypes that have followers.
    pub(super) fn followers<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Table<'a>> {
        let all = Table::with_empty(world).zip(&self.fits);
        all.filter_map(|(table, fit)| (fit.behaviours & FOLLOW != 0).then_some(table))
    }

    pub(super) fn tables<'a>(&'a self, world: &'a World) -> Tables<'a> {
        Tables {
            world,
            fits: &self.fits,
            starts_step: true,
        }
    }
}

/// A world's archetypes, for [`Behaviour::prepare`](crate::Behaviour::prepare).
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    world: &'a World,
    fits: &'a [Fit],
    /// If not, all but a few newcomers have had their step.
    pub(crate) starts_step: bool,
}

impl<'a> Tables<'a> {
    /// The entities that have this component, an archetype at a time. It leaves out those that the
    /// step leaves alone for missing or conflicting components.
    pub fn with<T: Component>(self) -> impl Iterator<Item = Rows<'a>> {
        self.sound(|_| true).filter(|rows| rows.has::<T>())
    }

    pub(crate) fn world(self) -> &'a World {
        self.world
    }

    #[inline]
    pub(super) fn sound(self, wanted: impl Fn(&Fit) -> bool) -> impl Iterator<Item = Rows<'a>> {
        (Table::with_empty(self.world).zip(self.fits).enumerate())
            .filter(move |(_, (table, fit))| wanted(fit) && !fit.faulty && table.len() > 0)
            .map(|(index, (table, fit))| Rows::all(table, index, fit))
    }
}

impl fmt::Debug for Tables<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tables").finish_non_exhaustive()
    }
}
