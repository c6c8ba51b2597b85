//! The map and the waves of a game.

use spawn::{Wave, Waves};

/// Creeps enter along the left edge, and make for the middle of the right one.
pub struct Setup {
    pub size: [u32; 2],
    pub waves: Waves,
    /// That of the first wave's creeps.
    pub health: f32,
    pub gold: u32,
    pub lives: u32,
}

impl Default for Setup {
    fn default() -> Self {
        let wave = Wave::new(10)
            .with_start(5.0)
            .with_interval(0.35)
            .after_clear();
        let waves = Waves::new([wave]).repeating().with_growth(6, 1.0);
        Self {
            size: [24, 13],
            waves,
            health: 10.0,
            gold: 120,
            lives: 20,
        }
    }
}
