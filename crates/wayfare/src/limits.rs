//! The sizes past which a run is refused.

use anyhow::{Result, ensure};
use path_core::Vec2;
use path_core::internal::{MAX_PIECES, count_pieces};

/// The most entities in one count, in all of a scene's counts, and alive at once.
pub(crate) const MAX_ENTITIES: u32 = 20_000_000;
/// The most ticks in one run.
pub(crate) const MAX_TICKS: u64 = 100_000_000;
pub(crate) const MIN_TICK_RATE: f64 = 0.001;
pub(crate) const MAX_TICK_RATE: f64 = 1e6;
/// The largest magnitude of any decimal in a scene. Products of a few stay finite in f32.
pub(crate) const MAX_NUMBER: f64 = path_core::MAX_COORDINATE as f64;
pub(crate) const MAX_SCENE_BYTES: u64 = 16 << 20;
/// The most waypoints in all of a scene's paths and drawn edges.
pub(crate) const MAX_SCENE_WAYPOINTS: usize = 10_000_000;
pub(crate) const MAX_SPAWNERS: usize = 10_000;
pub(crate) const MAX_FIELDS: usize = 1000;
/// The most cells in all of a scene's fields.
pub(crate) const MAX_FIELD_CELLS: u64 = 1 << 27;
/// The most entities a second from a spawner without end.
pub(crate) const MAX_SPAWN_RATE: f64 = 1e7;
/// The most stops of all of a scene's shuttles.
pub(crate) const MAX_STOPS: usize = 1_000_000;
/// The most routes that one spawner draws.
pub(crate) const MAX_TRIPS: u64 = 100_000;
/// The most edges in all the states of a network that changes.
pub(crate) const MAX_EDGES_OVER_TIME: usize = 1_000_000;

/// The length of a run in ticks.
pub(crate) fn ticks_in(seconds: f64, tick_rate: f64) -> Result<u64> {
    let ticks = (seconds * tick_rate).round();
    ensure!(
        ticks <= MAX_TICKS as f64,
        "at {tick_rate} ticks a second, that is past the limit of {MAX_TICKS} ticks"
    );
    Ok(ticks as u64)
}

/// The pieces of the paths that are to be added, counted before any is cut. The limit is a set's
/// own, since a lower one would refuse scenes that opened in a release.
#[derive(Default)]
pub(crate) struct PieceCount(usize);

impl PieceCount {
    pub(crate) fn add(&mut self, points: &[Vec2], closed: bool) -> Result<()> {
        self.0 = self.0.saturating_add(count_pieces(points, closed));
        ensure!(
            self.0 <= MAX_PIECES,
            "the paths together are past the limit of {MAX_PIECES} pieces; \
             a segment takes one for each 256 units of its length"
        );
        Ok(())
    }
}
