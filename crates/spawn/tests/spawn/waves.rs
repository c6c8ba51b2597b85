//! When entities spawn.

use ecs_motion::*;
use spawn::*;
use test_support::allocations_in;

use crate::rig::{Rig, assert_points, shot};

fn on_road(length: f32, waves: impl Into<Waves>) -> Rig {
    let mut rig = Rig::default();
    let road = rig.paths.add([[0.0, 0.0], [length, 0.0]]).unwrap();
    rig.registry
        .add(
            "a",
            Profile::new(())
                .with_initializer(FollowPath::new(road, 100.0))
                .with_waves(waves),
        )
        .unwrap();
    rig
}

fn counts<const N: usize>(rig: &mut Rig, dt: f32) -> [usize; N] {
    [(); N].map(|()| rig.step(dt).len())
}

fn clear(rig: &mut Rig) {
    let all: Vec<Entity> = rig.world.iter().map(|entity| entity.entity()).collect();
    all.into_iter().for_each(|e| rig.world.despawn(e).unwrap());
}

#[test]
fn spacing_does_not_depend_on_the_tick_rate() {
    for ticks in [1, 7, 60] {
        let mut rig = on_road(500.0, Wave::endless(0.25));
        let entities: Vec<_> = (0..ticks)
            .flat_map(|_| rig.step(1.0 / ticks as f32))
            .collect();
        let found: Vec<_> = entities.iter().map(|&e| rig.get::<Position>(e).0).collect();
        assert_points(&found, &[100.0, 75.0, 50.0, 25.0, 0.0].map(|x| [x, 0.0]));
    }
}

#[test]
fn a_finish_inside_the_spawning_step_is_not_missed() {
    let mut rig = on_road(25.0, Wave::new(2).with_start(0.25).with_interval(0.25));
    let entities = rig.step(1.0);
    let events: Vec<_> = rig
        .motion
        .events()
        .map(|event| (event.entity, event.time, event.kind))
        .collect();
    assert_eq!(
        events,
        [
            (entities[0], 0.5, EventKind::Finished),
            (entities[1], 0.75, EventKind::Finished)
        ]
    );
}

#[test]
fn a_timer_is_on_its_tick_for_an_hour() {
    for rate in [50, 60] {
        let mut rig = Rig::with(Profile::new(()).with_waves(Wave::endless(1.0).with_start(1.0)));
        for tick in 1..=3600 * rate {
            assert_eq!(
                rig.step(1.0 / rate as f32).len(),
                usize::from(tick % rate == 0),
                "tick {tick}"
            );
        }
    }
}

#[test]
fn waves_come_in_batches_and_in_sequence() {
    let waves = Waves::new([
        Wave::new(5).with_batch(2).with_interval(1.0),
        Wave::new(0),
        Wave::new(3).with_start(2.0),
    ]);
    let mut rig = on_road(500.0, waves);
    assert_eq!(
        (counts(&mut rig, 0.0), counts(&mut rig, 1.0)),
        ([2, 0], [2, 1, 0, 3, 0])
    );
    assert_eq!(
        (rig.spawner().wave(), rig.spawner().is_finished()),
        (None, false)
    );
    clear(&mut rig);
    rig.step(1.0);
    let mut cleared: Vec<_> = rig
        .registry
        .events()
        .map(|event| (event.wave, event.kind))
        .collect();
    cleared.sort_by_key(|&(wave, _)| wave);
    assert_eq!(
        (cleared, rig.spawner().is_finished()),
        (
            [0, 2].map(|wave| (wave, SpawnEventKind::Cleared)).into(),
            true
        )
    );
}

#[test]
fn repeats_wait_for_the_clear_and_grow() {
    let waves = Waves::from(Wave::new(2).with_start(1.0).after_clear())
        .repeating()
        .with_growth(1, 2.0);
    let mut rig = on_road(500.0, waves);
    let first = rig.step(1.0);
    rig.world.despawn(first[1]).unwrap();
    assert_eq!(
        (counts(&mut rig, 9.0), rig.spawner().pending()),
        ([0, 0], 0)
    );
    for total in [2 * 2 + 1, 2 * 4 + 2] {
        clear(&mut rig);
        assert_eq!(counts(&mut rig, 1.0), [0, total, 0]);
    }
}

