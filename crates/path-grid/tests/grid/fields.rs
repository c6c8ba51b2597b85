//! What a field answers.

use path_grid::{Course, Field, Grid, Ground, Vec2};
use test_support::{Dice, assert_near};

use crate::model::{cells, clearance, distances, random_cell, random_grid, random_point, two_gaps};

/// The points that a walker passes in steps of a fifth, if it arrives.
fn walk(field: Field<'_>, mut at: Vec2) -> Option<Vec<Vec2>> {
    let mut trail = vec![at];
    loop {
        match field.course(at) {
            Course::Toward(point) => at += (point - at).clamp_length_max(0.2),
            Course::Arrived(_) => return Some(trail),
            _ => return None,
        }
        trail.push(at);
        assert!(trail.len() < 10_000, "it walks in circles at {at}");
    }
}

#[test]
fn distances_are_those_of_a_plain_search() {
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let (mut grid, width) = (random_grid(&mut dice), [1, 1, 3][dice.below(3)]);
        let goal = random_cell(&mut dice, &grid);
        let expected = distances(&grid, goal, width);
        let id = grid
            .add_field([grid.center(goal)], width as f32 * 0.5)
            .unwrap();
        for (cell, expected) in cells(&grid).zip(expected) {
            let found = grid.field(id).distance(grid.center(cell));
            if expected.is_finite() {
                assert_near(found.unwrap(), expected, expected * 2e-4);
            } else if width == 1 && !grid.get(cell).unwrap().is_solid() {
                assert_eq!(found, None, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_walker_arrives_from_wherever_there_is_a_way_and_enters_no_wall() {
    let mut arrivals = 0;
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let (mut grid, radius) = (random_grid(&mut dice), [0.0, 0.5, 0.9, 1.5][dice.below(4)]);
        let goals = [(); 2].map(|()| random_point(&mut dice, &grid));
        let id = grid.add_field(goals, radius).unwrap();
        for _ in 0..10 {
            let from = random_point(&mut dice, &grid);
            if clearance(&grid, from) == 0.0 {
                continue;
            }
            let trail = walk(grid.field(id), from);
            assert_eq!(
                trail.is_some(),
                grid.field(id).distance(from).is_some(),
                "seed {seed}"
            );
            if let Some(trail) = trail {
                assert!(trail.iter().all(|&at| !grid.is_solid_at(at)), "seed {seed}");
                arrivals += 1;
            }
        }
    }
    assert!(arrivals > 1200, "{arrivals}");
}

#[test]
fn in_the_open_a_walk_is_nearly_straight() {
    let mut grid = Grid::new(101, 101).unwrap();
    let id = grid.add_field([[0.5, 0.5]], 0.0).unwrap();
    for row in (0..=100).step_by(5) {
        let from = grid.center([100, row]);
        let length = walk(grid.field(id), from).unwrap().len() as f32 * 0.2;
        assert!(length < from.length() * 1.03, "{length} from {from}");
    }
}

#[test]
fn no_way_cuts_a_corner() {
    let mut grid = Grid::from_rows(&[".#", ".."]).unwrap();
    let id = grid.add_field([[1.5, 1.5]], 0.0).unwrap();
    assert_eq!(grid.field(id).distance([0.5, 0.5]), Some(2.0));
    grid.set([0, 1], Ground::SOLID).unwrap();
    assert_eq!(grid.field(id).course([0.5, 0.5]), Course::NoWay);
}

#[test]
fn a_wide_body_takes_the_gap_that_it_fits() {
    let mut grid = two_gaps();
    let [slim, even, wide, huge] =
        [0.9, 1.9, 2.9, 3.9].map(|width| grid.add_field([[8.5, 2.5]], width / 2.0).unwrap());
    let from = Vec2::new(2.5, 2.5);
    let gap = |id| {
        walk(grid.field(id), from)
            .unwrap()
            .into_iter()
            .find(|at| at.x >= 5.5)
            .unwrap()
            .y
    };
    assert_eq!(grid.field(slim).distance(from), Some(6.0));
    assert_near(gap(even), 8.0, 0.5);
    assert_near(gap(wide), 8.5, 0.5);
    assert_eq!(grid.field(huge).distance(from), None);

    grid.set([5, 3], Ground::FREE).unwrap();
    assert!(
        grid.field(even).distance(from).unwrap() < 7.0,
        "1.9 fits a gap of 2"
    );
}

#[test]
fn a_wide_body_gets_as_near_as_it_can_to_a_goal_by_a_wall() {
    let mut grid = two_gaps();
    let id = grid.add_field([[4.5, 4.5]], 1.5).unwrap();
    let end = *walk(grid.field(id), Vec2::new(8.5, 2.5))
        .unwrap()
        .last()
        .unwrap();
    assert_eq!(
        grid.field(id).course(end),
        Course::Arrived(Vec2::new(3.5, 4.5))
    );
}

#[test]
fn the_distance_tells_apart_two_in_one_cell() {
    let mut grid = Grid::from_rows(&["..3.."])
        .unwrap()
        .placed([-20.0, 0.0], 10.0)
        .unwrap();
    let id = grid.add_field([[25.0, 5.0]], 0.0).unwrap();
    let left = [-18.0, -12.0, 21.0].map(|x| grid.field(id).distance([x, 5.0]).unwrap());
    assert_eq!(left, [63.0, 57.0, 0.0]);
}

#[test]
fn the_nearest_goal_wins_and_one_in_a_wall_draws_nobody() {
    let mut grid = Grid::from_rows(&["........."]).unwrap();
    let id = grid
        .add_field([[0.5, 0.5], [8.5, 0.5], [99.0, 0.0]], 0.0)
        .unwrap();
    assert_eq!(grid.field(id).distance([2.5, 0.5]), Some(2.0));
    grid.set([0, 0], Ground::SOLID).unwrap();
    assert_eq!(grid.field(id).distance([2.5, 0.5]), Some(6.0));
}

#[test]
fn from_outside_it_leads_in_and_from_nowhere_it_does_not() {
    let mut grid = Grid::from_rows(&["#..", "..."]).unwrap();
    let id = grid.add_field([[2.5, 1.5]], 0.0).unwrap();
    assert_eq!(
        grid.field(id).course([-5.0, 0.5]),
        Course::Toward(Vec2::new(0.5, 1.5))
    );
    assert_eq!(grid.field(id).course([f32::NAN, 0.5]), Course::NoWay);
    assert_eq!(grid.field(id).distance([f32::INFINITY, 0.5]), None);
}

#[test]
fn asking_whether_a_tower_would_block_changes_nothing() {
    let (mut grid, gate) = (Grid::new(3, 3).unwrap(), [0.5, 1.5]);
    let id = grid.add_field([[2.5, 1.5]], 0.0).unwrap();
    for cell in [[1, 1], [1, 0]] {
        assert!(!grid.field(id).would_block([cell], [gate]));
        grid.set(cell, Ground::SOLID).unwrap();
        assert_eq!(grid.field(id).distance(gate), Some(4.0));
    }
    let before = grid.clone();
    assert!(grid.field(id).would_block([[1, 2]], [gate]));
    assert!(
        grid.field(id).would_block([[2, 1]], [gate]),
        "the goal's own cell"
    );
    assert!(
        !grid.field(id).would_block([[0, 1], [7, 7]], [gate]),
        "it is only moved off"
    );
    assert_eq!((&grid, grid.field(id).distance(gate)), (&before, Some(4.0)));
}

#[test]
fn a_field_takes_at_most_six_bytes_a_cell() {
    let mut grid = Grid::new(100, 100).unwrap();
    let ids = [0.5, 3.0].map(|radius| grid.add_field([[50.0, 50.0]], radius).unwrap());
    assert_eq!(
        ids.map(|id| path_grid::internal::bytes_of(grid.field(id))),
        [50_000, 60_000]
    );
}
