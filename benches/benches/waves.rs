//! A steady churn, beside its baselines.

use benches::{suite, waves};
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "waves",
        &[
            ("wayfare", &waves::batched),
            ("plain", &waves::plain),
            ("careful", &waves::careful),
        ],
    );
    criterion.final_summary();
}
