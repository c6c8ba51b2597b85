//! Roads and curves, beside their baselines.

use benches::follow::{CURVES, ROADS, Variant, careful, ours, plain};
use benches::suite;
use criterion::Criterion;
use ecs_motion::Motion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, shape, variant) in [
        ("roads", ROADS, Variant::Bare),
        ("curves", CURVES, Variant::Bare),
        ("curves, heading and previous", CURVES, Variant::Extras),
    ] {
        suite(
            &mut criterion,
            name,
            &[
                ("wayfare", &|count| {
                    ours(Motion::new(), shape, variant, count)
                }),
                ("plain", &|count| plain(shape, variant, count)),
                ("careful", &|count| careful(shape, variant, count)),
            ],
        );
    }
    criterion.final_summary();
}
