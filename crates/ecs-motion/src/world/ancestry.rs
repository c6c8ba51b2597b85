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
    Option<(&'a Parent, Option<&'a Steering>, Option<&'a TurnArc>)>,
);

/// What was found of a parent.
#[derive(Clone, Copy, Debug)]
pub(super) enum Found {
    At(Frame),
    /// It or an ancestor has jumped in this step. See [`Ancestry::jump`].
    Jumped(Frame, u32),
    /// Its position is not finite, which must not spread.
    Nowhere,
    Gone,
    /// It is its own ancestor, or descends from one that is.
    InCycle,
}

impl Found {
    #[inline(always)]
    pub(super) fn frame(self) -> Option<Frame> {
        match self {
            Self::At(frame) | Self::Jumped(frame, _) => Some(frame),
            _ => None,
        }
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
    }

    #[inline(always)]
    pub(super) fn find(&mut self, view: &PreparedView<'_, Node<'static>>, entity: Entity) -> Found {
        match view.get(entity) {
            None => Found::Gone,
            Some((&position, heading, direction, None)) => {
                self.found(entity, Frame::new(position, heading, direction), None)
            }
            Some(_) => self.climb(view, entity),
        }
    }

    /// For an entity that is a child itself.
    #[inline(never)]
    fn climb(&mut self, view: &PreparedView<'_, Node<'static>>, mut entity: Entity) -> Found {
        let mut found = loop {
            let Some((.., Some((parent, ..)))) = view.get(entity) else {
                break self.find(view, entity);
            };
            let id = entity.id() as usize;
            if self.known.len() <= id {
                self.known.resize(id + 1, (0, Found::Gone));
            }
            if self.known[id].0 == self.round {
                let cycle = self.climbed.iter().skip_while(|&&passed| passed != entity);
                self.cycle = cycle.copied().chain(self.cycle).min();
                break self.known[id].1;
            }
            self.known[id] = (self.round, Found::InCycle);
            self.climbed.push(entity);
            entity = parent.entity();
        };
        while let Some(child) = self.climbed.pop() {
            if !matches!(found, Found::InCycle)
                && let Some((position, heading, _, Some((parent, steering, arc)))) = view.get(child)
            {
                let steered = steering
                    .zip(heading)
                    .map(|(steering, &heading)| (steering, heading, arc));
                let pose = parent.pose(parent.frame_in(found.frame(), position.0), steered);
                found = self.found(child, pose, Some(found));
            }
            self.known[child.id() as usize].1 = found;
        }
        found
    }

    #[inline(always)]
    fn found(&mut self, entity: Entity, frame: Frame, above: Option<Found>) -> Found {
        if !frame.origin.is_finite() {
            return Found::Nowhere;
        }
        let after = self
            .jumps
            .partition_point(|(jump, _)| jump.entity <= entity);
        match (self.jumps[..after].last(), above) {
            (Some(&(jump, _)), _) if jump.entity == entity => {
                self.carrying.push((jump, frame.origin));
                Found::Jumped(frame, self.carrying.len() as u32 - 1)
            }
            (_, Some(Found::Jumped(_, index))) => Found::Jumped(frame, index),
            _ => Found::At(frame),
        }
    }

    /// An ancestor's jump, as one of a child that ends the step at `position`.
    pub(super) fn jump(&self, index: u32, entity: Entity, position: Vec2) -> Jump {
        let (Jump { time, from, to, .. }, end) = self.carrying[index as usize];
        let (from, to) = (from.map(|from| from - end + position), to - end + position);
        Jump {
            entity,
            time,
            from,
            to,
        }
    }
}
