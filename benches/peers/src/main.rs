//! The whole benchmark table, with the same jobs done on other libraries.

mod bevy;
mod frames;
mod in_bevy;
mod orca;
mod searches;
mod trees;

use benches::crowds::neighbours::{self, Frame, Search, Spread, Task};
use benches::follow::{CURVES, ROADS};
use benches::grids;
use benches::table::{self, Row};

fn named<'a>(rows: &'a mut [Row], name: &str) -> &'a mut Row {
    rows.iter_mut().find(|row| row.name() == name).unwrap()
}

/// Adds a tree to each row of the index, after checking that it finds the same bodies.
fn add_tree<S: Search>(rows: &mut [Row], name: &'static str, search: fn() -> S) {
    for (row, task, spread) in neighbours::CASES {
        assert_agrees(search(), task, spread);
        let set_up = move |count| neighbours::workload(search(), task, spread, count);
        named(rows, row).add_peer(name, set_up);
    }
}

fn assert_agrees(mut search: impl Search, task: Task, spread: Spread) {
    let frame = Frame::new(spread, 2000, 0);
    assert_eq!(search(task, &frame), neighbours::ours()(task, &frame));
}

fn main() {
    let is_asked =
        |word: &str| std::env::args().len() == 1 || std::env::args().any(|given| given == word);
    if is_asked("frames") {
        frames::print();
    }
    let mut rows = table::rows();
    rows.extend(in_bevy::rows());
    for (name, shape) in [("roads", ROADS), ("curves", CURVES)] {
        named(&mut rows, name).add_peer("bevy", move |count| bevy::follow(shape, count));
    }
    add_tree(&mut rows, "kiddo", trees::kiddo);
    add_tree(&mut rows, "rstar", trees::rstar);
    add_tree(&mut rows, "broccoli", trees::broccoli);
    named(&mut rows, "horde").add_peer("dodgy_2d", orca::horde);
    for (map, field, ways) in grids::CASES {
        named(&mut rows, field).add_peer("pathfinding", move |cells| searches::field(map, cells));
        named(&mut rows, ways).add_peer("pathfinding", move |cells| searches::ways(map, cells));
    }
    table::print(&rows);
}
