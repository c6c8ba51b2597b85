//! Swarms and patrols, beside their baselines.

use benches::swarm::{self, Swarm, Twist};
use benches::{patrols, suite};
use criterion::Criterion;
use ecs_motion::Motion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, cast) in [
        ("swarm", Swarm::seeking as fn(usize) -> Swarm),
        ("arriving", Swarm::arriving),
    ] {
        suite(
            &mut criterion,
            name,
            &[
                ("wayfare", &|count| {
                    swarm::ours(Motion::new(), &cast(count), Twist::None)
                }),
                ("plain", &|count| swarm::plain(&cast(count))),
                ("careful", &|count| swarm::careful(&cast(count))),
            ],
        );
    }
    suite(
        &mut criterion,
        "patrols",
        &[
            ("wayfare", &patrols::ours),
            ("plain", &patrols::plain),
            ("careful", &patrols::careful),
        ],
    );
    criterion.final_summary();
}
