//! Reads one tick of a simulation into a frame.

use std::collections::BTreeMap;

use ecs_crowd::Collider;
use ecs_motion::{
    Block, Entity, EventKind, Follow, Heading, Parent, PathId, PathSet, Patrol, Position, Vec2,
};
use ecs_traffic::Mover;
use spawn::{Spawned, Spawner, SpawnerId};

use super::layout;
use crate::simulation::Simulation;

/// The most entities of a spawner that leads, and the most such spawners.
const FEW: u64 = 8;

/// Tells an entity from all others of a run: its spawner's place by name, then its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id(u64);

impl Id {
    const INDEX_BITS: u32 = 40;

    fn new(group: usize, index: u64) -> Self {
        Self((group as u64) << Self::INDEX_BITS | index)
    }

    pub(super) fn group(self) -> usize {
        (self.0 >> Self::INDEX_BITS) as usize
    }

    pub(super) fn index(self) -> u64 {
        self.0 & ((1 << Self::INDEX_BITS) - 1)
    }

    /// Whether it is still drawn once the entities have been halved so many times.
    ///
    /// Multiples of √2 - 1 pick evenly, yet not in step with a ring or a grid, as every nth would.
    /// Each spawner's first entity goes last.
    pub(super) fn survives(self, halvings: u32) -> bool {
        let rank = self.index().wrapping_mul(0x6a09_e667_f3bc_c909);
        rank.wrapping_add(self.group() as u64).leading_zeros() >= halvings
    }
}

/// One entity at one tick, in 24 bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) id: Id,
    pub(super) position: Vec2,
    pub(super) speed: f32,
    /// Its heading.
    pub(super) degrees: i16,
    /// Changes at each jump, so two samples are joined by motion only if theirs agree.
    pub(super) leg: u8,
    pub(super) waiting: bool,
}

/// One tick.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) tick: u64,
    /// All entities, with those that have no sample.
    pub(super) alive: u64,
    /// Sorted by id.
    pub(super) samples: Vec<Sample>,
    /// The places among the scenery's gates of those that are closed.
    pub(super) closed: Vec<u8>,
}

impl Frame {
    /// Where an entity is among the samples.
    pub(super) fn find(&self, id: Id) -> Option<usize> {
        (self.samples)
            .binary_search_by_key(&id, |sample| sample.id)
            .ok()
    }
}

/// What an entity is drawn as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// It has no size.
    Dart,
    /// A body or a mover, with its radius.
    Disc(f32),
    /// A patrol or a block, with its full width and height.
    Box(Vec2),
}

impl Shape {
    /// The full width and height.
    pub(super) fn size(self) -> Vec2 {
        match self {
            Self::Dart => Vec2::ZERO,
            Self::Disc(radius) => Vec2::splat(2.0 * radius),
            Self::Box(size) => size,
        }
    }
}

/// The entities of one spawner, which in a scene all have one shape.
#[derive(Debug)]
pub(super) struct Group {
    pub(super) name: String,
    pub(super) shape: Shape,
    /// Whether they are few, as a boss or the turrets are, and so drawn large and on top.
    pub(super) leads: bool,
}

/// The components that say how an entity looks and moves.
type Parts<'a> = (
    Option<&'a Heading>,
    Option<&'a Follow>,
    Option<&'a Patrol>,
    Option<&'a Mover>,
    Option<&'a Block>,
    Option<&'a Collider>,
);

fn shape((.., patrol, mover, block, body): Parts<'_>) -> Shape {
    let radius = body
        .map(|body| body.radius())
        .filter(|&radius| radius > 0.0 && block.is_none());
    match (
        radius.or(mover.map(Mover::radius)),
        block.map(Block::size).or(patrol.map(Patrol::size)),
    ) {
        (Some(radius), _) => Shape::Disc(radius),
        (_, Some(size)) if size != Vec2::ZERO => Shape::Box(size),
        _ => Shape::Dart,
    }
}

/// What is remembered of an entity from tick to tick.
#[derive(Clone, Copy, Default)]
struct Memory {
    leg: u8,
    /// Whether it has jumped since the last frame.
    jumped: bool,
    /// The path that a follower was last seen on.
    path: Option<PathId>,
}

