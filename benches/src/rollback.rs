//! Saving and restoring followers whose ids and rows have been churned.

use std::hint::black_box;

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

fn to_bytes(schema: &Schema, world: &mut World, paths: &PathSet) -> Vec<u8> {
    postcard::to_stdvec(&schema.save(world, paths).unwrap()).unwrap()
}

/// From the world to postcard's bytes.
pub fn save(count: usize) -> Workload {
    let ((world, paths), schema) = (churned(count), Schema::new());
    Workload::new(world, move |world| {
        black_box(to_bytes(&schema, world, &paths));
    })
}

/// From those bytes to a new world, as at the start of a game.
pub fn load(count: usize) -> Workload {
    let ((mut world, mut paths), schema) = (churned(count), Schema::new());
    let bytes = to_bytes(&schema, &mut world, &paths);
    Workload::new(world, move |world| {
        *world = World::new();
        let from = &mut postcard::Deserializer::from_bytes(&bytes);
        schema.load(from, world, &mut paths).unwrap();
    })
}

/// The size of that save for each follower.
pub fn saved_bytes(count: usize) -> f64 {
    let (mut world, paths) = churned(count);
    to_bytes(&Schema::new(), &mut world, &paths).len() as f64 / count as f64
}
