//! A saved world, and putting it back.

use std::fmt;

use hecs::{ColumnBatchType, Entity, World};

use super::column::Saved;
use crate::world::Table;
use crate::{Schema, SnapshotError};

/// An archetype is saved in tables of so many rows. hecs takes each through a buffer of its own,
/// and a small one stays in the cache and needs no fresh pages.
const TABLE_ROWS: usize = 2048;

/// A simulation at one moment, in memory: a world, and a `State` of your own beside it. It can be
/// restored any number of times. See [`Schema`].
#[derive(Clone)]
pub struct Snapshot<State> {
    free: Vec<Entity>,
    /// The entities of each table in turn.
    entities: Vec<Entity>,
    tables: Vec<SavedTable>,
    state: State,
}

#[derive(Clone, Default)]
pub(super) struct SavedTable {
    pub(super) rows: u32,
    pub(super) columns: Vec<Box<dyn Saved>>,
}

impl Schema {
    /// Saves a world with its free ids, and a clone of `state`. Reserved entities are flushed first.
    ///
    /// # Errors
    /// If an entity has a component that is neither registered nor left out.
    pub fn snapshot<State: Clone>(
        &self,
        world: &mut World,
        state: &State,
    ) -> Result<Snapshot<State>, SnapshotError> {
        let mut snapshot: Snapshot<State> = Snapshot {
            free: Vec::new(),
            entities: Vec::new(),
            tables: Vec::new(),
            state: state.clone(),
        };
        snapshot.save_world(self, world)?;
        Ok(snapshot)
    }

    /// As [`snapshot`](Self::snapshot), into the memory of an old one.
    ///
    /// # Errors
    /// As for [`snapshot`](Self::snapshot). The old snapshot is then unchanged.
    pub fn snapshot_into<State: Clone>(
        &self,
        snapshot: &mut Snapshot<State>,
        world: &mut World,
        state: &State,
    ) -> Result<(), SnapshotError> {
        snapshot.save_world(self, world)?;
        snapshot.state.clone_from(state);
        Ok(())
    }
}

impl<State: Clone> Snapshot<State> {
    fn save_world(&mut self, schema: &Schema, world: &mut World) -> Result<(), SnapshotError> {
        schema.check(world)?;
        world.flush();

        self.free.clear();
        self.free.extend(world.freelist());
        self.entities.clear();
        // A query goes through the archetypes in their order, and overlaps its cache misses.
        world
            .query_mut::<Entity>()
            .into_iter()
            .for_each(|entity| self.entities.push(entity));
        let world = &*world;
        let runs = || {
            Table::of(world).flat_map(|rows| {
                (0..rows.len())
                    .step_by(TABLE_ROWS)
                    .map(move |first| (rows, first..rows.len().min(first + TABLE_ROWS)))
            })
        };
        self.tables.resize_with(runs().count(), SavedTable::default);
        for ((rows, run), table) in runs().zip(&mut self.tables) {
            table.rows = run.len() as u32;
            let kinds = || schema.kinds_in(rows.archetype());
            if !kinds()
                .map(|kind| kind.id)
                .eq(table.columns.iter().map(|column| column.component()))
            {
                table.columns = kinds().map(|kind| (kind.empty)()).collect();
            }
            table
                .columns
                .iter_mut()
                .for_each(|column| column.copy_from(rows.archetype(), run.clone()));
        }
        Ok(())
    }

    /// Replaces the whole world and `state` with what was saved. Later spawns get the same ids
    /// as they would have then. Components that the schema left out are gone.
    pub fn restore(&self, world: &mut World, state: &mut State) {
        put_back(world, &self.tables, &self.entities, &self.free);
        state.clone_from(&self.state);
    }
}

/// Replaces a whole world. `rest` has the entities of each table in turn.
pub(super) fn put_back(
    world: &mut World,
    tables: &[SavedTable],
    mut rest: &[Entity],
    free: &[Entity],
) {
    // `spawn_at` would search the freelist for each entity, and so take quadratic time. Each
    // table gets a freelist of just its own entities in place of that.
    world.clear();
    for table in tables {
        let mut types = ColumnBatchType::new();
        table
            .columns
            .iter()
            .for_each(|column| column.declare(&mut types));
        let batch = types.into_batch(table.rows);
        table.columns.iter().for_each(|column| column.write(&batch));
        let entities = rest
            .split_off(..table.rows as usize)
            .expect("each row has an entity");
        world.set_freelist(entities);
        let first = world
            .spawn_column_batch(batch.build().expect("every column is full"))
            .next();
        assert_eq!(
            first,
            Some(entities[0]),
            "hecs hands out a batch's ids in the freelist's order"
        );
    }
    world.set_freelist(free);
}

impl<State> fmt::Debug for Snapshot<State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Snapshot")
            .field("entities", &self.entities.len())
            .finish_non_exhaustive()
    }
}
