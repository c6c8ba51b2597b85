//! Acceleration and braking. Cars drive at 20, gain 10 a second and lose 10: a stop takes 20 units.

use ecs_motion::Entity;
use ecs_traffic::{Drive, End, Gate, TrafficEventKind as Kind};
use test_support::{allocations_in, assert_near};

use crate::flow::saturate;
use crate::sim::*;

fn car(sim: &Sim, route: &str) -> Drive {
    sim.drive(route, 20.0, 5.0)
        .with_acceleration(10.0)
        .with_braking(10.0)
}

fn speed(sim: &Sim, car: Entity) -> f32 {
    sim.mover(car).velocity().length()
}

/// Runs to a tick, in which a car's speed never changes by more than its 1 a tick. Returns its speeds.
#[track_caller]
fn glide(sim: &mut Sim, car: Entity, to: u32) -> Vec<f32> {
    let mut speeds = vec![speed(sim, car)];
    while sim.ticks < to {
        sim.tick();
        let change = speed(sim, car) - speeds[speeds.len() - 1];
        assert!(change.abs() <= 1.02, "{change} on tick {}", sim.ticks);
        assert!(!sim.events_of(car).contains(&Kind::BrakedHard));
        speeds.push(speed(sim, car));
    }
    speeds
}

#[test]
fn a_car_gathers_speed_and_brakes_for_the_end_at_which_it_holds() {
    let mut sim = Sim::new(LINE, soonest());
    let car = sim.spawn(&car(&sim, "A").with_end(End::Hold)).unwrap();
    glide(&mut sim, car, 20);
    // 0.1 + 0.2 + ... + 2.0
    assert_eq!((sim.at(car), speed(&sim, car)), (('A', 21.0), 20.0));
    glide(&mut sim, car, 80);
    // 2 s up, 3 s at speed and 2 s down.
    assert!(sim.at(car) == ('A', 100.0) && (68..=72).contains(&sim.arrivals[&car]));
}

#[test]
fn a_car_brakes_for_a_closed_gate_and_for_a_standing_car() {
    for (gated, stop) in [(true, 100.0), (false, 78.0)] {
        let mut sim = Sim::new(&chain(2, 100.0), soonest());
        match gated {
            true => sim.traffic.close_gate(Gate::End(sim.edge('A'))),
            false => _ = sim.put_with("A", 90.0, 0.0, 5.0),
        }
        let car = sim.spawn(&car(&sim, "AB")).unwrap();
        assert!(glide(&mut sim, car, 100).contains(&20.0));
        assert_eq!(
            (sim.at(car), sim.mover(car).is_blocked()),
            (('A', stop), true)
        );
    }
}

#[test]
fn a_car_is_down_to_a_limit_where_that_starts() {
    let mut sim = Sim::new(&chain(2, 100.0), soonest());
    sim.adjust('B', |edit, edge| edit.set_speed_limit(edge, Some(5.0)));
    let car = sim.spawn(&car(&sim, "AB")).unwrap();
    while sim.at(car).0 == 'A' {
        let next = sim.ticks + 1;
        glide(&mut sim, car, next);
    }
    assert_near(speed(&sim, car), 5.0, 0.01);
    // 2 s up, 1.5 s down, and 61.25 units between.
    assert!((64..=68).contains(&sim.ticks), "{}", sim.ticks);
}

#[test]
fn an_empty_junction_is_no_stop_sign_and_a_barred_one_is_met_gently() {
    let mut sim = Sim::new(CROSSING, soonest());
    let first = sim.spawn(&car(&sim, "AC")).unwrap();
    assert!(
        glide(&mut sim, first, 100)[20..]
            .iter()
            .all(|&speed| speed == 20.0)
    );

    sim.traffic.close_gate(Gate::Start(sim.edge('D')));
    let second = sim.spawn(&car(&sim, "BD")).unwrap();
    glide(&mut sim, second, 200);
    assert_eq!(sim.at(second), ('B', 88.0));
}

#[test]
fn what_appears_inside_the_braking_distance_stops_a_car_hard() {
    let mut sim = Sim::new(&chain(2, 100.0), soonest());
    let car = sim.spawn(&car(&sim, "AB")).unwrap();
    sim.run_to(57);
    assert_eq!(sim.at(car), ('A', 95.0));
    sim.traffic.close_gate(Gate::End(sim.edge('A')));
    let mut events = Vec::new();
    while sim.ticks < 80 {
        sim.tick();
        events.extend(sim.events_of(car));
    }
    assert!(events.contains(&Kind::BrakedHard), "{events:?}");
    assert_eq!(sim.at(car), ('A', 100.0));
}

#[test]
fn a_lower_speed_is_braked_to() {
    let mut sim = Sim::new(LINE, soonest());
    let car = sim.spawn(&car(&sim, "A")).unwrap();
    sim.run_to(25);
    sim.mover(car).set_speed(0.0);
    assert_eq!(
        glide(&mut sim, car, 50)
            .iter()
            .position(|&speed| speed == 0.0),
        Some(20)
    );
}

#[test]
fn busy_crossings_need_no_hard_braking_and_no_allocation() {
    for rules in [
        soonest(),
        first_come(),
        soonest().with_shared_junctions(ecs_traffic::Side::Right),
    ] {
        let mut sim = Sim::new(CROSSING, rules);
        sim.adjust('A', |edit, edge| edit.set_priority(edge, 1));
        let sources = [["AC", "AD"], ["BD", "BC"]]
            .map(|routes| routes.map(|route| car(&sim, route)).to_vec());
        sim.spacing = None;
        let arrivals = saturate(&mut sim, &sources, 0, 1200, |sim| {
            assert!(
                sim.traffic
                    .events()
                    .all(|event| event.kind != Kind::BrakedHard)
            );
        });
        assert!(arrivals.len() > 50 && arrivals.contains(&1), "{arrivals:?}");
        sim.tick();
        let drain = || (0..1000).for_each(|_| sim.traffic.step(&mut sim.world, 0.1).unwrap());
        assert_eq!((allocations_in(drain), sim.traffic.len()), (0, 0));
    }
}
