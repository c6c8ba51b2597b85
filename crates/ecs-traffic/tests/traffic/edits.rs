//! Adding and removing edges while movers run.

use ecs_motion::{Entity, PathSet, Position, Schema, StateHasher, World};
use ecs_traffic::{Drive, EditError, End, Fork, Gate, Traffic, TrafficEventKind as Kind};
use path_core::GraphError;

use crate::flow::saturate;
use crate::sim::*;

fn count(sim: &Sim, kind: Kind) -> usize {
    sim.traffic
        .events()
        .filter(|event| event.kind == kind)
        .count()
}

/// Movers that roam, a gap apart from `first` to `last` on an edge.
fn pack(sim: &mut Sim, name: char, first: u16, last: u16) -> Vec<Entity> {
    let drive = Drive::roam(sim.edge(name), 10.0, 5.0).with_end(End::Hold);
    let put = |at| {
        sim.spawn(&drive.clone().with_distance(f32::from(at)))
            .unwrap()
    };
    (first..=last).rev().step_by(12).map(put).collect()
}

#[test]
fn removing_a_belt_strands_its_items_and_moves_no_other() {
    for removed in ['A', 'B', 'C'] {
        let mut sim = Sim::new(&chain(3, 20.0), ecs_traffic::Rules::new(1.0, 2.0));
        let places = ['A', 'B', 'C']
            .map(|name| [(name, 5.0), (name, 15.0)])
            .concat();
        let items = Vec::from_iter(places.iter().map(|&(name, at)| {
            let drive = Drive::roam(sim.edge(name), 0.0, 1.0).with_distance(at);
            sim.spawn(&drive).unwrap()
        }));
        let drawn = |sim: &Sim| {
            Vec::from_iter(
                items
                    .iter()
                    .map(|&item| *sim.world.get::<&Position>(item).unwrap()),
            )
        };
        let before = drawn(&sim);
        sim.edit(&removed.to_string(), &[]);
        assert_eq!(sim.traffic.len(), 4);
        sim.tick();
        for (&item, place) in items.iter().zip(places) {
            let stranded = place.0 == removed;
            assert_eq!(
                (sim.at(item), sim.mover(item).is_stranded()),
                (place, stranded)
            );
            assert_eq!(sim.events_of(item) == [Kind::Stranded], stranded);
        }
        sim.tick();
        assert_eq!((count(&sim, Kind::Stranded), drawn(&sim)), (0, before));
    }
}

#[test]
fn a_stranded_mover_can_be_put_on_another_belt() {
    let mut sim = Sim::new(LINE, soonest());
    let item = sim.put("A", 40.0);
    sim.edit("A", &[(0, 1, 50.0)]);
    assert_ne!(sim.edge('A'), sim.edge('B'));
    let drive = sim.drive("B", 10.0, 5.0);
    sim.traffic.transfer(&mut sim.world, item, &drive).unwrap();
    assert_eq!(sim.finish([item]), [50]);
}

#[test]
fn a_network_is_built_from_nothing_and_taken_down_again() {
    let mut sim = Sim::on(Traffic::empty(soonest()).unwrap());
    sim.tick();
    sim.edit("", Y);
    let movers = [sim.put("AC", 0.0), sim.put("BC", 0.0)];
    assert_eq!(sim.finish(movers), [201, 213]);
    sim.edit("ABC", &[]);
    sim.tick();
    assert_eq!(sim.traffic.graph().edges().len(), 0);
}