/// Watches every tick, and takes frames of some.
pub(super) struct Watcher {
    groups: Vec<Group>,
    places: BTreeMap<SpawnerId, usize>,
    /// By `Entity::id`. An entity may take over an earlier one's leg, since only changes count.
    memories: Vec<Memory>,
}

impl Watcher {
    pub(super) fn new(simulation: &Simulation) -> Self {
        let mut watcher: Self = Self {
            groups: Vec::new(),
            places: BTreeMap::new(),
            memories: Vec::new(),
        };
        let mut spawners: Vec<&Spawner> = simulation.registry.iter().collect();
        spawners.sort_by_key(|spawner| spawner.name());
        for spawner in spawners {
            watcher.places.insert(spawner.id(), watcher.groups.len());
            watcher.groups.push(Group {
                name: spawner.name().to_owned(),
                shape: Shape::Dart,
                leads: false,
            });
        }
        watcher
    }

    /// Each spawner's group, as the run has shown it to be.
    pub(super) fn into_groups(mut self, end: &Simulation) -> Vec<Group> {
        let few = |spawner: &&Spawner| (1..=FEW).contains(&spawner.spawned());
        for spawner in end.registry.iter().filter(few).take(FEW as usize) {
            self.groups[self.places[&spawner.id()]].leads = true;
        }
        self.groups
    }

    fn memory(&mut self, entity: Entity) -> &mut Memory {
        let slot = entity.id() as usize;
        if slot >= self.memories.len() {
            self.memories.resize(slot + 1, Memory::default());
        }
        &mut self.memories[slot]
    }

    /// Notes who jumped in the last step. Call it after each.
    pub(super) fn note_jumps(&mut self, now: &Simulation) {
        for event in now.motion.events() {
            let memory = self.memory(event.entity);
            memory.jumped |= match event.kind {
                EventKind::Wrapped => true,
                EventKind::Lap { .. } | EventKind::Switched => {
                    let follow = now.world.get::<&Follow>(event.entity).ok();
                    let path = follow.and_then(|follow| follow.path(&now.paths));
                    let left = std::mem::replace(&mut memory.path, path);
                    !(left.zip(path)).is_some_and(|(left, path)| leads_to(left, path, &now.paths))
                }
                _ => false,
            };
        }
        // Children jump with their parents, and have no event of their own for it.
        for jump in now.motion.jumps().filter(|jump| jump.from.is_some()) {
            self.memory(jump.entity).jumped |= now.world.satisfies::<&Parent>(jump.entity);
        }
    }

    /// The entities that are left after so many halvings.
    pub(super) fn frame(&mut self, now: &Simulation, halvings: u32) -> Frame {
        let mut samples: Vec<Sample> = Vec::new();
        for (entity, tag, position, parts) in &mut now
            .world
            .query::<(Entity, &Spawned, &Position, Parts<'_>)>()
        {
            let id = Id::new(self.places[&tag.spawner()], tag.number());
            if id.survives(halvings) && position.0.is_finite() {
                self.groups[id.group()].shape = shape(parts);
                samples.push(self.sample(id, entity, position.0, parts, now));
            }
        }
        samples.sort_unstable_by_key(|sample| sample.id);
        samples.shrink_to_fit();
        Frame {
            tick: now.tick,
            alive: now.alive(),
            samples,
            closed: layout::closed_gates(now),
        }
    }

    fn sample(
        &mut self,
        id: Id,
        entity: Entity,
        position: Vec2,
        parts: Parts<'_>,
        now: &Simulation,
    ) -> Sample {
        let memory = self.memory(entity);
        memory.leg = memory.leg.wrapping_add(memory.jumped.into());
        memory.jumped = false;

        let (heading, follow, _, mover, ..) = parts;
        memory.path = follow.and_then(|follow| follow.path(&now.paths));
        let velocity = (now.motion.behaviours()).velocity(&now.world, entity, &now.paths);
        let facing = heading.map_or(velocity, |to| to.vector());
        Sample {
            id,
            position,
            speed: velocity.length(),
            degrees: facing.to_angle().to_degrees().round() as i16,
            leg: memory.leg,
            waiting: mover.is_some_and(Mover::is_blocked),
        }
    }
}

/// Whether one path starts where another ends, so that going on to it is no jump.
fn leads_to(from: PathId, to: PathId, paths: &PathSet) -> bool {
    let (from, to) = (paths.path(from), paths.path(to));
    from.end().distance(to.start()) <= 1e-4 * from.length()
}
