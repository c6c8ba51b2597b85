//! Two ways to time a workload: interleaved with its baseline, and under criterion.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};

use crate::SIZES;

/// One tick of a workload that has been set up.
pub type Tick = Box<dyn FnMut()>;

const ROUNDS: usize = 31;
const TURN: Duration = Duration::from_millis(8);

/// Medians over interleaved rounds.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// Nanoseconds for each entity and tick.
    pub ours: f64,
    /// The same for the baseline.
    pub baseline: f64,
    /// The baseline's time over ours, taken round by round, so that drift cancels.
    pub speedup: f64,
}

/// Times two workloads of `count` entities by turns, each after a few untimed ticks.
pub fn compare(count: usize, ours: &mut Tick, baseline: &mut Tick) -> Comparison {
    let rounds: Vec<[f64; 2]> = (0..ROUNDS)
        .map(|_| [turn(ours) / count as f64, turn(baseline) / count as f64])
        .collect();
    let median = |of: fn(&[f64; 2]) -> f64| {
        let mut values: Vec<f64> = rounds.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    };
    Comparison {
        ours: median(|round| round[0]),
        baseline: median(|round| round[1]),
        speedup: median(|round| round[1] / round[0]),
    }
}

/// The mean nanoseconds of a tick, over one turn.
fn turn(tick: &mut Tick) -> f64 {
    (0..3).for_each(|_| tick());
    let start: Instant = Instant::now();
    let mut ticks: u32 = 0;
    while start.elapsed() < TURN {
        (0..2).for_each(|_| tick());
        ticks += 2;
    }
    start.elapsed().as_nanos() as f64 / f64::from(ticks)
}

/// Adds a criterion group that runs each named workload at every size.
pub fn suite(criterion: &mut Criterion, name: &str, sides: &[(&str, &dyn Fn(usize) -> Tick)]) {
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500));
    group.measurement_time(Duration::from_secs(2));
    for count in SIZES {
        group.throughput(Throughput::Elements(count as u64));
        for (side, set_up) in sides {
            // Set up on first use, so that a filtered run builds no other world.
            let mut tick: Option<Tick> = None;
            group.bench_function(BenchmarkId::new(*side, count), |bencher| {
                bencher.iter(tick.get_or_insert_with(|| set_up(count)));
            });
        }
    }
}