#[test]
fn an_edit_far_away_changes_no_trajectory() {
    let trace = |edits: bool| {
        let mut sim = Sim::new(CROSSING, soonest());
        let fork = Fork::weighted(7, [(sim.edge('C'), 1.0), (sim.edge('D'), 2.0)]);
        sim.traffic.set_fork(sim.end_of('A'), &fork).unwrap();
        let sources = [('A', 9.7), ('B', 13.1)]
            .map(|(name, speed)| vec![Drive::roam(sim.edge(name), speed, 5.0)]);
        let mut trace = Vec::new();
        saturate(&mut sim, &sources, 0, 600, |sim| {
            match sim.ticks {
                200 => sim.traffic.close_gate(Gate::End(sim.edge('C'))),
                400 => sim.traffic.open_gate(Gate::End(sim.edge('C'))),
                tick if edits && tick % 31 == 0 => {
                    sim.edit("", &[(tick as usize, tick as usize + 1, 3.0)])
                }
                _ => {}
            }
            let rows = sim.world.query_mut::<(Entity, &Position)>().into_iter();
            let rows = Vec::from_iter(rows.map(|(entity, position)| (entity, *position)));
            trace.push((rows, Vec::from_iter(sim.traffic.events())));
        });
        trace
    };
    assert!(trace(true) == trace(false));
}

#[test]
fn a_roamer_at_a_dead_end_drives_on_when_the_road_does() {
    let mut sim = Sim::new(LINE, soonest());
    let queue = pack(&mut sim, 'A', 76, 100);
    sim.run_to(10);
    sim.arrivals.clear();
    sim.edit("", &[(1, 2, 100.0)]);
    sim.run_to(40);
    let places = Vec::from_iter(queue.iter().map(|&mover| sim.at(mover)));
    assert_eq!(places, [('B', 30.0), ('B', 18.0), ('B', 6.0)]);
}

#[test]
fn where_full_belts_are_joined_the_one_behind_waits_for_its_gap() {
    let mut sim = Sim::new(&[(0, 1, 100.0), (2, 3, 100.0)], soonest());
    let (behind, ahead) = (pack(&mut sim, 'A', 3, 99)[0], pack(&mut sim, 'B', 1, 1)[0]);
    sim.edit("", &[(1, 2, 2.0)]);
    sim.spacing = None;
    // They are 1 + 2 + 1 apart, and so 8 short.
    sim.run_to(8);
    assert_eq!([sim.at(behind), sim.at(ahead)], [('A', 99.0), ('B', 9.0)]);
    sim.run_to(18);
    assert_eq!([sim.at(behind), sim.at(ahead)], [('B', 7.0), ('B', 19.0)]);
}

#[test]
fn a_ring_that_is_closed_while_packed_turns() {
    for (closing, squeezed) in [(12.0, false), (2.0, true)] {
        let mut sim = Sim::new(&[(0, 1, 96.0)], soonest());
        let items = pack(&mut sim, 'A', 0, 96);
        sim.edit("", &[(1, 0, closing)]);
        sim.spacing = sim.spacing.filter(|_| !squeezed);
        let (mut laps, mut squeezes) = (0, 0);
        for _ in 0..400 {
            sim.tick();
            let entered =
                |kind: &Kind| matches!(kind, Kind::Entered { edge, .. } if *edge == sim.edge('A'));
            laps += sim
                .events_of(items[8])
                .iter()
                .filter(|kind| entered(kind))
                .count();
            squeezes += count(&sim, Kind::Squeezed);
        }
        assert!(laps >= 3, "{laps} laps");
        assert_eq!(squeezes > 0, squeezed);
    }
}

#[test]
fn a_new_junction_serves_those_in_its_zones_by_their_distance() {
    let mut sim = Sim::new(&[(0, 2, 100.0), (2, 3, 100.0), (1, 4, 90.0)], soonest());
    let roam = |sim: &Sim, name, at| Drive::roam(sim.edge(name), 10.0, 5.0).with_distance(at);
    let drives = [
        roam(&sim, 'A', 93.0),
        roam(&sim, 'C', 89.0),
        roam(&sim, 'B', 9.0),
    ];
    let [before, side, past] = drives.map(|drive| sim.spawn(&drive).unwrap());
    // The side road's mover is now 1 + 10 from the node, and the other 7.
    sim.edit("", &[(4, 2, 10.0)]);
    // It stands within a gap of the node, which the other must pass.
    sim.spacing = None;
    assert_eq!(
        Vec::from_iter(sim.traffic.holders(sim.end_of('A'))),
        [past, before, side]
    );
    assert_eq!(sim.finish([past, before, side]), [91, 107, 119]);
}

