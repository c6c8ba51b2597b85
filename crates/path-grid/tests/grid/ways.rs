//! One way between two points.

use path_grid::{Grid, GridError, Ground, Vec2, Wayfinder};
use test_support::{Dice, assert_near};

use crate::model::{
    clearance, clearance_along, distances, random_cell, random_grid, random_point, two_gaps,
};

fn way(
    finder: &mut Wayfinder,
    grid: &Grid,
    from: impl Into<Vec2>,
    to: impl Into<Vec2>,
) -> Result<Vec<Vec2>, GridError> {
    finder.find(grid, from, to).map(Vec::from_iter)
}

fn length(points: &[Vec2]) -> f32 {
    points
        .windows(2)
        .map(|pair| pair[0].distance(pair[1]))
        .sum()
}

#[test]
fn an_unstraightened_way_costs_what_a_plain_search_finds() {
    let mut finders =
        [0.0, 1.5].map(|radius| Wayfinder::new().with_radius(radius).unstraightened());
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let (grid, wide) = (random_grid(&mut dice), dice.below(2));
        let [from, to] = [(); 2].map(|()| random_cell(&mut dice, &grid));
        let expected =
            distances(&grid, to, 1 + 2 * wide as i32)[(from[1] * grid.size().x + from[0]) as usize];
        let found = way(
            &mut finders[wide],
            &grid,
            grid.center(from),
            grid.center(to),
        );
        if expected.is_finite() {
            let cost = |at| f32::from(grid.get(grid.cell_at(at).unwrap()).unwrap().cost().unwrap());
            let total: f32 = found
                .unwrap()
                .windows(2)
                .map(|pair| length(pair) * cost(pair[1]))
                .sum();
            assert_near(total, expected, expected * 2e-4);
        } else if wide == 0 {
            assert!(found.is_err(), "seed {seed}");
        }
    }
}

#[test]
fn a_straightened_way_is_no_longer_and_keeps_clear_of_walls() {
    let mut shortened = 0;
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let (grid, radius) = (random_grid(&mut dice), [0.0, 0.3, 0.5, 1.0][dice.below(4)]);
        let [from, to] = [(); 2].map(|()| random_point(&mut dice, &grid));
        let finder = Wayfinder::new().with_radius(radius);
        let Ok(stepped) = way(&mut finder.clone().unstraightened(), &grid, from, to) else {
            continue;
        };
        let straight = way(&mut finder.clone(), &grid, from, to).unwrap();
        assert_eq!([straight[0], straight[straight.len() - 1]], [from, to]);
        let whole = length(&[&[from], &stepped[..], &[to]].concat());
        assert!(length(&straight) <= whole + 1e-4, "seed {seed}");
        shortened += usize::from(length(&straight) < length(&stepped));
        if [from, to]
            .iter()
            .all(|&end| clearance(&grid, end) > radius + 0.3)
        {
            for pair in straight.windows(2) {
                assert!(
                    clearance_along(&grid, pair[0], pair[1]) > radius * 0.99,
                    "seed {seed}"
                );
            }
        }
    }
    assert!(shortened > 50, "{shortened}");
}

#[test]
fn in_the_open_it_is_one_line_but_not_through_a_swamp() {
    let (from, to) = (Vec2::new(0.2, 1.5), Vec2::new(6.9, 1.1));
    let mut grid = Grid::new(7, 4).unwrap();
    assert_eq!(
        way(&mut Wayfinder::new(), &grid, from, to).unwrap(),
        [from, to]
    );
    grid.set_all((0..3).map(|row| ([3, row], Ground::costing(9))))
        .unwrap();
    let around = way(&mut Wayfinder::new(), &grid, from, to).unwrap();
    assert!(around.iter().any(|point| point.y == 3.5), "{around:?}");
}

#[test]
fn it_cuts_no_corner_and_says_why_there_is_no_way() {
    let (mut grid, finder) = (
        Grid::from_rows(&[".#", ".."]).unwrap(),
        &mut Wayfinder::new(),
    );
    assert_eq!(
        length(&way(finder, &grid, [0.5, 0.5], [1.5, 1.5]).unwrap()),
        2.0
    );
    assert_eq!(way(finder, &grid, [0.5, 0.5], [0.5, 0.5]).unwrap().len(), 2);
    grid.set([0, 1], Ground::SOLID).unwrap();
    let messages = [[1.5, 1.5], [1.5, 0.5], [2.0, 0.5]]
        .map(|to| way(finder, &grid, [0.5, 0.5], to).unwrap_err().to_string());
    assert_eq!(
        messages,
        [
            "there is no way from [0.5, 0.5] to [1.5, 1.5]",
            "there is no way: a wall leaves no room at [1.5, 0.5]",
            "[2, 0.5] is outside the grid",
        ]
    );
}

#[test]
fn a_wide_finder_follows_a_change_to_the_grid() {
    let (mut grid, finder) = (two_gaps(), &mut Wayfinder::new().with_radius(1.45));
    assert!(
        way(finder, &grid, [2.5, 2.5], [8.5, 2.5])
            .unwrap()
            .iter()
            .any(|point| point.y == 8.5)
    );
    grid.set_all([1, 3].map(|row| ([5, row], Ground::FREE)))
        .unwrap();
    assert_eq!(
        length(&way(finder, &grid, [2.5, 2.5], [8.5, 2.5]).unwrap()),
        6.0
    );
}
