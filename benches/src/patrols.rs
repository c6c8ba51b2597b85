//! Walkers and flyers among blocks, at the same density for every size.

use ecs_motion::{Block, Motion, PathSet, Patrol, Position, Vec2, World};
use test_support::Dice;

use crate::{DT, Tick};

/// Half walk and half fly, in random order, with one block for ten of them in each 100 x 100.
pub fn ours(count: usize) -> Tick {
    let mut dice: Dice = Dice::new(3);
    let (mut world, paths, mut motion): (World, PathSet, Motion) =
        (World::new(), PathSet::new(), Motion::new());
    let reach: f32 = 50.0 * (count as f32 / 10.0).sqrt();
    for _ in 0..count / 10 {
        let size: [f32; 2] = [dice.range(10.0, 30.0), dice.range(10.0, 30.0)];
        world.spawn((Position(dice.point(reach).into()), Block::new(size)));
    }
    for _ in 0..count {
        let from: Vec2 = dice.point(reach).into();
        let to: Vec2 = from + Vec2::from_angle(dice.range(-3.0, 3.0)) * dice.range(50.0, 200.0);
        let patrol: Patrol = Patrol::new(from, to, dice.range(30.0, 120.0));
        world.spawn((
            Position(from),
            patrol
                .with_size([4.0, 4.0])
                .with_mass(dice.range(-1.0, 1.0)),
        ));
    }
    Box::new(move || motion.step(&mut world, &paths, DT).unwrap())
}
