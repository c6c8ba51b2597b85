//! Columns of registered components, whatever their type.

use std::any::{Any, TypeId, type_name};
use std::ops::Range;

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component};
use path_core::{StateHash, StateHasher};

/// A saved column.
pub(super) trait Saved: Any + Send + Sync {
    fn component(&self) -> TypeId;
    /// Replaces its contents with rows of the archetype's column.
    fn copy_from(&mut self, archetype: &Archetype, rows: Range<usize>);
    fn declare(&self, types: &mut ColumnBatchType);
    fn write(&self, batch: &ColumnBatchBuilder);
    fn boxed_clone(&self) -> Box<dyn Saved>;
}

impl<T: Component + Clone> Saved for Vec<T> {
    fn component(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn copy_from(&mut self, archetype: &Archetype, rows: Range<usize>) {
        <[T]>::clone_into(
            &archetype
                .get::<&T>()
                .expect("the archetype has this column")[rows],
            self,
        );
    }

    fn declare(&self, types: &mut ColumnBatchType) {
        types.add::<T>();
    }

    fn write(&self, batch: &ColumnBatchBuilder) {
        let mut writer = batch.writer().expect("the column was declared");
        for component in self {
            assert!(
                writer.push(component.clone()).is_ok(),
                "the batch has a row for each"
            );
        }
    }

    fn boxed_clone(&self) -> Box<dyn Saved> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Saved> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}

/// What is known of a registered type.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(super) name: &'static str,
    pub(super) type_name: &'static str,
    pub(super) id: TypeId,
    pub(super) empty: fn() -> Box<dyn Saved>,
    /// Feeds the components from a row on, one to each hasher.
    pub(super) hash: fn(&Archetype, usize, &mut [StateHasher]),
}

impl Kind {
    pub(crate) fn of<T: Component + Clone + StateHash>(name: &'static str) -> Self {
        Self {
            name,
            type_name: type_name::<T>(),
            id: TypeId::of::<T>(),
            empty: || Box::new(Vec::<T>::new()),
            hash: |archetype: &Archetype, first: usize, hashers: &mut [StateHasher]| {
                let column = archetype
                    .get::<&T>()
                    .expect("the archetype has this column");
                column[first..]
                    .iter()
                    .zip(hashers)
                    .for_each(|(component, hasher)| component.hash_state(hasher));
            },
        }
    }
}
