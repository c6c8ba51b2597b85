//! Patrols, blocks and platforms.

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{Dice, assert_at, assert_near};

use crate::rig::Rig;

const TURNED: EventKind = Turned { count: 1 };

fn along_x(to: f32, speed: f32) -> Patrol {
    Patrol::new([0.0, 0.0], [to, 0.0], speed)
}

fn one(patrol: Patrol) -> (Rig, Entity) {
    let mut rig = Rig::default();
    let e = rig.world.spawn((
        Position::default(),
        PreviousPosition::default(),
        Heading::default(),
        patrol,
    ));
    (rig, e)
}

fn block(rig: &mut Rig, center: [f32; 2], size: [f32; 2]) -> Entity {
    rig.world.spawn((Position(center.into()), Block::new(size)))
}

fn range(rig: &Rig, e: Entity) -> [f32; 2] {
    rig.get::<Patrol>(e).ends().map(|end| end.x)
}

fn turns(events: Vec<EventKind>) -> u32 {
    events
        .iter()
        .map(|kind| {
            if let Turned { count } = kind {
                *count
            } else {
                0
            }
        })
        .sum()
}

#[test]
fn a_flyer_carries_overshoot_through_its_turns() {
    let (mut rig, e) = one(along_x(10.0, 3.0));
    assert_eq!((turns(rig.steps(100, 1.0)), rig.at(e)), (30, [0.0, 0.0]));
    for (distance, count, x) in [(35.0, 3, 5.0), (1_000_013.0, 100_001, 7.0)] {
        let (mut rig, e) = one(along_x(10.0, 1.0));
        assert_eq!(
            (turns(rig.step(distance)), rig.at(e), rig.facing(e)),
            (count, [x, 0.0], [-1.0, 0.0])
        );
    }
    let (mut rig, e) = one(along_x(10.0, f32::MAX));
    assert!(rig.step(f32::MAX).len() < 9 && (0.0..=10.0).contains(&rig.at(e)[0]));
}

#[test]
fn a_rider_does_not_slip_at_a_reversal() {
    let (mut rig, e) = one(along_x(10.0, 3.0));
    rig.world.insert_one(e, Block::new([4.0, 1.0])).unwrap();
    rig.steps(4, 1.0);
    assert_eq!(
        (rig.at(e), rig.moved(e), rig.get::<Patrol>(e).displacement()),
        ([8.0, 0.0], [-1.0, 0.0], Vec2::NEG_X)
    );
}

#[test]
fn a_dwell_does_not_depend_on_dt() {
    for (steps, dt) in [(1, 3.5), (14, 0.25), (175, 0.02)] {
        let (mut rig, e) = one(along_x(10.0, 5.0).with_dwell(1.0));
        rig.steps(steps, dt);
        assert_at(rig.at(e), [7.5, 0.0], 1e-5);
    }
}

#[test]
fn easing_keeps_the_time_of_a_leg() {
    for (easing, quarter) in [
        (Easing::Smooth, 0.15625),
        (Easing::Sine, 0.5 - 0.125_f32.sqrt()),
    ] {
        let (mut rig, e) = one(Patrol::new([0.0, 0.0], [6.0, 8.0], 2.5).with_easing(easing));
        rig.step(1.0);
        assert_at(rig.at(e), [6.0 * quarter, 8.0 * quarter], 1e-5);
        assert_eq!((rig.step(3.0), rig.at(e)), (vec![TURNED], [6.0, 8.0]));
        // Half way is half the time for both.
        block(&mut rig, [3.0, 3.0], [9.0, 2.0]);
        rig.step(3.0);
        assert_near(rig.times()[0], 2.0, 1e-5);
    }
}

#[test]
fn a_reported_contact_turns_it_once_with_no_jump() {
    let (mut rig, e) = one(along_x(10.0, 2.0));
    rig.step(3.0);
    assert!(
        !rig.get::<Patrol>(e).report_contact([6.0, 0.0], [0.0, 1.0]),
        "a floor"
    );
    assert!(rig.get::<Patrol>(e).report_contact([6.0, 0.0], [-1.0, 0.0]));
    assert_eq!(
        (rig.step(0.5), rig.at(e)),
        (vec![Blocked { block: None }, TURNED], [5.0, 0.0])
    );
    assert!(!rig.get::<Patrol>(e).report_contact([6.0, 0.0], [-1.0, 0.0]));
    assert_eq!(
        (rig.step(0.5), rig.moved(e), range(&rig, e)),
        (vec![], [-1.0, 0.0], [0.0, 6.0])
    );
}

