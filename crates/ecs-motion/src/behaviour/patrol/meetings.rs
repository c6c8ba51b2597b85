//! Platforms that come toward each other.
//!
//! A patrol meets blocks where they stood at the start of the step, so two platforms would close
//! the same gap twice. Each such pair is played through the step beforehand, and each of the two is
//! given a block where the other will be when they touch.

use glam::Vec2;
use hecs::Entity;

use super::block::{Solid, Sweep};
use super::grid::{Grid, median};
use super::obstacles::Obstacles;
use crate::{Block, Pace, Patrol, Position};

/// Within each of so many parts of a step, both count as going straight.
const PARTS: u8 = 8;

/// A patrol that is a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Platform {
    pub(super) entity: Entity,
    pub(super) patrol: Patrol,
    pub(super) position: Position,
    pub(super) block: Block,
    pub(super) pace: Pace,
}

impl Platform {
    /// Half the size with which it meets blocks.
    fn half(&self) -> Vec2 {
        if self.patrol.half == Vec2::ZERO {
            self.block.half
        } else {
            self.patrol.half
        }
    }

    /// Where it would be after so many seconds, if the other were not there.
    fn after(&self, seconds: f32, other: Entity, obstacles: &Obstacles) -> Vec2 {
        let (mut patrol, mut position, half) = (self.patrol, self.position, self.half());
        let first_hit = |sweep| {
            let hit = obstacles.first_hit(&Sweep { half, ..sweep }, false, || self.entity);
            hit.filter(|&(_, block)| block != other)
        };
        patrol.step(&mut position, seconds, self.pace, first_hit, |_, _| {});
        position.0
    }

    /// The other's block at the moment in the step when the two touch, if they do.
    fn meet(&self, other: &Self, dt: f32, obstacles: &Obstacles) -> Option<Solid> {
        let both = |part: u8| {
            let seconds = dt * (f32::from(part) / f32::from(PARTS));
            [
                self.after(seconds, other.entity, obstacles),
                other.after(seconds, self.entity, obstacles),
            ]
        };
        let mut from = both(0);
        (1..=PARTS).find_map(|part| {
            let to = both(part);
            let [own, theirs] = std::mem::replace(&mut from, to);
            let solid = Solid::new(other.block, Position(theirs), other.entity)?;
            let closing = ((to[0] - own) - (to[1] - theirs)).as_dvec2();
            let distance = Some(closing.length()).filter(|&length| length > 0.0)?;
            let sweep = Sweep {
                start: own.as_dvec2(),
                unit: closing / distance,
                distance,
                half: self.half(),
            };
            let share = (sweep.contact(&solid)? / distance) as f32;
            Some(Solid {
                center: theirs + (to[1] - theirs) * share,
                ..solid
            })
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meetings {
    /// Sorted by entity.
    platforms: Vec<Platform>,
    /// All that each platform can reach in the step.
    reaches: Grid,
    sizes: Vec<f32>,
    /// A platform, and a block that only it meets. Sorted by the first.
    blocks: Vec<(Entity, Solid)>,
}

impl Meetings {
    /// Finds those of a step, among these platforms. The obstacles must be indexed.
    pub(super) fn find(
        &mut self,
        platforms: impl Iterator<Item = Platform>,
        dt: f32,
        obstacles: &Obstacles,
    ) {
        self.blocks.clear();
        self.platforms.clear();
        let moves = |one: &Platform| !one.patrol.paused && one.position.0.is_finite();
        self.platforms.extend(platforms.filter(moves));
        if self.platforms.len() < 2 {
            return;
        }
        self.platforms.sort_unstable_by_key(|one| one.entity);
        self.reaches.solids.clear();
        self.reaches.solids.extend(self.platforms.iter().map(|one| {
            let length = (one.patrol.ends[1] - one.patrol.ends[0]) as f32;
            let most = one.patrol.most_travel(one.pace.times(dt));
            let travel = most.min(if one.patrol.walks { f32::MAX } else { length });
            let half = one.half().max(one.block.half) + one.patrol.unit.abs().as_vec2() * travel;
            Solid {
                center: one.patrol.origin(one.position),
                half: half.min(Vec2::MAX),
                entity: one.entity,
            }
        }));
        let halves = self
            .reaches
            .solids
            .iter()
            .map(|solid| solid.half.max_element());
        self.reaches
            .build(median(&mut self.sizes, halves), &mut self.sizes);
        for (one, reach) in self.platforms.iter().zip(&self.reaches.solids) {
            self.reaches
                .for_each_near(reach.center.as_dvec2(), reach.half.as_dvec2(), |near| {
                    if near.entity != one.entity
                        && let Ok(index) = self
                            .platforms
                            .binary_search_by_key(&near.entity, |one| one.entity)
                        && let Some(block) = one.meet(&self.platforms[index], dt, obstacles)
                    {
                        self.blocks.push((one.entity, block));
                    }
                });
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The blocks that only this platform meets.
    pub(super) fn of(&self, entity: Entity) -> impl Iterator<Item = &Solid> {
        let first = self.blocks.partition_point(|&(own, _)| own < entity);
        let own = self.blocks[first..]
            .iter()
            .take_while(move |&&(own, _)| own == entity);
        own.map(|(_, block)| block)
    }
}
