//! A registry in a save. Profiles are code, so a load puts state into the spawners by their names.

mod placer;
mod source;
mod spawner;

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use ecs_motion::internal::{Named, Part, Written, loading, read_named};
use ecs_motion::{LoadError, Save, SaveError, StateHash};
use erased_serde::{Deserializer, Error};
use path_core::internal::{Bits, ensure, refuse, saved_fields};
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde::{Deserialize, Serialize};

use self::spawner::SpawnerRecord;
use crate::source::Payload;
use crate::{Placer, Profile, Registry, Spawner, SpawnerId};

/// The registry's own record stands under this name, beside a list for each type of payload.
const OWN: &str = "wayfare::Registry";

saved_fields!(SpawnerId(Bits));

type Maker = dyn Fn(&str) -> Option<Profile> + Send + Sync;
/// By the name of their type.
type Payloads<Name> = BTreeMap<Name, Vec<Arc<dyn Payload>>>;

/// What a registry needs only for saves.
#[derive(Clone, Default)]
pub(crate) struct Saving(Arc<Rules>);

#[derive(Clone, Default)]
struct Rules {
    payloads: BTreeMap<&'static str, PayloadType>,
    placers: BTreeMap<&'static str, Placer>,
    maker: Option<Arc<Maker>>,
    dropped: BTreeSet<SpawnerId>,
    /// The game has removed these, and must not find them back after a load.
    removed: BTreeSet<SpawnerId>,
}

#[derive(Clone, Copy)]
struct PayloadType {
    id: TypeId,
    write: fn(&[Arc<dyn Payload>]) -> Written,
    read: ReadPayloads,
}

type ReadPayloads = fn(&mut dyn Deserializer<'_>) -> Result<Vec<Arc<dyn Payload>>, Error>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    V1 {
        seed: Bits,
        spawners: Vec<SpawnerRecord>,
        removed: BTreeSet<SpawnerId>,
    },
}

impl fmt::Debug for Saving {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Saving").finish_non_exhaustive()
    }
}

impl Saving {
    pub(crate) fn note_removal(&mut self, id: SpawnerId) {
        self.rules().removed.insert(id);
    }

    fn rules(&mut self) -> &mut Rules {
        Arc::make_mut(&mut self.0)
    }
}

impl Rules {
    fn make(&self, name: &str) -> Option<Profile> {
        self.maker.as_ref()?(name).filter(|profile| !profile.waves.is_endless_at_once())
    }
}

impl Registry {
    /// Lets a [payload](crate::Source::with_payload) of this type be saved, under a name that is the
    /// same in every build. The one that a spawner has from its profile needs none.
    #[must_use]
    pub fn with_saved_payload<T>(mut self, name: &'static str) -> Self
    where
        T: Any + Clone + StateHash + Send + Sync + Serialize + DeserializeOwned,
    {
        let kind: PayloadType = PayloadType {
            id: TypeId::of::<T>(),
            write: |all| {
                let own = all
                    .iter()
                    .filter_map(|one| (&**one as &dyn Any).downcast_ref::<T>());
                // `Some` takes a byte, so that no list of nothing can go on for ever.
                Box::new(Vec::from_iter(own.cloned().map(Some)))
            },
            read: |from| {
                let all = Vec::<Option<T>>::deserialize(from)?.into_iter().flatten();
                Ok(all.map(|one| Arc::new(one) as Arc<dyn Payload>).collect())
            },
        };
        self.saving.rules().payloads.insert(name, kind);
        self
    }

    /// Lets a placer with this one's [test](Placer::with_test) be saved, under a name that is the
    /// same in every build. The test that a spawner has from its profile needs none.
    #[must_use]
    pub fn with_saved_test(mut self, name: &'static str, placer: &Placer) -> Self {
        self.saving.rules().placers.insert(name, placer.clone());
        self
    }

    /// With the profiles of spawners that come and go during a game, such as `"tower 17"`. After a
    /// load, those for which it gives one are there just if the save has them.
    #[must_use]
    pub fn with_profiles(
        mut self,
        profile_of: impl Fn(&str) -> Option<Profile> + Send + Sync + 'static,
    ) -> Self {
        self.saving.rules().maker = Some(Arc::new(profile_of));
        self
    }

    /// Passes over a spawner that older saves have. Its entities stay.
    #[must_use]
    pub fn dropping(mut self, name: &str) -> Self {
        self.saving.rules().dropped.insert(SpawnerId::named(name));
        self
    }

    /// The state of its spawners, for a save of your own. A [`Schema`](ecs_motion::Schema) does this itself.
    ///
    /// # Errors
    /// If a spawner has a payload or a placer's test that is not registered for saving.
    pub fn save(&self) -> Result<Save, SaveError> {
        Part::save(self).map(Save::of)
    }

    /// Puts what was [saved](Self::save) into the spawners of the same names. One that is new since
    /// then starts afresh.
    ///
    /// # Errors
    /// If the save is damaged, or has a name that the registry has not. Nothing has then changed.
    pub fn load<'de>(&mut self, from: impl serde::Deserializer<'de>) -> Result<(), LoadError> {
        let new = loading(|| self.read(&mut <dyn Deserializer>::erase(from)))?;
        self.replace(new);
        Ok(())
    }

