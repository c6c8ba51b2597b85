//! Names, reset, pooling and failure.

use ecs_motion::*;
use spawn::*;

use crate::rig::{Rig, shot};

fn numbered(
    draft: &mut Draft,
    cursor: Cursor,
    random: &mut Random,
    _: &Context,
) -> Result<(), InitError> {
    draft.insert((cursor.number, random.next_u32()));
    Ok(())
}

fn nested() -> Profile {
    shot().with_initializer(MoveInitializer::Random.then(VarySpeed::new(1.0, 2.0).then(numbered)))
}

#[test]
fn reset_reaches_nested_initializers_and_reseeding_equals_a_new_run() {
    let fresh = |seed| {
        let mut rig = Rig::with(nested());
        rig.registry = rig.registry.with_seed(seed);
        rig
    };
    let mut rig = fresh(7);
    let first = rig.batch(5);
    assert_ne!(rig.batch::<(u64, u32)>(5), first);
    rig.registry.reset(&mut rig.world);
    assert_eq!(rig.batch::<(u64, u32)>(5), first);
    rig.registry.reseed(&mut rig.world, 8);
    assert_eq!(
        StateHasher::hash(&rig.registry),
        StateHasher::hash(&fresh(8).registry)
    );
    let second: Vec<(u64, u32)> = rig.batch(5);
    assert!(second == fresh(8).batch(5) && second != first);
    assert_eq!(Registry::new().seed(), 12345);
}

#[test]
fn other_spawners_and_the_order_of_adding_change_nothing() {
    let run = |names: &[&str]| {
        let mut rig = Rig::default();
        for name in names {
            rig.registry
                .add(name, nested().with_waves(Wave::new(3)))
                .unwrap();
        }
        let own = |e: &Entity, rig: &Rig| rig.get::<Spawned>(*e).spawner() == SpawnerId::named("a");
        let entities: Vec<_> = rig.step(0.0).into_iter().filter(|e| own(e, &rig)).collect();
        (
            entities
                .iter()
                .map(|&e| rig.get::<(u64, u32)>(e))
                .collect::<Vec<_>>(),
            entities,
        )
    };
    assert_eq!(run(&["a", "b", "c"]), run(&["c", "b", "a"]));
    assert_eq!(run(&["a", "b", "c"]).0, run(&["a"]).0);
}

#[test]
fn reset_despawns_only_its_own() {
    let mut rig = Rig::with(shot().with_waves(Wave::new(3)));
    let mut other = Registry::new();
    other.add("b", shot()).unwrap();
    let kept = [
        rig.world.spawn((Position::default(),)),
        other
            .spawn(&mut rig.world, &rig.paths, "b")
            .unwrap()
            .next()
            .unwrap(),
    ];
    rig.step(1.0);
    rig.spawn("a", 2);
    rig.registry.reset_and_despawn(&mut rig.world);
    assert!(rig.world.len() == 2 && kept.iter().all(|&e| rig.world.contains(e)));
    assert_eq!(rig.step(0.0).len(), 3);
}

#[test]
fn a_pooled_entity_is_set_up_afresh() {
    let mut rig = Rig::with(
        shot()
            .with_placer(Placer::point([1.0, 2.0]))
            .with_initializer(MoveInitializer::Left),
    );
    let e = rig.world.spawn((
        Position(Vec2::splat(99.0)),
        InheritedVelocity(Vec2::Y),
        "sprite",
    ));
    assert!(
        rig.registry
            .spawn(&mut rig.world, &rig.paths, Request::onto("a", e))
            .unwrap()
            .eq([e])
    );
    rig.step(1.0);
    assert_eq!(
        (rig.world.len(), rig.get(e), rig.get::<Position>(e).0),
        (1, "sprite", Vec2::new(-9.0, 2.0))
    );
    rig.world.despawn(e).unwrap();
    assert!(
        rig.registry
            .spawn(&mut rig.world, &rig.paths, Request::onto("a", e))
            .is_err()
    );
}

#[test]
fn a_failed_spawn_names_the_component_and_leaves_nothing_behind() {
    let mut rig = Rig::with(
        Profile::new((Direction::default(),))
            .with_initializer(numbered.then(MoveInitializer::Right)),
    );
    rig.registry.add("b", Profile::new(())).unwrap();
    let before = StateHasher::hash(&rig.registry);
    let error = rig
        .registry
        .spawn(&mut rig.world, &rig.paths, "a")
        .err()
        .unwrap();
    assert_eq!(
        error.to_string(),
        "spawner \"a\" cannot set up its entity 0: it needs the component Move2D"
    );
    assert_eq!(
        (rig.world.len(), StateHasher::hash(&rig.registry)),
        (0, before)
    );
    let next = rig.spawn("b", 1)[0];
    assert_eq!(
        (next, rig.world.entity(next).unwrap().len()),
        (World::new().spawn(()), 2)
    );
}

