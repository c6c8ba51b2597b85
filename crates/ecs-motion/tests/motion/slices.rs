//! A `Stepper` on slices gives the bits and events of a `Motion` on a world.

use ecs_motion::hecs::{Component, EntityBuilder};
use ecs_motion::internal::stepper_for_each_instruction_set;
use ecs_motion::*;
use test_support::{Dice, allocations_in};

use crate::blocks::{any_block, any_patrol};
use crate::free_twins::ship;
use crate::rig::{Rig, line};

const ROWS: usize = 203;

pub(crate) fn any_paths(dice: &mut Dice, paths: &mut PathSet, longest: f32) -> Vec<PathId> {
    let walks = (0..4).map(|_| dice.walk(12, 0.2 * longest, longest));
    let all = walks.chain([line(2.0 * longest).into()]);
    all.map(|points| paths.add(points).unwrap()).collect()
}

pub(crate) fn any_follower(dice: &mut Dice, paths: &PathSet, ids: &[PathId]) -> Follow {
    let mut follow = Follow::new(
        paths.path(ids[dice.below(ids.len())]),
        dice.below(64) as f32,
    )
    .with_mode([Mode::Once, Mode::Loop, Mode::PingPong][dice.below(3)])
    .with_waypoint_events(dice.chance(0.5));
    follow.set_paused(dice.chance(0.1));
    follow
}

fn column<T>(make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(ROWS).collect()
}

/// Spawns an entity for each row of the columns, so that its id is its row.
macro_rules! spawn_rows {
    ($rig:ident: $($column:ident),*) => {
        for row in 0..ROWS {
            $rig.world.spawn(EntityBuilder::new()$(.add($column[row]))*.build());
        }
    };
}

/// Steps the world, and asserts that it then has these events and columns.
macro_rules! assert_same_step {
    ($rig:ident, $dt:ident, $events:expr, $($column:ident),*) => {{
        let events: Vec<RowEvent> = $events.unwrap().collect();
        $rig.step($dt);
        let by_row = events.iter().map(|event| (event.row, event.time, event.kind, event.block));
        assert_eq!(by_row.collect::<Vec<_>>(), events_by_row(&$rig));
        $(assert_same_column(&mut $rig.world, &$column);)*
        events.len()
    }};
}

/// An entity's id stands for its row, or for its place among the blocks.
fn events_by_row(rig: &Rig) -> Vec<(usize, f32, EventKind, Option<usize>)> {
    let by_row = |Event {
                      entity,
                      time,
                      mut kind,
                      ..
                  }| {
        let block = match &mut kind {
            EventKind::Blocked { block } => block.take().map(|block| block.id() as usize),
            _ => None,
        };
        (entity.id() as usize, time, kind, block)
    };
    rig.motion.events().map(by_row).collect()
}

#[track_caller]
fn assert_same_column<T: Component + StateHash>(world: &mut World, column: &[T]) {
    let rows = world.query_mut::<(Entity, &T)>().into_iter();
    for (entity, found) in rows.filter(|(entity, _)| entity.id() < ROWS as u32) {
        let [found, expected] = [found, &column[entity.id() as usize]].map(StateHasher::hash);
        assert_eq!(
            found,
            expected,
            "{entity:?}, {}",
            std::any::type_name::<T>()
        );
    }
}

/// Runs a case on each instruction set. It returns how many events it met.
fn on_each_stepper(case: impl Fn(&mut Stepper, &mut Dice, Rig, &[f32]) -> usize) {
    for mut stepper in stepper_for_each_instruction_set() {
        let mut dice = Dice::new(5);
        let steps = column(|| [0.0, 0.125, 1.0 / 60.0, 1.0 / 30.0][dice.below(4)]);
        assert!(case(&mut stepper, &mut dice, Rig::default(), &steps) >= 50);
    }
}

