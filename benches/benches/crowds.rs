//! The index, separation, flocks and hits by the number of bodies.

use benches::crowds::neighbours::{self, Spread, Task};
use benches::crowds::{horde, shots};
use benches::suite;
use criterion::Criterion;
use ecs_crowd::Crowd;

fn main() {
    let search = |task, count| neighbours::workload(neighbours::ours(), task, Spread::Even, count);
    let mut criterion = Criterion::default().configure_from_args();
    suite(
        &mut criterion,
        "crowds",
        &[
            ("queries", &|count| search(Task::Queries, count)),
            ("pairs", &|count| search(Task::Pairs, count)),
            ("horde", &|count| horde::seeking(Crowd::new(), count)),
            ("flock", &|count| horde::flocking(Crowd::new(), count)),
            ("shots", &|count| shots::ours(Crowd::new(), count)),
        ],
    );
    criterion.final_summary();
}
