//! Dealing movers that have no route.

use ecs_motion::PathSet;
use ecs_traffic::{Drive, Fork, Gate, GraphBuilder, NetworkError, Traffic};

use crate::sim::*;

/// Feeds movers into A, and returns the edge on which each is once all have arrived or stand.
fn deal(sim: &mut Sim, count: usize) -> String {
    let (drive, mut movers) = (Drive::roam(sim.edge('A'), 10.0, 5.0), Vec::new());
    for _ in 0..30 * count + 600 {
        if movers.len() < count {
            movers.extend(sim.feed(&drive));
        }
        sim.tick();
    }
    movers.iter().map(|&mover| sim.at(mover).0).collect()
}

#[test]
fn taking_turns_is_not_biased_past_closed_exits() {
    let links: Vec<Link> = [(0, 1, 100.0)]
        .into_iter()
        .chain((2..12).map(|to| (1, to, 100.0)))
        .collect();
    let mut sim = Sim::new(&links, soonest());
    for name in "BCFGHIJK".chars() {
        sim.traffic.close_gate(Gate::Start(sim.edge(name)));
    }
    assert_eq!(deal(&mut sim, 100), "DE".repeat(50));
    assert_eq!(sim.arrivals.len(), 100);
}

#[test]
fn with_every_branch_closed_movers_wait() {
    let mut sim = Sim::new(FORK, soonest());
    sim.traffic.close_gate(Gate::Start(sim.edge('B')));
    sim.traffic.close_gate(Gate::Start(sim.edge('C')));
    assert_eq!(deal(&mut sim, 2), "AA");
    sim.traffic.open_gate(Gate::Start(sim.edge('C')));
    assert_eq!((deal(&mut sim, 1).as_str(), sim.arrivals.len()), ("C", 3));
}

#[test]
fn a_branch_that_has_filled_up_is_skipped() {
    let mut sim = Sim::new(FORK, soonest());
    sim.traffic.close_gate(Gate::End(sim.edge('B')));
    // Eight fit on B, at 100 down to 16.
    assert_eq!(deal(&mut sim, 30), "BC".repeat(8) + &"C".repeat(14));
    assert_eq!(sim.arrivals.len(), 22);
}

#[test]
fn forks_within_one_junction_each_take_their_own_turns() {
    let links = [
        (0, 1, 100.0),
        (1, 3, 100.0),
        (1, 2, 20.0),
        (2, 4, 100.0),
        (2, 5, 100.0),
    ];
    assert_eq!(deal(&mut Sim::new(&links, soonest()), 12), "BDBE".repeat(3));
}

#[test]
fn weights_give_their_shares_and_a_seed_gives_its_order() {
    let dealt = |seed| {
        let links = [
            (0, 1, 30.0),
            (1, 2, 30.0),
            (1, 3, 30.0),
            (1, 4, 30.0),
            (1, 5, 30.0),
        ];
        let mut sim = Sim::new(&links, soonest());
        let weights =
            [('B', 1.0), ('D', 6.0), ('E', 3.0)].map(|(name, weight)| (sim.edge(name), weight));
        sim.traffic
            .set_fork(sim.end_of('A'), &Fork::weighted(seed, weights))
            .unwrap();
        deal(&mut sim, 1000)
    };
    let order = dealt(1);
    for (name, share) in [('B', 0.1_f64), ('C', 0.0), ('D', 0.6), ('E', 0.3)] {
        let deviation = (1000.0 * share * (1.0 - share)).sqrt();
        test_support::assert_near(
            order.matches(name).count() as f64,
            1000.0 * share,
            3.0 * deviation,
        );
    }
    assert!(order == dealt(1) && order != dealt(2));
}

#[test]
fn a_bad_fork_is_named_and_changes_nothing() {
    let mut sim = Sim::new(FORK, soonest());
    let (node, a, b) = (sim.end_of('A'), sim.edge('A'), sim.edge('B'));
    let stranger = Sim::new(&chain(9, 1.0), soonest()).end_of('I');
    let mut fault = |node, edge, weight| {
        sim.traffic
            .set_fork(node, &Fork::weighted(0, [(edge, weight)]))
            .unwrap_err()
    };
    assert!(matches!(fault(node, a, 1.0), NetworkError::NotABranch { edge, .. } if edge == a));
    assert!(matches!(fault(node, b, 0.0), NetworkError::NoWeight { .. }));
    assert!(matches!(
        fault(stranger, b, 1.0),
        NetworkError::UnknownNode { .. }
    ));
    assert_eq!(deal(&mut sim, 4), "BCBC");
}

#[test]
fn a_mover_turns_round_only_where_it_must() {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    builder.add_two_way(paths.add([[-100.0, 0.0], [0.0, 0.0]]).unwrap());
    builder.add(paths.add([[0.0, 0.0], [100.0, 0.0]]).unwrap());
    let mut sim = Sim::on(Traffic::new(&builder.build(&paths).unwrap(), soonest()).unwrap());
    assert_eq!(deal(&mut sim, 4), "CCCC");
    sim.traffic.close_gate(Gate::Start(sim.edge('C')));
    let mover = sim.spawn(&Drive::roam(sim.edge('A'), 10.0, 5.0)).unwrap();
    sim.run_to(sim.ticks + 130);
    assert_eq!(sim.at(mover), ('B', 30.0));
}

#[test]
fn a_fork_sorts_by_kind() {
    let mut sim = Sim::new(&[FORK, &[(1, 4, 100.0)]].concat(), soonest());
    let fork = Fork::in_turn()
        .with_filter(sim.edge('B'), [1])
        .with_filter(sim.edge('C'), [1, 2]);
    sim.traffic.set_fork(sim.end_of('A'), &fork).unwrap();
    let drive = Drive::roam(sim.edge('A'), 10.0, 5.0);
    let mut at = 84.0;
    let items = [1, 0, 2, 1, 7, 0].map(|kind| {
        at -= 12.0;
        sim.spawn(&drive.clone().with_kind(kind).with_distance(at))
            .unwrap()
    });
    sim.mover(items[5]).set_kind(2);
    sim.finish(items);
    let [one, plain, two, other_one, seven, changed] = items.map(|item| sim.at(item).0);
    assert_eq!([plain, two, seven, changed], ['D', 'C', 'D', 'C']);
    assert!("BC".contains(one) && "BC".contains(other_one));
}

#[test]
fn a_kind_whose_branch_is_closed_waits() {
    let mut sim = Sim::new(FORK, soonest());
    let fork = Fork::in_turn().with_filter(sim.edge('B'), [1]);
    sim.traffic.set_fork(sim.end_of('A'), &fork).unwrap();
    sim.traffic.close_gate(Gate::Start(sim.edge('B')));
    let item = sim
        .spawn(&Drive::roam(sim.edge('A'), 10.0, 5.0).with_kind(1))
        .unwrap();
    sim.run_to(200);
    assert_eq!(sim.at(item), ('A', 88.0));
    sim.mover(item).set_kind(0);
    assert_eq!((sim.finish([item]), sim.at(item).0), ([312], 'C'));
}