#[test]
fn a_wedged_patrol_stands_still() {
    for mass in [0.0, 1.0] {
        let mut rig = Rig::default();
        let patrol = Patrol::new([6.0, 0.0], [10.0, 0.0], 2.0)
            .with_size([2.0, 2.0])
            .with_mass(mass);
        let boxed = rig.world.spawn((Position(Vec2::new(6.0, 0.0)), patrol));
        block(&mut rig, [4.0, 0.0], [2.0, 2.0]);
        block(&mut rig, [8.0, 0.0], [2.0, 2.0]);
        let told = rig.world.spawn((
            Position(Vec2::new(6.0, 0.0)),
            along_x(10.0, 2.0).with_mass(mass),
        ));
        for normal in [Vec2::NEG_X, Vec2::X] {
            assert!(rig.get::<Patrol>(told).report_contact([6.0, 0.0], normal));
        }
        rig.step(1e9);
        assert_eq!(
            (rig.steps(5, 1.0), rig.at(boxed), rig.at(told)),
            (vec![], [6.0, 0.0], [6.0, 0.0])
        );
    }
}

#[test]
fn the_ends_can_be_restored_once_a_crate_has_gone() {
    let (mut rig, e) = one(along_x(10.0, 2.0));
    let crate_ = block(&mut rig, [7.0, 0.0], [2.0, 2.0]);
    assert_eq!(
        rig.step(4.0),
        [
            Blocked {
                block: Some(crate_)
            },
            TURNED
        ]
    );
    assert_eq!(
        (rig.steps(3, 1.0), rig.at(e), range(&rig, e)),
        (vec![TURNED], [2.0, 0.0], [0.0, 6.0])
    );
    rig.world.despawn(crate_).unwrap();
    rig.get::<Patrol>(e).restore_ends();
    assert_eq!(
        (rig.step(3.5), rig.at(e), range(&rig, e)),
        (vec![], [9.0, 0.0], [0.0, 10.0])
    );
}

#[test]
fn nothing_tunnels() {
    for (size, center, width, turn) in [(4.0, 55.5, 1.0, 53.0), (0.0, 55.0, 0.0, 55.0)] {
        let (mut rig, e) = one(along_x(100.0, 1.0).with_size([size, size]));
        block(&mut rig, [center, 0.0], [width, 10.0]);
        rig.step(80.0);
        let skin = if width == 0.0 { 3e-3 } else { 0.0 };
        assert_near(rig.times()[1], turn, skin);
        assert_near(rig.at(e)[0], 2.0 * turn - 80.0, skin);
    }
}

#[test]
fn a_walker_has_momentum_and_leaves_y_alone() {
    for sign in [1.0, -1.0] {
        let (mut rig, e) = one(Patrol::new([0.0, 0.0], [20.0 * sign, 99.0], 30.0).with_mass(1.0));
        rig.get::<Position>(e).0.y = 7.0;
        rig.steps(60, 1.0 / 60.0);
        assert_at(rig.at(e), [15.25 * sign, 7.0], 1e-4);
        assert_eq!(rig.step(0.5), [TURNED]);
        assert_at(rig.at(e), [19.99 * sign, 7.0], 1e-5);
        rig.step(0.1);
        assert_at(rig.moved(e), [-0.3 * sign, 0.0], 1e-5);
    }
}

#[test]
fn sliding_over_floor_tiles_is_no_hit() {
    let (mut rig, e) = one(along_x(50.0, 9.0).with_mass(1.0).with_size([1.4, 1.4]));
    rig.get::<Position>(e).0.y = 1000.3;
    for tile in 0..60 {
        block(&mut rig, [tile as f32, 1000.3 - 0.7 - 0.55], [1.0, 1.1]);
    }
    assert_eq!(rig.steps(500, 1.0 / 60.0), [TURNED]);
}

