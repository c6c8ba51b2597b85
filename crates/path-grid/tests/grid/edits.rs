//! Changes: repairs, refusals and what a clone shares.

use path_core::StateHasher;
use path_grid::{Course, FieldId, Grid, GridError, Ground, MAX_SIDE, Vec2};
use test_support::{Dice, allocations_in};

use crate::model::{cells, ground, random_cell, random_grid, random_point};

/// All that a field says, at each cell's centre and lower corner.
fn answers(grid: &Grid, id: FieldId) -> Vec<(Option<f32>, Course)> {
    let points = cells(grid).flat_map(|cell| [grid.center(cell), grid.center(cell) - 0.5]);
    points
        .map(|point| (grid.field(id).distance(point), grid.field(id).course(point)))
        .collect()
}

fn fresh(grid: &Grid) -> Grid {
    let mut fresh =
        Grid::from_fn(grid.size().x, grid.size().y, |cell| grid.get(cell).unwrap()).unwrap();
    for field in grid.fields().map(|id| grid.field(id)) {
        fresh
            .add_field(field.goals().iter().copied(), field.radius())
            .unwrap();
    }
    fresh
}

#[test]
fn after_any_run_of_edits_a_repaired_field_equals_a_fresh_one() {
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let mut grid = if seed % 20 == 0 {
            Grid::new(40, 60).unwrap()
        } else {
            random_grid(&mut dice)
        };
        let mut goals: Vec<_> = (0..=dice.below(3))
            .map(|_| random_point(&mut dice, &grid))
            .collect();
        let ids = [0.0, [0.9, 1.5, 2.0][dice.below(3)]]
            .map(|radius| grid.add_field(goals.clone(), radius).unwrap());
        let (walls, dearest) = (dice.range(0.1, 0.7), [1, 9, 255][dice.below(3)]);
        for edit in 0..25 {
            if dice.chance(0.2) {
                goals.retain(|_| dice.chance(0.7));
                goals.extend(dice.chance(0.8).then(|| random_point(&mut dice, &grid)));
                ids.iter()
                    .for_each(|&id| grid.set_goals(id, goals.clone()).unwrap());
            } else {
                let count = [1, 1, 1, 4, 60][dice.below(5)];
                let changes: Vec<_> = (0..count)
                    .map(|_| {
                        (
                            random_cell(&mut dice, &grid),
                            ground(&mut dice, walls, dearest),
                        )
                    })
                    .collect();
                grid.set_all(changes).unwrap();
            }
            let fresh = fresh(&grid);
            assert_eq!(
                (&grid, StateHasher::hash(&grid)),
                (&fresh, StateHasher::hash(&fresh))
            );
            for id in ids {
                assert!(
                    answers(&grid, id) == answers(&fresh, id),
                    "seed {seed}, edit {edit}"
                );
            }
        }
    }
}

#[test]
fn a_clone_copies_nothing_and_keeps_its_state() {
    let mut grid = Grid::new(64, 64).unwrap();
    let id = grid.add_field([[0.5, 0.5]], 0.0).unwrap();
    let (before, mut snapshot) = (answers(&grid, id), None);
    assert_eq!(allocations_in(|| snapshot = Some(grid.clone())), 0);
    let snapshot = snapshot.unwrap();

    grid.set([1, 1], Ground::SOLID).unwrap();
    assert_ne!(StateHasher::hash(&grid), StateHasher::hash(&snapshot));
    assert!(answers(&grid, id) != before && answers(&snapshot, id) == before);
    grid.set([1, 1], Ground::FREE).unwrap();
    assert_eq!(StateHasher::hash(&grid), StateHasher::hash(&snapshot));
    grid.set_goals(id, [[0.5, 0.75]]).unwrap();
    assert_ne!(StateHasher::hash(&grid), StateHasher::hash(&snapshot));
}

