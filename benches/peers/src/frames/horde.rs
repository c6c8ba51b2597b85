//! The horde on Wayfare.

use benches::DT;
use ecs_crowd::{Collider, Crowd, FieldId, Grid, Ground, Layers, Navigate, Separate};
use ecs_motion::{Direction, Motion, Move2D, PathSet, Position, Vec2, World};
use test_support::Dice;

use super::{HORDE, Play};

pub(super) struct Horde {
    world: World,
    motion: Motion,
    crowd: Crowd,
    paths: PathSet,
    field: FieldId,
    dice: Dice,
    tick: u32,
    kills: u32,
}

impl Horde {
    pub(super) fn new() -> Self {
        let ground = |x, y| {
            if HORDE.is_wall(x, y) {
                Ground::SOLID
            } else {
                Ground::FREE
            }
        };
        let mut grid =
            Grid::from_fn(HORDE.side, HORDE.side, |cell| ground(cell.x, cell.y)).unwrap();
        let field = grid.add_field([HORDE.player(0)], HORDE.radius).unwrap();
        let (mut world, motion, crowd, paths) =
            (World::new(), Motion::new(), Crowd::new(), PathSet::new());
        world.spawn((grid,));
        let mut horde = Self {
            world,
            motion,
            crowd,
            paths,
            field,
            dice: Dice::new(1),
            tick: 0,
            kills: 0,
        };
        for _ in 0..HORDE.count {
            let at = HORDE.anywhere(&mut horde.dice);
            horde.world.spawn(ghoul(at, field));
        }
        horde
    }
}

fn ghoul(at: Vec2, field: FieldId) -> (Position, Direction, Move2D, Navigate, Collider, Separate) {
    (
        Position(at),
        Direction::default(),
        Move2D::at_speed(HORDE.speed),
        Navigate::new(field),
        Collider::new(HORDE.radius),
        Separate::new(),
    )
}

impl Play for Horde {
    fn frame(&mut self) {
        let Self {
            world,
            motion,
            crowd,
            ..
        } = self;
        self.tick += 1;
        let player = HORDE.player(self.tick);
        let grid = ecs_crowd::grid_mut(world).unwrap();
        grid.set_goals(self.field, [player]).unwrap();
        crowd.before_step(world, motion).unwrap();
        motion.step(world, &self.paths, DT).unwrap();
        crowd.after_step(world, motion, DT).unwrap();
        for dead in crowd.index().in_circle(player, HORDE.reach, Layers::ALL) {
            world.despawn(dead.id).unwrap();
            world.spawn(ghoul(HORDE.at_edge(&mut self.dice), self.field));
            self.kills += 1;
        }
    }

    fn outcome(&mut self) -> (Vec<Vec2>, u32) {
        (
            self.world
                .query_mut::<&Position>()
                .into_iter()
                .map(|at| at.0)
                .collect(),
            self.kills,
        )
    }
}
