//! What a game's own code would do between steps: work gates, and tell spawners and goals about
//! entities that did not exist when the scene was read.

use std::collections::{BTreeMap, BTreeSet};

use ecs_motion::{Entity, Goal, Heading, World};
use ecs_traffic::{Gate, Traffic};
use spawn::{Registry, Source, SpawnEvent, SpawnEventKind, Spawned, SpawnerId};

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
    fn is_closed(&self, time: f64) -> bool {
        let since: f64 = time - self.start;
        since >= 0.0 && self.every.map_or(since, |every: f64| since % every) < self.closed_for
    }
}

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub(crate) signals: Vec<Signal>,
    /// The spawners whose entities finish when they reach their goal.
    pub(crate) finish_at_goal: BTreeSet<SpawnerId>,
    /// The spawners whose movers do not finish at the end of their route.
    pub(crate) hold_at_end: BTreeSet<SpawnerId>,
    /// Each entity that the scene names, once it has spawned.
    targets: BTreeMap<Target, Option<Entity>>,
    /// The spawners that wait for their emitter, each with its fixed heading if it has one.
    emitters: Vec<(String, Target, Option<Heading>)>,
    goals: BTreeMap<SpawnerId, Target>,
}

impl Script {
    pub(crate) fn emit_from(&mut self, spawner: &str, target: Target, heading: Option<Heading>) {
        self.targets.insert(target, None);
        self.emitters.push((spawner.to_owned(), target, heading));
    }

    pub(crate) fn aim_at(&mut self, spawner: SpawnerId, target: Target) {
        self.targets.insert(target, None);
        self.goals.insert(spawner, target);
    }

    /// A gate that has several signals is closed while any of them says so.
    pub(crate) fn work_gates(&self, traffic: &mut Traffic, time: f64) {
        for signal in &self.signals {
            traffic.open_gate(signal.gate);
        }
        for signal in self.signals.iter().filter(|signal| signal.is_closed(time)) {
            traffic.close_gate(signal.gate);
        }
    }

    /// Links up what the registry's last step spawned. Returns whether a spawner got its emitter.
    pub(crate) fn link(&mut self, world: &mut World, registry: &mut Registry) -> bool {
        if self.targets.is_empty() {
            return false;
        }
        let spawns = registry
            .events()
            .filter(|event: &SpawnEvent| event.kind == SpawnEventKind::Spawned);
        let mut found: bool = false;
        for event in spawns {
            let Ok((tag, goal)) =
                world.query_one_mut::<(&Spawned, Option<&mut Goal>)>(event.entity)
            else {
                continue;
            };
            let (spawner, index): (SpawnerId, u64) = (tag.spawner(), tag.number());
            if let Some(slot) = self.targets.get_mut(&Target { spawner, index }) {
                (*slot, found) = (Some(event.entity), true);
            }
            if let Some(goal) = goal {
                self.wake(event.entity, tag, goal);
            }
        }
        if !found {
            return false;
        }
        for (entity, tag, goal) in world.query_mut::<(Entity, &Spawned, &mut Goal)>() {
            self.wake(entity, tag, goal);
        }
        self.mount_emitters(registry)
    }

    /// Starts a goal that waits, if its target is there. A leader does not chase itself.
    fn wake(&self, entity: Entity, tag: &Spawned, goal: &mut Goal) {
        if goal.is_paused()
            && let Some(target) = self.goals.get(&tag.spawner())
            && let Some(target) = self.targets[target].filter(|&target: &Entity| target != entity)
        {
            goal.set_entity(target);
            goal.set_paused(false);
        }
    }

    fn mount_emitters(&mut self, registry: &mut Registry) -> bool {
        let waiting: usize = self.emitters.len();
        self.emitters.retain(|(name, target, heading)| {
            let Some((entity, spawner)) = self.targets[target].zip(registry.get_mut(name)) else {
                return true;
            };
            let source: Source = Source::entity(entity);
            spawner.set_source(match heading {
                Some(heading) => source.with_heading(heading.vector()),
                None => source,
            });
            false
        });
        self.emitters.len() < waiting
    }
}
