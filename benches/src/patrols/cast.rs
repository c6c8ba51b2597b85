//! The blocks and the routes, the same for every side.

use ecs_motion::Vec2;
use test_support::Dice;

/// Half of a patrol's width and height.
pub(super) const HALF: f32 = 2.0;
pub(super) const TOP_SPEED: f32 = 120.0;
/// The ticks in which most patrols find the blocks on their routes.
pub(super) const WARM_UP: usize = 120;

#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub(super) center: Vec2,
    pub(super) half: Vec2,
}

pub(super) struct Route {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) speed: f32,
    pub(super) walks: bool,
}

/// Half walk and half fly, in random order, with one block for ten of them in each 100 x 100.
pub(super) fn cast(count: usize) -> (Vec<Rect>, Vec<Route>) {
    let mut dice = Dice::new(3);
    let reach = 50.0 * (count as f32 / 10.0).sqrt();
    let block = |_| Rect {
        half: Vec2::new(dice.range(5.0, 15.0), dice.range(5.0, 15.0)),
        center: dice.point(reach).into(),
    };
    let blocks = (0..count / 10).map(block).collect();
    let route = |_| {
        let from = Vec2::from(dice.point(reach));
        Route {
            from,
            to: from + Vec2::from_angle(dice.range(-3.0, 3.0)) * dice.range(50.0, 200.0),
            speed: dice.range(30.0, TOP_SPEED),
            walks: dice.chance(0.5),
        }
    };
    (blocks, (0..count).map(route).collect())
}
