//! LDtk projects.
#![cfg(feature = "ldtk")]

mod common;

use common::{assert_refused, fixture, points, properties, read};
use path_import::{Format, read_file};

const CAVES: &str = include_str!("fixtures/caves.ldtk");

#[test]
fn a_route_runs_through_cell_centres_from_its_entity() {
    let level = read_file(fixture("caves.ldtk")).unwrap();
    let [bat, mole] = level.paths() else {
        panic!("{level:?}")
    };
    assert_eq!(
        points(bat),
        [[1026.0, -56.0], [1074.0, -56.0], [1074.0, -88.0]]
    );
    assert_eq!(points(mole), [[6.0, 505.0], [6.0, 535.0]]);
    assert_eq!(
        [Some(bat.name()), bat.id(), bat.layer(), bat.class()],
        ["patrol", "b-1", "Actors", "Bat"].map(Some)
    );
    assert_eq!(properties(bat), ["loot=[1,2]", "speed=1.5"]);
    assert_eq!(
        ["Caves", "Deep", "flyer"].map(|text| level.select(text).count()),
        [2, 1, 1]
    );
}

#[test]
fn a_level_file_can_be_read_alone() {
    let level = read_file(fixture("parts/deep.ldtkl")).unwrap();
    assert_eq!(points(&level.paths()[0]), [[6.0, 505.0], [6.0, 535.0]]);
}

#[test]
fn levels_of_a_linear_world_start_at_zero() {
    let text = CAVES
        .replace("Free", "LinearVertical")
        .replace("\"parts/deep.ldtkl\"", "null");
    assert_eq!(
        points(&read(&text, Format::Json).paths()[0])[0],
        [26.0, 44.0]
    );
}

#[test]
fn a_bad_project_is_refused_with_its_cause() {
    assert_refused(CAVES, Format::Ldtk, "\"parts/deep.ldtkl\" is missing");
    assert_refused(
        &CAVES.replace("cy", "y"),
        Format::Ldtk,
        "field \"patrol\" of entity \"Bat\"",
    );
    assert_refused(
        &CAVES.replace(": 16", ": true"),
        Format::Ldtk,
        "line 4: bad LDtk project",
    );
    assert_refused("{\"levels\": []}", Format::Ldtk, "no paths found");
    assert_refused(
        &"{\"levels\":[".repeat(100_000),
        Format::Ldtk,
        "levels of nesting",
    );
}

#[test]
fn a_field_without_a_value_is_absent_and_a_bad_one_is_named() {
    let project = CAVES.replace("\"parts/deep.ldtkl\"", "null");
    let with = |from, to| project.replace(from, to);
    for text in [with("[]}", "null}"), with(", \"__value\": []", "")] {
        assert_eq!(read(&text, Format::Ldtk), read(&project, Format::Ldtk));
    }
    let deep = "[".repeat(200) + &"]".repeat(200);
    for (text, cause) in [
        (
            with("[]}", "7}"),
            "\"escape\" of entity \"Bat\" is not a list",
        ),
        (
            with("1.5}", "1e999}"),
            "\"speed\" of entity \"Bat\" cannot be read",
        ),
        (with("1.5}", &format!("{deep}}}")), "levels of nesting"),
    ] {
        assert_refused(&text, Format::Ldtk, cause);
    }
}

fn project_with(kind: &str, value: &str, mode: &str) -> String {
    format!(
        r#"{{"defs": {{"entities": [{{"identifier": "Bat", "fieldDefs": [
            {{"identifier": "way", "editorDisplayMode": "{mode}"}}]}}]}},
        "levels": [{{"layerInstances": [{{"__identifier": "A", "__gridSize": 2, "entityInstances": [
            {{"__identifier": "Bat", "__grid": [0, 0], "fieldInstances": [
            {{"__identifier": "way", "__type": "{kind}", "__value": {value}}}]}}]}}]}}]}}"#
    )
}

#[test]
fn a_route_has_the_form_in_which_the_editor_draws_it() {
    let cells = r#"[{"cx": 1, "cy": 0}, {"cx": 1, "cy": 1}]"#;
    let level = |mode| common::read(&project_with("Array<Point>", cells, mode), Format::Ldtk);
    let [bat, a, b] = [[1.0, 1.0], [3.0, 1.0], [3.0, 3.0]];
    for (mode, closed, warnings) in [
        ("PointPath", false, 0),
        ("PointPathLoop", true, 0),
        ("Points", false, 1),
    ] {
        let level = level(mode);
        assert_eq!(common::all_points(&level), [[bat, a, b]]);
        assert_eq!(
            (level.paths()[0].is_closed(), level.warnings().len()),
            (closed, warnings)
        );
    }
    assert_eq!(
        common::all_points(&level("PointStar")),
        [[bat, a], [bat, b]]
    );
}

#[test]
fn one_point_is_a_line_on_request() {
    let text = project_with("Point", r#"{"cx": 1, "cy": 0}"#, "PointStar");
    common::assert_refused(&text, Format::Ldtk, "1 Point field; to read such shapes");
    let level = common::read_all(&text, Format::Ldtk);
    assert_eq!(common::all_points(&level), [[[1.0, 1.0], [3.0, 1.0]]]);
}