#[test]
fn a_failing_spawner_stays_pending_and_does_not_stop_the_others() {
    let third_fails =
        |_: &mut Draft, cursor: Cursor, _: &mut Random, _: &Context| match cursor.number {
            2 => Err(InitError::other("no room")),
            _ => Ok(()),
        };
    let mut rig = Rig::with(
        shot()
            .with_initializer(third_fails)
            .with_waves(Wave::new(5)),
    );
    rig.registry
        .add("b", shot().with_waves(Wave::new(4)))
        .unwrap();
    let error = rig
        .registry
        .step(&mut rig.world, &rig.paths, &mut rig.motion, 1.0)
        .unwrap_err();
    assert!(error.to_string().ends_with("entity 2: no room"));
    assert_eq!(
        (
            rig.world.len(),
            rig.registry.events().len(),
            rig.spawner().pending()
        ),
        (6, 6, 3)
    );
}

#[test]
fn bad_names_waves_and_steps_are_refused() {
    let mut rig = Rig::with(shot().with_waves(Wave::new(1)));
    assert!(matches!(
        rig.registry.add("a", shot()),
        Err(SpawnError::DuplicateName { .. })
    ));
    assert!(matches!(
        rig.registry.spawn(&mut rig.world, &rig.paths, "z"),
        Err(SpawnError::UnknownName { .. })
    ));
    for waves in [
        Waves::from(Wave::endless(0.0)),
        Waves::from(Wave::new(3)).repeating(),
    ] {
        assert!(matches!(
            rig.registry.add("b", shot().with_waves(waves)),
            Err(SpawnError::EndlessAtOnce { .. })
        ));
    }
    assert!(
        rig.registry
            .step(&mut rig.world, &rig.paths, &mut rig.motion, -1.0)
            .is_err()
    );
    assert!(
        rig.world.is_empty()
            && rig.registry.remove(&mut rig.world, "a")
            && rig.step(1.0).is_empty()
    );
}

#[test]
fn components_that_do_not_fit_together_never_enter_the_world() {
    let patrol = Patrol::new([0.0, 0.0], [1.0, 0.0], 1.0);
    for (profile, cause) in [
        (Profile::new((Move2D::new(),)), "Direction"),
        (shot().with_component(patrol), "both Move2D and Patrol"),
    ] {
        let mut rig = Rig::with(profile);
        let error = rig
            .registry
            .spawn(&mut rig.world, &rig.paths, "a")
            .unwrap_err();
        assert!(error.to_string().contains(cause) && rig.world.is_empty());
    }
}

#[test]
#[should_panic(expected = "must differ in type")]
fn a_repeated_component_panics_at_the_profile() {
    let _ = Profile::new((1_u8, 2_u8));
}

#[test]
fn a_running_spawner_takes_another_path_until_it_is_reset() {
    let mut rig = Rig::default();
    let [old, new] = [1.0, 2.0].map(|y| rig.paths.add([[0.0, y], [9.0, y]]).unwrap());
    let walkers = Profile::new(()).with_initializer(FollowPath::new(old, 1.0));
    rig.registry
        .add("a", walkers.with_waves(Wave::endless(1.0)))
        .unwrap();
    let (first, before) = (rig.step(0.5)[0], StateHasher::hash(&rig.registry));
    rig.registry.get_mut("a").unwrap().set_path(new);
    assert_ne!(StateHasher::hash(&rig.registry), before);
    let second = rig.step(1.0)[0];
    assert_eq!(
        [first, second].map(|e| rig.get::<Position>(e).0.to_array()),
        [[1.5, 1.0], [0.5, 2.0]]
    );
    rig.registry.reset(&mut rig.world);
    assert_eq!(rig.positions(1), [Vec2::Y]);
}

#[test]
fn a_games_own_state_can_hold_generators_entities_and_ordered_maps() {
    use std::collections::{BTreeMap, BTreeSet};

    let mut world = World::new();
    let [a, b] = [(); 2].map(|()| world.spawn(()));
    let mut state = (
        Random::new(1),
        BTreeMap::from([(a, 1_u32), (b, 2)]),
        BTreeSet::from([a]),
    );
    let mut hashes = vec![StateHasher::hash(&state)];
    assert_eq!(StateHasher::hash(&state.clone()), hashes[0]);
    state.0.next_u32();
    hashes.push(StateHasher::hash(&state));
    state.1 = BTreeMap::from([(a, 2), (b, 1)]);
    hashes.push(StateHasher::hash(&state));
    state.2 = BTreeSet::from([b]);
    hashes.push(StateHasher::hash(&state));
    assert_eq!(BTreeSet::from_iter(hashes).len(), 4);
}
