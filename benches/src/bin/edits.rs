//! Prints what one edit of a running city costs, as a Markdown table.
//!
//! An edit is timed with all that it brings about: adding its path, applying it, and what the next
//! step takes longer than the one before. Each figure is the median of 41.

use std::time::Instant;

use benches::DT;
use benches::city::{BUSY, CRUISING, City, Options, city};
use ecs_traffic::{EdgeId, Road};

const EDITS: usize = 41;

#[derive(Clone, Copy)]
enum Change {
    /// A belt that meets nothing.
    Apart,
    /// A belt from one crossing to another.
    Joined,
    Removal,
}

fn seconds_of(job: impl FnOnce()) -> f64 {
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64()
}

fn edit(
    City {
        world,
        paths,
        traffic,
    }: &mut City,
    change: Change,
    nth: usize,
) {
    let (mut edit, graph) = (traffic.edit(), traffic.graph());
    let street = |index: usize| graph.edges().nth(index).map(|edge| edge.id());
    let [first, second]: [EdgeId; 2] = [97 * nth, 97 * nth + 9].map(|index| street(index).unwrap());
    let y = -1000.0 - nth as f32;
    let mut belt = || Road::new(paths.add([[0.0, y], [100.0, y]]).unwrap());
    match change {
        Change::Apart => _ = edit.add(belt()),
        Change::Joined => {
            _ = edit.add(belt().with_nodes(graph.edge(first).to(), graph.edge(second).to()))
        }
        Change::Removal => edit.remove(first),
    }
    traffic.apply(world, paths, &edit).unwrap();
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds of a step, and of an edit.
fn measure(city: &mut City, change: Change) -> [f64; 2] {
    let step = |city: &mut City| seconds_of(|| city.traffic.step(&mut city.world, DT).unwrap());
    let round = |nth| {
        let before = median((0..5).map(|_| step(city)).collect());
        (
            before,
            seconds_of(|| edit(city, change, nth)) + step(city) - before,
        )
    };
    let (steps, edits) = (0..EDITS).map(round).unzip();
    [median(steps), median(edits)]
}

fn main() {
    println!(
        "| City | Movers | Edges | A step | A belt apart | A belt between crossings | A street removed |"
    );
    println!("|---|---|---|---|---|---|---|");
    for count in [24_000, 240_000] {
        for (name, speed) in [("busy", BUSY), ("cruising", CRUISING)] {
            let mut city = city(speed, count, 4, Options::None);
            let edges = city.traffic.graph().edges().len();
            let times = [Change::Apart, Change::Joined, Change::Removal]
                .map(|change| measure(&mut city, change));
            let cells =
                times.map(|[step, edit]| format!("{:.2} ms, {:.1} steps", 1e3 * edit, edit / step));
            println!(
                "| {name} | {count} | {edges} | {:.2} ms | {} |",
                1e3 * times[0][0],
                cells.join(" | ")
            );
        }
    }
}
