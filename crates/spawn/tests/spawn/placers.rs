//! Where entities start.

use std::f32::consts::PI;

use ecs_motion::*;
use spawn::*;
use test_support::assert_near;

use crate::rig::{Rig, assert_points, shot};

fn placed(placer: Placer, count: u32) -> Vec<Vec2> {
    Rig::with(shot().with_placer(placer)).positions(count)
}

#[test]
fn a_batch_is_spread_evenly() {
    assert_points(
        &placed(Placer::line([0.0, 0.0], [10.0, 4.0]), 3),
        &[[0.0, 0.0], [5.0, 2.0], [10.0, 4.0]],
    );
    assert_points(
        &placed(Placer::arc([1.0, 0.0], 2.0, 0.0, PI), 3),
        &[[3.0, 0.0], [1.0, 2.0], [-1.0, 0.0]],
    );
    assert_points(
        &placed(Placer::ring([1.0, 0.0], 2.0), 2),
        &[[3.0, 0.0], [-1.0, 0.0]],
    );
    assert_points(
        &placed(Placer::points([[1.0, 1.0], [2.0, 2.0]]), 3),
        &[[1.0, 1.0], [2.0, 2.0], [1.0, 1.0]],
    );
}

#[test]
fn a_batch_of_one_stands_in_the_middle() {
    assert_points(
        &placed(Placer::line([0.0, 0.0], [10.0, 4.0]), 1),
        &[[5.0, 2.0]],
    );
    assert_points(
        &placed(Placer::arc([0.0, 0.0], 2.0, 0.0, PI), 1),
        &[[0.0, 2.0]],
    );
}

#[test]
fn scattering_is_even() {
    let share = |placer, inside: fn(&Vec2) -> bool| {
        placed(placer, 40_000).into_iter().filter(inside).count() as f64 / 40_000.0
    };
    assert_near(
        share(Placer::disc([0.0, 0.0], 2.0), |p| p.length() < 1.0),
        0.25,
        0.01,
    );
    assert_near(
        share(Placer::disc([0.0, 0.0], 2.0), |p| p.length() <= 2.0),
        1.0,
        0.0,
    );
    assert_near(
        share(Placer::rectangle([9.0, 0.0], [4.0, 2.0]), |p| {
            p.x < 8.0 && p.y > 0.0
        }),
        0.125,
        0.01,
    );
    assert_near(
        share(Placer::line([0.0, 0.0], [10.0, 0.0]).scattered(), |p| {
            p.x < 3.0
        }),
        0.3,
        0.01,
    );
}

#[test]
fn a_placer_can_follow_a_path() {
    let mut rig = Rig::default();
    let road = rig
        .paths
        .add([[0.0, 0.0], [10.0, 0.0], [10.0, 30.0]])
        .unwrap();
    rig.registry
        .add("a", shot().with_placer(Placer::along_path(road)))
        .unwrap();
    assert_points(&rig.positions(3), &[[0.0, 0.0], [10.0, 10.0], [10.0, 30.0]]);
    rig.paths.remove(road);
    let error = rig
        .registry
        .spawn(&mut rig.world, &rig.paths, "a")
        .err()
        .unwrap();
    assert!(matches!(
        error,
        SpawnError::Failed {
            cause: InitError::PathRemoved,
            ..
        }
    ));
}

#[test]
fn a_spawner_can_be_moved_and_aimed_while_it_runs() {
    let mut rig = Rig::with(shot().with_placer(Placer::emitter()));
    assert!(rig.registry.spawn(&mut rig.world, &rig.paths, "a").is_err());
    rig.registry
        .get_mut("a")
        .unwrap()
        .set_source(Source::at([5.0, 5.0]).with_heading([0.0, -1.0]));
    assert_points(&rig.positions(1), &[[5.0, 5.0]]);
    rig.registry
        .get_mut("a")
        .unwrap()
        .set_placer(Placer::point([2.0, 1.0]));
    assert_points(&rig.positions(1), &[[6.0, 3.0]]);
}

#[test]
fn a_test_rejects_places_for_a_bounded_number_of_tries() {
    let ring = Placer::ring([0.0, 0.0], 10.0);
    let with = |placer| Rig::with(shot().with_placer(placer));
    let usual = with(ring.clone()).positions(100);
    let tested = with(ring.clone().with_test(30, |point, _| point.x > -5.0)).positions(100);
    for (usual, tested) in usual.into_iter().zip(tested) {
        assert!(tested.x > -5.0 && (tested.length() - 10.0).abs() < 1e-4);
        assert_eq!(usual == tested, usual.x > -5.0);
    }

    let mut rig = with(ring.with_test(7, |_, world| !world.is_empty()));
    let error = rig
        .registry
        .spawn(&mut rig.world, &rig.paths, "a")
        .unwrap_err();
    assert!(error.to_string().contains("rejected all 7 places") && rig.world.is_empty());
    rig.world.spawn(());
    assert_eq!(rig.positions(1), [Vec2::new(10.0, 0.0)]);
}
