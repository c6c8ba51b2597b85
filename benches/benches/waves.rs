//! A steady churn, beside a hand-written loop.

use benches::{suite, waves};
use criterion::Criterion;

fn main() {
    let mut criterion: Criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "waves",
        &[
            ("wayfare", &|count| waves::ours(count, false)),
            ("by hand", &waves::by_hand),
        ],
    );
    criterion.final_summary();
}
