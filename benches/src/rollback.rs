//! Saving and restoring followers whose ids and rows have been churned.

use ecs_motion::{Entity, Follow, PathSet, Position, Schema, World};
use test_support::Dice;

use crate::Workload;
use crate::follow::{ROADS, Variant, populate};

/// `count` followers in random order, with half as many ids free.
fn churned(count: usize) -> (World, PathSet) {
    let (mut world, paths) = populate(ROADS, Variant::Bare, count + count / 2);
    let mut dice = Dice::new(5);
    let mut living: Vec<Entity> = world.iter().map(|row| row.entity()).collect();
    let mut taken = Vec::new();
    while !living.is_empty() {
        let entity = living.swap_remove(dice.below(living.len()));
        let (position, follow) = world.query_one_mut::<(&Position, &Follow)>(entity).unwrap();
        taken.push((*position, *follow));
        world.despawn(entity).unwrap();
    }
    world.extend(taken.into_iter().take(count));
    (world, paths)
}

/// A snapshot and a restore.
pub fn ours(count: usize) -> Workload {
    let (mut world, mut paths) = churned(count);
    let schema = Schema::new();
    let mut snapshot = schema.snapshot(&mut world, &paths).unwrap();
    Workload::new(world, move |world| {
        schema.snapshot_into(&mut snapshot, world, &paths).unwrap();
        snapshot.restore(world, &mut paths);
    })
}

/// Clones the components out, and back by entity. Unlike a restore, it could undo no spawn or
/// despawn.
pub fn plain(count: usize) -> Workload {
    let mut saved = Vec::new();
    Workload::new(churned(count).0, move |world| {
        saved.clear();
        let query = world.query_mut::<(Entity, &Position, &Follow)>();
        query
            .into_iter()
            .for_each(|(entity, position, follow)| saved.push((entity, *position, *follow)));
        let mut view = world.view_mut::<(&mut Position, &mut Follow)>();
        for &(entity, position, follow) in &saved {
            let row = view.get_mut(entity).unwrap();
            (*row.0, *row.1) = (position, follow);
        }
    })
}
