//! The tower defense by hand. It has one endless wave, and no saves.

use benches::DT;
use ecs_motion::{Entity, Vec2, World};
use test_support::Dice;
use tower_defense::{Creep, Kind, RADIUS, SHOT_RADIUS, SHOT_SPEED, Tower};

use super::crowd::{Crowd, Near, Walker};
use super::field::{Field, NO_WAY};
use crate::frames::Play;
use crate::frames::plans::{self, CREEPS, DEFENSE, HEALTH};

struct At(Vec2);

struct Gait {
    speed: f32,
    /// What is left of a knock-back, and for how many ticks.
    knock: Vec2,
    knocked: u32,
}

struct Shot {
    kind: Kind,
    direction: Vec2,
    seconds: f32,
}

pub(crate) struct Defense {
    world: World,
    field: Field,
    crowd: Crowd,
    dice: Dice,
    /// The tower on each cell.
    towers: Vec<Option<Entity>>,
    fired: Vec<(At, Shot)>,
    hits: Vec<(Kind, Vec2, Entity)>,
    gone: Vec<Entity>,
    gold: u32,
    lives: u32,
    kills: u32,
}

fn centre([x, y]: [u32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

/// The earliest time at which a point that starts at `gap` and moves by `velocity` is within
/// `reach` of the origin, where that reach grows by `growth` a second.
fn meeting(gap: Vec2, velocity: Vec2, reach: f32, growth: f32) -> Option<f32> {
    let a = velocity.length_squared() - growth * growth;
    let (b, c) = (
        gap.dot(velocity) - reach * growth,
        gap.length_squared() - reach * reach,
    );
    let time = if c <= 0.0 {
        0.0
    } else {
        c / ((b * b - a * c).sqrt() - b)
    };
    (time >= 0.0).then_some(time)
}

impl Defense {
    pub(crate) fn new() -> Self {
        let field = Field::new(
            DEFENSE,
            |_, _| false,
            centre([DEFENSE[0] - 1, DEFENSE[1] / 2]),
        );
        let mut game = Self {
            towers: vec![None; field.solid.len()],
            world: World::new(),
            field,
            crowd: Crowd::default(),
            dice: Dice::new(1),
            fired: Vec::new(),
            hits: Vec::new(),
            gone: Vec::new(),
            gold: 1 << 30,
            lives: 0,
            kills: 0,
        };
        plans::towers().for_each(|(cell, kind)| assert!(game.build(cell, kind)));
        game
    }

    fn build(&mut self, place: [u32; 2], kind: Kind) -> bool {
        let (field, cost) = (&mut self.field, kind.stats().cost);
        let cell = field.cell(centre(place));
        if place[0] == 0 || field.solid[cell] || cell == field.goal || self.gold < cost {
            return false;
        }
        field.set(cell, true);
        let mut places = self
            .crowd
            .walkers
            .iter()
            .map(|walker| walker.at)
            .chain([centre([0, 0])]);
        if places.any(|at| field.cell(at) != cell && field.distances[field.cell(at)] == NO_WAY) {
            field.set(cell, false);
            return false;
        }
        self.gold -= cost;
        self.towers[cell] = Some(
            self.world
                .spawn((Tower { kind, reload: 0 }, At(centre(place)))),
        );
        true
    }

    fn sell(&mut self, place: [u32; 2]) -> Option<()> {
        let cell = self.field.cell(centre(place));
        let tower = self.towers[cell].take()?;
        self.gold += self.world.get::<&Tower>(tower).ok()?.kind.stats().cost / 2;
        self.field.set(cell, false);
        self.world.despawn(tower).ok()
    }

    fn line_up(&mut self) {
        self.crowd.walkers.clear();
        let creeps = self
            .world
            .query_mut::<(Entity, &At, &mut Creep, &mut Gait)>();
        creeps
            .into_iter()
            .for_each(|(entity, &At(mut at), creep, gait)| {
                creep.slowed = creep.slowed.saturating_sub(1);
                if gait.knocked > 0 {
                    let part = gait.knock * (2.0 / (gait.knocked + 1) as f32);
                    (gait.knock, gait.knocked) = (gait.knock - part, gait.knocked - 1);
                    at = self.field.resolve(at + part, RADIUS);
                }
                if self.field.cell(at) == self.field.goal {
                    self.gone.push(entity);
                    self.lives = self.lives.saturating_sub(1);
                }
                let step = gait.speed * if creep.slowed > 0 { 0.5 * DT } else { DT };
                self.crowd.walkers.push(Walker {
                    entity,
                    at,
                    direction: self.field.direction(at),
                    step,
                });
            });
    }

    fn hurt(&mut self, kind: Kind, direction: Vec2, target: Entity) -> Option<()> {
        let (creep, gait) = self
            .world
            .query_one_mut::<(&mut Creep, &mut Gait)>(target)
            .ok()?;
        let stats = kind.stats();
        creep.health -= stats.damage;
        creep.slowed = creep.slowed.max(stats.slow);
        if creep.health <= 0.0 {
            (self.gold, self.kills) = (self.gold + 2, self.kills + 1);
            self.world.despawn(target).ok()?;
        } else if stats.knock > 0.0 {
            (gait.knock, gait.knocked) = (gait.knock + direction * stats.knock, 18);
        }
        Some(())
    }
}

fn aim(near: &mut Near<'_>, field: &Field, at: Vec2, range: f32) -> Option<Vec2> {
    let (mut least, mut best) = (NO_WAY, None);
    near.within(at, range + RADIUS, |walker| {
        let left = field.distances[field.cell(walker.at)];
        if left < least {
            (least, best) = (
                left,
                Some((walker.at - at, walker.direction * walker.step / DT)),
            );
        }
    });
    let (gap, velocity) = best?;
    (gap + velocity * meeting(gap, velocity, 0.0, SHOT_SPEED).unwrap_or(0.0)).try_normalize()
}

/// The first creep that a shot meets in this tick.
fn sweep(near: &mut Near<'_>, at: Vec2, way: Vec2) -> Option<Entity> {
    let (reach, mut earliest, mut first) = (RADIUS + SHOT_RADIUS, 1.0, None);
    near.within(at + 0.5 * way, reach + SHOT_SPEED * DT, |walker| {
        let time = meeting(
            walker.at - at,
            walker.direction * walker.step - way,
            reach,
            0.0,
        );
        if let Some(time) = time.filter(|time| *time < earliest) {
            (earliest, first) = (time, Some(walker.entity));
        }
    });
    first
}

impl Play for Defense {
    fn frame(&mut self) {
        self.line_up();
        let Self {
            world,
            field,
            crowd,
            fired,
            hits,
            gone,
            ..
        } = self;
        crowd.step(field, RADIUS, |near| {
            for (tower, &At(at)) in world.query_mut::<(&mut Tower, &At)>() {
                let (kind, stats) = (tower.kind, tower.kind.stats());
                tower.reload = tower.reload.saturating_sub(1);
                if tower.reload == 0
                    && let Some(direction) = aim(near, field, at, stats.range)
                {
                    tower.reload = stats.reload;
                    fired.push((
                        At(at),
                        Shot {
                            kind,
                            direction,
                            seconds: 1.3 * stats.range / SHOT_SPEED,
                        },
                    ));
                }
            }
            for (entity, at, shot) in world.query_mut::<(Entity, &mut At, &mut Shot)>() {
                let way = shot.direction * (SHOT_SPEED * DT);
                let target = sweep(near, at.0, way);
                (at.0, shot.seconds) = (at.0 + way, shot.seconds - DT);
                hits.extend(target.map(|target| (shot.kind, shot.direction, target)));
                gone.extend((target.is_some() || shot.seconds <= 0.0).then_some(entity));
            }
        });
        let creeps = world.query_mut::<&mut At>().with::<(&Creep, &Gait)>();
        creeps
            .into_iter()
            .zip(&crowd.walkers)
            .for_each(|(at, walker)| at.0 = walker.at);
        world.extend(fired.drain(..));
        gone.drain(..).for_each(|entity| _ = world.despawn(entity));
        for _ in 0..(CREEPS - crowd.walkers.len() as u32).min(2) {
            let at = At(Vec2::new(
                0.5,
                self.dice.range(0.5, DEFENSE[1] as f32 - 0.5),
            ));
            let gait = Gait {
                speed: self.dice.range(1.8, 2.2),
                knock: Vec2::ZERO,
                knocked: 0,
            };
            world.spawn((at, gait, Creep::new(HEALTH)));
        }
        while let Some((kind, direction, target)) = self.hits.pop() {
            self.hurt(kind, direction, target);
        }
    }

    fn edit(&mut self, second: usize) {
        let (cell, kind) = plans::rebuilt(second);
        assert!(self.sell(cell).is_some() && self.build(cell, kind));
    }

    fn outcome(&mut self) -> (Vec<Vec2>, u32) {
        (
            self.crowd.walkers.iter().map(|walker| walker.at).collect(),
            self.kills,
        )
    }
}
