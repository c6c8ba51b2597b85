//! Where the entities are that goals aim at. Many goals share a target, so each is looked up once.

use glam::Vec2;
use hecs::Entity;

use super::component::{ENTITY, LOST, PAUSED};
use crate::batch::Run;
use crate::{EventKind, Goal};

/// Gives an entity's position, unless it is gone or has none.
pub(super) type PositionOf<'a> = dyn Fn(Entity) -> Option<Vec2> + Sync + 'a;

const SLOTS: usize = 4096;

/// The targets that were seen in this call, by the lowest bits of their id.
#[derive(Clone, Debug)]
pub(super) struct Targets {
    /// An entity's bits, or 0, and its position.
    slots: Box<[(u64, Vec2); SLOTS]>,
    /// The first `count` are the slots that are in use.
    used: Box<[u16; SLOTS]>,
    count: usize,
    call: u64,
}

impl Default for Targets {
    fn default() -> Self {
        Self {
            slots: Box::new([(0, Vec2::ZERO); SLOTS]),
            used: Box::new([0; SLOTS]),
            count: 0,
            call: 0,
        }
    }
}

impl Targets {
    /// Forgets what it saw in other calls.
    #[inline]
    pub(super) fn enter(&mut self, call: u64) {
        if std::mem::replace(&mut self.call, call) != call {
            for &slot in &self.used[..std::mem::take(&mut self.count)] {
                self.slots[usize::from(slot)].0 = 0;
            }
        }
    }

    /// Gives a goal its target's position, if it has an entity to look for. Returns whether it has.
    #[inline(always)]
    pub(super) fn locate(
        &mut self,
        goal: &mut Goal,
        row: usize,
        position_of: &PositionOf<'_>,
        run: &mut Run<'_>,
    ) -> bool {
        if goal.flags & (ENTITY | LOST | PAUSED) != ENTITY {
            return false;
        }
        let (seen, point) = self.slots[goal.entity_bits() as usize % SLOTS];
        if seen == goal.entity_bits() {
            goal.point = point;
        } else if !self.look_up(goal, position_of) {
            run.report(row, 0.0, EventKind::TargetLost);
        }
        true
    }

    #[inline(never)]
    fn look_up(&mut self, goal: &mut Goal, position_of: &PositionOf<'_>) -> bool {
        let Some(point) = goal.entity().and_then(position_of) else {
            goal.lose_target();
            return false;
        };
        let slot = goal.entity_bits() as usize % SLOTS;
        if self.slots[slot].0 == 0 {
            self.used[self.count] = slot as u16;
            self.count += 1;
        }
        (self.slots[slot], goal.point) = ((goal.entity_bits(), point), point);
        true
    }
}
