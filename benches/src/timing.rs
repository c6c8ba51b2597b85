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

/// Whether a workload's data is in the caches when its tick starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caches {
    /// A few untimed ticks have just run.
    Warm,
    /// 128 MB of other data have just been written, as if by the rest of a frame.
    Cold,
}

/// Times two workloads of `count` entities by turns.
pub fn compare(count: usize, caches: Caches, ours: &mut Tick, baseline: &mut Tick) -> Comparison {
    let mut other: Vec<u64> = vec![0; if caches == Caches::Cold { 16 << 20 } else { 0 }];
    let mut time = |tick: &mut Tick| match caches {
        Caches::Warm => turn(tick) / count as f64,
        Caches::Cold => cold_turn(tick, &mut other) / count as f64,
    };
    let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(|_| [time(ours), time(baseline)]).collect();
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

/// The nanoseconds of one tick, after writing to all of `other`.
fn cold_turn(tick: &mut Tick, other: &mut [u64]) -> f64 {
    other.iter_mut().for_each(|word: &mut u64| *word += 1);
    std::hint::black_box(other);
    let start: Instant = Instant::now();
    tick();
    start.elapsed().as_nanos() as f64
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