#[test]
fn a_cap_holds_entities_back_and_drops_none() {
    let mut rig = on_road(
        500.0,
        Waves::new([
            Wave::new(4).with_cap(2),
            Wave::new(1).with_start(1.0).with_cap(2),
        ]),
    );
    let first = rig.step(1.0);
    assert_eq!(
        (first.len(), rig.step(1.0).len(), rig.spawner().pending()),
        (2, 0, 3)
    );
    rig.world.get::<&mut Spawned>(first[0]).unwrap().release();
    assert_eq!(
        (counts(&mut rig, 1.0), rig.spawner().living(&rig.world)),
        ([1, 0], 2)
    );
    clear(&mut rig);
    assert_eq!(
        (
            counts(&mut rig, 1.0),
            rig.spawner().pending(),
            rig.spawner().spawned()
        ),
        ([2, 0], 0, 5)
    );
}

#[test]
fn a_pause_stops_the_clock() {
    let mut rig = on_road(500.0, Wave::new(1).with_start(2.0));
    rig.registry.get_mut("a").unwrap().set_paused(true);
    assert_eq!(counts(&mut rig, 9.0), [0]);
    rig.registry.get_mut("a").unwrap().set_paused(false);
    assert_eq!(counts(&mut rig, 1.0), [0, 1]);
}

#[test]
fn a_moving_emitter_leaves_an_even_trail_until_it_is_gone() {
    let mut rig = Rig::default();
    let ship = rig.world.spawn((
        Position::default(),
        Patrol::new([0.0, 0.0], [99.0, 0.0], 8.0),
    ));
    rig.registry
        .add(
            "a",
            shot()
                .with_source(Source::entity(ship))
                .with_waves(Wave::endless(0.5)),
        )
        .unwrap();
    let trail: Vec<_> = rig
        .step(1.0)
        .into_iter()
        .map(|e| rig.get::<Position>(e).0)
        .collect();
    assert_points(&trail, &[[0.0, 0.0], [4.0, 0.0], [8.0, 0.0]]);
    rig.world.despawn(ship).unwrap();
    assert_eq!((counts(&mut rig, 1.0), rig.spawner().pending()), ([0], 2));
}

#[test]
fn a_refused_entity_comes_again_with_the_same_values() {
    struct EverySecondOffer(Vec<(Vec2, f32)>, Vec<Entity>);
    impl Admission for EverySecondOffer {
        fn admit(&mut self, draft: &mut Draft, _: &World, seconds: f32) -> Result<bool, InitError> {
            self.0.push((draft.position(), seconds));
            Ok(self.0.len().is_multiple_of(2))
        }
        fn entered(&mut self, entity: Entity) {
            self.1.push(entity);
        }
    }
    let mut rig = Rig::with(
        shot()
            .with_placer(Placer::disc([0.0, 0.0], 9.0))
            .with_waves(Wave::new(1).with_start(0.75)),
    );
    let mut gate = EverySecondOffer(Vec::new(), Vec::new());
    for pending in [1, 0] {
        rig.registry
            .step_with(&mut rig.world, &rig.paths, &mut rig.motion, &mut gate, 1.0)
            .unwrap();
        assert_eq!(rig.spawner().pending(), pending);
    }
    let at = rig.get::<Position>(gate.1[0]).0;
    assert_eq!(gate.0, [(at, 0.25), (at, 1.0)]);
}