#[test]
fn a_new_limit_holds_for_those_on_the_edge() {
    let mut sim = Sim::new(LINE, soonest());
    let mover = sim.put("A", 0.0);
    sim.run_to(20);
    sim.adjust('A', |edit, edge| edit.set_speed_limit(edge, Some(5.0)));
    sim.run_to(60);
    assert_eq!(sim.at(mover), ('A', 40.0));
    sim.adjust('A', |edit, edge| edit.set_speed_limit(edge, None));
    assert_eq!(sim.finish([mover]), [120]);
}

#[test]
fn gates_outlast_an_edit_unless_their_edges_go() {
    let mut sim = Sim::new(FORK, soonest());
    let [a, b, c] = ['A', 'B', 'C'].map(|name| sim.edge(name));
    for gate in [Gate::End(b), Gate::Start(c), Gate::Turn(a, c)] {
        sim.traffic.close_gate(gate);
    }
    let mover = sim.put("AB", 0.0);
    sim.edit("C", &[(2, 4, 100.0)]);
    assert_eq!(Vec::from_iter(sim.traffic.closed_gates()), [Gate::End(b)]);
    sim.run_to(300);
    assert_eq!((sim.at(mover), sim.arrivals.len()), (('B', 100.0), 0));
}

#[test]
fn an_edit_with_a_fault_is_refused_whole() {
    let mut sim = Sim::new(FORK, soonest());
    let mover = sim.put("AB", 50.0);
    let stale = sim.traffic.edit();
    sim.edit("C", &[]);
    let (hash, paths) = (StateHasher::hash(&sim.traffic), PathSet::new());

    let mut gone = sim.traffic.edit();
    gone.remove(sim.edge('A'));
    gone.remove(sim.edge('C'));
    let mut slow = sim.traffic.edit();
    slow.remove(sim.edge('A'));
    slow.set_speed_limit(sim.edge('B'), Some(0.0));
    let errors = [gone, slow, stale].map(|edit| {
        sim.traffic
            .apply(&mut sim.world, &paths, &edit)
            .unwrap_err()
    });
    assert!(
        matches!(
            errors,
            [
                EditError::Graph(GraphError::UnknownEdge { .. }),
                EditError::Graph(GraphError::BadSpeedLimit { .. }),
                EditError::OtherGraph,
            ]
        ),
        "{errors:?}"
    );
    assert_eq!(StateHasher::hash(&sim.traffic), hash);
    assert_eq!(sim.finish([mover]), [150]);
}

#[test]
fn a_snapshot_from_before_an_edit_restores_the_old_network() {
    let mut sim = Sim::new(Y, soonest());
    for at in [0.0, 30.0, 60.0] {
        sim.put("AC", at);
        sim.put("BC", at);
    }
    sim.run_to(45);
    let schema = ecs_traffic::register(Schema::new());
    let snapshot = schema.snapshot(&mut sim.world, &sim.traffic).unwrap();
    let play = |world: &mut World, traffic: &mut Traffic, edits: bool| {
        let mut edit = traffic.edit();
        edit.remove(sim.edges[0]);
        if edits {
            traffic.apply(world, &PathSet::new(), &edit).unwrap();
        }
        (0..60).for_each(|_| traffic.step(world, 0.1).unwrap());
        let end = (traffic.len(), schema.hash(world, traffic).unwrap());
        snapshot.restore(world, traffic);
        assert_eq!(traffic.graph().edges().len(), 3);
        end
    };
    let ends =
        [false, true, false, true].map(|edits| play(&mut sim.world, &mut sim.traffic, edits));
    assert_eq!(ends[..2], ends[2..]);
    assert_eq!([ends[0].0, ends[1].0], [6, 4]);
}
