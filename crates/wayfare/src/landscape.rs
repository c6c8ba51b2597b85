//! A scene's grid, and what a game's own code would do to it: build, pull down, and name the
//! entities that are goals.

use std::collections::BTreeMap;

use anyhow::Result;
use ecs_crowd::Beacon;
use ecs_motion::{Entity, Vec2, World};
use path_grid::{FieldId, Grid, Ground, UVec2};

use crate::script::{Script, Target};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    /// In seconds.
    pub(crate) time: f64,
    pub(crate) cell: UVec2,
    pub(crate) ground: Ground,
    pub(crate) unless_blocking: bool,
}

#[derive(Debug)]
pub(crate) struct Landscape {
    /// The entity that holds the grid.
    pub(crate) holder: Entity,
    /// Those still to come, from the last to the next.
    changes: Vec<Change>,
    /// Those that were made before the last step.
    pub(crate) made: Vec<Change>,
    /// The fields of each goal that moves.
    beacons: BTreeMap<Target, Vec<FieldId>>,
}

impl Landscape {
    pub(crate) fn new(
        holder: Entity,
        mut changes: Vec<Change>,
        beacons: BTreeMap<Target, Vec<FieldId>>,
    ) -> Self {
        changes.sort_by(|a, b| a.time.total_cmp(&b.time));
        changes.reverse();
        Self {
            holder,
            changes,
            made: Vec::new(),
            beacons,
        }
    }

    /// Counts the changes that are due by `time` as made.
    pub(crate) fn skip_to(&mut self, time: f64) {
        self.changes.retain(|change| change.time > time);
    }

    /// Makes the changes that are due by `time`, and has fields follow their goals while those live.
    pub(crate) fn step(&mut self, world: &mut World, script: &Script, time: f64) -> Result<()> {
        for (target, fields) in &self.beacons {
            match script.entity(*target) {
                Some(entity) if !world.contains(entity) => {
                    let mut grid = world.get::<&mut Grid>(self.holder)?;
                    (fields.iter())
                        .try_for_each(|&field| grid.set_goals(field, [Vec2::ZERO; 0]))?;
                }
                Some(entity) if !world.satisfies::<&Beacon>(entity) => {
                    world.insert_one(entity, Beacon::new(fields.iter().copied()))?;
                }
                _ => {}
            }
        }
        self.made.clear();
        while let Some(change) = self.changes.pop_if(|change| change.time <= time) {
            let may_block = change.unless_blocking && change.ground.is_solid();
            if !(may_block && ecs_crowd::would_block(world, &[change.cell])) {
                (world.get::<&mut Grid>(self.holder)?).set(change.cell, change.ground)?;
                self.made.push(change);
            }
        }
        Ok(())
    }
}
