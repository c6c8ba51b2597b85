//! GeoJSON as GDAL and OSMnx write it.
#![cfg(feature = "geojson")]

mod common;

use std::collections::BTreeSet;

use common::{assert_warns, length, read, read_all};
use path_core::PathSet;
use path_import::{Format::GeoJson, Level};
use serde_json::{Value, json};

fn feature(kind: &str, coordinates: Value, properties: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

fn map(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

/// The limit of each edge in km/h, or 0, and the number of places with a node.
fn roads(level: &Level) -> (Vec<u32>, usize) {
    let network = level.road_network(&mut PathSet::new()).unwrap();
    assert_warns(network.warnings(), &[]);
    let limits = network
        .graph()
        .edges()
        .map(|edge| edge.speed_limit().unwrap_or(0.0));
    (
        limits.map(|limit| (limit * 3.6).round() as u32).collect(),
        BTreeSet::from_iter(
            network
                .graph()
                .nodes()
                .map(|node| node.position().to_string()),
        )
        .len(),
    )
}

#[test]
fn tags_are_found_however_they_are_packed_or_spelt() {
    for (tags, limits) in [
        (
            json!({"other_tags": r#""oneway"=>"yes","maxspeed"=>"50""#}),
            &[50][..],
        ),
        (
            json!({"all_tags": r#""name"=>"a\",b", "junction" => "roundabout""#}),
            &[0],
        ),
        (
            json!({"other_tags": r#"{"oneway":"yes","maxspeed":"50"}"#, "maxspeed": 30}),
            &[30],
        ),
        (json!({"ONEWAY": "F", "MAXSPEED": 50}), &[50]),
        (
            json!({"maxspeed": "30", "maxspeed:forward": "50"}),
            &[50, 30],
        ),
        (
            json!({"maxspeed_backward": "20", "maxspeed_forward": "50", "oneway": -1}),
            &[20],
        ),
        (
            json!({"maxspeed": "['50', '30']", "other_tags": null}),
            &[30, 30],
        ),
    ] {
        let level = read(
            &map(&[feature(
                "LineString",
                json!([[0, 0], [0.01, 0]]),
                tags.clone(),
            )]),
            GeoJson,
        );
        assert_eq!(roads(&level).0, limits, "{tags}");
        assert_warns(level.warnings(), &[]);
    }
    let cut = feature(
        "LineString",
        json!([[0, 0], [1, 0]]),
        json!({"other_tags": "\"oneway\"=>\"y"}),
    );
    assert_warns(read(&map(&[cut]), GeoJson).warnings(), &["other_tags"]);
}

#[test]
fn a_road_that_is_written_for_each_direction_is_there_once() {
    let tags = |u, v, limit| json!({"u": u, "v": v, "oneway": false, "reversed": u > v, "maxspeed": limit});
    let features = [
        feature(
            "LineString",
            json!([[0, 0], [0.01, 0.01], [0.02, 0]]),
            tags(1, 2, 50),
        ),
        // An undirected export has each road once.
        feature("LineString", json!([[0.02, 0], [0.03, 0]]), tags(2, 3, 70)),
        feature(
            "LineString",
            json!([[0.02, 0], [0.01, 0.01], [0, 0]]),
            tags(2, 1, 30),
        ),
    ];
    assert_eq!(
        roads(&read(&map(&features), GeoJson)),
        (vec![50, 30, 70, 70], 3)
    );
}

#[test]
fn a_road_that_is_cut_at_the_antimeridian_is_whole() {
    let parts = [
        json!([[179.99, -17], [180, -17]]),
        json!([[-180, -17], [-179.99, -17]]),
    ];
    let level = read(
        &map(&[feature("MultiLineString", json!(parts), json!({}))]),
        GeoJson,
    );
    assert_eq!((level.paths().len(), roads(&level).1), (1, 2));
    // At 17 degrees, one of longitude is 106,486 m.
    test_support::assert_near(length(&level.paths()[0]), 2129.7, 0.2);
    let apart = parts.map(|part| feature("LineString", part, json!({})));
    assert_eq!(roads(&read(&map(&apart), GeoJson)).1, 3);
}

#[test]
fn the_warning_for_a_wide_map_says_how_wrong_it_is() {
    let ways = [(-60, "west"), (60, "east")];
    let ways = ways.map(|(x, name)| {
        feature(
            "LineString",
            json!([[x, -0.1], [x, 0.1]]),
            json!({"name": name}),
        )
    });
    // Across its radius, the projection stretches by the angle over its sine: 1.209 at 60 degrees.
    let level = read(&map(&ways), GeoJson);
    let said = level.warnings()[0].split_once(" is ").unwrap().1;
    test_support::assert_near(
        said.strip_suffix("% too long")
            .unwrap()
            .parse::<f64>()
            .unwrap(),
        20.9,
        0.3,
    );
}

#[test]
fn what_is_no_line_is_counted_and_spoils_nothing() {
    let text = map(&[
        feature("Point", json!([]), json!(null)),
        feature("Point", json!([null, null]), json!({})),
        json!({"type": "Feature", "geometry": null}),
        feature(
            "Polygon",
            json!([[[0, 0], [1, 0], [1, 1], [0, 0]]]),
            json!({}),
        ),
        feature("LineString", json!([[0, 0, 5], [0.01, 0, 5]]), json!({})),
    ]);
    let level = read(&text, GeoJson);
    assert_warns(
        level.warnings(),
        &["heights", "1 polygon ring", "1 empty feature, 2 points"],
    );
    assert_eq!(
        read_all(&text, GeoJson).paths()[1].points(),
        level.paths()[0].points()
    );
}
