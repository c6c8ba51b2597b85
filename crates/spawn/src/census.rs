//! The tag on spawned entities, and counting by it.
//!
//! A registry keeps no list of entities, so a game may despawn them however it likes.

use ecs_motion::internal::Rows;
use ecs_motion::{Entity, World, impl_state_hash};

use crate::SpawnerId;

/// The wave of entities that were spawned on demand.
pub(crate) const ON_DEMAND: u32 = u32::MAX;

/// Says where an entity came from. A registry adds it to each entity that it sets up.
///
/// The entity counts toward its spawner's cap, and keeps its wave from being cleared, until it is
/// despawned or [released](Self::release).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spawned {
    pub(crate) spawner: SpawnerId,
    pub(crate) number: u64,
    pub(crate) wave: u32,
    pub(crate) counts: bool,
}

impl_state_hash!(Spawned {
    spawner,
    number,
    wave,
    counts
});

impl Spawned {
    /// Its spawner.
    pub fn spawner(&self) -> SpawnerId {
        self.spawner
    }

    /// How many entities its spawner had spawned before it.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its wave, from 0 through all repeats, unless it was spawned on demand.
    pub fn wave(&self) -> Option<u32> {
        (self.wave != ON_DEMAND).then_some(self.wave)
    }

    /// Whether it counts as alive.
    pub fn counts(&self) -> bool {
        self.counts
    }

    /// Says that it no longer counts as alive, as when a game puts it into a pool.
    pub fn release(&mut self) {
        self.counts = false;
    }
}

/// A wave that has spawned all its entities, and is not cleared yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenWave {
    pub(crate) wave: u32,
    /// The last entity that it spawned.
    pub(crate) last: Entity,
    /// One of its entities that counted when it was last seen. While that lasts, the wave needs
    /// no census. It changes no result, so it is not hashed.
    pub(crate) witness: Option<(u64, Entity)>,
}

impl_state_hash!(OpenWave { wave, last => last.to_bits(), witness => () });

/// Finds new witnesses for the waves whose own have gone. Those left with none are cleared.
pub(crate) fn find_witnesses(world: &World, spawner: SpawnerId, open: &mut [OpenWave]) {
    let stands = |open: &OpenWave| {
        let tag = open
            .witness
            .and_then(|(_, entity)| world.get::<&Spawned>(entity).ok());
        tag.is_some_and(|tag| tag.counts && tag.spawner == spawner && tag.wave == open.wave)
    };
    let mut any_gone: bool = false;
    for wave in open.iter_mut().filter(|wave| !stands(wave)) {
        (wave.witness, any_gone) = (None, true);
    }
    if !any_gone {
        return;
    }
    for_each_living(
        world,
        spawner,
        |tag: &Spawned, rows: Rows<'_>, row: usize| {
            // The youngest is likely to last longest.
            if let Ok(index) = open.binary_search_by_key(&tag.wave, |open: &OpenWave| open.wave)
                && open[index]
                    .witness
                    .is_none_or(|(number, _)| number < tag.number)
            {
                open[index].witness = Some((tag.number, rows.entity(row)));
            }
        },
    );
}

/// How many of a spawner's entities count as alive.
pub(crate) fn count_living(world: &World, spawner: SpawnerId) -> u64 {
    let mut count: u64 = 0;
    for_each_living(world, spawner, |_, _, _| count += 1);
    count
}

fn for_each_living(
    world: &World,
    spawner: SpawnerId,
    mut visit: impl FnMut(&Spawned, Rows<'_>, usize),
) {
    for rows in Rows::of(world) {
        let Some(tags) = rows.archetype().get::<&Spawned>() else {
            continue;
        };
        for (row, tag) in tags.iter().enumerate() {
            if tag.counts && tag.spawner == spawner {
                visit(tag, rows, row);
            }
        }
    }
}
