//! Shuttles and their timetables.

use ecs_motion::EventKind::*;
use ecs_motion::*;
use test_support::{Dice, assert_at, assert_near};

use crate::rig::{Rig, line};

const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];

fn stop(index: u32) -> EventKind {
    Stopped { index }
}

fn floors() -> Timetable {
    Timetable::by_speed(20.0)
        .with_stops([0.0, 40.0, 100.0])
        .with_dwell(1.0)
}

#[test]
fn time_left_over_at_a_stop_goes_on_to_the_next_leg() {
    let timetable = Timetable::by_time([0.25, 0.25, 0.5]).with_stops([0.0, 10.0, 30.0, 0.0]);
    let mut rig = Rig::default();
    let e = rig.shuttle(&line(30.0), timetable.clone());
    for (events, x) in [
        (&[stop(1)][..], 22.0),
        (&[stop(2)], 12.0),
        (&[stop(3), Finished], 0.0),
    ] {
        assert_eq!(rig.step(0.4), events);
        assert_at(rig.at(e), [x, 0.0], 1e-5);
    }
    assert_near(rig.times()[1], 0.2, 1e-6);
    assert_eq!(
        (rig.steps(3, 0.4), rig.get::<Shuttle>(e).is_finished()),
        (vec![], true)
    );

    let e = rig.shuttle(&line(30.0), timetable);
    assert_eq!(
        (rig.step(0.8), rig.times()),
        (vec![stop(1), stop(2)], vec![0.25, 0.5])
    );
    assert_at(rig.at(e), [12.0, 0.0], 1e-5);
}

#[test]
fn a_leg_may_take_no_time() {
    let mut rig = Rig::default();
    let e = rig.shuttle(
        &line(20.0),
        Timetable::by_time([0.0, 1.0]).with_stops([0.0, 10.0, 20.0]),
    );
    assert_eq!((rig.step(0.5), rig.at(e)), (vec![stop(1)], [15.0, 0.0]));
}

