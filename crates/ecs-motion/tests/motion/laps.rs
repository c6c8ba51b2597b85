//! A limit on laps.

use ecs_motion::EventKind::*;
use ecs_motion::*;

use crate::rig::{Rig, line};

fn racer(rig: &mut Rig, laps: u32) -> Entity {
    let id = (rig
        .paths
        .add_closed([[0.0, 0.0], [3.0, 0.0], [3.0, 2.0], [0.0, 2.0]]))
    .unwrap();
    let follow = Follow::new(rig.paths.path(id), 1.0).with_mode(Mode::Loop);
    rig.world
        .spawn((Position::default(), follow, Laps::new(laps)))
}

#[test]
fn the_last_lap_finishes_once_at_its_very_end() {
    let mut rig = Rig::default();
    let e = racer(&mut rig, 8);
    assert_eq!(rig.steps(15, 5.0), [Lap { count: 1 }; 7]);
    assert_eq!((rig.step(5.0), rig.times()), (vec![Finished], vec![5.0]));
    assert_eq!(
        (rig.steps(4, 5.0), rig.at(e), rig.get::<Laps>(e).left()),
        (vec![], [0.0, 0.0], 0)
    );
}

#[test]
fn a_step_may_hold_all_the_laps() {
    for dt in [80.0, 85.0, 1e30] {
        let mut rig = Rig::default();
        racer(&mut rig, 8);
        assert_eq!(
            (rig.step(dt), rig.times()),
            (vec![Lap { count: 7 }, Finished], vec![70.0, 80.0])
        );
    }
    let mut rig = Rig::default();
    let e = racer(&mut rig, 8);
    assert_eq!(
        (rig.step(52.0), rig.get::<Laps>(e).left()),
        (vec![Lap { count: 5 }], 3)
    );
}

#[test]
fn there_and_back_is_two_runs() {
    for (runs, end) in [(1, 10.0), (2, 0.0), (3, 10.0), (6, 0.0)] {
        for dt in [0.5, 100.0] {
            let mut rig = Rig::default();
            let e = rig.follower(&line(10.0), 5.0, Mode::PingPong);
            rig.with(e, (Laps::new(runs),));
            let mut events = rig.steps(40, dt);
            assert_eq!((events.pop(), rig.at(e)), (Some(Finished), [end, 0.0]));
            let turns = events.iter().map(|kind| {
                if let Turned { count } = kind {
                    *count
                } else {
                    99
                }
            });
            assert_eq!(turns.sum::<u32>(), runs - 1);
        }
    }
}

#[test]
fn the_last_lap_leads_on_to_the_next_path() {
    let mut rig = Rig::default();
    let (e, pits) = (racer(&mut rig, 2), rig.paths.add(line(-4.0)).unwrap());
    rig.with(e, (NextPath(Some(pits)),));
    assert_eq!(
        (rig.step(30.0), rig.at(e)),
        (vec![Lap { count: 1 }, Switched, Finished], [-4.0, 0.0])
    );
}

#[test]
fn a_lap_that_is_lost_to_a_knock_back_must_be_run_again() {
    let mut rig = Rig::default();
    let e = racer(&mut rig, 2);
    rig.step(11.0);
    let mut knock = KnockBack::default();
    knock.push([3.0, 0.0], 0.0);
    rig.with(e, (knock,));
    assert_eq!(
        (rig.step(20.0), rig.times()),
        (vec![Lap { count: 1 }, Finished], vec![2.0, 12.0])
    );
}
