//! Where a mover may enter, and why one is refused.

use ecs_motion::{Position, StateHasher};
use ecs_traffic::{Drive, End, EnterError, Mover};

use crate::sim::*;

#[test]
fn s21_a_mover_enters_outside_junctions_and_gaps() {
    let mut sim = Sim::new(Y, soonest());
    let first = sim.put("AC", 50.0);
    for at in [38.001, 50.0, 61.999] {
        assert!(
            matches!(sim.try_put("AC", at), Err(EnterError::Occupied { by, .. }) if by == first)
        );
    }
    for (route, at) in [("AC", 89.0), ("C", 11.0)] {
        assert!(matches!(
            sim.try_put(route, at),
            Err(EnterError::InJunction { .. })
        ));
    }
    for (route, at) in [("AC", 38.0), ("AC", 62.0), ("C", 12.0)] {
        let mover = sim.put(route, at);
        assert_eq!(sim.at(mover).1, at);
    }
}

/// A step is split until it is no longer than a gap, so only a newcomer that is smaller than all
/// others fits between a ticket holder and its hold line.
#[test]
fn s27_nobody_enters_ahead_of_a_ticket_holder() {
    let mut sim = Sim::new(Y, first_come());
    let movers = [
        sim.put("BC", 88.0),
        sim.put("AC", 88.0),
        sim.put_with("AC", 76.0, 130.0, 5.0),
    ];
    sim.run_to(19);
    assert_eq!(
        [sim.at(movers[1]), sim.at(movers[2])],
        [('A', 95.0), ('A', 83.0)]
    );
    sim.world.despawn(movers[1]).unwrap();
    assert!(
        matches!(sim.try_put("AC", 88.0), Err(EnterError::Occupied { by, .. }) if by == movers[2])
    );

    let mut sim = Sim::new(Y, first_come());
    let movers = [
        sim.put("BC", 88.0),
        sim.put("AC", 88.0),
        sim.put_with("AC", 76.0, 110.0, 5.0),
    ];
    sim.run_to(15);
    assert_eq!(sim.at(movers[2]), ('A', 79.0));
    assert_eq!(sim.traffic.holders(sim.end_of('A')).last(), Some(movers[2]));
    sim.world.despawn(movers[1]).unwrap();
    let small = sim.drive("AC", 10.0, 1.0).with_distance(88.0);
    assert!(matches!(sim.spawn(&small), Err(EnterError::Occupied { by, .. }) if by == movers[2]));
}

#[test]
fn nobody_enters_within_a_gap_of_a_holder_that_is_coming() {
    let mut sim = Sim::new(Y, soonest());
    sim.put("AC", 88.0);
    sim.run_to(17);
    assert!(sim.try_put("C", 16.999).unwrap_err().is_temporary());
    assert!(sim.try_put("C", 17.0).is_ok());
}

#[test]
fn by_default_a_mover_enters_at_the_first_place_outside_a_junction() {
    let mut sim = Sim::new(
        &[(0, 2, 100.0), (1, 2, 5.0), (2, 3, 4.0), (3, 4, 100.0)],
        soonest(),
    );
    let movers = ["ACD", "BCD", "CD"].map(|route| sim.spawn(&sim.drive(route, 10.0, 5.0)).unwrap());
    assert_eq!(
        movers.map(|mover| sim.at(mover)),
        [('A', 0.0), ('B', -7.0), ('D', 8.0)]
    );
    assert_eq!(sim.world.get::<&Position>(movers[1]).unwrap().0.x, -7.0);
    assert_eq!(sim.finish(movers), [204, 116, 92]);
}

#[test]
fn waiting_movers_enter_as_far_as_they_would_have_got() {
    let mut sim = Sim::new(
        &[(0, 1, 20.0), (1, 3, 30.0), (2, 3, 100.0), (3, 4, 100.0)],
        soonest(),
    );
    let drive = sim.drive("ABD", 10.0, 5.0);
    sim.dt = 60.0;
    let movers: Vec<_> = std::iter::from_fn(|| sim.feed(&drive)).collect();
    let places: Vec<_> = movers.iter().map(|&mover| sim.at(mover)).collect();
    assert_eq!(places, [('B', 18.0), ('B', 6.0), ('A', 14.0), ('A', 2.0)]);
    sim.dt = 0.1;
    assert_eq!(sim.finish([movers[0], movers[3]]), [112, 148]);
}

#[test]
fn a_bad_request_is_named_and_changes_nothing() {
    let mut sim = Sim::new(&[(0, 2, 100.0), (1, 2, 100.0), (2, 3, 8.0)], soonest());
    let stranger = Sim::new(&chain(9, 1.0), soonest()).edge('I');
    let before = StateHasher::hash(&sim.traffic);
    for (drive, message) in [
        (sim.drive("", 1.0, 5.0), "the route is empty"),
        (
            sim.drive("ACB", 1.0, 5.0),
            "edge 2 of the route, EdgeId(1), does not start where EdgeId(2) ends",
        ),
        (
            Drive::new([sim.edge('A'), stranger], 1.0, 5.0),
            "edge 1 of the route, EdgeId(8), is not in",
        ),
        (sim.drive("A", 1.0, 5.1), "largest, 5, not 5.1"),
        (sim.drive("A", 1.0, 0.0), "not 0"),
        (sim.drive("A", 1.0, f32::NAN), "not NaN"),
        (
            sim.drive("AC", 1.0, 5.0).with_distance(101.0),
            "101 lies past the end of EdgeId(0)",
        ),
        (sim.drive("C", 1.0, 5.0), "EdgeId(2) lies in a junction"),
    ] {
        let error = sim.spawn(&drive).unwrap_err();
        assert!(
            error.to_string().contains(message) && !error.is_temporary(),
            "{error}"
        );
        assert_eq!(
            sim.traffic.check(&drive).unwrap_err().to_string(),
            error.to_string()
        );
    }
    assert!(sim.world.is_empty() && StateHasher::hash(&sim.traffic) == before);
}

#[test]
fn an_entity_takes_a_new_route_once_it_has_lost_its_mover() {
    let mut sim = Sim::new(&chain(2, 50.0), soonest());
    let (first, second) = (
        sim.drive("A", 10.0, 5.0).with_end(End::Hold),
        sim.drive("B", 10.0, 5.0),
    );
    let cart = sim.world.spawn(("cargo",));
    sim.traffic.enter(&mut sim.world, cart, &first).unwrap();
    assert_eq!(sim.finish([cart]), [50]);
    let again = sim.traffic.enter(&mut sim.world, cart, &second);
    assert!(matches!(again, Err(EnterError::AlreadyEntered { .. })));

    sim.world.remove_one::<Mover>(cart).unwrap();
    sim.traffic.enter(&mut sim.world, cart, &second).unwrap();
    sim.arrivals.clear();
    assert_eq!((sim.traffic.len(), sim.finish([cart])), (1, [100]));
    sim.traffic.enter(&mut sim.world, cart, &first).unwrap();
    assert_eq!(sim.at(cart), ('A', 0.0));

    sim.world.despawn(cart).unwrap();
    let gone = sim.traffic.enter(&mut sim.world, cart, &first);
    assert!(matches!(gone, Err(EnterError::NoSuchEntity { .. })));
}
