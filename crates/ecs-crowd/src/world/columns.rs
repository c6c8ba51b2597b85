//! Copying whole columns out of a world and back, in the order of the query `Q`.

use ecs_motion::World;
use ecs_motion::hecs::{Archetype, Component, Query};

fn archetypes<Q: Query>(world: &World) -> impl Iterator<Item = &Archetype> {
    (world.archetypes()).filter(|archetype| !archetype.is_empty() && archetype.satisfies::<Q>())
}

/// Whether any entity satisfies `Q`.
pub(super) fn any<Q: Query>(world: &World) -> bool {
    archetypes::<Q>(world).next().is_some()
}

/// Appends a component of those that satisfy `Q`.
pub(super) fn read<Q: Query, T: Component + Copy>(world: &World, all: &mut Vec<T>) {
    for column in archetypes::<Q>(world).filter_map(Archetype::get::<&T>) {
        all.extend_from_slice(&column);
    }
}

/// Replaces that component by the first of `all`.
pub(super) fn write<Q: Query, T: Component + Copy>(world: &mut World, mut all: &[T]) {
    for mut column in archetypes::<Q>(world).filter_map(Archetype::get::<&mut T>) {
        let own;
        (own, all) = all.split_at(column.len());
        column.copy_from_slice(own);
    }
}

/// As [`read`], with a stand-in for those that lack it.
pub(super) fn read_or<Q: Query, T: Component + Copy>(world: &World, all: &mut Vec<T>, stand_in: T) {
    for archetype in archetypes::<Q>(world) {
        match archetype.get::<&T>() {
            Some(column) => all.extend_from_slice(&column),
            None => all.resize(all.len() + archetype.len() as usize, stand_in),
        }
    }
}
