//! Prints how well crowds keep apart, come to rest and pass. The figures have no noise.

use benches::DT;
use benches::crowds::horde::{RADIUS, SPEED, walker};
use benches::crowds::tick;
use ecs_crowd::{Collider, Crowd, Separate};
use ecs_motion::{Entity, Goal, Move2D, Position, Vec2, World};
use test_support::{Dice, overlaps};

const MOST_TICKS: usize = 180 * 60;

fn positions(world: &mut World) -> Vec<Position> {
    world
        .query_mut::<&Position>()
        .into_iter()
        .copied()
        .collect()
}

/// The mean and the worst of each walker's deepest overlap with another, in percent.
fn overlap(world: &mut World) -> (f32, f32) {
    let walkers = world.query_mut::<(&Position, &Collider)>().with::<&Goal>();
    let circles: Vec<_> = walkers
        .into_iter()
        .map(|(at, body)| (at.0.into(), body.radius()))
        .collect();
    let (mean, worst) = overlaps(&circles);
    (100.0 * mean, 100.0 * worst)
}

/// Runs until nobody has moved for two seconds.
fn settle(name: &str, mut world: World) {
    let (mut tick, mut before, mut last_move) = (tick(Crowd::new()), Vec::new(), 0);
    let rests = (1..=MOST_TICKS).any(|ticks| {
        tick(&mut world);
        if std::mem::replace(&mut before, positions(&mut world)) != before {
            last_move = ticks;
        }
        ticks > last_move + 120
    });
    let ((mean, worst), seconds) = (overlap(&mut world), last_move as f32 * DT);
    let end = if rests {
        format!("At rest after {seconds:.0} s")
    } else {
        "Never rests".into()
    };
    println!("| {name} | {mean:.1}% | {worst:.0}% | {end} |");
}

/// Runs until `guide` has said of each walker that it is through. Overlaps are those of the
/// worst moment.
fn pass(name: &str, mut world: World, guide: impl Fn(Vec2, &mut Goal) -> bool) {
    let (mut tick, mut mean, mut worst) = (tick(Crowd::new()), 0.0_f32, 0.0_f32);
    let ticks = (1..=MOST_TICKS).find(|_| {
        tick(&mut world);
        let now = overlap(&mut world);
        (mean, worst) = (mean.max(now.0), worst.max(now.1));
        let walkers = world
            .query_mut::<(Entity, &Position, &mut Goal)>()
            .into_iter();
        let through = walkers.filter_map(|(walker, at, goal)| guide(at.0, goal).then_some(walker));
        for walker in through.collect::<Vec<_>>() {
            world.despawn(walker).unwrap();
        }
        world.query_mut::<&Goal>().into_iter().len() == 0
    });
    let through = |ticks| format!("Through after {:.0} s", ticks as f32 * DT);
    println!(
        "| {name} | {mean:.1}% | {worst:.0}% | {} |",
        ticks.map_or("Jams".into(), through)
    );
}

/// Seekers of the origin, with one in 4 square units at first.
fn scattered(count: usize, radius: impl Fn(usize) -> f32) -> World {
    let (mut world, mut dice) = (World::new(), Dice::new(12));
    for number in 0..count {
        let at = dice.point((count as f32).sqrt()).into();
        world.spawn(walker(at, radius(number), Vec2::ZERO));
    }
    world
}

fn with_gait(mut world: World, gait: Move2D) -> World {
    world
        .query_mut::<&mut Move2D>()
        .into_iter()
        .for_each(|own| *own = gait);
    world
}

/// Bodies that are not pushed, close together on a line.
fn wall(world: &mut World, from: Vec2, to: Vec2) {
    let count = (from.distance(to) * 4.0) as usize;
    world.extend((0..=count).map(|post| {
        let at = Position(from.lerp(to, post as f32 / count as f32));
        (at, Collider::new(RADIUS), Separate::unpushed())
    }));
}

/// A block of walkers in files along x, which stands behind `front` as seen from 0.
fn block(world: &mut World, files: usize, count: usize, front: f32, goal: impl Fn(Vec2) -> Vec2) {
    let mut dice = Dice::new(front.to_bits().into());
    for number in 0..count {
        let (rank, file) = ((number / files) as f32, (number % files) as f32);
        let at = Vec2::new(
            front + front.signum() * rank * 1.3,
            (file - (files - 1) as f32 / 2.0) * 1.3,
        );
        let at = at + Vec2::from(dice.point(0.1));
        world.spawn(walker(at, RADIUS, goal(at)));
    }
}

/// Unhindered, the last would be through after 20 s.
fn crossing(name: &str, has_walls: bool) {
    let mut world = World::new();
    for side in [-1.0, 1.0] {
        block(&mut world, 10, 200, 5.0 * side, |at| {
            Vec2::new(-1000.0 * side, at.y)
        });
        if has_walls {
            wall(
                &mut world,
                Vec2::new(-50.0, 7.5 * side),
                Vec2::new(50.0, 7.5 * side),
            );
        }
    }
    pass(name, world, |at, goal| {
        at.x * goal.point().x.signum() > 30.0
    });
}

/// Each heads for the nearest point of the doorway that it fits through.
fn door(name: &str, width: f32, count: usize) {
    let (mut world, play) = (World::new(), width / 2.0 - RADIUS);
    block(&mut world, 20, count, -3.0, |_| Vec2::ZERO);
    for side in [-1.0, 1.0] {
        wall(
            &mut world,
            Vec2::Y * side * (width / 2.0 + RADIUS),
            Vec2::Y * side * 40.0,
        );
    }
    pass(name, world, |at, goal| {
        let ahead = if at.x > -RADIUS { 100.0 } else { 0.0 };
        goal.move_point([ahead, at.y.clamp(-play, play)]);
        at.x > 3.0
    });
}

fn main() {
    println!("| Crowd | Mean overlap | Worst | End |\n|---|--:|--:|---|");
    let (even, gait) = (|_| RADIUS, Move2D::new().with_max_speed(SPEED));
    settle("10,000 seek one point", scattered(10_000, even));
    let speeding_up = with_gait(scattered(2000, even), gait.with_acceleration(SPEED));
    settle(
        "2,000, which take a second to reach their speed",
        speeding_up,
    );
    let fast = gait.with_max_speed(5.0 * SPEED).with_instant_acceleration();
    settle(
        "2,000, five times as fast",
        with_gait(scattered(2000, even), fast),
    );
    let mixed = |number| {
        if number % 100 == 0 {
            4.0 * RADIUS
        } else {
            RADIUS
        }
    };
    settle(
        "2,000, one in a hundred four times as wide",
        scattered(2000, mixed),
    );
    let mut pile = World::new();
    (0..2000).for_each(|_| _ = pile.spawn(walker(Vec2::ZERO, RADIUS, Vec2::ZERO)));
    settle("2,000 born on their goal", pile);
    crossing("Two crowds of 200 cross in the open", false);
    crossing("The same in a hall 14 wide", true);
    door("500 at a door 4 wide", 4.0, 500);
    door("50 at a door exactly 1 wide", 1.0, 50);
}
