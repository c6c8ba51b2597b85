//! Traffic as a part of a hecs world: components, errors, rows, clones and allocation.

use ecs_motion::{
    Entity, Follow, Heading, Motion, PathSet, Position, PreviousPosition, Schema, SideOffset,
    StateHasher, Vec2, World,
};
use ecs_traffic::{Drive, Fork, Gate, MAX_SUB_STEPS, Mover, Traffic, TrafficError};
use test_support::{allocations_in, assert_at};

use crate::shapes::drawn;
use crate::sim::*;

fn copy<T: hecs::Component + Copy>(sim: &Sim, entity: Entity) -> T {
    *sim.world.get::<&T>(entity).unwrap()
}

#[test]
fn position_heading_previous_position_and_side_offset_follow_the_edges() {
    let bend = [[0.0, 0.0], [0.0, 0.0], [30.0, 0.0], [30.0, 40.0]];
    let mut sim = Sim::on(drawn(&[&bend, &[[30.0, 40.0], [0.0, 80.0]]], soonest()).unwrap());
    let extras = (
        Heading::from_angle(2.0),
        PreviousPosition::default(),
        SideOffset(2.0),
    );
    let drive = sim.drive("AB", 10.0, 5.0).with_distance(5.0);
    let cart = sim.traffic.spawn(&mut sim.world, &drive, extras).unwrap();
    let mut previous = [5.0, 2.0];
    for (dt, position, heading) in [
        (None, [5.0, 2.0], [1.0, 0.0]),
        (Some(3.5), [28.0, 10.0], [0.0, 1.0]),
        (Some(0.0), [28.0, 10.0], [0.0, 1.0]),
        (Some(4.0), [24.0 - 1.6, 48.0 - 1.2], [-0.6, 0.8]),
        (Some(9.0), [-1.6, 80.0 - 1.2], [-0.6, 0.8]),
        (Some(1.0), [-1.6, 80.0 - 1.2], [-0.6, 0.8]),
    ] {
        dt.inspect(|&dt| sim.traffic.step(&mut sim.world, dt).unwrap());
        assert_at(copy::<Position>(&sim, cart).0, position, 1e-3);
        assert_at(copy::<Heading>(&sim, cart).vector(), heading, 1e-6);
        assert_at(copy::<PreviousPosition>(&sim, cart).0, previous, 1e-3);
        previous = position;
    }
    assert!(sim.mover(cart).has_arrived() && sim.traffic.is_empty());
}

#[test]
fn a_refused_dt_changes_nothing_and_leaves_no_events() {
    let mut sim = Sim::new(&chain(2, 50.0), soonest());
    let (mover, doomed) = (sim.put("AB", 49.5), sim.put("AB", 0.0));
    sim.tick();
    assert_eq!(sim.traffic.events().len(), 1);
    sim.world.despawn(doomed).unwrap();
    let (before, longest) = (StateHasher::hash(&sim.traffic), 1.2 * MAX_SUB_STEPS as f32);
    for dt in [-0.1, f32::NAN, f32::INFINITY, longest + 1.0, f32::MAX] {
        let error = sim.traffic.step(&mut sim.world, dt).unwrap_err();
        assert_eq!(
            matches!(error, TrafficError::StepTooLong { .. }),
            dt.is_finite() && dt > 0.0
        );
        assert_eq!(
            (StateHasher::hash(&sim.traffic), sim.traffic.events().len()),
            (before, 0)
        );
    }
    assert_eq!(sim.at(mover), ('B', 0.5));
    sim.traffic.step(&mut sim.world, longest - 1.0).unwrap();
    sim.traffic.step(&mut sim.world, f32::MAX).unwrap();
    assert!(sim.traffic.is_empty());
}

#[test]
fn a_mover_without_a_position_stands_and_is_named_while_the_others_move() {
    let mut sim = Sim::new(LINE, soonest());
    let movers = [60.0, 40.0, 20.0, 0.0].map(|at| sim.put("A", at));
    sim.world.remove_one::<Position>(movers[3]).unwrap();
    sim.world.remove_one::<Position>(movers[1]).unwrap();
    let error = sim.traffic.step(&mut sim.world, 1.0).unwrap_err();
    assert!(matches!(error, TrafficError::MissingComponent { entity, .. } if entity == movers[1]));
    assert_eq!(movers.map(|mover| sim.at(mover).1), [70.0, 40.0, 28.0, 0.0]);

    sim.world
        .insert_one(movers[1], Position(Vec2::NAN))
        .unwrap();
    sim.world.despawn(movers[3]).unwrap();
    sim.tick();
    assert_at(copy::<Position>(&sim, movers[1]).0, [41.0, 0.0], 0.0);
}

