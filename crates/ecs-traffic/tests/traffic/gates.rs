//! Gates on lanes and in junctions.

use ecs_motion::StateHasher;
use ecs_traffic::{End, Gate, TrafficEventKind};
use test_support::assert_near;

use crate::sim::*;

#[test]
fn an_overfull_lane_refuses_the_rest() {
    let mut sim = Sim::new(&[(0, 1, 30.0)], soonest());
    let (gate, drive) = (Gate::End(sim.edge('A')), sim.drive("A", 10.0, 5.0));
    sim.traffic.close_gate(gate);
    let mut movers = Vec::new();
    for _ in 0..200 {
        if movers.len() < 5 {
            movers.extend(sim.feed(&drive));
        }
        sim.tick();
    }
    assert_eq!(
        movers
            .iter()
            .map(|&mover| sim.at(mover).1)
            .collect::<Vec<_>>(),
        [30.0, 18.0, 6.0]
    );
    assert!(sim.traffic.is_closed(gate) && sim.arrivals.is_empty());
    sim.traffic.open_gate(gate);
    assert_eq!(
        sim.finish([movers[0], movers[1], movers[2]]),
        [201, 212, 224]
    );
}

#[test]
fn a_gate_on_a_lane_stops_those_that_have_not_passed_it() {
    for gate in [
        |sim: &Sim| Gate::End(sim.edge('A')),
        |sim: &Sim| Gate::Start(sim.edge('B')),
    ] {
        let mut sim = Sim::new(&chain(2, 50.0), soonest());
        let (past, before) = (sim.put("B", 0.5), sim.put_with("AB", 0.0, 70.0, 5.0));
        sim.traffic.close_gate(gate(&sim));
        assert_eq!(sim.finish([past]), [50]);
        assert!(sim.at(before) == ('A', 50.0) && sim.mover(before).is_blocked());
        sim.traffic.open_gate(gate(&sim));
        sim.tick();
        assert_eq!(sim.at(before), ('B', 7.0));
    }
}

#[test]
fn a_gate_beyond_a_route_s_end_does_not_delay_the_arrival() {
    for links in [&chain(2, 100.0), FORK] {
        for end in [End::Leave, End::Hold] {
            let mut sim = Sim::new(links, soonest());
            sim.traffic.close_gate(Gate::Start(sim.edge('B')));
            let mover = sim.spawn(&sim.drive("A", 10.0, 5.0).with_end(end)).unwrap();
            assert_eq!(sim.finish([mover]), [100]);
        }
    }
}

#[test]
fn a_gate_in_a_junction_holds_at_the_hold_line_and_lets_others_cross() {
    for gate in [
        |sim: &Sim| Gate::End(sim.edge('A')),
        |sim: &Sim| Gate::Start(sim.edge('C')),
    ] {
        let mut sim = Sim::new(CROSSING, soonest());
        let movers = [
            sim.put("AC", 88.0),
            sim.put("AC", 70.0),
            sim.put("BD", 40.0),
        ];
        sim.tick();
        sim.traffic.close_gate(gate(&sim));
        assert_eq!(sim.finish([movers[0], movers[2]]), [112, 160]);
        assert_eq!(sim.at(movers[1]), ('A', 88.0));
        sim.traffic.open_gate(gate(&sim));
        assert_eq!(sim.finish([movers[1]]), [160 + 112]);
    }
}

#[test]
fn a_gate_just_past_the_release_line_stops_a_holder_and_keeps_the_crossing_clear() {
    let links = [
        (0, 2, 100.0),
        (1, 2, 100.0),
        (2, 5, 12.5),
        (2, 4, 100.0),
        (5, 3, 100.0),
    ];
    let mut sim = Sim::new(&links, soonest());
    let first = sim.put_with("ACE", 88.0, 110.0, 5.0);
    let (second, across) = (sim.put("ACE", 50.0), sim.put("BD", 0.0));
    sim.tick();
    sim.traffic.close_gate(Gate::End(sim.edge('C')));
    assert_eq!(sim.finish([across]), [200]);
    assert_eq!([sim.at(first), sim.at(second)], [('C', 12.5), ('A', 88.0)]);
}

#[test]
fn a_gate_shows_in_the_hash_and_in_end_traverse_before_the_next_step() {
    let mut sim = Sim::new(&chain(2, 100.0), soonest());
    sim.put("AB", 10.0);
    let open = StateHasher::hash(&sim.traffic);
    sim.traffic.close_gate(Gate::End(sim.edge('A')));
    let closed = StateHasher::hash(&sim.traffic);
    sim.traffic.step(&mut sim.world, 0.0).unwrap();
    assert!(closed != open && closed == StateHasher::hash(&sim.traffic));

    let mut sim = Sim::new(LINE, soonest());
    sim.put("A", 0.0);
    sim.traffic.close_gate(Gate::Start(sim.edge('A')));
    assert_eq!(sim.traffic.end_traverse(sim.edge('A')), Some(100.0));
}

#[test]
fn a_machine_delivers_at_any_speed() {
    for speed in [10.0, 30.0, 60.0, 61.0] {
        let mut sim = Sim::new(&chain(2, 100.0), soonest());
        let (drive, door) = (sim.drive("AB", speed, 5.0), Gate::End(sim.edge('A')));
        sim.dt = 1.0 / 60.0;
        while sim.ticks < 3600 {
            sim.feed(&drive);
            sim.tick();
            for event in Vec::from_iter(sim.traffic.events()) {
                match event.kind {
                    TrafficEventKind::Entered { .. } => sim.traffic.close_gate(door),
                    TrafficEventKind::Arrived => sim.traffic.open_gate(door),
                    _ => {}
                }
            }
        }
        // One item is on the second edge at a time, after the first has crossed the first edge.
        assert_near(sim.arrivals.len() as f32, 60.0 * speed / 100.0 - 1.5, 0.6);
    }
}

#[test]
fn a_gate_on_a_turn_stops_movers_where_a_lane_goes_on() {
    let mut sim = Sim::new(&chain(2, 100.0), soonest());
    sim.traffic
        .close_gate(Gate::Turn(sim.edge('A'), sim.edge('B')));
    let mover = sim.put("AB", 0.0);
    sim.run_to(150);
    assert_eq!(sim.at(mover), ('A', 100.0));
}
