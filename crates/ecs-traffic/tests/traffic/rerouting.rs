//! Routes that edits break, and new routes for movers on their way.

use ecs_traffic::{Cost, End, RouteError, TrafficEventKind as Kind};

use crate::sim::*;

/// A, B and C in a row.
const ROAD: &[Link] = &[(0, 1, 100.0), (1, 2, 100.0), (2, 3, 100.0)];

/// Sends every lost mover to where it was going.
fn resend(sim: &mut Sim) {
    for (entity, destination) in Vec::from_iter(sim.traffic.lost()) {
        sim.traffic
            .send_to(&sim.world, entity, destination, Cost::Length)
            .unwrap();
    }
}

#[test]
fn a_car_whose_road_is_removed_takes_the_detour() {
    let mut sim = Sim::new(&[ROAD, &[(1, 2, 160.0)]].concat(), soonest());
    let car = sim.put("ABC", 30.0);
    sim.edit("B", &[]);
    resend(&mut sim);
    assert_eq!(sim.finish([car]), [330]);
}

#[test]
fn a_car_whose_road_is_rebuilt_loses_no_time() {
    let mut sim = Sim::new(ROAD, soonest());
    let car = sim.put("ABC", 30.0);
    sim.edit("B", &[]);
    sim.tick();
    let last = sim.edge('C');
    assert!(
        matches!(sim.events_of(car)[..], [Kind::RouteLost { destination, .. }] if destination == last)
    );
    let refusal = sim.traffic.send_to(&sim.world, car, last, Cost::Length);
    assert!(matches!(refusal, Err(RouteError::NoRoute { .. })));
    sim.edit("", &[(1, 2, 100.0)]);
    resend(&mut sim);
    assert_eq!((sim.finish([car]), sim.traffic.lost().count()), ([270], 0));
}

#[test]
fn a_lost_car_waits_outside_the_junction_and_says_so_once() {
    let mut sim = Sim::new(&[CROSSING, &[(2, 5, 100.0)]].concat(), soonest());
    let (lost, other) = (sim.put("AC", 50.0), sim.put("BD", 0.0));
    sim.edit("C", &[]);
    let mut reports = 0;
    while sim.ticks < 300 {
        sim.tick();
        let is_report = |kind: &&Kind| matches!(kind, Kind::RouteLost { .. });
        reports += sim.events_of(lost).iter().filter(is_report).count();
    }
    assert_eq!((reports, sim.at(lost)), (1, ('A', 88.0)));
    assert_eq!(Vec::from_iter(sim.arrivals.clone()), [(other, 200)]);
    sim.traffic
        .reroute(&sim.world, lost, sim.route("E"))
        .unwrap();
    assert_eq!(sim.finish([lost]), [412]);
}

#[test]
fn a_new_route_is_taken_from_anywhere_without_a_jump() {
    // Up to the last tick before the node, with a ticket or without.
    for tick in [0, 50, 87, 88, 89, 99] {
        let mut sim = Sim::new(FORK, soonest());
        let car = sim.put("AB", 0.0);
        sim.run_to(tick);
        sim.traffic
            .reroute(&sim.world, car, sim.route("AC"))
            .unwrap();
        assert_eq!(sim.at(car), ('A', tick as f32));
        sim.run_to(150);
        assert_eq!((sim.at(car), sim.finish([car])), (('C', 50.0), [200]));
    }
}

#[test]
fn a_mover_that_holds_drives_on_by_a_route_or_roaming() {
    for roams in [false, true] {
        let mut sim = Sim::new(ROAD, soonest());
        let cart = sim
            .spawn(&sim.drive("A", 10.0, 5.0).with_end(End::Hold))
            .unwrap();
        sim.run_to(120);
        sim.arrivals.clear();
        match roams {
            true => sim.traffic.let_roam(&sim.world, cart).unwrap(),
            false => sim
                .traffic
                .reroute(&sim.world, cart, sim.route("BC"))
                .unwrap(),
        }
        assert_eq!(sim.finish([cart]), [320]);
    }
}

#[test]
fn a_bad_route_leaves_the_old_one() {
    let mut sim = Sim::new(ROAD, soonest());
    let (car, stranger) = (sim.put("ABC", 0.0), sim.world.spawn(()));
    let errors = [(car, "C"), (car, "AC"), (car, ""), (stranger, "A")].map(|(entity, names)| {
        sim.traffic
            .reroute(&sim.world, entity, sim.route(names))
            .unwrap_err()
    });
    assert!(
        matches!(
            errors,
            [
                RouteError::Detached { .. },
                RouteError::BadRoute(_),
                RouteError::BadRoute(_),
                RouteError::NotInNetwork { .. },
            ]
        ),
        "{errors:?}"
    );
    assert_eq!(sim.finish([car]), [300]);
}

#[test]
fn a_route_goes_round_a_jam_by_the_games_own_cost() {
    let mut sim = Sim::new(&[ROAD, &[(1, 2, 160.0)]].concat(), soonest());
    sim.put_with("B", 50.0, 0.0, 5.0);
    let car = sim.put("ABC", 0.0);
    let route = sim
        .traffic
        .graph()
        .route_between_edges_by(sim.edge('A'), sim.edge('C'), |edge| {
            edge.length() + 100.0 * sim.traffic.movers_on(&sim.world, edge.id()).count() as f32
        });
    sim.traffic
        .reroute(&sim.world, car, route.unwrap())
        .unwrap();
    assert_eq!(sim.finish([car]), [360]);
}
