//! The sizes past which a run is refused.

use anyhow::{Result, ensure};

/// The most entities in one count, in all of a scene's counts, and alive at once.
pub(crate) const MAX_ENTITIES: u32 = 20_000_000;
/// The most ticks in one run.
pub(crate) const MAX_TICKS: u64 = 100_000_000;

/// The length of a run in ticks.
pub(crate) fn ticks_in(seconds: f64, tick_rate: f64) -> Result<u64> {
    let ticks: f64 = (seconds * tick_rate).round();
    ensure!(
        ticks <= MAX_TICKS as f64,
        "at {tick_rate} ticks a second, that is past the limit of {MAX_TICKS} ticks"
    );
    Ok(ticks as u64)
}
