//! Roads and curves, beside the plain port.

use benches::follow::{CURVES, ROADS, Variant, ours};
use benches::{plain, suite};
use criterion::Criterion;
use ecs_motion::Motion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    for (name, shape) in [("roads", ROADS), ("curves", CURVES)] {
        suite(
            &mut criterion,
            name,
            &[
                ("wayfare", &|count| {
                    ours(Motion::new(), shape, Variant::Bare, count)
                }),
                ("plain port", &|count| {
                    plain::port(shape, Variant::Bare, count)
                }),
            ],
        );
    }
    criterion.final_summary();
}