#[test]
fn the_system_matches_the_scalar_twin_bit_for_bit() {
    let (mut dice, mut rig) = (Dice::new(1), Rig::default());
    let mut twins: Vec<_> = (0..150)
        .map(|i| {
            let patrol = Patrol::new(
                dice.point(9.0),
                dice.point(9.0),
                dice.range(-2.0, 20.0).max(0.0),
            )
            .with_mass(dice.range(-1.0, 1.0))
            .with_dwell([0.0, 0.3][i % 2])
            .with_easing([Easing::Linear, Easing::Smooth, Easing::Sine][i % 3]);
            (
                rig.world.spawn((Position::default(), patrol)),
                Position::default(),
                patrol,
            )
        })
        .collect();
    for _ in 0..400 {
        let dt = dice.range(-0.01, 0.1).max(0.0);
        rig.step(dt);
        for (e, position, patrol) in &mut twins {
            patrol.advance(position, dt, |_, _| {}).unwrap();
            assert_eq!((*rig.get(*e), *rig.get(*e)), (*position, *patrol));
        }
    }
}

#[test]
fn a_patrol_never_leaves_its_range_or_enters_a_standing_block() {
    let mut hits = 0;
    for seed in 0..30 {
        let (mut dice, mut rig) = (Dice::new(seed), Rig::default());
        let size = |dice: &mut Dice, most| Vec2::new(dice.range(0.0, most), dice.range(0.0, most));
        let blocks: Vec<_> = (0..60)
            .map(|i| {
                (
                    Vec2::from(dice.point(200.0)),
                    size(&mut dice, [9.0, 9.0, 90.0][i % 3]),
                )
            })
            .collect();
        for &(center, size) in &blocks {
            block(&mut rig, center.into(), size.into());
        }
        let depth = |at: Vec2, size: Vec2| {
            blocks
                .iter()
                .map(|&(center, other)| ((size + other) / 2.0 - (at - center).abs()).min_element())
                .fold(f32::MIN, f32::max)
        };
        let mut patrols = Vec::new();
        while patrols.len() < 30 {
            let (from, to, size) = (
                Vec2::from(dice.point(200.0)),
                Vec2::from(dice.point(200.0)),
                size(&mut dice, 12.0),
            );
            let patrol = Patrol::new(from, to, dice.range(5.0, 300.0))
                .with_size(size)
                .with_mass(dice.range(-1.0, 1.0))
                .with_dwell(dice.range(-1.0, 0.5).max(0.0))
                .with_easing([Easing::Linear, Easing::Smooth, Easing::Sine][dice.below(3)]);
            if depth(from, size) < 0.0 {
                patrols.push((rig.world.spawn((Position(from), patrol)), from, to));
            }
        }
        for _ in 0..200 {
            let dt = if dice.chance(0.05) {
                dice.range(0.0, 30.0)
            } else {
                dice.range(0.0, 0.1)
            };
            hits += rig
                .step(dt)
                .iter()
                .filter(|kind| matches!(kind, Blocked { .. }))
                .count();
            for &(e, from, to) in &patrols {
                let at = Vec2::from(rig.at(e));
                assert!(at.cmpge(from.min(to) - 1e-4).all() && at.cmple(from.max(to) + 1e-4).all());
                // Half way back to the start lies in a block if it has passed through one.
                for at in [at, at.lerp(from, dice.range(0.0, 1.0))] {
                    assert!(depth(at, rig.get::<Patrol>(e).size()) < 2e-3, "seed {seed}");
                }
                if dice.chance(0.02) {
                    rig.get::<Patrol>(e).restore_ends();
                }
            }
        }
    }
    assert!(hits > 500);
}

#[test]
fn patrolling_blocks_do_not_pass_through_each_other() {
    for step in 0..50 {
        let mut rig = Rig::default();
        let far = 100.0 + step as f32 * 0.04;
        let [left, right] = [(0.0, far), (far, 0.0)].map(|(from, to)| {
            let patrol = Patrol::new([from, 0.0], [to, 0.0], 60.0);
            rig.world.spawn((
                Position(Vec2::new(from, 0.0)),
                patrol,
                Block::new([8.0, 8.0]),
            ))
        });
        for _ in 0..300 {
            rig.step(1.0 / 60.0);
            assert!(rig.at(right)[0] - rig.at(left)[0] > 8.0 - 2.001);
        }
    }
}

#[test]
fn a_resting_patrol_ignores_contacts() {
    let (mut rig, e) = one(along_x(10.0, 10.0).with_dwell(2.0));
    rig.step(1.5);
    assert!(!rig.get::<Patrol>(e).report_contact([10.0, 0.0], [1.0, 0.0]));
    assert_eq!(range(&rig, e), [0.0, 10.0]);
}