#[test]
fn warm_changes_allocate_nothing() {
    let mut grid = Grid::new(40, 40).unwrap();
    let id = grid.add_field([[0.5, 0.5]], 1.0).unwrap();
    let mut change = || {
        for (goal, ground) in [(30.0, Ground::SOLID), (5.0, Ground::FREE)] {
            grid.set([20, 20], ground).unwrap();
            grid.set_goals(id, [Vec2::splat(goal)]).unwrap();
        }
    };
    change();
    change();
    assert_eq!(allocations_in(change), 0);
}

#[test]
fn a_batch_with_a_cell_outside_changes_nothing() {
    let mut grid = Grid::new(3, 2).unwrap();
    let error = grid
        .set_all([([0, 0], Ground::SOLID), ([3, 1], Ground::SOLID)])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "there is no cell [3, 1] in a grid of 3 x 2"
    );
    assert_eq!(grid, Grid::new(3, 2).unwrap());
}

#[test]
fn a_way_past_the_limit_is_refused_and_nothing_changes() {
    // 16,000 cells at 255 cost 4,080,000.
    let mut grid = Grid::from_fn(16_000, 3, |cell| {
        if cell.y == 0 {
            Ground::FREE
        } else {
            Ground::costing(255)
        }
    })
    .unwrap();
    let id = grid.add_field([[0.5, 2.5]], 0.0).unwrap();
    let (before, left) = (grid.clone(), grid.field(id).distance([15_999.5, 2.5]));
    assert_eq!(
        grid.set_all((0..16_000).map(|x| ([x, 1], Ground::SOLID))),
        Err(GridError::TooLong)
    );
    assert_eq!(
        (&grid, grid.field(id).distance([15_999.5, 2.5])),
        (&before, left)
    );

    let mut grid = Grid::from_fn(16_000, 1, |_| Ground::costing(255)).unwrap();
    assert_eq!(grid.add_field([[0.5, 0.5]], 0.0), Err(GridError::TooLong));
    let id = grid.add_field([[8000.5, 0.5]], 0.0).unwrap();
    assert_eq!(grid.set_goals(id, [[0.5, 0.5]]), Err(GridError::TooLong));
    assert_eq!(grid.field(id).distance([0.5, 0.5]), Some(8000.0 * 255.0));
    let mut finder = path_grid::Wayfinder::new();
    assert_eq!(
        finder.find(&grid, [0.5, 0.5], [15_999.5, 0.5]).err(),
        Some(GridError::TooLong)
    );
}

#[test]
fn a_removed_field_stays_gone() {
    let mut grid = Grid::new(2, 2).unwrap();
    let old = grid.add_field([[0.5, 0.5]], 0.0).unwrap();
    assert!(grid.remove_field(old) && !grid.remove_field(old));
    let new = grid.add_field([[0.5, 0.5]], 0.0).unwrap();
    assert_eq!(Vec::from_iter(grid.fields()), [new]);
    assert_eq!(
        grid.set_goals(old, [[1.0, 1.0]]),
        Err(GridError::NoSuchField)
    );
}

#[test]
fn a_bad_grid_is_refused_by_name() {
    let unit = || Grid::new(4, 4).unwrap();
    let cases = [
        (Grid::new(0, 3), "not 0 x 3"),
        (Grid::new(MAX_SIDE + 1, 1), "1 to 16384 columns"),
        (Grid::new(5000, 5000), "at most 16777216 cells"),
        (
            Grid::from_rows(&["..", "."]),
            "row 1 has 1 cells, where row 0 has 2",
        ),
        (Grid::from_rows(&["..", ".é"]), "row 1 has 'é' in column 1"),
        (unit().placed([0.0, 0.0], 0.0), "a cell's side"),
        (unit().placed([0.0, 0.0], f32::NAN), "a cell's side"),
        (unit().placed([1e6, 0.0], 1.0), "within 100000 cells"),
        (unit().placed([f32::NAN, 0.0], 1.0), "a corner at [NaN, 0]"),
    ];
    for (result, words) in cases {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
