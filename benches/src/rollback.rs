//! Saving and restoring followers whose ids and rows have been churned.

use ecs_motion::{Entity, Follow, PathSet, Position, Schema, Snapshot, World};
use test_support::Dice;

use crate::Tick;
use crate::follow::{ROADS, Variant, populate};

/// A snapshot and a restore of `count` followers in random order, with half as many ids free.
pub fn ours(count: usize) -> Tick {
    let (mut world, mut paths): (World, PathSet) =
        populate(ROADS, Variant::Bare, count + count / 2);
    let mut dice: Dice = Dice::new(5);
    let mut living: Vec<Entity> = world.iter().map(|row| row.entity()).collect();
    let mut taken: Vec<(Position, Follow)> = Vec::new();
    while !living.is_empty() {
        let entity: Entity = living.swap_remove(dice.below(living.len()));
        let (position, follow) = world.query_one_mut::<(&Position, &Follow)>(entity).unwrap();
        taken.push((*position, *follow));
        world.despawn(entity).unwrap();
    }
    world.extend(taken.into_iter().take(count));

    let schema: Schema = Schema::new();
    let mut snapshot: Snapshot<PathSet> = schema.snapshot(&mut world, &paths).unwrap();
    Box::new(move || {
        schema
            .snapshot_into(&mut snapshot, &mut world, &paths)
            .unwrap();
        snapshot.restore(&mut world, &mut paths);
    })
}
