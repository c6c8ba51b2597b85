//! The game's own components, and their numbers.

use ecs_motion::impl_state_hash;
use serde::{Deserialize, Serialize};

/// That of a creep.
pub const RADIUS: f32 = 0.25;
pub const SHOT_RADIUS: f32 = 0.1;
pub const SHOT_SPEED: f32 = 11.0;

/// Of a tower, and of its shots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Arrow,
    Frost,
    Cannon,
}

pub struct Stats {
    pub cost: u32,
    pub range: f32,
    /// In ticks.
    pub reload: u32,
    pub damage: f32,
    /// For how many ticks it halves a creep's pace.
    pub slow: u32,
    /// How far it knocks a creep back.
    pub knock: f32,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Arrow, Self::Frost, Self::Cannon];

    pub fn stats(self) -> Stats {
        let (cost, range, reload, damage, slow, knock) = match self {
            Self::Arrow => (10, 3.5, 24, 4.0, 0, 0.0),
            Self::Frost => (20, 3.0, 30, 1.0, 150, 0.0),
            Self::Cannon => (35, 4.5, 75, 16.0, 0, 0.9),
        };
        Stats {
            cost,
            range,
            reload,
            damage,
            slow,
            knock,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tower {
    pub kind: Kind,
    /// The ticks until it can shoot.
    pub reload: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Creep {
    pub health: f32,
    pub full: f32,
    /// The ticks for which it is still slowed.
    pub slowed: u32,
}

impl Creep {
    pub fn new(health: f32) -> Self {
        Self {
            health,
            full: health,
            slowed: 0,
        }
    }
}

impl_state_hash!(Tower { kind, reload });
impl_state_hash!(Creep {
    health,
    full,
    slowed
});
impl_state_hash!(enum Kind);
