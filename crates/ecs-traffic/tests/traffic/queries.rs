//! Asking who is on an edge.

use test_support::allocations_in;

use crate::sim::*;

#[test]
fn an_edge_lists_its_movers_in_order_in_and_out_of_junctions() {
    let mut sim = Sim::new(Y, soonest());
    let [a, b, c] = [80.0, 68.0, 20.0].map(|at| sim.put("AC", at));
    let on = |sim: &Sim, name| Vec::from_iter(sim.traffic.movers_on(&sim.world, sim.edge(name)));
    sim.run_to(15);
    assert_eq!(on(&sim, 'A'), [(a, 95.0), (b, 83.0), (c, 35.0)]);
    sim.run_to(35);
    assert_eq!(
        [on(&sim, 'A'), on(&sim, 'B'), on(&sim, 'C')],
        [vec![(c, 55.0)], vec![], vec![(a, 15.0), (b, 3.0)]]
    );

    let ends = |sim: &Sim, name| {
        [
            sim.traffic.first_on(&sim.world, sim.edge(name)),
            sim.traffic.last_on(&sim.world, sim.edge(name)),
        ]
    };
    assert_eq!(
        allocations_in(|| assert_eq!(ends(&sim, 'C'), [Some(a), Some(b)])),
        0
    );
    assert_eq!(ends(&sim, 'B'), [None, None]);
    sim.world.despawn(a).unwrap();
    assert_eq!(ends(&sim, 'C'), [Some(b), Some(b)]);
}

#[test]
fn a_point_belongs_to_the_body_that_covers_it() {
    let mut sim = Sim::new(&chain(2, 100.0), soonest());
    let (first, second) = (sim.put("AB", 98.0), sim.put("AB", 86.0));
    let at = |name, distance| sim.traffic.mover_at(&sim.world, sim.edge(name), distance);
    let found = [80.9, 81.0, 91.0, 92.0, 93.0, f32::NAN].map(|distance| at('A', distance));
    assert_eq!(
        found,
        [None, Some(second), Some(second), None, Some(first), None]
    );
    assert_eq!([at('B', 3.0), at('B', 3.1)], [Some(first), None]);
}

#[test]
fn there_is_room_exactly_where_a_mover_is_let_in() {
    for (at, room) in [
        (38.0, true),
        (38.1, false),
        (62.0, true),
        (95.0, false),
        (101.0, false),
    ] {
        let mut sim = Sim::new(Y, soonest());
        sim.put("AC", 50.0);
        let drive = sim.drive("AC", 10.0, 5.0).with_distance(at);
        assert_eq!(
            (
                sim.traffic.has_room(&sim.world, &drive),
                sim.spawn(&drive).is_ok()
            ),
            (room, room),
            "{at}"
        );
    }
}
