//! Each baseline moves entities as Wayfare does, and the workloads hold steady.

use benches::follow::{self, CURVES, ROADS, Variant};
use benches::swarm::{self, RADIUS, Swarm, Twist};
use benches::{DT, Workload, patrols, waves};
use ecs_motion::{Block, Entity, Motion, PathSet, Position, Vec2};
use test_support::assert_near;

/// Where all but the blocks are, in the order of their ids.
fn positions(side: &mut Workload) -> Vec<Vec2> {
    let query = side
        .world
        .query_mut::<(Entity, &Position)>()
        .without::<&Block>();
    let mut rows: Vec<_> = query.into_iter().collect();
    rows.sort_by_key(|(entity, _)| entity.id());
    rows.iter().map(|(_, position)| position.0).collect()
}

/// The share of entities that stay within `tolerance` of ours after each of so many ticks.
fn agreement(mut ours: Workload, mut baseline: Workload, ticks: usize, tolerance: f32) -> f64 {
    let mut agrees = vec![true; positions(&mut ours).len()];
    assert_eq!(agrees.len(), positions(&mut baseline).len());
    for _ in 0..ticks {
        ours.run(1);
        baseline.run(1);
        let pairs = positions(&mut ours)
            .into_iter()
            .zip(positions(&mut baseline));
        for (agrees, (a, b)) in agrees.iter_mut().zip(pairs) {
            *agrees &= a.distance(b) <= tolerance;
        }
    }
    share(agrees.into_iter())
}

fn share(flags: impl ExactSizeIterator<Item = bool>) -> f64 {
    let count = flags.len();
    flags.filter(|&flag| flag).count() as f64 / count as f64
}

/// Runs a tick, and returns how fast each entity went.
fn speeds(side: &mut Workload) -> Vec<f32> {
    let before = positions(side);
    side.run(1);
    let pairs = positions(side).into_iter().zip(before);
    pairs
        .map(|(now, before)| now.distance(before) / DT)
        .collect()
}

fn our_swarm(swarm: &Swarm) -> Workload {
    swarm::ours(Motion::new(), swarm, Twist::None)
}

/// The exceptions jump back to the start of their path a tick apart.
#[test]
fn followers_stay_within_a_twentieth_of_ours() {
    for baseline in [follow::plain, follow::careful] {
        for shape in [ROADS, CURVES] {
            for variant in [
                Variant::Bare,
                Variant::Extras,
                Variant::Waypoints,
                Variant::Split,
            ] {
                let ours = follow::ours(Motion::new(), shape, variant, 300);
                let share = agreement(ours, baseline(shape, variant, 300), 300, 0.05);
                assert!(share >= 0.99, "{shape:?} {variant:?}: {share}");
            }
        }
    }
}

/// The exceptions pass right over their target, where rounding picks the way that they turn.
#[test]
fn seekers_stay_within_a_tenth_of_ours() {
    let swarm = Swarm::seeking(500);
    for baseline in [swarm::plain, swarm::careful] {
        let share = agreement(our_swarm(&swarm), baseline(&swarm), 300, 0.1);
        assert!(share >= 0.98, "{share}");
    }
}

#[test]
fn arrivers_that_face_a_far_target_stay_within_a_tenth_of_ours() {
    let mut swarm = Swarm {
        restless: false,
        ..Swarm::arriving(200)
    };
    for ship in &mut swarm.ships {
        ship.target = ship.position + Vec2::from_angle(ship.angle) * 3000.0;
    }
    for baseline in [swarm::plain, swarm::careful] {
        assert_eq!(
            agreement(our_swarm(&swarm), baseline(&swarm), 300, 0.1),
            1.0
        );
    }
}

#[test]
fn every_arriver_comes_to_rest_within_the_radius() {
    let swarm = Swarm {
        restless: false,
        ..Swarm::arriving(200)
    };
    for side in [our_swarm, swarm::plain, swarm::careful] {
        let mut side = side(&swarm);
        side.run(3600);
        assert!(speeds(&mut side).iter().all(|&speed| speed == 0.0));
        for (position, ship) in positions(&mut side).iter().zip(&swarm.ships) {
            assert!(position.distance(ship.target) <= RADIUS, "{ship:?}");
        }
    }
}

#[test]
fn the_share_of_ships_under_way_holds_however_long_a_swarm_runs() {
    for (swarm, expected) in [
        (Swarm::seeking(1000), 0.0..0.2),
        (Swarm::arriving(1000), 0.2..0.6),
    ] {
        for side in [our_swarm, swarm::plain, swarm::careful] {
            let mut side = side(&swarm).warmed_up();
            let [early, late] = [0, 1500].map(|ticks| {
                side.run(ticks);
                let pairs = speeds(&mut side).into_iter().zip(&swarm.ships);
                share(pairs.map(|(speed, ship)| speed < ship.max_speed / 4.0))
            });
            assert!(expected.contains(&late), "{late} are slow");
            assert_near(early, late, 0.06);
        }
    }
}

/// The exceptions graze a block, or are walkers that reach an end a tick apart.
#[test]
fn patrols_stay_within_a_twentieth_of_ours() {
    for baseline in [patrols::plain, patrols::careful] {
        let share = agreement(patrols::ours(1000), baseline(1000), 400, 0.05);
        assert!(share >= 0.99, "{share}");
    }
}

/// The sides draw from different generators, so only their means can agree.
#[test]
fn waves_scatter_and_launch_entities_as_ours_do() {
    for side in [waves::batched, waves::plain, waves::careful] {
        let mut side = side(4000).warmed_up();
        let starts = positions(&mut side);
        assert_eq!(starts.len(), 4000);
        let (mut motion, paths) = (Motion::new(), PathSet::new());
        let mut flight = Workload::new(side.world, move |world| {
            motion.step(world, &paths, DT).unwrap()
        });
        flight.run(90);
        let mean = |values: Vec<f32>| values.iter().sum::<f32>() / 4000.0;
        let drift = positions(&mut flight).iter().sum::<Vec2>() - starts.iter().sum::<Vec2>();
        assert_near(
            mean(starts.iter().map(|start| start.length()).collect()),
            500.0 * 2.0 / 3.0,
            8.0,
        );
        assert_near(mean(speeds(&mut flight)), 30.0, 0.3);
        assert_near(drift.length() / 4000.0, 0.0, 1.5);
    }
}

#[test]
fn the_heap_finds_our_distances() {
    for (map, ..) in benches::grids::CASES {
        let mut grid = map.grid(64 * 64);
        let [goal, from] = benches::grids::Map::corners(&grid);
        let (flat, mut distances) = (benches::grids::Flat::new(&grid), Vec::new());
        flat.search(flat.index(goal), &mut distances, &mut Default::default());
        let field = grid.add_field([grid.center(goal)], 0.0).unwrap();
        let ours = grid.field(field).distance(grid.center(from)).unwrap();
        test_support::assert_near(
            ours,
            f64::from(distances[flat.index(from) as usize]) / 1024.0,
            0.01,
        );
    }
}
