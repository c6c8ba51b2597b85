//! One spawner in a save.

use std::sync::Arc;

use ecs_motion::{LoadError, PathId, SaveError};
use path_core::internal::{Ballast, Count, Seconds, Who, Wide, ensure};
use serde::{Deserialize, Serialize};

use super::placer::PlacerRecord;
use super::source::SourceRecord;
use super::{Payloads, Rules};
use crate::census::OpenWave;
use crate::spawner::MOST_IN_A_STEP;
use crate::{Profile, Spawner};

/// So many entities may be due without ballast, as after a game has made its waves larger.
const LEEWAY: u64 = 1 << 15;
/// What an entity counts as.
const ENTITY_BYTES: u64 = 64;

#[derive(Serialize, Deserialize)]
pub(super) struct SpawnerRecord {
    pub(super) name: String,
    placer: Option<PlacerRecord>,
    source: Option<SourceRecord>,
    path: Option<PathId>,
    paused: bool,
    clock: Seconds,
    spawned: Count,
    wave: u32,
    /// How many of that wave it has spawned.
    done: Count,
    /// When that wave's start counts from, unless it waits for a clear.
    since: Option<Wide>,
    /// The waves that are not cleared, each with its last entity.
    open: Vec<(u32, Who)>,
    /// When one of its entities ended, if that was in its last step.
    ended: Option<Wide>,
    ballast: Ballast,
}

/// The memory that it may take with its next steps, though its waves do not tell of it: for all that
/// is overdue, and for what repeats would have grown to without their entities.
fn owed_bytes(spawner: &Spawner) -> u64 {
    let (most, mut spawner) = (u64::from(MOST_IN_A_STEP), spawner.clone());
    spawner.since = spawner.since.or(spawner.ended);
    let before = (spawner.wave.checked_sub(1)).and_then(|wave| spawner.profile.waves.get(wave));
    let (mut owed, mut due) = (
        before.map_or(0, |wave| wave.total().saturating_sub(spawner.spawned)),
        spawner.due(),
    );
    owed = owed.saturating_add(due.next().unwrap_or(0).saturating_sub(spawner.done));
    while owed < most
        && let Some(more) = due.next()
    {
        owed = owed.saturating_add(more.max(1));
    }
    ENTITY_BYTES * owed.min(most).saturating_sub(LEEWAY)
}

impl SpawnerRecord {
    pub(super) fn of(
        spawner: &Spawner,
        rules: &Rules,
        payloads: &mut Payloads<&'static str>,
    ) -> Result<Self, SaveError> {
        let placer = spawner
            .placer
            .as_ref()
            .map(|placer| PlacerRecord::of(placer, spawner, rules));
        let source = spawner
            .source
            .as_ref()
            .map(|source| SourceRecord::of(source, spawner, rules, payloads));
        Ok(Self {
            name: spawner.name().to_owned(),
            placer: placer.transpose()?,
            source: source.transpose()?,
            path: spawner.path,
            paused: spawner.paused,
            clock: Seconds(spawner.clock),
            spawned: Count(spawner.spawned),
            wave: spawner.wave,
            done: Count(spawner.done),
            since: spawner.since.map(Wide),
            open: spawner
                .open
                .iter()
                .map(|open| (open.wave, Who(open.last)))
                .collect(),
            ended: spawner.ended.map(Wide),
            ballast: Ballast::of(owed_bytes(spawner)),
        })
    }

    pub(super) fn restore(
        self,
        profile: Arc<Profile>,
        rules: &Rules,
        payloads: &Payloads<String>,
    ) -> Result<Spawner, LoadError> {
        let waves = self.open.iter().map(|open| open.0).chain([self.wave]);
        ensure(
            waves.is_sorted_by(|a, b| a < b),
            "its waves are out of order",
        )?;
        let mut new = Spawner::new(self.name.into(), profile.clone());
        new.placer = self
            .placer
            .map(|placer| placer.restore(&profile, rules))
            .transpose()?;
        new.source = self
            .source
            .map(|source| source.restore(&profile, payloads))
            .transpose()?;
        (new.path, new.paused, new.clock) = (self.path, self.paused, self.clock.0);
        (new.spawned, new.wave) = (self.spawned.0, self.wave);
        // The game may have made this wave smaller since.
        let last = profile
            .waves
            .get(self.wave)
            .map_or(0, |wave| wave.total().saturating_sub(1));
        new.done = self.done.0.min(last);
        (new.since, new.ended) = (self.since.map(f64::from), self.ended.map(f64::from));
        new.open
            .extend(self.open.into_iter().map(|(wave, Who(last))| OpenWave {
                wave,
                last,
                witness: None,
            }));
        self.ballast.allow(owed_bytes(&new), "its entities")?;
        Ok(new)
    }
}
