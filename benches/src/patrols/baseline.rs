//! A hand-written patrol, which either grid of blocks serves.

use ecs_motion::{Position, Vec2, World};

use super::cast::{HALF, Rect, Route, WARM_UP};
use crate::{DT, Workload};

/// Boxes that overlap by no more than this only touch.
const SKIN: f32 = 1e-3;
/// How far inside its range a walker is put at an end.
const INSET: f32 = 0.01;

/// Blocks by where they are.
pub(super) trait Grid: 'static {
    /// Calls `visit` with each block that a patrol could meet on this way.
    fn near(&self, from: Vec2, to: Vec2, visit: impl FnMut(&Rect));
}

struct Patrol {
    /// The end ahead, and the one behind.
    ends: [Vec2; 2],
    unit: Vec2,
    length: f32,
    /// The distance to the end ahead.
    left: f32,
    speed: f32,
    /// The speed at present, which for a flyer is always the full one.
    pace: f32,
    walks: bool,
}

impl Patrol {
    #[inline(always)]
    fn advance(&mut self, grid: &impl Grid) {
        self.pace = (self.pace + self.speed * DT).min(self.speed);
        let mut distance = self.pace * DT;
        while self.length > SKIN {
            let from = self.position();
            grid.near(from, from + self.unit * distance, |block| {
                let hit = contact(from, self.unit, distance, block);
                if let Some(hit) = hit.filter(|&hit| hit < self.left - SKIN) {
                    self.length -= self.left - hit;
                    (self.ends[0], self.left) = (from + self.unit * hit, hit);
                }
            });
            if distance < self.left {
                self.left -= distance;
                return;
            }
            distance -= self.left;
            self.ends.reverse();
            (self.unit, self.left) = (-self.unit, self.length);
            if self.walks {
                self.pace = 0.0;
                self.left -= INSET.min(self.length / 2.0);
                return;
            }
        }
    }

    #[inline(always)]
    fn position(&self) -> Vec2 {
        self.ends[0] - self.unit * self.left
    }
}

/// How far a patrol gets before it touches a block. It may leave one, but not go deeper.
#[inline(always)]
fn contact(from: Vec2, unit: Vec2, distance: f32, block: &Rect) -> Option<f32> {
    let (offset, reach) = (block.center - from, block.half + HALF);
    let depth = reach - offset.abs();
    let least = if depth.x < depth.y { depth.x } else { depth.y };
    if least < -distance {
        return None;
    }
    if least > 0.0 {
        let inward = unit * offset;
        return (if depth.y < depth.x {
            inward.y
        } else {
            inward.x
        } > 0.0)
            .then_some(0.0);
    }
    let (near, far) = ((offset - reach) / unit, (offset + reach) / unit);
    let (enter, leave) = (near.min(far).max_element(), near.max(far).min_element());
    (0.0 <= enter && enter <= leave && enter <= distance).then_some(enter)
}

/// One query over the patrols.
pub(super) fn drive(routes: Vec<Route>, grid: impl Grid) -> Workload {
    let mut world = World::new();
    for Route {
        from,
        to,
        speed,
        walks,
    } in routes
    {
        let to = if walks { to.with_y(from.y) } else { to };
        let (unit, length) = (to - from).normalize_and_length();
        let pace = if walks { 0.0 } else { speed };
        let patrol = Patrol {
            ends: [to, from],
            unit,
            length,
            left: length,
            speed,
            pace,
            walks,
        };
        world.spawn((Position(from), patrol));
    }
    let tick = move |world: &mut World| {
        let query = world.query_mut::<(&mut Position, &mut Patrol)>();
        query.into_iter().for_each(|(position, patrol)| {
            patrol.advance(&grid);
            position.0 = patrol.position();
        });
    };
    Workload::new(world, tick).with_warm_up(WARM_UP)
}
