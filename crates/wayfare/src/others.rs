//! Narrows a registry to a few spawners, since a step gives a turn to all that it holds.

use std::collections::BTreeSet;
use std::mem;

use spawn::{Profile, Registry, SpawnerId};

/// A registry without the few spawners that were left in its place.
#[must_use]
pub(crate) struct Others(Registry);

impl Others {
    /// Leaves only the `kept` spawners in `registry`. The work goes by their number alone.
    pub(crate) fn set_aside(registry: &mut Registry, kept: &BTreeSet<SpawnerId>) -> Self {
        let mut few = Registry::new().with_seed(registry.seed());
        for spawner in kept.iter().filter_map(|&id| registry.by_id(id)) {
            (few.add(spawner.name(), Profile::new(()))).expect("each name is added once");
        }
        trade(&mut few, registry);
        Self(mem::replace(registry, few))
    }

    /// Makes `registry` whole again. The events of its steps in between are lost.
    pub(crate) fn put_back(self, registry: &mut Registry) {
        let mut few = mem::replace(registry, self.0);
        trade(&mut few, registry);
    }
}

/// Swaps each spawner of `few` with its namesake in `all`.
fn trade(few: &mut Registry, all: &mut Registry) {
    let names = Vec::from_iter(few.iter().map(|spawner| spawner.name().to_owned()));
    for name in names {
        if let Some((one, other)) = few.get_mut(&name).zip(all.get_mut(&name)) {
            mem::swap(one, other);
        }
    }
}
