//! The maps and numbers that both sides of a game share.

use benches::DT;
use ecs_motion::Vec2;
use test_support::Dice;
use tower_defense::Kind;

pub(super) const DEFENSE: [u32; 2] = [160, 90];
pub(super) const CREEPS: u32 = 5000;
pub(super) const HEALTH: f32 = 60.0;

/// 300 of them: ten staggered columns, each of six walls of five.
pub(super) fn towers() -> impl Iterator<Item = ([u32; 2], Kind)> {
    (0..300).map(|index| {
        let (column, wall, place) = (index / 30, index % 30 / 5, index % 5);
        (
            [12 + 14 * column, 3 + 14 * wall + 7 * (column % 2) + place],
            Kind::ALL[index as usize % 3],
        )
    })
}

/// The tower that is sold and built again in a second.
pub(super) fn rebuilt(second: usize) -> ([u32; 2], Kind) {
    towers().nth(second * 97 % 300).unwrap()
}

pub(super) struct Horde {
    pub(super) side: u32,
    pub(super) count: usize,
    pub(super) radius: f32,
    pub(super) speed: f32,
    /// Those that the player touches with this die, and come again from the edge.
    pub(super) reach: f32,
}

pub(super) const HORDE: Horde = Horde {
    side: 256,
    count: 20_000,
    radius: 0.35,
    speed: 3.0,
    reach: 4.0,
};

impl Horde {
    /// Blocks of 3 by 3 in half of the squares of 8, but for a clearing in the middle.
    pub(super) fn is_wall(&self, x: u32, y: u32) -> bool {
        let is_built = Dice::new(u64::from(x / 8 * 1000 + y / 8)).chance(0.5);
        is_built
            && (3..6).contains(&(x % 8))
            && (3..6).contains(&(y % 8))
            && x.abs_diff(128).max(y.abs_diff(128)) > 16
    }

    /// The player runs round the clearing at 4 a second.
    pub(super) fn player(&self, tick: u32) -> Vec2 {
        Vec2::splat(128.0) + 10.0 * Vec2::from_angle(0.4 * DT * tick as f32)
    }

    pub(super) fn anywhere(&self, dice: &mut Dice) -> Vec2 {
        let mut tries =
            std::iter::repeat_with(|| Vec2::new(dice.range(1.0, 255.0), dice.range(1.0, 255.0)));
        tries
            .find(|at| !self.is_wall(at.x as u32, at.y as u32))
            .unwrap()
    }

    pub(super) fn at_edge(&self, dice: &mut Dice) -> Vec2 {
        let (along, across) = (dice.range(1.0, 255.0), [0.5, 255.5][dice.below(2)]);
        [Vec2::new(along, across), Vec2::new(across, along)][dice.below(2)]
    }
}
