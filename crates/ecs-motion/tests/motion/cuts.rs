//! The same time, cut into different steps or rolled back, ends in the same place.

use ecs_motion::*;
use test_support::{Dice, allocations_in, assert_at};

use crate::rig::Rig;

/// Shuttles, laps, knock-backs and children. With `round`, all their numbers are whole.
fn cast(seed: u64, round: bool) -> (Rig, Vec<Entity>) {
    let (mut dice, mut rig, mut all) = (Dice::new(seed), Rig::default(), Vec::new());
    let number = |dice: &mut Dice, low: f32, high: f32| {
        let number = dice.range(low, high);
        if round { number.round() } else { number }
    };
    for _ in 0..6 {
        let [x, y] = [(); 2].map(|()| number(&mut dice, 4.0, 30.0));
        let points = [[0.0, 0.0], [x, 0.0], [x, y], [2.0 * x, y]];
        let timetable = match dice.chance(0.5) {
            true => Timetable::by_speed(number(&mut dice, 4.0, 40.0)),
            false => Timetable::by_time([number(&mut dice, 1.0, 2.0)]).with_stops([x, 0.0, x + y]),
        };
        let timetable = (timetable.with_dwell(number(&mut dice, 0.0, 1.0)))
            .with_easing([Easing::Linear, Easing::Smooth, Easing::Sine][dice.below(3)])
            .with_mode([Mode::Once, Mode::Loop, Mode::PingPong][dice.below(3)]);
        let (pace, rounding) = (Pace::new(number(&mut dice, 0.6, 2.0)), Rounding::new(6.0));
        let (shuttle, lift) = (
            rig.shuttle(&points, timetable.clone()),
            rig.shuttle(&points, timetable),
        );
        let [racer, orbiter] = [(); 2].map(|()| {
            let e = rig.follower(&points, number(&mut dice, 9.0, 40.0), Mode::PingPong);
            rig.with(e, (Laps::new(1 + dice.below(5) as u32), pace))
        });
        // Its turns are sharp, so only one that does not turn has no tie to fall either way.
        rig.with(orbiter, (Parent::new(racer).with_turning(false),));
        rig.with(lift, (Parent::new(orbiter).with_turning(false), pace));
        let carrier = rig.follower(&points, number(&mut dice, 1.0, 6.0), Mode::Once);
        rig.with(carrier, (rounding,));
        let wingman = rig.world.spawn((
            Position::default(),
            Parent::new(carrier).with_place([-2.0, 3.0]),
        ));
        let (body, pushed) = (
            rig.body([0.0, 1.0], 5.0),
            rig.follower(&[[0.0, 0.0], [x, 0.0], [x, 900.0]], 7.0, Mode::Once),
        );
        rig.get::<Follow>(pushed)
            .seek(&rig.paths, [0.0, 9.0, 40.0][dice.below(3)]);
        for e in [body, pushed] {
            let mut knock = KnockBack::default();
            knock.push([x, -y], number(&mut dice, 0.0, 12.0));
            rig.with(e, (knock, pace));
        }
        all.extend([shuttle, lift, racer, orbiter, wingman, body, pushed]);
    }
    (rig, all)
}

#[test]
fn any_cut_of_the_same_time_ends_in_the_same_place() {
    for seed in 0..40 {
        let round = seed % 2 == 0;
        let (mut whole, all) = cast(seed, round);
        let is_end =
            |kind: &EventKind| matches!(kind, EventKind::Stopped { .. } | EventKind::Finished);
        let ends = whole.step(10.0).into_iter().filter(is_end).count();
        // In 1,024ths of a second, which add up exactly.
        let (mut dice, mut left) = (Dice::new(seed), 10 * 1024);
        let ragged = std::iter::from_fn(|| {
            let most = [3, 40, 3000][dice.below(3)];
            let part = (left > 0).then(|| dice.below(most).min(left))?;
            left -= part;
            Some(part as f32 / 1024.0)
        });
        for cut in [
            ragged.collect(),
            vec![1.0; 10],
            vec![1.0 / 60.0; 600],
            vec![0.02; 500],
        ] {
            let (mut rig, _) = cast(seed, round);
            let events = Vec::from_iter(cut.iter().flat_map(|&dt| rig.step(dt)));
            for &e in &all {
                assert_at(rig.at(e), whole.at(e), 5e-3);
            }
            // A follower sums its distance in f32, so one that ends on the last tick may miss it.
            let missed = events.into_iter().filter(is_end).count().abs_diff(ends);
            assert!(
                missed == 0 || round && cut.len() >= 500 && missed <= 2,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn all_of_it_rolls_back_and_a_warm_step_allocates_nothing() {
    let ((mut rig, all), schema) = (cast(1, false), Schema::new());
    let turret = (
        Position::default(),
        Heading::default(),
        Steering::new(),
        TurnArc::new(1.0, 2.0),
    );
    let turret = rig.world.spawn(turret);
    rig.with(turret, (Goal::seek_entity(all[2]), Lead::for_shots(50.0)));
    rig.with(all[5], (Grip,));
    rig.step(1.0);
    let snapshot = schema.snapshot(&mut rig.world, &rig.paths).unwrap();
    let run = |rig: &mut Rig| {
        let allocations = allocations_in(|| {
            (0..90).for_each(|_| rig.motion.step(&mut rig.world, &rig.paths, 0.1).unwrap());
        });
        (schema.hash(&rig.world, &rig.paths).unwrap(), allocations)
    };
    let (first, _) = run(&mut rig);
    snapshot.restore(&mut rig.world, &mut rig.paths);
    assert_eq!(run(&mut rig), (first, 0));
    snapshot.restore(&mut rig.world, &mut rig.paths);
    rig.motion = Motion::new();
    assert_eq!(run(&mut rig).0, first);
}
