//! A saved world, and putting it back.

use std::fmt;

use hecs::{ColumnBatchBuilder, ColumnBatchType, Entity, World};

use super::column::Saved;
use crate::rows::Rows;
use crate::{Schema, SnapshotError};

/// A simulation at one moment, in memory: a world, and a `State` of your own beside it. It can be
/// restored any number of times. See [`Schema`].
#[derive(Clone)]
pub struct Snapshot<State> {
    /// The free ids, and then the entities of each table. That makes it the freelist from which
    /// an empty world hands out exactly these entities, if the tables are spawned last to first.
    ids: Vec<Entity>,
    tables: Vec<Table>,
    state: State,
}

#[derive(Clone, Default)]
struct Table {
    rows: u32,
    columns: Vec<Box<dyn Saved>>,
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
            ids: Vec::new(),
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
        self.ids.clear();
        self.ids.extend(world.freelist());
        self.tables
            .resize_with(Rows::of(world).count(), Table::default);
        for (rows, table) in Rows::of(world).zip(&mut self.tables) {
            self.ids
                .extend((0..rows.len()).map(|row: usize| rows.entity(row)));
            table.rows = rows.archetype().len();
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
                .for_each(|column| column.copy_from(rows.archetype()));
        }
        Ok(())
    }

    /// Replaces the whole world and `state` with what was saved. Later spawns get the same ids
    /// as they would have then. Components that the schema left out are gone.
    pub fn restore(&self, world: &mut World, state: &mut State) {
        // `spawn_at` would search the freelist for each entity, and so take quadratic time.
        world.clear();
        world.set_freelist(&self.ids);
        let mut end: usize = self.ids.len();
        for table in self.tables.iter().rev() {
            let mut types: ColumnBatchType = ColumnBatchType::new();
            table
                .columns
                .iter()
                .for_each(|column| column.declare(&mut types));
            let batch: ColumnBatchBuilder = types.into_batch(table.rows);
            table.columns.iter().for_each(|column| column.write(&batch));
            end -= table.rows as usize;
            let first: Option<Entity> = world
                .spawn_column_batch(batch.build().expect("every column is full"))
                .next();
            assert_eq!(
                first,
                Some(self.ids[end]),
                "hecs hands out a batch's ids in the freelist's order"
            );
        }
        state.clone_from(&self.state);
    }
}

impl<State> fmt::Debug for Snapshot<State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities: u32 = self.tables.iter().map(|table: &Table| table.rows).sum();
        formatter
            .debug_struct("Snapshot")
            .field("entities", &entities)
            .finish_non_exhaustive()
    }
}
