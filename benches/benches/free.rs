//! The swarm beside its baseline, and patrols beside the plain port on roads.

use benches::{patrols, plain, suite, swarm};
use criterion::Criterion;
use ecs_motion::Motion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "swarm",
        &[
            ("wayfare", &|count| swarm::ours(Motion::new(), count)),
            ("angles", &swarm::with_angles),
        ],
    );
    suite(
        &mut criterion,
        "patrols",
        &[("wayfare", &patrols::ours), ("plain port", &plain::roads)],
    );
    criterion.final_summary();
}
