//! A profile's components, kept as the user's own tuple so that hecs can spawn it at full speed.

use std::any::{Any, TypeId};

use ecs_motion::hecs::{Component, DynamicBundle, EntityBuilder};
use ecs_motion::internal::Fit;
use ecs_motion::{Behaviours, Entity, World};

use crate::draft::Slot;
use crate::{Draft, InitError, Spawned};

/// A tuple of up to 14 components that are `Clone`, for [`Profile::new`](crate::Profile::new).
pub trait Components: sealed::Tuple {}

impl<T: sealed::Tuple> Components for T {}

pub(crate) mod sealed {
    use super::{Component, DynamicBundle, Slot, Spawned, TypeId};

    pub trait Tuple: Clone + Component {
        fn types() -> Vec<TypeId>;
        /// Lends out its components, and something else for just as long.
        fn lend<With, R>(
            &mut self,
            with: &mut With,
            to: impl for<'a> FnOnce(&'a mut [Slot<'a>], &'a mut With) -> R,
        ) -> R;
        /// The same components, and the tag.
        fn tagged(self, tag: Spawned) -> impl DynamicBundle;
    }
}

macro_rules! tuples {
    (@one $($name:ident)*) => {
        #[allow(non_snake_case)]
        impl<$($name: Component + Clone),*> sealed::Tuple for ($($name,)*) {
            fn types() -> Vec<TypeId> {
                vec![$(TypeId::of::<$name>()),*]
            }

            #[inline(always)]
            fn lend<With, R>(&mut self, with: &mut With, to: impl for<'a> FnOnce(&'a mut [Slot<'a>], &'a mut With) -> R) -> R {
                let ($($name,)*) = self;
                to(&mut [$((TypeId::of::<$name>(), $name as &mut dyn Any)),*], with)
            }

            fn tagged(self, tag: Spawned) -> impl DynamicBundle {
                let ($($name,)*) = self;
                ($($name,)* tag,)
            }
        }
    };
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N);

/// Edits a draft, and says whether it is to enter the world.
pub(crate) type Edit<'a> = dyn FnMut(&mut Draft<'_>, &World) -> Result<bool, InitError> + 'a;

/// What a draft needs beside its tuple.
pub(crate) struct Stock<'a> {
    pub(crate) added: &'a mut EntityBuilder,
    pub(crate) list: &'a Behaviours,
    /// The fit of the tuple.
    pub(crate) given: Fit,
}

/// A tuple of components, whatever its type.
pub(crate) trait Template: Send + Sync {
    /// Has a copy edited, and only then puts it into the world: as a new entity, or `onto` one.
    fn instantiate(
        &self,
        world: &mut World,
        stock: &mut Stock<'_>,
        onto: Option<Entity>,
        tag: Spawned,
        edit: &mut Edit<'_>,
    ) -> Result<Option<Entity>, InitError>;
}

impl<T: Components> Template for T {
    fn instantiate(
        &self,
        world: &mut World,
        stock: &mut Stock<'_>,
        onto: Option<Entity>,
        tag: Spawned,
        edit: &mut Edit<'_>,
    ) -> Result<Option<Entity>, InitError> {
        let mut components = self.clone();
        let (verdict, has_added) = components.lend(stock, |slots, stock| {
            let mut draft = Draft::new(slots, stock.added, stock.list, &stock.given);
            (edit(&mut draft, world), draft.has_added())
        });
        if !matches!(verdict, Ok(true)) {
            stock.added.clear();
            return verdict.map(|_| None);
        }
        let tagged = components.tagged(tag);
        if has_added {
            enter(world, onto, stock.added.add_bundle(tagged).build())
        } else {
            enter(world, onto, tagged)
        }
    }
}

#[inline]
fn enter(
    world: &mut World,
    onto: Option<Entity>,
    bundle: impl DynamicBundle,
) -> Result<Option<Entity>, InitError> {
    let Some(entity) = onto else {
        return Ok(Some(world.spawn(bundle)));
    };
    world
        .insert(entity, bundle)
        .map(|()| onto)
        .map_err(|_| InitError::Gone { entity })
}
