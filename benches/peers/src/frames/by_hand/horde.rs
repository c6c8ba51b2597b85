//! The horde by hand.

use benches::DT;
use ecs_motion::{Entity, Vec2, World};
use test_support::Dice;

use super::crowd::{Crowd, Walker};
use super::field::Field;
use crate::frames::{HORDE, Play};

struct At(Vec2);

pub(crate) struct Horde {
    world: World,
    field: Field,
    crowd: Crowd,
    dead: Vec<Entity>,
    dice: Dice,
    tick: u32,
    kills: u32,
}

impl Horde {
    pub(crate) fn new() -> Self {
        let field = Field::new([HORDE.side; 2], |x, y| HORDE.is_wall(x, y), HORDE.player(0));
        let (mut world, mut dice) = (World::new(), Dice::new(1));
        world.extend((0..HORDE.count).map(|_| (At(HORDE.anywhere(&mut dice)),)));
        Self {
            world,
            field,
            crowd: Crowd::default(),
            dead: Vec::new(),
            dice,
            tick: 0,
            kills: 0,
        }
    }
}

impl Play for Horde {
    fn frame(&mut self) {
        let Self {
            world,
            field,
            crowd,
            dead,
            ..
        } = self;
        self.tick += 1;
        let player = HORDE.player(self.tick);
        if field.cell(player) != field.goal {
            field.search(field.cell(player));
        }
        crowd.walkers.clear();
        world
            .query_mut::<(Entity, &At)>()
            .into_iter()
            .for_each(|(entity, &At(at))| {
                crowd.walkers.push(Walker {
                    entity,
                    at,
                    direction: field.direction(at),
                    step: HORDE.speed * DT,
                });
            });
        crowd.step(field, HORDE.radius, |near| {
            near.within(player, HORDE.reach + HORDE.radius, |walker| {
                dead.push(walker.entity)
            });
        });
        (world.query_mut::<&mut At>().into_iter().zip(&crowd.walkers))
            .for_each(|(at, walker)| at.0 = walker.at);
        for entity in dead.drain(..) {
            world.despawn(entity).unwrap();
            world.spawn((At(HORDE.at_edge(&mut self.dice)),));
            self.kills += 1;
        }
    }

    fn outcome(&mut self) -> (Vec<Vec2>, u32) {
        (
            self.crowd.walkers.iter().map(|walker| walker.at).collect(),
            self.kills,
        )
    }
}
