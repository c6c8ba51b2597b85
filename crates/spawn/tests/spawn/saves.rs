//! A registry in a save, as a game changes.

use ecs_motion::*;
use spawn::*;

use crate::rig::{Rig, shot};

fn each_second() -> Profile {
    let scattered = shot().with_placer(Placer::disc([0.0, 0.0], 9.0));
    scattered.with_waves(Wave::endless(1.0))
}

fn with(mut registry: Registry, names: &[&str]) -> Registry {
    for name in names {
        registry.add(name, each_second()).unwrap();
    }
    registry
}

fn copy(from: &Registry, to: &mut Registry) -> Result<(), LoadError> {
    let text = serde_json::to_string(&from.save().unwrap()).unwrap();
    to.load(&mut serde_json::Deserializer::from_str(&text))
}

fn counts(registry: &Registry) -> Vec<(&str, u64)> {
    let mut all = Vec::from_iter(registry.iter().map(|one| (one.name(), one.spawned())));
    all.sort_unstable();
    all
}

/// At 2.5 seconds.
fn played(names: &[&str]) -> Rig {
    let registry = with(Registry::new(), names);
    let mut rig = Rig {
        registry,
        ..Rig::default()
    };
    rig.step(2.5);
    rig
}

#[test]
fn an_endless_wave_goes_on_with_the_same_times_and_places() {
    let (mut rig, mut loaded) = (played(&["a"]), Rig::with(each_second()));
    copy(&rig.registry, &mut loaded.registry).unwrap();
    assert_eq!(
        StateHasher::hash(&loaded.registry),
        StateHasher::hash(&rig.registry)
    );
    for (dt, count) in [(0.4, 0), (0.2, 1), (3.0, 3)] {
        let [got, expected] = [&mut loaded, &mut rig].map(|rig| {
            let new = rig.step(dt);
            Vec::from_iter(new.into_iter().map(|new| rig.get::<Position>(new).0))
        });
        assert_eq!((got.len(), got), (count, expected));
    }
}

#[test]
fn a_new_spawner_starts_afresh_and_a_lost_one_must_be_dropped() {
    let old = played(&["a", "b"]).registry;
    let mut new = played(&["c", "a"]).registry;
    let error = copy(&old, &mut new).unwrap_err();
    assert!(error.to_string().contains(r#"the spawner "b""#));
    assert_eq!(counts(&new), [("a", 3), ("c", 3)]);
    let mut new = new.dropping("b");
    copy(&old, &mut new).unwrap();
    assert_eq!(counts(&new), [("a", 3), ("c", 0)]);
}

#[test]
fn spawners_that_come_and_go_are_as_the_save_has_them() {
    let mut old = played(&["intro", "tower 1"]);
    old.registry.remove(&mut old.world, "intro");
    let towers = Registry::new().with_profiles(|name| name.starts_with("tower").then(each_second));
    let mut new = with(towers, &["intro", "tower 2"]);
    copy(&old.registry, &mut new).unwrap();
    assert_eq!(counts(&new), [("tower 1", 3)]);
}

#[test]
fn a_payload_or_a_test_that_is_set_later_must_be_registered() {
    let upper = Placer::disc([0.0, 0.0], 9.0).with_test(20, |point, _| point.y > 0.0);
    let mut old = with(Registry::new(), &["a"]);
    let spawner = old.get_mut("a").unwrap();
    spawner.set_source(Source::at([0.0, 0.0]).with_payload(7_u8));
    let refusal = |registry: &Registry| registry.save().unwrap_err().to_string();
    assert!(refusal(&old).contains("with_saved_payload"));
    let mut old = old.with_saved_payload::<u8>("damage");
    old.get_mut("a").unwrap().set_placer(upper.clone());
    assert!(refusal(&old).contains("with_saved_test"));
    let old = old.with_saved_test("upper", &upper);

    let mut new = with(Registry::new(), &["a"]);
    assert!(
        copy(&old, &mut new)
            .unwrap_err()
            .to_string()
            .contains("\"damage\"")
    );
    let mut new = new.with_saved_payload::<u8>("damage");
    assert!(
        copy(&old, &mut new)
            .unwrap_err()
            .to_string()
            .contains("\"upper\"")
    );
    let registry = new.with_saved_test("upper", &upper);
    let mut rig = Rig {
        registry,
        ..Rig::default()
    };
    copy(&old, &mut rig.registry).unwrap();
    assert!(rig.positions(50).iter().all(|point| point.y > 0.0));
}
