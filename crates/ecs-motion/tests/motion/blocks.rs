//! What a `Motion` has learnt of the blocks changes no result.

use ecs_motion::*;
use test_support::Dice;

use crate::rig::Rig;

/// A number on a grid of 5, where boxes touch exactly, or else any.
fn number(dice: &mut Dice, reach: f32, is_round: bool) -> f32 {
    let any = dice.range(-reach, reach);
    if is_round {
        (any / 5.0).round() * 5.0
    } else {
        any
    }
}

fn point(dice: &mut Dice, reach: f32, is_round: bool) -> Vec2 {
    Vec2::from([(); 2].map(|()| number(dice, reach, is_round)))
}

/// A patrol around a centre, of any kind.
pub(crate) fn any_patrol(dice: &mut Dice, center: Vec2, is_round: bool) -> (Position, Patrol) {
    let from = center + point(dice, 150.0, is_round);
    let axes = [Vec2::ONE, Vec2::X, Vec2::Y][dice.below(3)];
    let to = from + point(dice, 200.0, is_round) * axes;
    let patrol = Patrol::new(from, to, number(dice, 150.0, is_round).abs())
        .with_size([[0.0, 4.0, 10.0][dice.below(3)]; 2])
        .with_mass(dice.range(-1.0, 1.0))
        .with_dwell([0.0, 0.0, 0.25][dice.below(3)])
        .with_easing([Easing::Linear, Easing::Linear, Easing::Smooth, Easing::Sine][dice.below(4)]);
    (Position(from), patrol)
}

pub(crate) fn any_block(dice: &mut Dice, center: Vec2, is_round: bool) -> (Block, Position) {
    let size = 2.0 * point(dice, 15.0, is_round).abs();
    (
        Block::new(size),
        Position(center + point(dice, 200.0, is_round)),
    )
}

/// Does what a game might between two steps.
fn meddle(
    world: &mut World,
    entities: &mut Vec<Entity>,
    dice: &mut Dice,
    center: Vec2,
    is_round: bool,
) {
    let one = entities[dice.below(entities.len())];
    let (shift, patrol) = (
        point(dice, 10.0, is_round),
        any_patrol(dice, center, is_round),
    );
    match (
        dice.below(12),
        world.query_one_mut::<(&mut Position, Option<&mut Patrol>)>(one),
    ) {
        (0, Ok(_)) => world.despawn(one).unwrap(),
        (1, _) => entities.push(world.spawn(any_block(dice, center, is_round))),
        (2, _) => entities.push(world.spawn(patrol)),
        (3 | 4, Ok((position, _))) => position.0 += shift,
        (5 | 6, Ok((_, Some(patrol)))) => patrol.restore_ends(),
        (7, Ok((_, Some(patrol)))) => *patrol = patrol.with_offset(shift),
        (8, Ok((_, Some(patrol)))) => *patrol = patrol.with_size(shift.abs()),
        (9, Ok((_, Some(patrol)))) => patrol.set_paused(!patrol.is_paused()),
        (10, Ok((_, None))) => world.insert_one(one, Block::new(shift.abs())).unwrap(),
        _ => {}
    }
}

#[test]
fn a_warm_motion_gives_the_bits_and_events_of_a_new_one() {
    let (schema, mut hits) = (Schema::new(), 0);
    for seed in 0..24 {
        let (is_round, center) = (seed % 2 == 0, Vec2::splat([0.0, 0.0, 30_000.0][seed % 3]));
        let [mut warm, mut new] = [(); 2].map(|()| {
            let (mut dice, mut rig) = (Dice::new(seed as u64), Rig::default());
            let mut entities = Vec::new();
            for index in 0..150 {
                entities.push(rig.world.spawn(any_patrol(&mut dice, center, is_round)));
                if index % 3 == 0 {
                    entities.push(rig.world.spawn(any_block(&mut dice, center, is_round)));
                } else if seed % 4 == 1 && index % 20 == 0 {
                    let platform = Block::new([20.0, 5.0]);
                    rig.world
                        .insert_one(entities[entities.len() - 1], platform)
                        .unwrap();
                }
            }
            (rig, entities, dice)
        });
        for tick in 0..600 {
            new.0.motion = Motion::new();
            let [warm, new] = [&mut warm, &mut new].map(|(rig, entities, dice)| {
                if tick > 150 {
                    meddle(&mut rig.world, entities, dice, center, is_round);
                }
                rig.step(
                    [1.0 / 60.0, 1.0 / 32.0, 0.125, 0.0][dice.below(4)] + f32::from(tick % 97 == 0),
                );
                let events: Vec<_> = rig.motion.events().collect();
                (events, schema.hash(&rig.world, &()).unwrap())
            });
            assert_eq!(warm, new, "seed {seed}, tick {tick}");
            let is_hit = |event: &&Event| matches!(event.kind, EventKind::Blocked { .. });
            hits += warm.0.iter().filter(is_hit).count();
        }
    }
    assert!(hits > 2000, "{hits}");
}

#[test]
fn two_platforms_that_meet_turn_at_contact() {
    for (rate, size, easing) in [
        (1, 2.0, Easing::Linear),
        (7, 10.0, Easing::Linear),
        (60, 10.0, Easing::Linear),
        (3, 0.5, Easing::Smooth),
    ] {
        let (mut rig, mut stepper) = (Rig::default(), Stepper::new());
        let (far, block) = (100.0 + size, Block::new([size, 2.0]));
        let mut patrols = [(0.0, far, 60.0), (far, 0.0, 20.0)].map(|(from, to, speed)| {
            Patrol::new([from, 0.0], [to, 0.0], speed).with_easing(easing)
        });
        let mut positions = patrols.map(|patrol| Position(patrol.ends()[0]));
        let [left, right] =
            [0, 1].map(|nth| rig.world.spawn((positions[nth], patrols[nth], block)));
        let mut contacts = Vec::new();
        for tick in 0..20 * rate {
            let dt = 1.0 / rate as f32;
            rig.step(dt);
            let blocked = rig
                .motion
                .events()
                .filter(|event| matches!(event.kind, EventKind::Blocked { .. }));
            contacts.extend(blocked.map(|event| tick as f32 * dt + event.time));
            assert!(rig.at(right)[0] - rig.at(left)[0] > size - 2e-3);
            stepper.set_blocks(positions.map(|position| (block, position)));
            (stepper.patrol(
                Patrols::new(&mut patrols, &mut positions).with_blocks(&[block; 2], 0),
                dt,
            ))
            .unwrap();
            assert_eq!(
                positions.map(|position| position.0.to_array()),
                [rig.at(left), rig.at(right)]
            );
        }
        let [own, other] = [left, right].map(|e| rig.get::<Patrol>(e).ends()[1].x);
        test_support::assert_near(other - own, size, 2e-3);
        assert_eq!(contacts.len(), 2);
        if easing == Easing::Linear {
            test_support::assert_at([own, contacts[0]], [75.0, 1.25], 1e-3);
            test_support::assert_near(contacts[1], 1.25, 1e-3);
        }
    }
}