#[test]
fn a_warm_churn_allocates_nothing() {
    let profile = shot()
        .with_component(Lifetime::new(0.5))
        .with_initializer(MoveInitializer::Random);
    let waves = Waves::from(
        Wave::new(40)
            .with_batch(4)
            .with_interval(0.01)
            .with_cap(900),
    )
    .repeating();
    let mut rig = Rig::with(
        profile
            .with_placer(Placer::disc([0.0, 0.0], 5.0))
            .with_waves(waves),
    );
    let mut run = |ticks| {
        for _ in 0..ticks {
            rig.motion
                .step(&mut rig.world, &rig.paths, 1.0 / 60.0)
                .unwrap();
            rig.registry
                .step(&mut rig.world, &rig.paths, &mut rig.motion, 1.0 / 60.0)
                .unwrap();
            rig.motion
                .events()
                .for_each(|event| rig.world.despawn(event.entity).unwrap());
        }
    };
    run(200);
    assert_eq!(allocations_in(|| run(200)), 0);
    assert!(rig.spawner().spawned() > 2500 && rig.world.len() < 300);
}

#[test]
fn a_restore_keeps_a_registrys_warm_buffers() {
    let mut rig = on_road(
        5.0,
        Waves::from(Wave::new(3).with_interval(0.1).with_cap(4)).repeating(),
    );
    let frame = |rig: &mut Rig| {
        rig.motion.step(&mut rig.world, &rig.paths, 0.1).unwrap();
        (rig.registry
            .step(&mut rig.world, &rig.paths, &mut rig.motion, 0.1))
        .unwrap();
        for event in rig.motion.events() {
            rig.world.despawn(event.entity).unwrap();
        }
    };
    let saved = rig.registry.clone();
    (0..200).for_each(|_| frame(&mut rig));
    let spawned = rig.spawner().spawned();
    rig.world.clear();
    let allocations = allocations_in(|| {
        rig.registry.clone_from(&saved);
        (0..200).for_each(|_| frame(&mut rig));
    });
    assert_eq!((allocations, rig.spawner().spawned()), (0, spawned));
    assert!(spawned > 10);
}

#[test]
fn a_wave_without_a_backlog_keeps_its_interval_after_a_hold() {
    let mut rig = on_road(500.0, Wave::endless(1.0).with_cap(3).without_backlog());
    assert_eq!(
        (
            counts::<80>(&mut rig, 0.25).iter().sum::<usize>(),
            rig.spawner().pending()
        ),
        (3, 1)
    );
    clear(&mut rig);
    assert_eq!(counts(&mut rig, 0.25), [1, 0, 0, 1, 0, 0, 0, 1]);
}

#[test]
fn a_spawner_that_is_added_again_starts_with_no_living() {
    let mut rig = on_road(500.0, Wave::new(3));
    rig.step(0.0);
    rig.registry.remove(&mut rig.world, "a");
    rig.registry
        .add("a", shot().with_waves(Wave::new(3).with_cap(3)))
        .unwrap();
    assert_eq!(counts(&mut rig, 0.0), [3]);
}

#[test]
fn a_wave_after_a_clear_counts_from_the_moment_of_the_last_end() {
    for (rate, by_game) in [(10, false), (7, false), (60, false), (3, true)] {
        let later = |count| Wave::new(count).with_start(1.0).after_clear();
        let waves = Waves::new([Wave::new(3).with_interval(2.0), later(1), later(2)]);
        let mut rig = Rig::with(Profile::new((Lifetime::new(0.5),)).with_waves(waves));
        let (dt, mut times) = (1.0 / rate as f32, Vec::new());
        for tick in 0..8 * rate {
            rig.step(dt);
            let spawns = rig
                .registry
                .events()
                .filter(|event| event.kind == SpawnEventKind::Spawned);
            times.extend(spawns.map(|event| tick as f32 * dt + event.time));
            for event in rig.motion.events() {
                if by_game {
                    // The game knows better: it lived on to the end of the step.
                    rig.registry.note_end(&rig.world, event.entity, 0.0);
                }
                rig.world.despawn(event.entity).unwrap();
            }
        }
        let [second, third] = if by_game {
            [17.0 / 3.0, 22.0 / 3.0]
        } else {
            [5.5, 7.0]
        };
        assert_eq!(times.len(), 6);
        for (time, expected) in times.into_iter().zip([0.0, 2.0, 4.0, second, third, third]) {
            test_support::assert_near(time, expected, 1e-5);
        }
    }
}
