//! Snapshots, hashes and the clock.

use ecs_motion::*;
use test_support::assert_near;

use crate::rig::{Rig, line};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Health(i32);
impl_state_hash!(Health(points));

struct Sprite;

fn schema() -> Schema {
    Schema::new().with::<Health>("Health")
}

fn hash(world: &World) -> u64 {
    schema().hash(world, &()).unwrap()
}

#[test]
fn id_allocation_is_saved() {
    let mut world = World::new();
    let entities = [1, 2, 3].map(|points| world.spawn((Health(points),)));
    world.despawn(entities[1]).unwrap();
    let snapshot = schema().snapshot(&mut world, &()).unwrap();
    let next = [world.spawn(()), world.spawn(())];
    // A snapshot can be used again, and on another world.
    for world in [&mut world, &mut World::new()] {
        for _ in 0..2 {
            snapshot.restore(world, &mut ());
            assert_eq!(
                (world.len(), *world.get::<&Health>(entities[2]).unwrap()),
                (2, Health(3))
            );
            assert_eq!([world.spawn(()), world.spawn(())], next);
        }
    }
}

#[test]
fn row_order_leaks_into_no_event_position_or_hash() {
    let run = |shuffled| {
        let mut rig = Rig::default();
        let entities = [(); 3].map(|()| rig.follower(&line(10.0), 20.0, Mode::Once));
        if shuffled {
            rig.world.insert_one(entities[0], Sprite).unwrap();
        }
        rig.step(1.0);
        let hash = schema().without::<Sprite>().hash(&rig.world, &rig.paths);
        (
            rig.motion.events().collect::<Vec<_>>(),
            entities.map(|e| rig.at(e)),
            hash.unwrap(),
        )
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_mispredicted_spawn_leaves_no_trace() {
    let run = |mispredicts| {
        let mut rig = Rig::default();
        rig.follower(&line(99.0), 2.0, Mode::Once);
        rig.steps(9, 1.0);
        if mispredicts {
            let snapshot = schema().snapshot(&mut rig.world, &rig.paths).unwrap();
            rig.follower(&line(5.0), 1.0, Mode::Loop);
            rig.step(1.0);
            snapshot.restore(&mut rig.world, &mut rig.paths);
        }
        rig.steps(3, 1.0);
        let late = rig.follower(&line(50.0), 3.0, Mode::Once);
        rig.steps(8, 1.0);
        (late, schema().hash(&rig.world, &rig.paths).unwrap())
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn an_unregistered_component_is_refused_and_one_left_out_is_dropped() {
    let mut world = World::new();
    let bare = world.spawn(());
    let mut snapshot = schema().snapshot(&mut world, &1).unwrap();
    let (orc, decal) = (world.spawn((Health(1), Sprite)), world.spawn((Sprite,)));
    let error = schema()
        .snapshot_into(&mut snapshot, &mut world, &2)
        .unwrap_err();
    assert!(
        matches!(&error, SnapshotError::Unregistered { entity, known, .. } if *entity == orc && known == &["Health"])
    );
    assert_eq!(schema().hash(&world, &()), Err(error));

    let (mut other, mut state) = (World::new(), 0);
    snapshot.restore(&mut other, &mut state);
    assert_eq!((other.len(), state), (1, 1));

    schema()
        .without::<Sprite>()
        .snapshot_into(&mut snapshot, &mut world, &2)
        .unwrap();
    snapshot.restore(&mut world, &mut state);
    assert_eq!(
        (
            [bare, orc, decal].map(|e| world.entity(e).unwrap().len()),
            state
        ),
        ([0, 1, 0], 2)
    );
}

#[test]
fn the_hash_covers_values_owners_types_and_free_ids() {
    let build = |points: [i32; 2], freed: [usize; 2]| {
        let mut world = World::new();
        world.extend(points.map(|points| (Health(points),)));
        let spare = [world.spawn(()), world.spawn(())];
        freed
            .into_iter()
            .for_each(|i| world.despawn(spare[i]).unwrap());
        world
    };
    let base = hash(&build([1, 2], [0, 1]));
    assert_eq!(base, hash(&build([1, 2], [0, 1])));
    for other in [
        build([1, 3], [0, 1]),
        build([2, 1], [0, 1]),
        build([1, 2], [1, 0]),
    ] {
        assert_ne!(base, hash(&other));
    }
    let (mut first, mut second) = (World::new(), World::new());
    first.spawn((Position::default(),));
    second.spawn((PreviousPosition::default(),));
    assert_ne!(hash(&first), hash(&second));
}

#[test]
#[should_panic(expected = "clashes")]
fn two_types_cannot_share_a_name() {
    let _ = schema().with::<u8>("Health");
}

#[test]
fn the_clock_gives_whole_ticks_and_caps_catching_up() {
    let mut clock = Clock::new(50.0).with_max_ticks(3);
    let ticks: u32 = (0..1440).map(|_| clock.advance(1.0 / 144.0).unwrap()).sum();
    assert_near(ticks as f32 + clock.fraction(), 500.0, 1e-4);
    let mut clock = Clock::new(50.0).with_max_ticks(3);
    assert!((0..180_000).all(|_| clock.advance(1.0 / 50.0) == Ok(1)));
    assert_eq!((clock.advance(10.005), clock.advance(0.0)), (Ok(3), Ok(0)));
    assert!(clock.advance(f32::NAN).is_err());
    assert_near(clock.fraction(), 0.25, 1e-3);
}

#[test]
fn a_large_churned_world_comes_back_row_for_row() {
    let (mut world, mut dice) = (World::new(), test_support::Dice::new(1));
    let mut living: Vec<_> = (0..9000)
        .map(|points| world.spawn((Health(points),)))
        .collect();
    for points in 0..3000 {
        world
            .despawn(living.swap_remove(dice.below(living.len())))
            .unwrap();
        if dice.chance(0.5) {
            living.push(world.spawn((Health(points), Position::default())));
        }
    }
    let rows = |world: &mut World| {
        world
            .query_mut::<(Entity, &Health)>()
            .into_iter()
            .map(|(e, health)| (e, *health))
            .collect::<Vec<_>>()
    };
    let mut other = World::new();
    schema()
        .snapshot(&mut world, &())
        .unwrap()
        .restore(&mut other, &mut ());
    assert!(rows(&mut other) == rows(&mut world) && hash(&other) == hash(&world));
}
