//! The picture of a game.

use ecs_motion::{Heading, Position, PreviousPosition};
use macroquad::prelude::*;
use tower_defense::{Creep, Game, Kind, RADIUS, SHOT_RADIUS, Tower};

const GROUND: Color = Color::from_hex(0x0e1320);
const CELL: Color = Color::from_hex(0x171e2e);
const STONE: Color = Color::from_hex(0x2c3754);
const DIM: Color = Color::from_hex(0x97a3bd);
const BAD: Color = Color::from_hex(0xff3b4e);
const CREEP: Color = Color::from_hex(0xff9ed2);
/// The heights of the bars above and below the map, in pixels.
const BARS: [f32; 2] = [56.0, 36.0];
const HELP: &str = "Click: build   Right click: sell   Space: pause   Hold F: faster   S: save   L: load   N: new game";

fn color(kind: Kind) -> Color {
    Color::from_hex(match kind {
        Kind::Arrow => 0x7ae582,
        Kind::Frost => 0x4cc9f0,
        Kind::Cannon => 0xffc857,
    })
}

fn button(index: usize) -> Rect {
    Rect::new(12.0 + 156.0 * index as f32, 10.0, 148.0, 36.0)
}

/// Where the map lies in the window.
pub struct View {
    corner: Vec2,
    /// Pixels to a cell.
    scale: f32,
}

impl View {
    pub fn of(game: &Game) -> Self {
        let size = Vec2::from(game.grid().bounds().max.to_array());
        let room = vec2(screen_width(), screen_height() - BARS[0] - BARS[1]);
        let scale = ((room - vec2(24.0, 0.0)) / size).min_element().max(1.0);
        Self {
            corner: vec2(0.0, BARS[0]) + (room - size * scale) / 2.0,
            scale,
        }
    }

    pub fn point(&self, pixel: (f32, f32)) -> [f32; 2] {
        ((Vec2::from(pixel) - self.corner) / self.scale).to_array()
    }

    pub fn button_at(&self, pixel: (f32, f32)) -> Option<Kind> {
        (0..3)
            .find(|&index| button(index).contains(pixel.into()))
            .map(|index| Kind::ALL[index])
    }

    fn pixel(&self, point: ecs_motion::Vec2) -> Vec2 {
        self.corner + Vec2::from(point.to_array()) * self.scale
    }

    fn square(&self, centre: ecs_motion::Vec2, side: f32, color: Color) {
        let corner = self.pixel(centre - side / 2.0);
        draw_rectangle(
            corner.x,
            corner.y,
            side * self.scale,
            side * self.scale,
            color,
        );
    }

    fn disc(&self, centre: ecs_motion::Vec2, radius: f32, color: Color) {
        let at = self.pixel(centre);
        draw_poly(at.x, at.y, 48, radius * self.scale, 0.0, color);
    }

    fn line(&self, from: ecs_motion::Vec2, way: ecs_motion::Vec2, width: f32, color: Color) {
        let (from, to) = (self.pixel(from), self.pixel(from + way));
        draw_line(from.x, from.y, to.x, to.y, width * self.scale, color);
    }

    /// `fraction` is how far the next tick has come, and `plan` what a click would build.
    pub fn draw_map(&self, game: &Game, fraction: f32, plan: Option<([u32; 2], Kind)>) {
        clear_background(GROUND);
        let grid = game.grid();
        let [columns, rows] = grid.size().to_array();
        for cell in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            self.square(
                grid.center(cell),
                0.96,
                if cell[0] == 0 {
                    Color::from_hex(0x2d1c2e)
                } else {
                    CELL
                },
            );
        }
        self.square(game.keep, 0.9, WHITE);
        let label = self.pixel(game.keep) + vec2(-0.36, 0.1) * self.scale;
        draw_text("KEEP", label.x, label.y, 0.42 * self.scale, GROUND);
        for (tower, at, heading) in &mut game.world.query::<(&Tower, &Position, &Heading)>() {
            self.square(at.0, 0.96, STONE);
            self.disc(at.0, 0.26, color(tower.kind));
            self.line(at.0, heading.vector() * 0.46, 0.14, color(tower.kind));
        }
        for (creep, &at, before) in
            &mut game.world.query::<(&Creep, &Position, &PreviousPosition)>()
        {
            let at = before.interpolate(at, fraction);
            self.disc(
                at,
                RADIUS,
                if creep.slowed > 0 {
                    color(Kind::Frost)
                } else {
                    CREEP
                },
            );
            self.disc(
                at,
                0.85 * RADIUS * (1.0 - creep.health / creep.full).sqrt(),
                GROUND,
            );
        }
        for (&kind, &at, before) in &mut game.world.query::<(&Kind, &Position, &PreviousPosition)>()
        {
            self.disc(before.interpolate(at, fraction), SHOT_RADIUS, color(kind));
        }
        if let Some((cell, kind)) = plan {
            let ink = game.may_build(cell, kind).map_or(BAD, |()| color(kind));
            self.disc(grid.center(cell), kind.stats().range, ink.with_alpha(0.08));
            self.square(grid.center(cell), 0.96, ink.with_alpha(0.35));
        }
    }

    pub fn draw_bars(&self, game: &Game, chosen: Kind, status: &str) {
        for (index, kind) in Kind::ALL.into_iter().enumerate() {
            let Rect { x, y, w, h } = button(index);
            draw_rectangle(x, y, w, h, if kind == chosen { STONE } else { CELL });
            let label = format!("{} {kind:?} {}g", index + 1, kind.stats().cost);
            draw_text(&label, x + 8.0, y + 24.0, 22.0, color(kind));
        }
        let state = &game.state;
        let counts = format!(
            "Gold {}   Lives {}   Wave {}",
            state.gold, state.lives, state.wave
        );
        draw_text(&counts, button(3).x + 8.0, 34.0, 24.0, WHITE);
        let (text, ink) = if status.is_empty() {
            (HELP, DIM)
        } else {
            (status, WHITE)
        };
        draw_text(text, 12.0, screen_height() - 12.0, 22.0, ink);
    }
}
