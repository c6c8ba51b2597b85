//! Followers against an f64 model, and the kernels against their scalar twin.

use ecs_motion::glam::DVec2;
use ecs_motion::internal::motion_for_each_instruction_set;
use ecs_motion::*;
use test_support::{Dice, assert_at};

use crate::rig::Rig;

const MODES: [Mode; 3] = [Mode::Once, Mode::Loop, Mode::PingPong];

/// The point after `travelled` units, found from the total alone.
fn model(points: &[[f32; 2]], mode: Mode, travelled: f64) -> (Vec2, f64) {
    let points: Vec<DVec2> = points.iter().map(|&p| Vec2::from(p).as_dvec2()).collect();
    let length: f64 = points.windows(2).map(|p| p[0].distance(p[1])).sum();
    let mut along = match mode {
        Mode::Once => travelled.min(length),
        Mode::Loop => travelled % length,
        _ => length - (travelled % (2.0 * length) - length).abs(),
    };
    for p in points.windows(2) {
        if along < p[0].distance(p[1]) {
            return (
                (p[0] + (p[1] - p[0]).normalize() * along).as_vec2(),
                travelled / length,
            );
        }
        along -= p[0].distance(p[1]);
    }
    (points[points.len() - 1].as_vec2(), travelled / length)
}

#[test]
fn followers_keep_to_the_model() {
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let (count, longest) = (2 + dice.below(30), [3.0, 80.0, 900.0][dice.below(3)]);
        let mut points = dice.walk(count, 0.5, longest);
        let twice = dice.below(count);
        points.insert(twice, points[twice]);
        let (mode, mut speed) = (MODES[dice.below(3)], dice.range(1.0, 200.0));
        let mut rig = Rig::default();
        let e = rig.follower(&points, speed, mode);
        let (mut travelled, mut ends) = (0.0, 0);
        for _ in 0..300 {
            if dice.chance(0.05) {
                speed = dice.range(-20.0, 200.0);
                rig.get::<Follow>(e).set_speed(speed);
            }
            let dt = if dice.chance(0.03) {
                dice.range(0.0, 20.0)
            } else {
                dice.range(0.0, 0.05)
            };
            let foreseen = rig.get::<Follow>(e).position_in(&rig.paths, dt).unwrap();
            for kind in rig.step(dt) {
                ends += match kind {
                    EventKind::Lap { count } | EventKind::Turned { count } => count,
                    _ => 1,
                };
            }
            assert_eq!(Vec2::from(rig.at(e)), foreseen);
            travelled += f64::from(speed.max(0.0)) * f64::from(dt);
            let (expected, lengths) = model(&points, mode, travelled);
            // Right at an end, rounding decides on which side it is.
            if (lengths - lengths.round()).abs() > 1e-2 {
                assert_at(rig.at(e), expected, 2e-3 + 1e-6 * travelled as f32);
                assert_eq!(
                    ends,
                    if mode == Mode::Once {
                        lengths.min(1.0)
                    } else {
                        lengths
                    } as u32
                );
            }
        }
    }
}

fn disturb(follow: &mut Follow, paths: &PathSet, ids: &[PathId], dice: &mut Dice) {
    match dice.below(7) {
        0 => follow.set_paused(!follow.is_paused()),
        1 => follow.reverse(paths),
        2 => follow.restart(paths),
        3 => follow.push_back(paths, dice.range(0.0, 50.0)),
        4 => follow.set_speed([0.0, -1.0, 60.0, 120.0][dice.below(4)]),
        5 => follow.seek(paths, dice.range(-10.0, 500.0)),
        _ => follow.switch_to(paths.path(ids[dice.below(ids.len())]), 0.0),
    }
}

#[test]
fn the_kernels_match_the_scalar_twin_bit_for_bit() {
    for mut motion in motion_for_each_instruction_set() {
        // The last is a world of small archetypes with bare followers.
        for (seed, longest, count) in [
            (1, 4.0, 1403),
            (2, 400.0, 1403),
            (3, 20.0, 1403),
            (4, 400.0, 45),
        ] {
            let (mut dice, mut paths, mut world) = (Dice::new(seed), PathSet::new(), World::new());
            let mut ids: Vec<_> = (0..6)
                .map(|_| paths.add(dice.walk(60, 0.0, longest)).unwrap())
                .collect();
            // Whole numbers, so that followers land exactly on waypoints.
            ids.push(
                paths
                    .add_closed((0..30).map(|x| [x as f32 * 2.0, 0.0]))
                    .unwrap(),
            );
            ids.push(paths.add([[1.0, 1.0]; 2]).unwrap());
            let mut twins = Vec::new();
            for i in 0..count {
                let follow = Follow::new(paths.path(ids[dice.below(8)]), dice.range(30.0, 120.0))
                    .with_mode(MODES[dice.below(3)])
                    .with_waypoint_events(dice.chance(0.1));
                let e = world.spawn((Position::default(), follow));
                let offset =
                    (count > 45 && i % 4 == 1).then_some(SideOffset(dice.range(-3.0, 3.0)));
                if let Some(offset) = offset {
                    world.insert_one(e, offset).unwrap();
                }
                if count == 45 && i % 3 == 0 {
                    world.insert_one(e, 0_u8).unwrap();
                }
                if count > 45 && i % 8 < 2 {
                    world
                        .insert(e, (Heading::default(), PreviousPosition::default()))
                        .unwrap();
                }
                twins.push((e, follow, offset, Vec2::ZERO));
            }
            for tick in 0..200 {
                if tick % 70 == 69 {
                    paths.remove(ids[tick / 70]);
                    ids[tick / 70] = paths.add(dice.walk(40, 0.0, longest)).unwrap();
                }
                for _ in 0..1 + count / 150 {
                    let (e, twin, ..) = &mut twins[dice.below(count)];
                    disturb(twin, &paths, &ids, &mut dice);
                    *world.get::<&mut Follow>(*e).unwrap() = *twin;
                }
                let dt = [1.0 / 60.0, 1.0 / 60.0, 1.0 / 60.0, 0.0, 0.25][dice.below(5)];
                motion.step(&mut world, &paths, dt).unwrap();

                let mut events = Vec::new();
                for (e, twin, offset, position) in &mut twins {
                    let (previous, mut jumped) = (*position, false);
                    let report = |kind, time: f32| events.push((time.to_bits(), *e, kind));
                    if let Some(pose) = twin.advance(&paths, None, dt, report).unwrap() {
                        *position = offset
                            .map_or(pose.position, |by| by.apply(pose.position, pose.heading));
                        jumped = pose.jumped;
                        assert!(
                            world
                                .get::<&Heading>(*e)
                                .ok()
                                .is_none_or(|is| *is == pose.heading)
                        );
                    }
                    let found = (
                        *world.get::<&Follow>(*e).unwrap(),
                        world.get::<&Position>(*e).unwrap().0,
                    );
                    assert_eq!(
                        StateHasher::hash(&found),
                        StateHasher::hash(&(*twin, *position)),
                        "{found:?} {twin:?} {position}"
                    );
                    assert!(
                        world
                            .get::<&PreviousPosition>(*e)
                            .ok()
                            .is_none_or(|is| is.0 == previous || jumped && is.0 == *position)
                    );
                }
                events.sort_by_key(|&(time, e, _)| (time, e));
                assert!(
                    motion
                        .events()
                        .map(|e| (e.time.to_bits(), e.entity, e.kind))
                        .eq(events)
                );
            }
        }
    }
}