#[test]
fn followers_match() {
    for longest in [3.0, 90.0] {
        on_each_stepper(|stepper, dice, mut rig, steps| {
            let ids = any_paths(dice, &mut rig.paths, longest);
            let mut follows = column(|| any_follower(dice, &rig.paths, &ids));
            let (mut positions, mut previous) =
                (column(Position::default), column(PreviousPosition::default));
            let (mut headings, offsets) = (
                column(Heading::default),
                column(|| SideOffset(dice.range(-2.0, 2.0))),
            );
            let mut next = column(|| NextPath(dice.chance(0.5).then_some(ids[1])));
            spawn_rows!(rig: follows, positions, previous, headings, offsets, next);
            let step = |&dt| {
                let followers = Followers::new(&mut follows, &mut positions)
                    .with_previous(&mut previous)
                    .with_headings(&mut headings)
                    .with_offsets(&offsets)
                    .with_next_paths(&mut next);
                let events = stepper.follow(followers, &rig.paths, dt);
                assert_same_step!(
                    rig, dt, events, follows, positions, previous, headings, next
                )
            };
            steps.iter().map(step).sum()
        });
    }
}

#[test]
fn bodies_match() {
    for by_nose in [false, true] {
        on_each_stepper(|stepper, dice, mut rig, steps| {
            let (mut positions, mut headings, mut directions, mut steerings, mut movers, mut goals): (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
                column(|| ship(dice, 0.3)).into_iter().collect();
            let edges = [ArenaEdge::Wrap, ArenaEdge::Bounce, ArenaEdge::Report];
            let mut arenas = column(|| Arena::new([-40.0; 2], [40.0; 2], edges[dice.below(3)]));
            let mut inherited = column(|| InheritedVelocity(dice.point(9.0).into()));
            let (mut previous, noses) = (
                column(PreviousPosition::default),
                [ThrustAlongHeading; ROWS],
            );
            if by_nose {
                spawn_rows!(rig: positions, headings, directions, steerings, movers, goals, arenas, inherited, previous, noses);
            } else {
                spawn_rows!(rig: positions, headings, directions, steerings, movers, goals, arenas, inherited, previous);
            }
            let step = |&dt| {
                let bodies = Bodies::new(&mut movers, &mut positions, &mut directions)
                    .with_headings(&mut headings)
                    .with_steerings(&mut steerings)
                    .with_goals(&mut goals)
                    .with_arenas(&mut arenas)
                    .with_inherited(&mut inherited)
                    .with_previous(&mut previous);
                let events = stepper.travel(
                    if by_nose {
                        bodies.with_thrust_along_heading()
                    } else {
                        bodies
                    },
                    dt,
                );
                assert_same_step!(
                    rig, dt, events, positions, headings, directions, steerings, movers, goals,
                    arenas, inherited, previous
                )
            };
            steps.iter().map(step).sum()
        });
    }
}

#[test]
fn turrets_match() {
    on_each_stepper(|stepper, dice, mut rig, steps| {
        let positions = column(|| Position(dice.point(20.0).into()));
        let mut goals = column(|| Goal::seek(dice.point(20.0)).with_radius(20.0));
        let mut steerings = column(|| Steering::new().with_turn_rate(dice.range(0.1, 2.0)));
        let mut headings = column(Heading::default);
        spawn_rows!(rig: positions, goals, steerings, headings);
        let step = |&dt| {
            let turrets = Turrets::new(&mut steerings, &mut headings);
            let events = stepper.steer(turrets.with_goals(&mut goals, &positions), dt);
            assert_same_step!(rig, dt, events, goals, steerings, headings)
        };
        steps.iter().map(step).sum()
    });
}

#[test]
fn patrols_and_platforms_match() {
    on_each_stepper(|stepper, dice, mut rig, steps| {
        let (mut positions, mut patrols): (Vec<_>, Vec<_>) =
            column(|| any_patrol(dice, Vec2::ZERO, true))
                .into_iter()
                .collect();
        let (mut previous, mut headings) =
            (column(PreviousPosition::default), column(Heading::default));
        let (platforms, walls) = (
            column(|| Block::new([5.0, 2.0])),
            [(); 40].map(|()| any_block(dice, Vec2::ZERO, true)),
        );
        spawn_rows!(rig: positions, patrols, previous, headings, platforms);
        rig.world.extend(walls);
        let step = |&dt| {
            stepper.set_blocks(
                platforms
                    .iter()
                    .copied()
                    .zip(positions.iter().copied())
                    .chain(walls),
            );
            let columns = Patrols::new(&mut patrols, &mut positions)
                .with_previous(&mut previous)
                .with_headings(&mut headings)
                .with_blocks(&platforms, 0);
            assert_same_step!(
                rig,
                dt,
                stepper.patrol(columns, dt),
                positions,
                patrols,
                previous,
                headings
            )
        };
        steps.iter().map(step).sum()
    });
}

#[test]
fn lifetimes_match() {
    on_each_stepper(|stepper, dice, mut rig, steps| {
        let mut lifetimes = column(|| Lifetime::new(dice.below(40) as f32 / 4.0));
        spawn_rows!(rig: lifetimes);
        let step = |&dt| assert_same_step!(rig, dt, stepper.age(&mut lifetimes, dt), lifetimes);
        steps.iter().map(step).sum()
    });
}

#[test]
fn bad_columns_and_a_bad_dt_are_refused_with_nothing_moved() {
    let (mut paths, mut stepper) = (PathSet::new(), Stepper::new());
    let road = paths.add(line(9.0)).unwrap();
    let mut follows = [Follow::new(paths.path(road), 1.0); 3];
    let (mut positions, mut headings) = ([Position::default(); 3], [Heading::default(); 2]);
    let (mut movers, mut directions) = (
        [Move2D::new().with_throttle(1.0); 3],
        [Direction::default(); 3],
    );
    let mut patrols = [Patrol::new([0.0, 0.0], [9.0, 0.0], 1.0); 4];
    let refuses = |result: Result<RowEvents<'_>, MotionError>, cause| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    };

    let followers = Followers::new(&mut follows, &mut positions).with_headings(&mut headings);
    refuses(
        stepper.follow(followers, &paths, 1.0),
        "Heading has 2 rows, where the first has 3",
    );
    refuses(
        stepper.follow(Followers::new(&mut follows, &mut positions), &paths, -1.0),
        "dt must be",
    );
    refuses(
        stepper.patrol(Patrols::new(&mut patrols, &mut positions), 1.0),
        "Position has 3 rows, where the first has 4",
    );
    let bodies = Bodies::new(&mut movers, &mut positions, &mut directions);
    refuses(
        stepper.travel(bodies.with_steerings(&mut [Steering::new(); 3]), 1.0),
        "Steering needs a column of Heading",
    );
    refuses(
        stepper.steer(Turrets::new(&mut [Steering::new(); 3], &mut headings), 1.0),
        "Heading has 2 rows",
    );
    assert_eq!(positions, [Position::default(); 3]);
}

#[test]
fn a_warm_stepper_allocates_nothing() {
    let (mut paths, mut stepper) = (PathSet::new(), Stepper::new());
    let road = paths.add(line(9.0)).unwrap();
    let mut follows = column(|| Follow::new(paths.path(road), 3.0).with_mode(Mode::Loop));
    let (mut positions, mut patrols) = (
        column(Position::default),
        column(|| Patrol::new([0.0, 0.0], [9.0, 0.0], 3.0)),
    );
    let mut run = || {
        for _ in 0..20 {
            stepper.set_blocks([(Block::new([1.0, 1.0]), Position(Vec2::new(8.0, 0.0)))]);
            stepper
                .patrol(Patrols::new(&mut patrols, &mut positions), 1.0)
                .unwrap();
            stepper
                .follow(Followers::new(&mut follows, &mut positions), &paths, 1.0)
                .unwrap();
        }
    };
    run();
    assert_eq!(allocations_in(run), 0);
}
