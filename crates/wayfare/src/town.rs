//! A scene on a real town's roads. It looks at each mover's edge, which the command does not print.

use std::path::{Path, PathBuf};

use ecs_traffic::Mover;
use test_support::{Body, Spacing};

use crate::scene::{self, Overrides};
use crate::simulation::Simulation;

/// 2,000 trips, with more keys for the network and for the drive.
fn nairobi(network: &str, drive: &str) -> Simulation {
    let text = format!(
        "version = 1
        tick_rate = 10
        seconds = 36000
        network = {{ {network} file = 'geojson/nairobi_roads.geojson', clearance = 1 }}
        spawners = [{{ name = 'cars', count = 2000, drive = {{ {drive} trips = 2000, speed = 10, radius = 2 }} }}]"
    );
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/levels");
    let levels = std::env::var_os("WAYFARE_LEVELS").map_or(usual, PathBuf::from);
    let (file, mut warnings) = (levels.join("town.toml"), Vec::new());
    let run = scene::simulation(&file, &text, Overrides::default(), &mut warnings).unwrap();
    assert!((1..10).contains(&warnings.len()), "{warnings:?}");
    run
}

/// Two movers may be under their gap where `excused` says so.
fn all_arrive(mut run: Simulation, excused: impl Fn([&Mover; 2]) -> bool) {
    let edges = run.traffic.as_ref().unwrap().graph().edges();
    let edges = edges.map(|edge| (edge.id(), edge.from(), edge.to(), edge.length()));
    let spacing = Spacing::new(edges, 2.0, 1.0);
    let mut most = 0;
    while run.finished < 2000 && run.tick < run.ticks {
        run.step().unwrap();
        let movers = Vec::from_iter(run.world.query_mut::<&Mover>());
        let bodies = Vec::from_iter(movers.iter().map(|mover| Body {
            edge: mover.edge(),
            distance: mover.distance(),
            radius: mover.radius(),
        }));
        let verdict = spacing.check_unless(&bodies, 0.01, |a, b| excused([movers[a], movers[b]]));
        assert_eq!(verdict, Ok(()), "tick {}", run.tick);
        most = most.max(bodies.len());
    }
    assert_eq!((run.finished, run.pending()), (2000, 0));
    assert!(most >= 200, "only {most} drove at once");
}

#[test]
#[ignore = "needs the real levels"]
fn seeded_trips_through_a_town_all_arrive_and_keep_their_distance() {
    all_arrive(nairobi("", ""), |_| false);
}

#[test]
#[ignore = "needs the real levels"]
fn they_arrive_with_every_option_on() {
    let mut run = nairobi(
        "junctions = 'shared',",
        "acceleration = 2, braking = 3, kind = 'car',",
    );
    let traffic = run.traffic.as_mut().unwrap();
    let mut edit = traffic.edit();
    for edge in traffic.graph().edges() {
        edit.set_priority(edge.id(), (edge.length() / 100.0) as i32);
    }
    traffic.apply(&mut run.world, &run.paths, &edit).unwrap();
    // Which movements conflict in a junction is left to the checker of `ecs-traffic`.
    all_arrive(run, |[a, b]| a.edge() != b.edge());
}