#[test]
fn a_bad_timetable_is_refused_by_its_cause() {
    let mut paths = PathSet::new();
    let id = paths.add(line(100.0)).unwrap();
    for (timetable, cause) in [
        (
            Timetable::by_time([0.0]).with_mode(Mode::Loop),
            "takes time",
        ),
        (
            floors()
                .with_stops([5.0, 5.0])
                .with_dwell(0.0)
                .with_mode(Mode::PingPong),
            "takes time",
        ),
        (floors().with_stops([5.0]), "at least 2 stops, not 1"),
        (
            floors().with_stops([0.0, 100.5]),
            "stop 1 is at 100.5, but its path runs from 0 to 100",
        ),
        (floors().with_stops([f32::NAN, 1.0]), "stop 0 is at NaN"),
        (floors().with_stops([-1.0, 1.0]), "stop 0 is at -1"),
        (Timetable::by_speed(0.0), "above 0, not 0"),
        (Timetable::by_time([f32::INFINITY]), "a leg's time must be"),
        (floors().with_dwell(-1.0), "a dwell must be"),
        (Timetable::by_time([]), "0 times of legs are given"),
        (
            floors().with_dwells([1.0, 2.0]),
            "2 dwells are given, where it takes 1 or 3",
        ),
    ] {
        let error = Shuttle::new(paths.path(id), &timetable)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn every_easing_meets_both_ends_with_no_last_jump() {
    for easing in [Easing::Linear, Easing::Smooth, Easing::Sine] {
        let mut rig = Rig::default();
        let e = rig.shuttle(&line(4096.0), Timetable::by_time([2.0]).with_easing(easing));
        rig.step(0.0);
        assert_eq!(rig.at(e), [0.0, 0.0]);
        for _ in 0..119 {
            let before = rig.velocity(e).x;
            assert_eq!(rig.step(1.0 / 60.0), []);
            assert_near(
                rig.moved(e)[0] * 60.0,
                (before + rig.velocity(e).x) / 2.0,
                0.5,
            );
        }
        assert_eq!(
            (rig.step(1.0 / 60.0), rig.at(e)),
            (vec![stop(1), Finished], [4096.0, 0.0])
        );
        assert!(rig.moved(e)[0] <= 4096.0 / 120.0 + 1e-3);
    }
}

#[test]
fn a_lift_rests_exactly_at_each_floor_and_its_rider_stays_on() {
    for rate in [7, 50, 60] {
        let mut rig = Rig::default();
        let timetable = floors()
            .with_easing(Easing::Smooth)
            .with_mode(Mode::PingPong);
        let e = rig.shuttle(&[[3.0, 5.0], [3.0, 105.0]], timetable);
        let (mut rider, mut stops) = (5.0_f64, Vec::new());
        // Legs of 2 and 3 s, each way, and four dwells.
        for tick in 1..=28 * rate {
            let events = rig.step(1.0 / rate as f32);
            stops.extend(events.into_iter().map(|kind| (tick, kind)));
            let shuttle = rig.get::<Shuttle>(e).clone();
            assert_eq!(rig.moved(e), shuttle.displacement().to_array());
            rider += f64::from(shuttle.displacement().y);
            if let Some(floor) = shuttle.at_stop() {
                assert_eq!(
                    (rig.at(e), rig.velocity(e)),
                    ([3.0, [5.0, 45.0, 105.0][floor]], Vec2::ZERO)
                );
            }
        }
        let round = [(2, 1), (6, 2), (10, 1), (13, 0)];
        let expected =
            [0, 14].map(|from| round.map(|(time, index)| ((from + time) * rate, stop(index))));
        assert_eq!(stops, expected.concat());
        assert_near(rider, rig.at(e)[1], 1e-4);
    }
}

#[test]
fn a_loop_goes_on_round_a_closed_path_and_back_along_an_open_one() {
    let mut rig = Rig::default();
    let timetable = Timetable::by_speed(10.0).with_mode(Mode::Loop);
    let (open, ring) = (
        rig.shuttle(&SQUARE, timetable.clone()),
        rig.paths.add_closed(SQUARE).unwrap(),
    );
    let shuttle = Shuttle::new(
        rig.paths.path(ring),
        &timetable.with_dwells([1.0, 0.0, 0.0, 0.0]),
    )
    .unwrap();
    let closed = rig
        .world
        .spawn((Position::default(), Heading::default(), shuttle));
    rig.step(3.5);
    assert_eq!([rig.at(open), rig.facing(open)], [[5.0, 10.0], [1.0, 0.0]]);
    assert_eq!(
        [rig.at(closed), rig.facing(closed)],
        [[0.0, 5.0], [0.0, -1.0]]
    );
    rig.step(1.0);
    assert_eq!(
        [rig.at(closed), rig.facing(closed)],
        [[0.0, 0.0], [0.0, -1.0]]
    );
    rig.step(2.0);
    assert_eq!([rig.at(open), rig.at(closed)], [[5.0, 0.0], [10.0, 5.0]]);
}

#[test]
fn a_lift_on_call_waits_and_goes_straight_to_its_floor() {
    let mut rig = Rig::default();
    let e = rig.shuttle(&line(100.0), floors().on_call());
    let call = |rig: &Rig, floor| rig.get::<Shuttle>(e).call(&rig.paths, floor);
    assert_eq!(
        (rig.step(9.0), rig.get::<Shuttle>(e).at_stop()),
        (vec![], Some(0))
    );
    call(&rig, 2);
    assert_eq!((rig.step(4.0), rig.at(e)), (vec![], [80.0, 0.0]));
    call(&rig, 2);
    call(&rig, 0);
    assert_eq!((rig.step(1.0), rig.moved(e)), (vec![], [-20.0, 0.0]));
    assert_eq!(
        (rig.steps(150, 0.02), rig.at(e)),
        (vec![stop(0)], [0.0, 0.0])
    );
    assert_eq!(
        (rig.step(9.0), rig.get::<Shuttle>(e).is_finished()),
        (vec![], false)
    );
}

#[test]
fn after_a_call_it_goes_on_the_way_that_it_came() {
    let mut rig = Rig::default();
    let e = rig.shuttle(&line(100.0), floors().with_mode(Mode::PingPong));
    rig.step(5.0);
    rig.get::<Shuttle>(e).call(&rig.paths, 1);
    assert_eq!(
        (rig.step(5.0), rig.times()),
        (vec![stop(1), stop(0)], vec![2.0, 5.0])
    );
}

#[test]
fn any_dt_is_bounded_work_and_a_removed_path_is_reported_once() {
    let mut rig = Rig::default();
    let e = rig.shuttle(
        &line(8.0),
        Timetable::by_speed(8.0).with_mode(Mode::PingPong),
    );
    assert_eq!(rig.step(20.0).len(), 20);
    assert!(rig.step(1e6 + 0.25).len() < 200);
    assert_eq!(rig.at(e), [2.0, 0.0]);
    assert!(rig.step(f32::MAX).len() < 200);
    let (path, at) = (rig.get::<Shuttle>(e).path(), rig.at(e));
    rig.paths.remove(path);
    assert_eq!(
        (rig.steps(3, 0.25), rig.at(e), rig.moved(e)),
        (vec![PathLost], at, [0.0; 2])
    );
}

#[test]
fn slices_give_the_bits_of_a_world() {
    let (mut rig, mut dice, mut stepper) = (Rig::default(), Dice::new(3), Stepper::new());
    let (offsets, paces, roundings) = (
        [SideOffset(2.0); 9],
        [Pace::new(1.5); 9],
        [Rounding::new(9.0); 9],
    );
    let entities = [(); 9].map(|()| {
        let timetable = Timetable::by_speed(dice.range(9.0, 90.0))
            .with_dwell(0.2)
            .with_mode(Mode::PingPong);
        let e = rig.shuttle(&dice.walk(5, 5.0, 30.0), timetable);
        rig.with(e, (offsets[0], paces[0], roundings[0]))
    });
    let mut shuttles = entities.map(|e| rig.get::<Shuttle>(e).clone());
    let (mut positions, mut previous, mut headings) =
        <([Position; 9], [PreviousPosition; 9], [Heading; 9])>::default();
    for _ in 0..200 {
        let columns = Shuttles::new(&mut shuttles, &mut positions)
            .with_previous(&mut previous)
            .with_headings(&mut headings)
            .with_offsets(&offsets)
            .with_paces(&paces)
            .with_roundings(&roundings);
        let expected = rig.step(0.1);
        assert!(
            stepper
                .shuttle(columns, &rig.paths, 0.1)
                .unwrap()
                .map(|event| event.kind)
                .eq(expected)
        );
        assert_eq!(
            entities.map(|e| (*rig.get(e), *rig.get(e), *rig.get(e))),
            std::array::from_fn(|row| (positions[row], previous[row], headings[row]))
        );
    }
}
