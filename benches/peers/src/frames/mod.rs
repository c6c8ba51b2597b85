//! Whole frames of three games, two of them beside the same game written by hand.

mod by_hand;
mod horde;
mod plans;

use std::cell::RefCell;
use std::rc::Rc;

use benches::city::{BUSY, Options, city};
use benches::{DT, Workload};
use ecs_motion::{Position, Vec2};
use ecs_traffic::{EdgeId, Road};
use plans::{CREEPS, DEFENSE, HEALTH, HORDE};
use spawn::Wave;
use tower_defense::{Creep, Game, Setup};

/// What is timed is a second of frames, so that what happens once in it counts.
const SECOND: usize = 60;

/// One side of a comparison.
trait Play: 'static {
    fn frame(&mut self);
    /// The player's edit of each second.
    fn edit(&mut self, _second: usize) {}
    /// Where the walkers are, and how many have been killed.
    fn outcome(&mut self) -> (Vec<Vec2>, u32);
}

impl Play for Game {
    fn frame(&mut self) {
        self.tick().unwrap();
    }

    fn edit(&mut self, second: usize) {
        let (cell, kind) = plans::rebuilt(second);
        self.sell(cell).unwrap();
        self.build(cell, kind).unwrap();
    }

    fn outcome(&mut self) -> (Vec<Vec2>, u32) {
        let creeps = self.world.query_mut::<&Position>().with::<&Creep>();
        (
            creeps.into_iter().map(|at| at.0).collect(),
            self.state.kills,
        )
    }
}

fn defense() -> Game {
    let waves = Wave::endless(DT)
        .with_batch(2)
        .with_cap(CREEPS)
        .without_backlog()
        .into();
    let mut game = Game::new(Setup {
        size: DEFENSE,
        waves,
        health: HEALTH,
        gold: 1 << 30,
        lives: 0,
    })
    .unwrap();
    plans::towers().for_each(|(cell, kind)| _ = game.build(cell, kind).unwrap());
    game
}

fn seconds(play: &Rc<RefCell<dyn Play>>, warm_up: usize) -> Workload {
    let (play, mut second) = (Rc::clone(play), 0);
    let run = move || {
        let mut play = play.borrow_mut();
        play.edit(second);
        (0..SECOND).for_each(|_| play.frame());
        second += 1;
    };
    Workload::without_world(run)
        .with_warm_up(warm_up)
        .warmed_up()
}

/// Those that hold code.
fn lines(files: &[&str]) -> usize {
    let all = files.iter().flat_map(|text| text.lines().map(str::trim));
    all.filter(|line| !line.is_empty() && !line.starts_with("//"))
        .count()
}

fn compare(name: &str, sides: [Rc<RefCell<dyn Play>>; 2], radius: f32, lines: [usize; 2]) {
    let times = benches::compare(&mut sides.each_ref().map(|side| seconds(side, 60)));
    for (index, side) in ["Wayfare", "by hand"].into_iter().enumerate() {
        let (walkers, kills) = sides[index].borrow_mut().outcome();
        let circles = Vec::from_iter(walkers.iter().map(|at| (at.to_array(), radius)));
        let [time, ratio] = times[index];
        println!(
            "| {name}, {side} | {:.2} | {ratio:.1}x | {} | {} | {kills} | {:.0}% |",
            time / 1e6 / SECOND as f64,
            lines[index],
            walkers.len(),
            100.0 * test_support::overlaps(&circles).0,
        );
    }
}

/// Each second, a belt is built between two crossings and the one before is taken away.
fn factory() -> Workload {
    let (mut factory, mut last, mut second) = (city(BUSY, 24_000, 4, Options::None), None, 0);
    let streets = Vec::from_iter(factory.traffic.graph().edges().map(|edge| edge.id()));
    Workload::without_world(move || {
        let (mut edit, graph) = (factory.traffic.edit(), factory.traffic.graph());
        let end = |index: usize| graph.edge(streets[index % streets.len()]).to();
        let belt = Road::new(factory.paths.add([[0.0, -9.0], [100.0, -9.0]]).unwrap());
        let new: EdgeId = edit.add(belt.with_nodes(end(97 * second), end(97 * second + 9)));
        last.replace(new)
            .into_iter()
            .for_each(|old| edit.remove(old));
        factory
            .traffic
            .apply(&mut factory.world, &factory.paths, &edit)
            .unwrap();
        (0..SECOND).for_each(|_| factory.traffic.step(&mut factory.world, DT).unwrap());
        second += 1;
    })
}

fn shared(play: impl Play) -> Rc<RefCell<dyn Play>> {
    Rc::new(RefCell::new(play))
}

pub(crate) fn print() {
    println!(
        "| Frame | ms | Time against ours | Lines | Walkers | Kills | Mean overlap |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let common = lines(&[
        include_str!("by_hand/field.rs"),
        include_str!("by_hand/crowd.rs"),
    ]);
    let ours = lines(&[include_str!("../../../../games/tower-defense/src/game.rs")]);
    let theirs = common + lines(&[include_str!("by_hand/defense.rs")]);
    let sides = [shared(defense()), shared(by_hand::Defense::new())];
    compare(
        "tower defense",
        sides,
        tower_defense::RADIUS,
        [ours, theirs],
    );

    let counts = [
        lines(&[include_str!("horde.rs")]),
        common + lines(&[include_str!("by_hand/horde.rs")]),
    ];
    compare(
        "horde",
        [shared(horde::Horde::new()), shared(by_hand::Horde::new())],
        HORDE.radius,
        counts,
    );

    let [time, _] = benches::compare(&mut [factory()])[0];
    println!(
        "| factory | {:.2} | | | 24000 | | |\n",
        time / 1e6 / SECOND as f64
    );
}