#[test]
fn a_copied_or_stale_mover_is_named_and_moves_nothing() {
    let mut sim = Sim::new(LINE, soonest());
    let original = sim.put("A", 0.0);
    let handle = Mover::clone(&sim.mover(original));
    let twin = sim.world.spawn((handle, Position::default()));
    let assert_stray = |sim: &mut Sim| {
        let error = sim.traffic.step(&mut sim.world, 1.0).unwrap_err();
        assert!(matches!(error, TrafficError::StrayMover { entity, .. } if entity == twin));
        assert_eq!(copy::<Position>(sim, twin), Position::default());
    };
    assert_stray(&mut sim);
    assert_eq!(sim.at(original), ('A', 10.0));
    sim.world.remove_one::<Mover>(original).unwrap();
    assert_stray(&mut sim);
    assert!(sim.traffic.is_empty());
}

#[test]
fn two_networks_share_a_world() {
    let (mut road, mut rail) = (Sim::new(LINE, soonest()), Sim::new(Y, soonest()));
    let car = road.put("A", 0.0);
    let train = rail
        .traffic
        .spawn(&mut road.world, &rail.drive("AC", 30.0, 5.0), ())
        .unwrap();
    road.traffic.step(&mut road.world, 1.0).unwrap();
    rail.traffic.step(&mut road.world, 1.0).unwrap();
    assert_eq!([road.at(car).1, road.at(train).1], [10.0, 30.0]);
}

/// Two crowded loops through a junction of two nodes, and a long drain that is closed at first.
fn busy() -> Sim {
    let links = [
        (0, 1, 10.0),
        (1, 0, 200.0),
        (1, 0, 150.0),
        (2, 0, 900.0),
        (0, 3, 900.0),
    ];
    let mut sim = Sim::new(&links, soonest());
    for place in 0..60 {
        let drive = Drive::roam(sim.edge('D'), 5.0 + (place % 7) as f32, 5.0);
        sim.spawn(&drive.with_distance(14.0 * place as f32))
            .unwrap();
    }
    let weights = [(sim.edge('B'), 2.0), (sim.edge('C'), 1.0)];
    sim.traffic
        .set_fork(sim.end_of('A'), &Fork::weighted(3, weights))
        .unwrap();
    sim.traffic.close_gate(Gate::End(sim.edge('E')));
    sim
}

#[test]
fn rows_and_other_components_decide_nothing() {
    let (mut plain, mut mixed) = (busy(), busy());
    let movers: Vec<_> = plain.world.iter().map(|row| row.entity()).collect();
    let mut events = 0;
    for tick in 0..900 {
        if tick % 100 == 99 {
            let doomed = [movers[tick / 100], movers[30 + tick / 100]];
            doomed
                .iter()
                .for_each(|&mover| plain.world.despawn(mover).unwrap());
            doomed
                .iter()
                .rev()
                .for_each(|&mover| mixed.world.despawn(mover).unwrap());
        }
        _ = mixed.world.insert_one(movers[tick * 7 % 60], tick);
        _ = mixed.world.remove_one::<usize>(movers[tick * 11 % 60]);
        plain.tick();
        mixed.tick();
        assert!(plain.traffic.events().eq(mixed.traffic.events()));
        assert!(
            plain
                .traffic
                .events()
                .is_sorted_by_key(|event| (event.time, event.entity))
        );
        assert_eq!(
            StateHasher::hash(&plain.traffic),
            StateHasher::hash(&mixed.traffic)
        );
        events += plain.traffic.events().len();
    }
    assert!(events > 50);
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    fn shareable<T: Clone + Send + Sync>(value: &T) -> T {
        value.clone()
    }
    let mut sim = busy();
    sim.run_to(700);
    let (mut traffic, mut world) = (shareable(&sim.traffic), World::new());
    for (entity, mover, position) in sim.world.query_mut::<(Entity, &Mover, &Position)>() {
        world.spawn_at(entity, (mover.clone(), *position));
    }
    for _ in 0..700 {
        let before = StateHasher::hash(&traffic);
        assert_eq!(before, StateHasher::hash(&sim.traffic));
        sim.tick();
        assert_eq!(before, StateHasher::hash(&traffic));
        traffic.step(&mut world, 0.1).unwrap();
        assert_ne!(before, StateHasher::hash(&traffic));
    }
    for (entity, position) in world.query_mut::<(Entity, &Position)>() {
        assert_eq!(*position, copy(&sim, entity));
    }
}