    fn restored(&self, record: Record, payloads: &Payloads<String>) -> Result<Self, LoadError> {
        let (
            Record::V1 {
                seed,
                spawners: records,
                removed,
            },
            rules,
        ) = (record, &*self.saving.0);
        let mut spawners: BTreeMap<SpawnerId, Spawner> = BTreeMap::new();
        for record in records {
            let (name, id) = (record.name.clone(), SpawnerId::named(&record.name));
            let known = self.by_id(id).map(|spawner| spawner.profile.clone());
            match known.or_else(|| rules.make(&name).map(Arc::new)) {
                Some(profile) => {
                    let spawner = record
                        .restore(profile, rules, payloads)
                        .map_err(|error| error.within(&name))?;
                    ensure(
                        spawners.insert(id, spawner).is_none(),
                        "a spawner comes twice",
                    )?;
                }
                None if rules.dropped.contains(&id) => {}
                None => return Err(LoadError::unknown("spawner", &name)),
            }
        }
        for spawner in self.iter() {
            if !spawners.contains_key(&spawner.id())
                && !removed.contains(&spawner.id())
                && rules.make(spawner.name()).is_none()
            {
                spawners.insert(
                    spawner.id(),
                    Spawner::new(spawner.name().into(), spawner.profile.clone()),
                );
            }
        }
        let mut new = self.clone();
        (new.seed, new.spawners) = (seed.0, spawners.into_values().collect());
        new.saving.rules().removed = removed;
        Ok(new)
    }
}

impl Part for Registry {
    fn save(&self) -> Result<Written, SaveError> {
        let (rules, mut payloads) = (&*self.saving.0, Payloads::new());
        let spawners = self
            .iter()
            .map(|spawner| SpawnerRecord::of(spawner, rules, &mut payloads));
        let record = Record::V1 {
            seed: Bits(self.seed),
            spawners: spawners.collect::<Result<_, _>>()?,
            removed: rules.removed.clone(),
        };
        let mut named = Named(vec![(OWN, Box::new(record))]);
        named.0.extend(
            payloads
                .iter()
                .map(|(name, all)| (*name, (rules.payloads[name].write)(all))),
        );
        Ok(Box::new(named))
    }

    fn read(&self, from: &mut dyn Deserializer<'_>) -> Result<Box<dyn Any>, Error> {
        let (mut record, mut payloads): (Option<Record>, Payloads<String>) = Default::default();
        read_named(|name, from| {
            match self.saving.0.payloads.get(name) {
                _ if name == OWN => record = Some(Record::deserialize(from)?),
                Some(kind) => _ = payloads.insert(name.to_owned(), (kind.read)(from)?),
                None => return Err(refuse(LoadError::unknown("payload", name))),
            }
            Ok(())
        })
        .deserialize(from)?;
        let record = record.ok_or_else(|| LoadError::invalid("it has no spawners"));
        let new = record.and_then(|record| self.restored(record, &payloads));
        Ok(Box::new(new.map_err(refuse::<Error>)?))
    }

    fn replace(&mut self, new: Box<dyn Any>) {
        *self = *new.downcast().expect("a part reads its own type");
    }
}
