//! What a game's own code would do between steps: work gates, and tell spawners and goals about
//! entities that did not exist when the scene was read.

use std::collections::{BTreeMap, BTreeSet};

use ecs_motion::{Entity, Goal, World};
use ecs_traffic::{Gate, Traffic};
use spawn::{Registry, Source, SpawnEventKind, Spawned, SpawnerId};

use crate::mounts::Mount;
use crate::pushes::Pushes;

/// One of a spawner's entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub(crate) spawner: SpawnerId,
    pub(crate) index: u64,
}

/// When a gate is closed, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal {
    pub(crate) gate: Gate,
    pub(crate) start: f64,
    pub(crate) closed_for: f64,
    pub(crate) every: Option<f64>,
}

impl Signal {
    /// Whether the gate's edges have been built, and not removed.
    pub(crate) fn is_in(&self, traffic: &Traffic) -> bool {
        let has = |edge| traffic.graph().get_edge(edge).is_some();
        match self.gate {
            Gate::Start(edge) | Gate::End(edge) => has(edge),
            Gate::Turn(from, to) => has(from) && has(to),
            _ => false,
        }
    }

    fn is_closed(&self, time: f64) -> bool {
        let since = time - self.start;
        since >= 0.0 && self.every.map_or(since, |every| since % every) < self.closed_for
    }
}

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub(crate) signals: Vec<Signal>,
    /// The spawners whose entities finish when they reach their goal.
    pub(crate) finish_at_goal: BTreeSet<SpawnerId>,
    /// The spawners whose movers do not finish at the end of their route.
    pub(crate) hold_at_end: BTreeSet<SpawnerId>,
    pub(crate) pushes: Pushes,
    /// Each entity that the scene names, once it has spawned.
    targets: BTreeMap<Target, Option<Entity>>,
    /// The spawners that wait for each of them.
    waiting: BTreeMap<Target, Vec<(String, Mount)>>,
    goals: BTreeMap<SpawnerId, Target>,
    /// The spawners whose wait has just ended, each with its new source.
    mounts: Vec<(String, Source)>,
    /// The spawners that spawned along with what those waited for, and may have more than a step takes.
    busy: BTreeSet<SpawnerId>,
    /// Whether a target has spawned since the goals were last woken.
    has_new_target: bool,
}

impl Script {
    /// Returns the source that a spawner starts with.
    pub(crate) fn mount(&mut self, spawner: &str, mount: Mount) -> Source {
        for target in BTreeSet::from_iter(mount.targets()) {
            self.watch(target);
            let waiting = self.waiting.entry(target).or_default();
            waiting.push((spawner.to_owned(), mount));
        }
        // No entity has this id, so the waves wait until the real ones are known.
        let waits = || Source::entity(Entity::DANGLING);
        mount.source(&self.targets).unwrap_or_else(waits)
    }

    pub(crate) fn aim_at(&mut self, spawner: SpawnerId, target: Target) {
        self.watch(target);
        self.goals.insert(spawner, target);
    }

    /// Has it look out for an entity.
    pub(crate) fn watch(&mut self, target: Target) {
        self.targets.insert(target, None);
    }

    /// An entity that it looks out for, once that has spawned.
    pub(crate) fn entity(&self, target: Target) -> Option<Entity> {
        *self.targets.get(&target)?
    }

    /// All of those that have spawned.
    pub(crate) fn known(&self) -> impl Iterator<Item = (Target, Entity)> {
        (self.targets.iter()).filter_map(|(&target, &entity)| Some((target, entity?)))
    }

    /// Notes one that spawned before a save, and for which nothing waits any more.
    pub(crate) fn recall(&mut self, target: Target, entity: Entity) {
        self.targets.insert(target, Some(entity));
        self.waiting.remove(&target);
    }

    /// A gate that has several signals is closed while any of them says so.
    pub(crate) fn work_gates(&self, traffic: &mut Traffic, time: f64) {
        for signal in &self.signals {
            if signal.is_in(traffic) {
                traffic.open_gate(signal.gate);
            }
        }
        for signal in &self.signals {
            if signal.is_closed(time) && signal.is_in(traffic) {
                traffic.close_gate(signal.gate);
            }
        }
    }

    /// Looks for targets among what the registry's last step spawned.
    pub(crate) fn note_spawns(&mut self, world: &mut World, registry: &Registry) {
        if self.targets.is_empty() {
            return;
        }
        let spawns = registry
            .events()
            .filter(|event| event.kind == SpawnEventKind::Spawned);
        for event in spawns.clone() {
            let Ok((tag, goal)) =
                world.query_one_mut::<(&Spawned, Option<&mut Goal>)>(event.entity)
            else {
                continue;
            };
            let (spawner, index) = (tag.spawner(), tag.number());
            self.note(Target { spawner, index }, event.entity);
            if let Some(goal) = goal {
                self.wake(event.entity, tag, goal);
            }
        }
        if !self.mounts.is_empty() {
            self.busy.extend(spawns.map(|event| event.spawner));
        }
    }

    fn note(&mut self, target: Target, entity: Entity) {
        let Some(slot) = self.targets.get_mut(&target) else {
            return;
        };
        (*slot, self.has_new_target) = (Some(entity), true);
        for (name, mount) in self.waiting.remove(&target).unwrap_or_default() {
            let source = mount.source(&self.targets);
            self.mounts.extend(source.map(|source| (name, source)));
        }
    }

    /// Gives spawners the sources that they waited for, if any is there. Returns all the spawners that
    /// may have more to spawn in this tick.
    pub(crate) fn mount_emitters(
        &mut self,
        registry: &mut Registry,
    ) -> Option<BTreeSet<SpawnerId>> {
        if self.mounts.is_empty() {
            return None;
        }
        let mut due = std::mem::take(&mut self.busy);
        for (name, source) in self.mounts.drain(..) {
            if let Some(spawner) = registry.get_mut(&name) {
                spawner.set_source(source);
                due.insert(spawner.id());
            }
        }
        Some(due)
    }

    /// Starts the goals that spawned before the targets that were noted.
    pub(crate) fn wake_goals(&mut self, world: &mut World) {
        if std::mem::take(&mut self.has_new_target) {
            for (entity, tag, goal) in world.query_mut::<(Entity, &Spawned, &mut Goal)>() {
                self.wake(entity, tag, goal);
            }
        }
    }

    /// Starts a goal that waits, if its target is there. A leader does not chase itself.
    fn wake(&self, entity: Entity, tag: &Spawned, goal: &mut Goal) {
        if goal.is_paused()
            && let Some(target) = self.goals.get(&tag.spawner())
            && let Some(target) = self.targets[target].filter(|&target| target != entity)
        {
            goal.set_entity(target);
            goal.set_paused(false);
        }
    }
}