#[test]
fn the_hash_sees_gates_forks_routes_and_rules() {
    let changes: [fn(&mut Sim); 7] = [
        |_| (),
        |sim| sim.traffic.close_gate(Gate::End(sim.edge('B'))),
        |sim| sim.traffic.close_gate(Gate::Start(sim.edge('B'))),
        |sim| {
            sim.traffic
                .set_fork(sim.end_of('A'), &Fork::weighted(0, [(sim.edge('B'), 1.0)]))
                .unwrap()
        },
        |sim| _ = sim.put("AB", 0.0),
        |sim| _ = sim.put("AC", 0.0),
        |sim| *sim = Sim::new(FORK, first_come()),
    ];
    let hashes = changes.map(|change| {
        let mut sim = Sim::new(FORK, soonest());
        change(&mut sim);
        StateHasher::hash(&sim.traffic)
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}

#[test]
fn after_its_first_step_traffic_allocates_nothing_wherever_it_crowds() {
    let mut sim = busy();
    let first = sim.world.iter().next().unwrap().entity();
    sim.tick();
    for tick in 0..6000 {
        match tick {
            100 => sim.mover(first).set_speed(30.0),
            200 => sim.world.despawn(first).unwrap(),
            2000 => sim.traffic.open_gate(Gate::End(sim.edge('E'))),
            _ => {}
        }
        assert_eq!(
            allocations_in(|| sim.traffic.step(&mut sim.world, 0.3).unwrap()),
            0
        );
    }
    assert!(sim.traffic.is_empty());
}

#[test]
fn after_its_first_step_a_clone_allocates_nothing() {
    let mut sim = busy();
    sim.traffic = sim.traffic.clone();
    sim.tick();
    let run = || (0..2000).for_each(|_| sim.traffic.step(&mut sim.world, 0.3).unwrap());
    assert_eq!(allocations_in(run), 0);
}

#[test]
fn a_restore_keeps_the_warm_buffers() {
    let mut sim = busy();
    sim.run_to(300);
    let schema = ecs_traffic::register(Schema::new());
    let snapshot = schema.snapshot(&mut sim.world, &sim.traffic).unwrap();
    let (saved, mut hashes) = (sim.traffic.clone(), Vec::new());
    for _ in 0..3 {
        sim.traffic.open_gate(Gate::End(sim.edge('E')));
        let run = || (0..6000).for_each(|_| sim.traffic.step(&mut sim.world, 0.3).unwrap());
        assert_eq!(allocations_in(run), 0);
        assert!(sim.traffic.is_empty());
        hashes.push(StateHasher::hash(&sim.traffic));

        assert_eq!(allocations_in(|| sim.traffic.clone_from(&saved)), 0);
        snapshot.restore(&mut sim.world, &mut sim.traffic);
    }
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn gates_are_set_hashed_and_restored_without_allocating() {
    let mut sim = Sim::new(&chain(20, 100.0), soonest());
    sim.spawn(&Drive::roam(sim.edge('A'), 10.0, 5.0)).unwrap();
    let edges = Vec::from_iter(sim.traffic.graph().edges().map(|edge| edge.id()));
    let mut saved = sim.traffic.clone();
    let run = || {
        for set in [Traffic::close_gate, Traffic::open_gate] {
            for &edge in &edges {
                set(&mut sim.traffic, Gate::End(edge));
            }
            saved.clone_from(&sim.traffic);
            assert_eq!(StateHasher::hash(&saved), StateHasher::hash(&sim.traffic));
        }
    };
    assert_eq!(allocations_in(run), 0);
}

#[test]
fn a_copy_into_another_network_goes_on_as_the_original_does() {
    let (mut sim, mut other) = (busy(), Sim::new(Y, first_come()));
    other.put("AC", 80.0);
    other.run_to(100);
    sim.run_to(700);
    let schema = ecs_traffic::register(Schema::new());
    let snapshot = schema.snapshot(&mut sim.world, &sim.traffic).unwrap();
    snapshot.restore(&mut other.world, &mut other.traffic);
    for _ in 0..500 {
        assert!(sim.traffic.events().eq(other.traffic.events()));
        assert_eq!(
            StateHasher::hash(&sim.traffic),
            StateHasher::hash(&other.traffic)
        );
        sim.tick();
        other.traffic.step(&mut other.world, sim.dt).unwrap();
    }
}

#[test]
fn a_mover_with_a_second_behaviour_is_left_alone_by_both() {
    let mut sim = Sim::new(LINE, soonest());
    let (torn, sound) = (sim.put("A", 0.0), sim.put("A", 50.0));
    let mut paths = PathSet::new();
    let path = paths.add([[5.0, 5.0], [50.0, 5.0]]).unwrap();
    sim.world
        .insert_one(torn, Follow::new(paths.path(path), 10.0))
        .unwrap();
    assert!(Motion::new().step(&mut sim.world, &paths, 1.0).is_err());
    let error = sim.traffic.step(&mut sim.world, 1.0).unwrap_err();
    assert!(
        matches!(error, TrafficError::ConflictingComponents { entity, first: "Follow", .. } if entity == torn)
    );
    assert_eq!(
        [torn, sound].map(|mover| copy::<Position>(&sim, mover).0.x),
        [0.0, 60.0]
    );
}

/// The one expectation that comes from the code itself. It must hold on every target.
#[test]
fn a_busy_network_has_its_golden_hash() {
    let mut sim = busy();
    sim.dt = 1.0 / 7.0;
    sim.run_to(1000);
    let mut movers: Vec<_> = (sim
        .world
        .query_mut::<(Entity, &Mover, &Position)>()
        .into_iter())
    .map(|(entity, mover, position)| (entity.to_bits(), mover.clone(), *position))
    .collect();
    movers.sort_by_key(|mover| mover.0);
    assert_eq!(
        StateHasher::hash(&(&sim.traffic, movers)),
        0xe5ca875c4fda3c99
    );
}
