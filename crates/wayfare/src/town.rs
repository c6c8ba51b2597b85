//! A scene on a real town's roads. It looks at each mover's edge, which the command does not print.

use std::path::{Path, PathBuf};

use ecs_traffic::Mover;
use test_support::{Body, Spacing};

use crate::scene::{self, Overrides};

const SCENE: &str = r#"
version = 1
tick_rate = 10
seconds = 36000
network = { file = "geojson/nairobi_roads.geojson", clearance = 1 }
spawners = [{ name = "cars", count = 2000, drive = { trips = 2000, speed = 10, radius = 2 } }]
"#;

#[test]
#[ignore = "needs the real levels"]
fn seeded_trips_through_a_town_all_arrive_and_keep_their_distance() {
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/levels");
    let levels = std::env::var_os("WAYFARE_LEVELS").map_or(usual, PathBuf::from);
    let (file, mut warnings) = (levels.join("town.toml"), Vec::new());
    let mut run = scene::simulation(&file, SCENE, Overrides::default(), &mut warnings).unwrap();
    assert!((1..10).contains(&warnings.len()), "{warnings:?}");

    let edges = run.traffic.as_ref().unwrap().graph().edges();
    let edges = edges.map(|edge| (edge.id(), edge.from(), edge.to(), edge.length()));
    let spacing = Spacing::new(edges, 2.0, 1.0);
    let mut most = 0;
    while run.finished < 2000 && run.tick < run.ticks {
        run.step().unwrap();
        let movers = run.world.query_mut::<&Mover>().into_iter();
        let bodies = Vec::from_iter(movers.map(|mover| Body {
            edge: mover.edge(),
            distance: mover.distance(),
            radius: mover.radius(),
        }));
        assert_eq!(spacing.check(&bodies, 0.01), Ok(()), "tick {}", run.tick);
        most = most.max(bodies.len());
    }
    assert_eq!((run.finished, run.pending()), (2000, 0));
    assert!(most >= 200, "only {most} drove at once");
}
