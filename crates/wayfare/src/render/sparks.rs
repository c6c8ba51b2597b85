//! Where and when shots have hit, thinned so that any run stays within a bound.

use ecs_motion::Vec2;

use crate::simulation::Simulation;

/// The most hits that are kept. They take about a megabyte of a page.
const MOST: usize = 40_000;
/// How long a hit shows, unless frames are further apart.
const SECONDS: f64 = 0.3;

#[derive(Debug, Default)]
pub(super) struct Sparks {
    /// Each one's tick and place, in order.
    pub(super) all: Vec<(u64, Vec2)>,
    /// How many hits there have been.
    seen: u64,
    /// How often half of them have been dropped.
    halvings: u32,
}

impl Sparks {
    /// Adds the hits of the last step.
    pub(super) fn note(&mut self, now: &Simulation) {
        for impact in now.crowd.iter().flat_map(|crowd| crowd.impacts()) {
            if self.seen.trailing_zeros() >= self.halvings {
                self.all.push((now.tick, impact.point));
            }
            self.seen += 1;
            if self.all.len() > MOST {
                self.all = self.all.iter().copied().step_by(2).collect();
                self.halvings += 1;
            }
        }
    }

    /// For how many ticks a hit shows.
    pub(super) fn life(tick_rate: f64, stride: u64) -> u64 {
        ((SECONDS * tick_rate) as u64).max(stride)
    }

    /// Drops those that no longer show at a tick.
    pub(super) fn forget(&mut self, tick: u64, life: u64) {
        self.all.retain(|&(struck, _)| struck + life > tick);
    }

    /// Those that show at a tick, each with its age from 0 to 1.
    pub(super) fn at(&self, tick: u64, life: u64) -> impl Iterator<Item = (Vec2, f32)> {
        let first = self
            .all
            .partition_point(|&(struck, _)| struck + life <= tick);
        (self.all[first..].iter()).map_while(move |&(struck, at)| {
            Some((at, tick.checked_sub(struck)? as f32 / life as f32))
        })
    }

    /// Says how many are left, if some were dropped.
    pub(super) fn share(&self) -> Option<String> {
        (self.halvings > 0).then(|| format!("1 in {} hits", 1_u64 << self.halvings))
    }
}
