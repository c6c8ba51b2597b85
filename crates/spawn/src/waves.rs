//! When entities are due.

use ecs_motion::impl_state_hash;
use ecs_motion::internal::not_negative;
use ecs_motion::math::overdue;
use path_core::internal::pow;

/// A number of entities, spawned in batches.
///
/// # Panics
/// Every method panics on a time that is negative or not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Wave {
    total: u64,
    start: f32,
    interval: f32,
    batch: Option<u32>,
    pub(crate) cap: Option<u64>,
    pub(crate) after_clear: bool,
    pub(crate) backlog: bool,
}

impl_state_hash!(Wave {
    total,
    start,
    interval,
    batch,
    cap,
    after_clear,
    backlog
});

impl Wave {
    /// So many entities in all. Without an interval they are one batch.
    pub fn new(total: u32) -> Self {
        Self {
            total: u64::from(total),
            start: 0.0,
            interval: 0.0,
            batch: None,
            cap: None,
            after_clear: false,
            backlog: true,
        }
    }

    /// A batch every so many seconds, without end.
    #[track_caller]
    pub fn endless(interval: f32) -> Self {
        Self {
            total: u64::MAX,
            ..Self::new(0).with_interval(interval)
        }
    }

    /// Starts so many seconds after the last batch of the wave before was due, or after that
    /// wave was [cleared](Self::after_clear). The first wave counts from the spawner's first step.
    #[track_caller]
    pub fn with_start(mut self, seconds: f32) -> Self {
        self.start = not_negative(seconds, "a wave's start");
        self
    }

    /// With so many seconds between batches, which are of one entity by default.
    #[track_caller]
    pub fn with_interval(mut self, seconds: f32) -> Self {
        self.interval = not_negative(seconds, "a wave's interval");
        self
    }

    /// With so many entities in each batch. The last may be smaller.
    ///
    /// # Panics
    /// If that is 0.
    #[track_caller]
    pub fn with_batch(mut self, size: u32) -> Self {
        assert!(size > 0, "a batch needs at least one entity");
        self.batch = Some(size);
        self
    }

    /// Holds entities back while so many of the spawner's are alive and [count](crate::Spawned).
    pub fn with_cap(mut self, living: u32) -> Self {
        self.cap = Some(u64::from(living));
        self
    }

    /// Waits while it is held back, in place of piling up what falls due meanwhile. Its batches
    /// then keep their interval, as a gun's or a feeder's should.
    pub fn without_backlog(mut self) -> Self {
        self.backlog = false;
        self
    }

    /// Waits until all waves before it are cleared. Its start counts from the very moment at which
    /// the last entity [ended](crate::Registry::note_end), if that is known.
    pub fn after_clear(mut self) -> Self {
        self.after_clear = true;
        self
    }

    pub(crate) fn total(&self) -> u64 {
        self.total
    }

    fn batch(&self) -> u64 {
        let whole = if self.interval > 0.0 {
            1
        } else {
            self.total.max(1)
        };
        self.batch.map_or(whole, u64::from)
    }

    /// The batch of its `nth` entity: when it is due, the entity's place in it, and its size.
    pub(crate) fn batch_of(&self, nth: u64, since: f64) -> (f64, u32, u32) {
        let index = nth % self.batch();
        let due =
            since + f64::from(self.start) + (nth / self.batch()) as f64 * f64::from(self.interval);
        (
            due,
            index as u32,
            self.batch().min(self.total - (nth - index)) as u32,
        )
    }

    /// When its last batch is due.
    pub(crate) fn end(&self, since: f64) -> f64 {
        self.batch_of(self.total.saturating_sub(1), since).0
    }

    /// How many of its entities are due by `now`.
    pub(crate) fn due_by(&self, now: f64, since: f64) -> u64 {
        let (mut low, mut high): (u64, u64) = (0, self.total);
        while low < high {
            let middle = low + (high - low) / 2;
            match overdue(now, self.batch_of(middle, since).0) {
                Some(_) => low = middle + 1,
                None => high = middle,
            }
        }
        low
    }
}

/// Waves in sequence, once or over and over.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Waves {
    waves: Vec<Wave>,
    repeats: bool,
    extra: u32,
    factor: f32,
}

impl_state_hash!(Waves {
    waves,
    repeats,
    extra,
    factor
});

impl Waves {
    /// These waves, one after the other.
    pub fn new(waves: impl IntoIterator<Item = Wave>) -> Self {
        Self {
            waves: waves.into_iter().collect(),
            repeats: false,
            extra: 0,
            factor: 1.0,
        }
    }

    /// Starts over after the last, without end.
    pub fn repeating(mut self) -> Self {
        self.repeats = true;
        self
    }

    /// Makes repeats grow: in round n, from 0, a wave has total x factor^n + extra x n entities,
    /// rounded.
    ///
    /// # Panics
    /// If the factor is below 1 or not finite.
    #[track_caller]
    pub fn with_growth(mut self, extra: u32, factor: f32) -> Self {
        assert!(
            factor >= 1.0 && factor.is_finite(),
            "a growth factor must be finite and at least 1, not {factor}"
        );
        (self.extra, self.factor) = (extra, factor);
        self
    }

    /// Wave `serial`, counted from 0 through all repeats.
    pub(crate) fn get(&self, serial: u32) -> Option<Wave> {
        let round = serial.checked_div(self.waves.len() as u32)?;
        let mut wave = self.waves[serial as usize % self.waves.len()];
        if round > 0 && wave.total != u64::MAX {
            let grown = wave.total as f64 * f64::from(pow(self.factor, round as f32).min(f32::MAX));
            wave.total = u64::from((grown + f64::from(self.extra) * f64::from(round) + 0.5) as u32);
        }
        (round == 0 || self.repeats && serial < u32::MAX).then_some(wave)
    }

    pub(crate) fn waits_for_clears(&self) -> bool {
        self.waves.iter().any(|wave| wave.after_clear)
    }

    pub(crate) fn has_cap(&self) -> bool {
        self.waves.iter().any(|wave| wave.cap.is_some())
    }

    /// Whether entities without end would be due at one moment.
    pub(crate) fn is_endless_at_once(&self) -> bool {
        let takes_time = |wave: &Wave| wave.after_clear && wave.total > 0 || wave.end(0.0) > 0.0;
        self.waves
            .iter()
            .any(|wave| wave.total == u64::MAX && wave.interval == 0.0)
            || self.repeats && !self.waves.iter().any(takes_time)
    }
}

impl From<Wave> for Waves {
    fn from(wave: Wave) -> Self {
        Self::new([wave])
    }
}
