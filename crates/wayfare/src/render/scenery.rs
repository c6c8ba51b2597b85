//! What is drawn behind the entities.

use std::collections::BTreeSet;

use ecs_motion::hecs::Or;
use ecs_motion::{Arena, Block, Bounds, Patrol, Position, SideOffset, Vec2};
use ecs_traffic::Mover;
use spawn::Spawned;

use super::floor::Floor;
use super::layout::{self, Layout};
use crate::simulation::Simulation;

/// Each entity may bring its own arena or route. Past this many, more would only hide the rest.
const MOST_BROUGHT: usize = 256;

/// Two points as bits, which can be kept in a set.
type Pair = [[u32; 2]; 2];

#[derive(Debug)]
pub(super) struct Scenery {
    pub(super) floor: Option<Floor>,
    pub(super) layout: Layout,
    pub(super) blocks: Vec<Bounds>,
    /// How wide a road must be to hold everyone on it, in units.
    pub(super) breadth: f32,
    arenas: BTreeSet<Pair>,
    routes: BTreeSet<Pair>,
}

impl Scenery {
    pub(super) fn of(now: &Simulation) -> Self {
        let outline = |(position, block): (&Position, &Block)| Bounds {
            min: position.0 - block.size() / 2.0,
            max: position.0 + block.size() / 2.0,
        };
        Self {
            floor: Floor::of(now),
            layout: Layout::of(now),
            blocks: (now.world.query::<(&Position, &Block)>())
                .without::<&Spawned>()
                .iter()
                .map(outline)
                .collect(),
            breadth: 0.0,
            arenas: BTreeSet::new(),
            routes: BTreeSet::new(),
        }
    }

    /// Adds this tick's changes to the grid and the network.
    pub(super) fn note(&mut self, now: &Simulation) {
        self.layout.note(now);
        if let Some(floor) = &mut self.floor {
            floor.note(now);
        }
    }

    /// How many changes have been made by a tick.
    pub(super) fn made_by(&self, tick: u64) -> usize {
        self.layout.made_by(tick) + self.floor.as_ref().map_or(0, |floor| floor.made_by(tick))
    }

    /// Adds the arenas, patrol routes and breadths of the entities that are alive.
    pub(super) fn add_brought(&mut self, now: &Simulation) {
        let add = |set: &mut BTreeSet<Pair>, pair: [Vec2; 2]| {
            if set.len() < MOST_BROUGHT {
                set.insert(pair.map(|point| point.to_array().map(f32::to_bits)));
            }
        };
        for (mover, side) in now
            .world
            .query::<Or<&Mover, &SideOffset>>()
            .iter()
            .map(Or::split)
        {
            let reach =
                mover.map_or(0.0, Mover::radius) + side.copied().unwrap_or_default().0.abs();
            self.breadth = self.breadth.max(2.0 * reach);
        }
        let mut last: Option<Bounds> = None;
        for bounds in now.world.query::<&Arena>().iter().map(Arena::bounds) {
            if last.replace(bounds) != Some(bounds) {
                add(&mut self.arenas, [bounds.min, bounds.max]);
            }
        }
        for patrol in now.world.query::<&Patrol>().iter().take(MOST_BROUGHT) {
            add(&mut self.routes, patrol.ends());
        }
    }

    /// The places that get a diamond: merges, and the goals of fields.
    pub(super) fn marks(&self, tick: u64) -> impl Iterator<Item = Vec2> {
        let goals = self.floor.iter().flat_map(|floor| &floor.goals);
        layout::at(&self.layout.merges, tick).chain(goals).copied()
    }

    /// The least width of a road, in pixels. It shrinks on a dense map.
    pub(super) fn road_width(&self) -> f32 {
        (80.0 / (self.layout.paths.len() as f32).sqrt()).clamp(4.0, 16.0)
    }

    pub(super) fn arenas(&self) -> impl Iterator<Item = Bounds> {
        (self.arenas.iter().map(points)).map(|[min, max]| Bounds { min, max })
    }

    /// The two ends of each patrol.
    pub(super) fn routes(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.routes.iter().map(points)
    }
}

fn points(pair: &Pair) -> [Vec2; 2] {
    pair.map(|bits| bits.map(f32::from_bits).into())
}
