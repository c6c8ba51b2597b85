//! Finding where each child's parent will stand, however deep the family.
//!
//! It only reads the world. A parent that is a child itself is worked out from its own parent, by
//! the same arithmetic that later moves it, so the order of the rows does not matter.

use glam::Vec2;
use hecs::{Entity, PreparedView};

use crate::behaviour::parent::Frame;
use crate::{Direction, Heading, Jump, Parent, Position, Steering, TurnArc};

/// What makes an entity's frame.
pub(super) type Node<'a> = (
    &'a Position,
    Option<&'a Heading>,
    Option<&'a Direction>,
    Option<Link<'a>>,
);
type Link<'a> = (&'a Parent, Option<&'a Steering>, Option<&'a TurnArc>);
type View<'a> = PreparedView<'a, Node<'static>>;

/// What was found of a parent. It is no enum, since copies of those stall the processor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    /// Its own, unless the note says that it has none.
    pub(super) frame: Frame,
    /// One of the constants, or below them the index of a jump that it or an ancestor has made.
    pub(super) note: u32,
}

impl Found {
    pub(super) const PLAIN: u32 = u32::MAX - 3;
    /// Its position is not finite, which must not spread.
    const NOWHERE: u32 = u32::MAX - 2;
    pub(super) const GONE: u32 = u32::MAX - 1;
    /// It is its own ancestor, or descends from one that is.
    pub(super) const IN_CYCLE: u32 = u32::MAX;

    #[inline(always)]
    pub(super) const fn without_frame(note: u32) -> Self {
        let frame = Frame::WORLD;
        Self { frame, note }
    }

    #[inline(always)]
    pub(super) fn frame(self) -> Option<Frame> {
        (self.note <= Self::PLAIN).then_some(self.frame)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ancestry {
    /// By id, for parents that are children: the round in which each was last found.
    known: Vec<(u64, Found)>,
    round: u64,
    /// The children between the entity asked for and the ancestor reached.
    climbed: Vec<Entity>,
    /// The step's jumps, by entity and then in order of happening.
    jumps: Vec<(Jump, usize)>,
    /// Whether an id that leaves this remainder has jumped, which spares most searches.
    jumpers: Vec<bool>,
    /// Those that carry children, each with where its entity ends the step.
    carrying: Vec<(Jump, Vec2)>,
    /// The least entity that is its own ancestor.
    pub(super) cycle: Option<Entity>,
}

impl Ancestry {
    /// Forgets what it has found. The jumps are those to pass on to children.
    pub(super) fn start(&mut self, jumps: impl Iterator<Item = Jump>) {
        (self.round, self.cycle) = (self.round + 1, None);
        self.carrying.clear();
        self.jumps.clear();
        self.jumps.extend(jumps.zip(0..));
        self.jumps
            .sort_unstable_by_key(|&(jump, place)| (jump.entity, place));
        let size = (64 * self.jumps.len()).next_power_of_two();
        self.jumpers.clear();
        self.jumpers.resize(size, false);
        for (jump, _) in &self.jumps {
            self.jumpers[jump.entity.id() as usize & (size - 1)] = true;
        }
    }

    #[inline(always)]
    pub(super) fn find(&mut self, view: &View<'_>, entity: Entity) -> Found {
        let Some(node) = view.get(entity) else {
            return Found::without_frame(Found::GONE);
        };
        let Some((parent, ..)) = node.3 else {
            return self.eldest(entity, node);
        };
        if let Some(found) = self.recall(entity) {
            return found;
        }
        // Families are mostly spawned from the top down, so the next one up is at hand.
        let above = match view.get(parent.entity()) {
            Some(eldest @ (.., None)) => Some(self.eldest(parent.entity(), eldest)),
            Some(_) => self.recall(parent.entity()),
            None => None,
        };
        match above {
            Some(above) => self.descend(entity, node, above),
            None => self.climb(view, entity),
        }
    }

    /// For a living entity that is a child itself.
    #[inline(always)]
    fn recall(&self, entity: Entity) -> Option<Found> {
        let &(round, found) = self.known.get(entity.id() as usize)?;
        (round == self.round).then_some(found)
    }

    #[inline(always)]
    fn remember(&mut self, entity: Entity, found: Found) {
        let id = entity.id() as usize;
        if self.known.len() <= id {
            self.known.resize(id + 1, (0, found));
        }
        self.known[id] = (self.round, found);
    }

    /// Goes up to the first ancestor that is known or is no child, and down again.
    #[inline(never)]
    fn climb(&mut self, view: &View<'_>, mut entity: Entity) -> Found {
        let mut found = loop {
            let (parent, ..) = match view.get(entity) {
                Some((.., Some(link))) => link,
                Some(node) => break self.eldest(entity, node),
                None => break Found::without_frame(Found::GONE),
            };
            if let Some(found) = self.recall(entity) {
                let cycle = self.climbed.iter().skip_while(|&&passed| passed != entity);
                self.cycle = cycle.copied().chain(self.cycle).min();
                break found;
            }
            self.remember(entity, Found::without_frame(Found::IN_CYCLE));
            self.climbed.push(entity);
            entity = parent.entity();
        };
        while let Some(child) = self.climbed.pop() {
            found = view
                .get(child)
                .map_or(found, |node| self.descend(child, node, found));
        }
        found
    }

    #[inline(always)]
    fn eldest(&mut self, entity: Entity, (&position, heading, direction, _): Node<'_>) -> Found {
        self.found(
            entity,
            Frame::new(position, heading, direction),
            Found::PLAIN,
        )
    }

    /// From what was found of a child's parent to what holds for the child.
    #[inline(always)]
    fn descend(
        &mut self,
        entity: Entity,
        (position, heading, _, link): Node<'_>,
        above: Found,
    ) -> Found {
        let Some((parent, steering, arc)) = link.filter(|_| above.note != Found::IN_CYCLE) else {
            return above;
        };
        let steered = (steering.zip(heading)).map(|(steering, &heading)| (steering, heading, arc));
        let pose = parent.pose(parent.frame_in(above.frame(), position.0), steered);
        let found = self.found(entity, pose, above.note.min(Found::PLAIN));
        self.remember(entity, found);
        found
    }

    #[inline(always)]
    fn found(&mut self, entity: Entity, frame: Frame, mut note: u32) -> Found {
        if !frame.origin.is_finite() {
            note = Found::NOWHERE;
        } else if self.jumpers[entity.id() as usize & (self.jumpers.len() - 1)] {
            note = self.carry_jump(entity, frame.origin).unwrap_or(note);
        }
        Found { frame, note }
    }

    /// Returns the index of an entity's last jump, if it has made any.
    #[cold]
    fn carry_jump(&mut self, entity: Entity, end: Vec2) -> Option<u32> {
        let after = self
            .jumps
            .partition_point(|(jump, _)| jump.entity <= entity);
        let &(jump, _) = self.jumps[..after]
            .last()
            .filter(|last| last.0.entity == entity)?;
        self.carrying.push((jump, end));
        Some(self.carrying.len() as u32 - 1)
    }

    /// The ancestor's jump that a note names, as one of a child that ends the step at `position`.
    pub(super) fn jump(&self, note: u32, entity: Entity, position: Vec2) -> Option<Jump> {
        let &(Jump { time, from, to, .. }, end) = self.carrying.get(note as usize)?;
        let (from, to) = (from.map(|from| from - end + position), to - end + position);
        Some(Jump {
            entity,
            time,
            from,
            to,
        })
    }
}
