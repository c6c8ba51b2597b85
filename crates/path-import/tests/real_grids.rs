//! Grids from other projects, which are kept outside this one: the levels, and `maps` beside them.
#![cfg(all(feature = "ldtk", feature = "movingai", feature = "tiled"))]

mod common;

use common::{grids, levels};
use ecs_crowd::{Collider, Crowd, Navigate};
use ecs_motion::{Direction, EventKind, Motion, Move2D, PathSet, Position, Vec2, World};
use path_grid::{Grid, Wayfinder};
use path_import::{Format, read_grid_file};
use test_support::assert_near;

/// A start, a goal and the optimal length.
type Problem = (Vec2, Vec2, f64);

fn maps() -> [(Grid, Vec<Problem>); 2] {
    ["arena", "maze512-32-9"].map(|name| {
        let file = |extension| levels().join(format!("../maps/{name}.{extension}"));
        let problem = |line: &str| {
            let numbers: Vec<f64> = line
                .split_whitespace()
                .skip(4)
                .map(|word| word.parse().unwrap())
                .collect();
            let centre =
                |first: usize| Vec2::new(numbers[first] as f32, numbers[first + 1] as f32) + 0.5;
            (centre(0), centre(2), numbers[4])
        };
        let problems = std::fs::read_to_string(file("map.scen")).unwrap();
        let grid = read_grid_file(file("map")).unwrap().grids()[0]
            .to_grid()
            .unwrap();
        (grid, problems.lines().skip(1).map(problem).collect())
    })
}

#[test]
#[ignore = "needs the real maps"]
fn every_way_is_optimal() {
    let maps = maps();
    assert_eq!(maps.iter().map(|map| map.1.len()).sum::<usize>(), 8170);
    let check = |half: usize| {
        let mut finder = Wayfinder::new().unstraightened();
        for (grid, problems) in &maps {
            for &(from, to, optimal) in problems.iter().skip(half).step_by(2) {
                let way: Vec<Vec2> = finder.find(grid, from, to).unwrap().collect();
                let steps = way
                    .windows(2)
                    .map(|ends| (ends[1] - ends[0]).as_dvec2().length());
                assert_near(steps.sum::<f64>(), optimal, 0.001);
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check(0));
        check(1);
    });
}

#[test]
#[ignore = "needs the real maps"]
fn a_body_arrives_within_the_optimal_length() {
    let (mut crowd, mut motion, paths) = (Crowd::new(), Motion::new(), PathSet::new());
    for (grid, problems) in maps() {
        for &(from, to, optimal) in problems.iter().step_by(problems.len() / 80) {
            let (mut world, mut grid) = (World::new(), grid.clone());
            let field = grid.add_field([to], 0.4).unwrap();
            assert_near(
                grid.field(field).distance(from).unwrap(),
                optimal,
                0.001 + optimal * 2e-4,
            );
            let mover = Move2D::new()
                .with_max_speed(1.0)
                .with_instant_acceleration();
            world.spawn((grid,));
            world.spawn((
                Position(from),
                Direction::default(),
                mover,
                Collider::new(0.4),
                Navigate::new(field),
            ));
            let arrives = (0..(optimal * 4.0 * 1.01) as usize + 3).any(|_| {
                crowd.before_step(&mut world, &mut motion).unwrap();
                motion.step(&mut world, &paths, 0.25).unwrap();
                crowd.after_step(&mut world, &mut motion, 0.25).unwrap();
                motion
                    .events()
                    .any(|event| event.kind == EventKind::Arrived)
            });
            assert!(arrives, "from {from} to {to}");
        }
    }
}

#[test]
#[ignore = "needs the real levels"]
fn layers_have_the_counts_of_an_independent_reader() {
    for (file, layer, expected) in [
        ("tmx/fxgl_td5.tmx", "path", &[[25, 14, 64, 247]][..]),
        ("tmx/tmxlite_platform.tmx", "Middle", &[[200, 40, 64, 2456]]),
        ("tmj/melon_map1.json", "Front Layer", &[[54, 30, 35, 40]]),
        ("ldtk/entities.ldtk", "Collisions", &[[51, 29, 16, 1069]]),
        (
            "ldtk/old_demo_0_6.ldtk",
            "Collisions",
            &[[18, 16, 16, 172], [16, 18, 16, 210], [43, 16, 16, 248]],
        ),
    ] {
        let level = read_grid_file(levels().join(file)).unwrap();
        let found = level.select(layer).map(|grid| {
            let marked = grid.values().iter().filter(|&&value| value != 0).count();
            [
                grid.size().x,
                grid.size().y,
                grid.cell_side() as u32,
                marked as u32,
            ]
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{file}");

        let text = std::fs::read_to_string(levels().join(file))
            .unwrap()
            .replace("\r\n", "\n");
        let format = Format::of_file(file).unwrap_or(Format::Tiled);
        for other in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
        ] {
            assert!(grids(other, format) == level, "{file}");
        }
    }
}
