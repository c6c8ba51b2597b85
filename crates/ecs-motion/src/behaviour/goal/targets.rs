//! Where the entities are that goals aim at.

use glam::Vec2;
use hecs::{Entity, World};

use super::component::{ENTITY, LOST, PAUSED};
use crate::batch::Run;
use crate::world::Viewer;
use crate::{EventKind, Goal, Position};

/// How many of a table's goals are looked at, to tell whether a view pays.
const SAMPLES: usize = 16;

/// Gives goals their targets' positions, where the first is in this row of a run. Returns whether
/// any has an entity to look for.
pub(super) type Locate<'a> = dyn Fn(&mut [Goal], usize, &mut Run<'_>) -> bool + Sync + 'a;

/// The memory for a view of all positions.
#[derive(Clone, Debug, Default)]
pub(super) struct Targets(Viewer<&'static Position>);

impl Targets {
    /// Calls `step` with these goals, and the fastest way to locate their targets.
    #[inline]
    pub(super) fn lend(
        &mut self,
        world: &World,
        goals: &mut [Goal],
        step: impl FnOnce(&mut [Goal], &Locate<'_>),
    ) {
        let mut samples = goals.iter().step_by(goals.len() / SAMPLES + 1);
        if goals.len() > world.archetypes().len() && samples.any(chases) {
            let mut borrowed = self.0.borrow(world);
            let view = borrowed.view();
            let position_of = move |target| Some(view.get(target)?.0);
            step(goals, &|goals, first, run| {
                locate(goals, first, run, &position_of)
            });
        } else {
            let position_of = |target| Some(world.get::<&Position>(target).ok()?.0);
            step(goals, &|goals, first, run| {
                locate(goals, first, run, &position_of)
            });
        }
    }
}

#[inline(always)]
fn chases(goal: &Goal) -> bool {
    goal.flags & (ENTITY | LOST | PAUSED) == ENTITY
}

#[inline(never)]
fn locate(
    goals: &mut [Goal],
    first: usize,
    run: &mut Run<'_>,
    position_of: &impl Fn(Entity) -> Option<Vec2>,
) -> bool {
    let (mut any, mut all_found) = (false, true);
    for goal in goals.iter_mut().filter(|goal| chases(goal)) {
        any = true;
        match goal.entity().and_then(position_of) {
            Some(point) => goal.point = point,
            None => all_found = false,
        }
    }
    if !all_found {
        for (row, goal) in (first..).zip(goals).filter(|(_, goal)| chases(goal)) {
            if goal.entity().and_then(position_of).is_none() {
                goal.lose_target();
                run.report(row, 0.0, EventKind::TargetLost);
            }
        }
    }
    any
}
