//! The tag on spawned entities, and counting by it.
//!
//! A registry keeps no list of entities, so a game may despawn them however it likes.

use ecs_motion::internal::Table;
use ecs_motion::{Entity, World, impl_state_hash};

use crate::{Spawner, SpawnerId};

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

impl OpenWave {
    /// Drops its witness if that no longer counts. Returns whether it is left with one.
    fn check_witness(&mut self, world: &mut World, spawner: SpawnerId) -> bool {
        self.witness = self.witness.filter(|&(_, entity)| {
            (world.query_one_mut::<&Spawned>(entity))
                .is_ok_and(|tag| tag.counts && tag.spawner == spawner && tag.wave == self.wave)
        });
        self.witness.is_some()
    }
}

/// Finds new witnesses for the waves whose own have gone, in one pass for all spawners, which are
/// sorted by id. The waves left with none are cleared.
pub(crate) fn find_witnesses(world: &mut World, spawners: &mut [Spawner]) {
    let mut all_stand = true;
    for spawner in &mut *spawners {
        let id = spawner.id();
        for wave in &mut spawner.open {
            all_stand &= wave.check_witness(world, id);
        }
    }
    if all_stand {
        return;
    }
    for_each_living(world, spawners, Spawner::id, |spawner, tag, rows, row| {
        let open = &mut spawner.open;
        // The youngest is likely to last longest.
        if let Ok(index) = open.binary_search_by_key(&tag.wave, |open| open.wave)
            && (open[index].witness).is_none_or(|(number, _)| number < tag.number)
        {
            open[index].witness = Some((tag.number, rows.entity(row)));
        }
    });
}

/// How many entities of each spawner with a cap count as alive. One pass serves a whole step, and
/// is made only if a spawner asks.
#[derive(Debug, Default)]
pub(crate) struct Census {
    /// Sorted by id.
    living: Vec<(SpawnerId, u64)>,
    taken: bool,
}

impl Census {
    /// Starts a step of these spawners.
    pub(crate) fn start(&mut self, spawners: &[Spawner]) {
        let capped = spawners.iter().filter(|spawner| spawner.has_cap);
        self.living.clear();
        self.living.extend(capped.map(|spawner| (spawner.id(), 0)));
        self.taken = false;
    }

    pub(crate) fn living(&mut self, world: &World, spawner: SpawnerId) -> u64 {
        if !std::mem::replace(&mut self.taken, true) {
            count(world, &mut self.living);
        }
        *self.count_of(spawner)
    }

    /// Notes that a spawner with a cap has spawned some entities.
    pub(crate) fn add(&mut self, spawner: SpawnerId, spawned: u64) {
        if self.taken {
            *self.count_of(spawner) += spawned;
        }
    }

    fn count_of(&mut self, spawner: SpawnerId) -> &mut u64 {
        let index = self.living.binary_search_by_key(&spawner, |entry| entry.0);
        &mut self.living[index.expect("the spawner has a cap")].1
    }
}

/// How many of a spawner's entities count as alive.
pub(crate) fn count_living(world: &World, spawner: SpawnerId) -> u64 {
    let mut living = [(spawner, 0)];
    count(world, &mut living);
    living[0].1
}

fn count(world: &World, living: &mut [(SpawnerId, u64)]) {
    for_each_living(
        world,
        living,
        |entry| entry.0,
        |entry, _, _, _| entry.1 += 1,
    );
}

/// Visits each tag that counts, with its spawner's entry if it has one. They are sorted by `id`.
fn for_each_living<T>(
    world: &World,
    entries: &mut [T],
    id: impl Fn(&T) -> SpawnerId,
    mut visit: impl FnMut(&mut T, &Spawned, Table<'_>, usize),
) {
    // Neighbours mostly share a spawner.
    let (mut last, mut found) = (None, None);
    for rows in Table::of(world) {
        let Some(tags) = rows.archetype().get::<&Spawned>() else {
            continue;
        };
        #[cfg(test)]
        tests::TAGS_READ.set(tests::TAGS_READ.get() + tags.len());
        for (row, tag) in tags.iter().enumerate().filter(|(_, tag)| tag.counts) {
            if last.replace(tag.spawner) != Some(tag.spawner) {
                found = entries.binary_search_by_key(&tag.spawner, &id).ok();
            }
            if let Some(index) = found {
                visit(&mut entries[index], tag, rows, row);
            }
        }
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Count, saved_fields};

    use crate::{Spawned, SpawnerId};

    saved_fields!(Spawned {
        spawner: SpawnerId,
        number: Count,
        wave: u32,
        counts: bool
    });
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use ecs_motion::{Motion, PathSet};

    use super::*;
    use crate::{Profile, Registry, Wave, Waves};

    thread_local! {
        pub(super) static TAGS_READ: Cell<usize> = const { Cell::new(0) };
    }

    /// So many spawners, after their first step.
    fn started(count: usize, waves: impl Into<Waves>) -> (World, Registry) {
        let (mut world, mut registry) = (World::new(), Registry::new());
        let profile = Profile::new(()).with_waves(waves);
        for name in 0..count {
            registry.add(&name.to_string(), profile.clone()).unwrap();
        }
        tags_read_in_a_step(&mut world, &mut registry);
        (world, registry)
    }

    fn tags_read_in_a_step(world: &mut World, registry: &mut Registry) -> usize {
        TAGS_READ.set(0);
        (registry.step(world, &PathSet::new(), &mut Motion::new(), 0.1)).unwrap();
        TAGS_READ.get()
    }

    #[test]
    fn spawners_at_their_cap_share_one_pass() {
        for count in [100, 400] {
            let (mut world, mut registry) = started(count, Wave::new(100).with_cap(20));
            assert_eq!(tags_read_in_a_step(&mut world, &mut registry), 20 * count);
            assert!(registry.iter().all(|spawner| spawner.pending() == 80));
        }
    }

    #[test]
    fn waves_that_lose_their_witnesses_share_one_pass() {
        for count in [100, 400] {
            let (mut world, mut registry) = started(count, Wave::new(20));
            assert_eq!(tags_read_in_a_step(&mut world, &mut registry), 0);
            for tag in world.query_mut::<&mut Spawned>() {
                tag.counts = tag.number < 19;
            }
            assert_eq!(tags_read_in_a_step(&mut world, &mut registry), 20 * count);
            assert_eq!(registry.events().len(), 0);
            assert_eq!(tags_read_in_a_step(&mut world, &mut registry), 0);
        }
    }

    #[test]
    fn a_cap_counts_what_earlier_waves_spawned_in_the_same_step() {
        let waves = [
            Wave::new(3),
            Wave::new(2).with_cap(9),
            Wave::new(1),
            Wave::new(9).with_cap(8),
        ];
        let (world, registry) = started(3, Waves::new(waves));
        assert!(registry.iter().all(|spawner| spawner.living(&world) == 8));
    }
}
